package pqhybrid

// #include <pqhybrid.h>
import "C"

import "slices"

// Keyring holds keys under a [Policy], with one primary for signing and one for sealing. Every
// change returns a new ring.
type Keyring struct {
	h       *handle[*C.pqh_keyring]
	entries []KeyringEntry
}

// KeyState is where a key is in its rotation.
type KeyState string

// KeyStaged is a key that was added, and has not been promoted yet.
const KeyStaged KeyState = "staged"

// KeyPrimary is the key that signs or seals.
const KeyPrimary KeyState = "primary"

// KeyFormer is a key that was the primary once.
const KeyFormer KeyState = "former"

// KeyringEntry describes one key of a ring.
type KeyringEntry struct {
	Algorithm     Algorithm
	Fingerprint   Fingerprint
	State         KeyState
	HasPrivateKey bool
}

var keyStates = map[C.uint32_t]KeyState{
	C.PQH_KEY_STAGED:  KeyStaged,
	C.PQH_KEY_PRIMARY: KeyPrimary,
	C.PQH_KEY_FORMER:  KeyFormer,
}

func freeKeyring(ring *C.pqh_keyring) { C.pqh_keyring_free(ring) }

// NewKeyring returns an empty ring, for keys that you already have.
func NewKeyring(policy *Policy) (*Keyring, error) {
	return makeKeyring(policy.handle(), func(policy *C.pqh_policy, out **C.pqh_keyring, _ detailOut) C.pqh_status {
		return C.pqh_keyring_new(policy, out)
	})
}

// GenerateKeyring returns a ring with a new primary key for each algorithm that the policy uses.
func GenerateKeyring(policy *Policy) (*Keyring, error) {
	return makeKeyring(policy.handle(), func(policy *C.pqh_policy, out **C.pqh_keyring, detail detailOut) C.pqh_status {
		return C.pqh_keyring_generate(policy, out, detail)
	})
}

// ParseKeyring reads a keyring file. Keys that the policy refuses still load, so that the ring can
// be rotated.
func ParseKeyring(data []byte, policy *Policy) (*Keyring, error) {
	return parseKeyring(data, policy, nil)
}

// ParseEncryptedKeyring reads what [Keyring.ExportEncrypted] returns.
func ParseEncryptedKeyring(data []byte, policy *Policy, password []byte) (*Keyring, error) {
	return parseKeyring(data, policy, present(password))
}

func parseKeyring(data []byte, policy *Policy, password []byte) (*Keyring, error) {
	return makeKeyring(policy.handle(), func(policy *C.pqh_policy, out **C.pqh_keyring, detail detailOut) C.pqh_status {
		return C.pqh_keyring_parse(policy, ptr(data), size(data), ptr(password), size(password), out, detail)
	})
}

// makeKeyring makes a call on h whose result is a ring, and lists that ring's keys.
func makeKeyring[P comparable](h *handle[P], call func(P, **C.pqh_keyring, detailOut) C.pqh_status) (*Keyring, error) {
	made, err := derive(h, freeKeyring, call)
	if err != nil {
		return nil, err
	}
	r := &Keyring{h: made}
	err = made.use(func(ring *C.pqh_keyring) error {
		for index := range C.pqh_keyring_key_count(ring) {
			entry, err := keyringEntry(ring, index)
			if err != nil {
				return err
			}
			r.entries = append(r.entries, entry)
			made.weigh(keyWeight(entry.Algorithm))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

func keyringKey(ring *C.pqh_keyring, index C.size_t) (publicKey, error) {
	return asPublicKey(create(freePublicKey, func(out **C.pqh_public_key, _ detailOut) C.pqh_status {
		return C.pqh_keyring_key_at(ring, index, out)
	}))
}

func keyringEntry(ring *C.pqh_keyring, index C.size_t) (KeyringEntry, error) {
	key, err := keyringKey(ring, index)
	if err != nil {
		return KeyringEntry{}, err
	}
	defer key.Destroy()
	fingerprint, err := key.Fingerprint()
	return KeyringEntry{
		Algorithm:     key.alg,
		Fingerprint:   fingerprint,
		State:         keyStates[C.pqh_keyring_key_state(ring, index)],
		HasPrivateKey: bool(C.pqh_keyring_has_private_key(ring, index)),
	}, err
}

// combine makes a call on r and one more object, whose result is a ring.
func combine[P comparable](
	r *Keyring, h *handle[P], call func(*C.pqh_keyring, P, **C.pqh_keyring, detailOut) C.pqh_status,
) (result *Keyring, err error) {
	err = r.h.use(func(ring *C.pqh_keyring) error {
		result, err = makeKeyring(h, func(object P, out **C.pqh_keyring, detail detailOut) C.pqh_status {
			return call(ring, object, out, detail)
		})
		return err
	})
	return result, err
}

// Export returns the ring's file, with any private keys unencrypted. The policy is not part of it.
func (r *Keyring) Export() ([]byte, error) {
	return export(r.h, func(ring *C.pqh_keyring, out **C.pqh_bytes) C.pqh_status {
		return C.pqh_keyring_export(ring, out)
	})
}

// ExportEncrypted returns the ring's file under a password, which must not be empty.
func (r *Keyring) ExportEncrypted(password []byte) ([]byte, error) {
	data, err := export(r.h, func(ring *C.pqh_keyring, out **C.pqh_bytes) C.pqh_status {
		return C.pqh_keyring_export_encrypted(ring, ptr(password), size(password), out)
	})
	if len(password) == 0 {
		err = explain(err, "exporting a keyring under an empty password")
	}
	return data, err
}

// Public returns the ring without its private keys. It verifies and seals.
func (r *Keyring) Public() (*Keyring, error) {
	return makeKeyring(r.h, func(ring *C.pqh_keyring, out **C.pqh_keyring, _ detailOut) C.pqh_status {
		return C.pqh_keyring_public(ring, out)
	})
}

// WithPolicy returns the same keys under another policy.
func (r *Keyring) WithPolicy(policy *Policy) (*Keyring, error) {
	return combine(r, policy.handle(), func(ring *C.pqh_keyring, policy *C.pqh_policy, out **C.pqh_keyring, _ detailOut) C.pqh_status {
		return C.pqh_keyring_with_policy(ring, policy, out)
	})
}

// Keys lists the ring's keys, oldest first.
func (r *Keyring) Keys() []KeyringEntry { return slices.Clone(r.entries) }

// Primary returns the key that signs, for [KindSignature], or that seals, for [KindKEM], if any.
func (r *Keyring) Primary(kind Kind) (entry KeyringEntry, ok bool) {
	for i := range r.entries {
		if entry := &r.entries[i]; entry.State == KeyPrimary && entry.Algorithm.Kind == kind {
			return *entry, true
		}
	}
	return KeyringEntry{}, false
}

// index returns -1 if the ring has no such key.
func (r *Keyring) index(fingerprint Fingerprint) int {
	for i := range r.entries {
		if r.entries[i].Fingerprint == fingerprint {
			return i
		}
	}
	return -1
}

// PublicKey returns one of the ring's keys, as a [*VerifyingKey] or an [*EncapsulationKey]. The
// policy does not apply to what you do with it.
func (r *Keyring) PublicKey(fingerprint Fingerprint) (PublicKey, error) {
	index := r.index(fingerprint)
	if index < 0 {
		return nil, errorf(ErrKeyNotFound, "the keyring has no key %s", fingerprint)
	}
	var key publicKey
	err := r.h.use(func(ring *C.pqh_keyring) (err error) {
		key, err = keyringKey(ring, C.size_t(index))
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case key.alg.Kind == KindSignature:
		return &VerifyingKey{key}, nil
	}
	return &EncapsulationKey{key}, nil
}

// Add returns the ring with key staged at its end. The policy must use or accept its algorithm.
func (r *Keyring) Add(key PrivateKey) (*Keyring, error) {
	if isNil(key) {
		return nil, ErrDestroyed
	}
	return combine(r, key.privateHandle(), func(ring *C.pqh_keyring, key *C.pqh_private_key, out **C.pqh_keyring, detail detailOut) C.pqh_status {
		return C.pqh_keyring_add(ring, key, out, detail)
	})
}

// AddPublic is [Keyring.Add] for a public key.
func (r *Keyring) AddPublic(key PublicKey) (*Keyring, error) {
	if isNil(key) {
		return nil, ErrDestroyed
	}
	return combine(r, key.publicHandle(), func(ring *C.pqh_keyring, key *C.pqh_public_key, out **C.pqh_keyring, detail detailOut) C.pqh_status {
		return C.pqh_keyring_add_public(ring, key, out, detail)
	})
}

// Promote returns the ring with that key as the primary of its role.
func (r *Keyring) Promote(fingerprint Fingerprint) (*Keyring, error) {
	return makeKeyring(r.h, func(ring *C.pqh_keyring, out **C.pqh_keyring, detail detailOut) C.pqh_status {
		return C.pqh_keyring_promote(ring, ptr(fingerprint[:]), size(fingerprint[:]), out, detail)
	})
}

// Retire returns the ring without that key, which must not be a primary. Data that is still sealed
// to it will not open.
func (r *Keyring) Retire(fingerprint Fingerprint) (*Keyring, error) {
	return makeKeyring(r.h, func(ring *C.pqh_keyring, out **C.pqh_keyring, detail detailOut) C.pqh_status {
		return C.pqh_keyring_retire(ring, ptr(fingerprint[:]), size(fingerprint[:]), out, detail)
	})
}

// Rotate returns the ring with new primaries on the policy's algorithms. The old keys stay in it.
func (r *Keyring) Rotate() (*Keyring, error) {
	return makeKeyring(r.h, func(ring *C.pqh_keyring, out **C.pqh_keyring, detail detailOut) C.pqh_status {
		return C.pqh_keyring_rotate(ring, out, detail)
	})
}

// Destroy waits for the calls in progress and frees the ring. Later calls return [ErrDestroyed].
// Each private key is wiped once no other ring or key holds it.
func (r *Keyring) Destroy() { r.h.destroy() }
