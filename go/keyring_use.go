package pqhybrid

// #include <pqhybrid.h>
import "C"

// Sign signs with the primary key. The signature is an ordinary one. opts may be nil.
func (r *Keyring) Sign(message []byte, opts *SignerOptions) ([]byte, error) {
	context := opts.context()
	primary, _ := r.Primary(KindSignature)
	return fillFrom(r.h, primary.Algorithm.MaxSignatureSize, func(ring *C.pqh_keyring, out []byte, n *C.size_t, detail detailOut) C.pqh_status {
		return C.pqh_keyring_sign(ring, ptr(message), size(message), ptr(context), size(context), ptr(out), size(out), n, detail)
	})
}

// Verify returns the key that made the signature, if the policy allows that key. opts may be nil.
func (r *Keyring) Verify(message, signature []byte, opts *SignerOptions) (KeyringEntry, error) {
	context := opts.context()
	return r.verify(func(ring *C.pqh_keyring, index *C.size_t, detail detailOut) C.pqh_status {
		return C.pqh_keyring_verify(ring, ptr(message), size(message),
			ptr(context), size(context), ptr(signature), size(signature), index, detail)
	})
}

// VerifyBy is [Keyring.Verify], but tries only the key with that fingerprint, which may have come
// with the message. It is [ErrKeyNotFound] if no signing key of the ring has it.
func (r *Keyring) VerifyBy(fingerprint Fingerprint, message, signature []byte, opts *SignerOptions) (KeyringEntry, error) {
	context := opts.context()
	return r.verify(func(ring *C.pqh_keyring, index *C.size_t, detail detailOut) C.pqh_status {
		return C.pqh_keyring_verify_by(ring, ptr(fingerprint[:]), size(fingerprint[:]), ptr(message), size(message),
			ptr(context), size(context), ptr(signature), size(signature), index, detail)
	})
}

func (r *Keyring) verify(call func(*C.pqh_keyring, *C.size_t, detailOut) C.pqh_status) (KeyringEntry, error) {
	var index C.size_t
	err := r.h.use(func(ring *C.pqh_keyring) error {
		return detailed(func(detail detailOut) C.pqh_status { return call(ring, &index, detail) })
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

// Sealed data starts with a header, which ends in the fingerprint of its key. These sizes only spare
// a call: if one were too little, fill would ask C.
const sealedHeaderSize = 37

func sealOverhead(alg Algorithm) int { return sealedHeaderSize + alg.CiphertextSize + hpkeTagSize }

func (r *Keyring) sealedSize(plaintextSize int) int {
	primary, _ := r.Primary(KindKEM)
	return plaintextSize + sealOverhead(primary.Algorithm)
}

func (r *Keyring) openedSize(sealed []byte) int {
	if len(sealed) < sealedHeaderSize {
		return 0
	}
	index := r.index(Fingerprint(sealed[sealedHeaderSize-len(Fingerprint{}):]))
	if index < 0 {
		return 0
	}
	return max(0, len(sealed)-sealOverhead(r.entries[index].Algorithm))
}

// Seal encrypts to the primary key. aad is authenticated and not stored.
func (r *Keyring) Seal(plaintext, aad []byte) ([]byte, error) {
	return fillFrom(r.h, r.sealedSize(len(plaintext)), func(ring *C.pqh_keyring, out []byte, n *C.size_t, detail detailOut) C.pqh_status {
		return C.pqh_keyring_seal(ring, ptr(plaintext), size(plaintext), ptr(aad), size(aad), ptr(out), size(out), n, detail)
	})
}

// Open decrypts with the key that sealed names.
func (r *Keyring) Open(sealed, aad []byte) ([]byte, error) {
	return fillFrom(r.h, r.openedSize(sealed), func(ring *C.pqh_keyring, out []byte, n *C.size_t, detail detailOut) C.pqh_status {
		return C.pqh_keyring_open(ring, ptr(sealed), size(sealed), ptr(aad), size(aad), ptr(out), size(out), n, detail)
	})
}

// Rewrap seals the same plaintext again, to the primary key. The plaintext never enters Go memory.
func (r *Keyring) Rewrap(sealed, aad []byte) ([]byte, error) {
	return fillFrom(r.h, r.sealedSize(r.openedSize(sealed)), func(ring *C.pqh_keyring, out []byte, n *C.size_t, detail detailOut) C.pqh_status {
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
