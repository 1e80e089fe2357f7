package pqhybrid

// #include <pqhybrid.h>
import "C"

// Sign signs with the primary key. The signature is an ordinary one. opts may be nil.
func (r *Keyring) Sign(message []byte, opts *SignerOptions) ([]byte, error) {
	context := opts.context()
	return fillFrom(r.h, r.primary(KindSignature).MaxSignatureSize, func(ring *C.pqh_keyring, out []byte, n *C.size_t, detail detailOut) C.pqh_status {
		return C.pqh_keyring_sign(ring, ptr(message), size(message), ptr(context), size(context), ptr(out), size(out), n, detail)
	})
}

// primary returns the zero Algorithm if the ring has no primary key of that kind.
func (r *Keyring) primary(kind Kind) Algorithm {
	for i := range r.entries {
		if entry := &r.entries[i]; entry.State == KeyPrimary && entry.Algorithm.Kind == kind {
			return entry.Algorithm
		}
	}
	return Algorithm{}
}

// Verify returns the key that made the signature, if the policy allows that key. opts may be nil.
func (r *Keyring) Verify(message, signature []byte, opts *SignerOptions) (KeyringEntry, error) {
	var index C.size_t
	context := opts.context()
	err := r.h.use(func(ring *C.pqh_keyring) error {
		return detailed(func(detail detailOut) C.pqh_status {
			return C.pqh_keyring_verify(ring, ptr(message), size(message),
				ptr(context), size(context), ptr(signature), size(signature), &index, detail)
		})
	})
	if err != nil {
		return KeyringEntry{}, err
	}
	return r.entries[index], nil
}

// SigningKey returns the primary signing key, if the policy lets it sign: for a stream, or where a
// crypto.Signer is needed.
func (r *Keyring) SigningKey() (*SigningKey, error) {
	h, err := derive(r.h, freePrivateKey, func(ring *C.pqh_keyring, out **C.pqh_private_key, detail detailOut) C.pqh_status {
		return C.pqh_keyring_signing_key(ring, out, detail)
	})
	return asSigningKey(asPrivateKey(h, err))
}

// Seal encrypts to the primary key. aad is authenticated and not stored.
func (r *Keyring) Seal(plaintext, aad []byte) ([]byte, error) {
	return fillFrom(r.h, 0, func(ring *C.pqh_keyring, out []byte, n *C.size_t, detail detailOut) C.pqh_status {
		return C.pqh_keyring_seal(ring, ptr(plaintext), size(plaintext), ptr(aad), size(aad), ptr(out), size(out), n, detail)
	})
}

// Open decrypts with the key that sealed names.
func (r *Keyring) Open(sealed, aad []byte) ([]byte, error) {
	return fillFrom(r.h, 0, func(ring *C.pqh_keyring, out []byte, n *C.size_t, detail detailOut) C.pqh_status {
		return C.pqh_keyring_open(ring, ptr(sealed), size(sealed), ptr(aad), size(aad), ptr(out), size(out), n, detail)
	})
}

// Rewrap seals the same plaintext again, to the primary key. The plaintext never enters Go memory.
func (r *Keyring) Rewrap(sealed, aad []byte) ([]byte, error) {
	return fillFrom(r.h, 0, func(ring *C.pqh_keyring, out []byte, n *C.size_t, detail detailOut) C.pqh_status {
		return C.pqh_keyring_rewrap(ring, ptr(sealed), size(sealed), ptr(aad), size(aad), ptr(out), size(out), n, detail)
	})
}

// SealedFingerprint returns the key that sealed data names. Only opening it shows that this is true.
func SealedFingerprint(sealed []byte) (Fingerprint, error) {
	var f Fingerprint
	err := detailed(func(detail detailOut) C.pqh_status {
		var n C.size_t
		return C.pqh_keyring_sealed_fingerprint(ptr(sealed), size(sealed), ptr(f[:]), size(f[:]), &n, detail)
	})
	return f, err
}
