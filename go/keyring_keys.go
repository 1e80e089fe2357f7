package pqhybrid

// #include <pqhybrid.h>
import "C"

import (
	"cmp"
	"slices"
	"time"
)

// KeyState is where a key is in its rotation.
type KeyState string

// KeyStaged is a key that was added, and has not been promoted yet.
const KeyStaged KeyState = "staged"

// KeyPrimary is the key that signs or seals.
const KeyPrimary KeyState = "primary"

// KeyFormer is a key that was the primary once.
const KeyFormer KeyState = "former"

var keyStates = map[C.uint32_t]KeyState{
	C.PQH_KEY_STAGED:  KeyStaged,
	C.PQH_KEY_PRIMARY: KeyPrimary,
	C.PQH_KEY_FORMER:  KeyFormer,
}

// KeyringEntry describes one key of a ring. [Keyring.Created] gives its age.
type KeyringEntry struct {
	Algorithm     Algorithm
	Fingerprint   Fingerprint
	State         KeyState
	HasPrivateKey bool
	Label         string // from Keyring.WithLabel, or empty
	KID           string // the "kid" of the JSON Web Key that the key came from, or empty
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
	var label, kid *C.pqh_bytes
	err = cmp.Or(err, check(C.pqh_keyring_key_label(ring, index, &label)), check(C.pqh_keyring_key_kid(ring, index, &kid)))
	return KeyringEntry{
		Algorithm:     key.alg,
		Fingerprint:   fingerprint,
		State:         keyStates[C.pqh_keyring_key_state(ring, index)],
		HasPrivateKey: bool(C.pqh_keyring_has_private_key(ring, index)),
		Label:         string(takeBytes(label)),
		KID:           string(takeBytes(kid)),
	}, err
}

// Keys lists the ring's keys, oldest first. A key whose algorithm needs a later release is not
// listed, though it stays in the ring and in its file.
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

// Created returns when a key was added to the ring. ok is false if the ring has no such key or is
// destroyed, and for a key that was added while the ring had [Keyring.Format] 1.
func (r *Keyring) Created(fingerprint Fingerprint) (created time.Time, ok bool) {
	_ = r.h.use(func(ring *C.pqh_keyring) error {
		if index := r.index(fingerprint); index >= 0 {
			if seconds := C.pqh_keyring_key_created(ring, C.size_t(index)); seconds != 0 {
				created, ok = time.Unix(int64(seconds), 0).UTC(), true
			}
		}
		return nil
	})
	return created, ok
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

// VerifyingKeys returns the keys that the policy lets verify, oldest first.
func (r *Keyring) VerifyingKeys() ([]*VerifyingKey, error) {
	var keys []*VerifyingKey
	err := r.h.use(func(ring *C.pqh_keyring) error {
		for i := range r.entries {
			index := C.size_t(i)
			if r.entries[i].Algorithm.Kind != KindSignature || C.pqh_keyring_key_permission(ring, index) == C.PQH_PERMISSION_REFUSE {
				continue
			}
			key, err := asVerifyingKey(keyringKey(ring, index))
			if err != nil {
				return err
			}
			keys = append(keys, key)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return keys, nil
}

// ExportPrivateKey takes a key out of the ring, as a [*SigningKey] or a [*DecapsulationKey]. The
// policy does not apply to what you do with it.
func (r *Keyring) ExportPrivateKey(fingerprint Fingerprint) (PrivateKey, error) {
	key, err := asPrivateKey(derive(r.h, freePrivateKey, func(ring *C.pqh_keyring, out **C.pqh_private_key, detail detailOut) C.pqh_status {
		return C.pqh_keyring_export_private_key(ring, ptr(fingerprint[:]), size(fingerprint[:]), out, detail)
	}))
	switch {
	case err != nil:
		return nil, err
	case key.alg.Kind == KindSignature:
		return &SigningKey{privateKey: key}, nil
	}
	return &DecapsulationKey{key}, nil
}
