package pqhybrid

// #include <pqhybrid.h>
import "C"

// KeyringVerifier verifies a message that arrives in pieces, against the keys of a [Keyring] and
// under its policy. It is an io.Writer.
type KeyringVerifier struct {
	h       *handle[*C.pqh_keyring_verifier]
	entries []KeyringEntry
}

func freeKeyringVerifier(verifier *C.pqh_keyring_verifier) { C.pqh_keyring_verifier_free(verifier) }

// NewVerifier starts [Keyring.Verify] on a message that arrives in pieces. opts may be nil.
//
// A key whose algorithm cannot stream, such as Ed25519, is not tried. It is [ErrUnsupported] if the
// policy accepts only such keys.
func (r *Keyring) NewVerifier(opts *SignerOptions) (*KeyringVerifier, error) {
	context := opts.context()
	return r.newVerifier(func(ring *C.pqh_keyring, out **C.pqh_keyring_verifier, detail detailOut) C.pqh_status {
		return C.pqh_keyring_verifier_new(ring, ptr(context), size(context), out, detail)
	})
}

// NewVerifierBy starts [Keyring.VerifyBy] on a message that arrives in pieces. opts may be nil.
func (r *Keyring) NewVerifierBy(fingerprint Fingerprint, opts *SignerOptions) (*KeyringVerifier, error) {
	context := opts.context()
	return r.newVerifier(func(ring *C.pqh_keyring, out **C.pqh_keyring_verifier, detail detailOut) C.pqh_status {
		return C.pqh_keyring_verifier_new_by(ring, ptr(fingerprint[:]), size(fingerprint[:]), ptr(context), size(context), out, detail)
	})
}

func (r *Keyring) newVerifier(call func(*C.pqh_keyring, **C.pqh_keyring_verifier, detailOut) C.pqh_status) (*KeyringVerifier, error) {
	h, err := derive(r.h, freeKeyringVerifier, call)
	if err != nil {
		return nil, err
	}
	return &KeyringVerifier{h, r.entries}, nil
}

// Write adds the next piece of the message. No piece can be trusted until Verify succeeds.
func (v *KeyringVerifier) Write(piece []byte) (int, error) {
	err := v.h.change(func(verifier *C.pqh_keyring_verifier) error {
		return check(C.pqh_keyring_verifier_update(verifier, ptr(piece), size(piece)))
	})
	if err != nil {
		return 0, err
	}
	return len(piece), nil
}

// Verify returns the key that signed what was written, if the policy allows that key. A signature
// that could be by a key that was not tried is [ErrUnsupported]. It destroys the verifier.
func (v *KeyringVerifier) Verify(signature []byte) (KeyringEntry, error) {
	defer v.Destroy()
	var index C.size_t
	err := v.h.change(func(verifier *C.pqh_keyring_verifier) error {
		return detailed(func(detail detailOut) C.pqh_status {
			return C.pqh_keyring_verifier_verify(verifier, ptr(signature), size(signature), &index, detail)
		})
	})
	if err != nil {
		return KeyringEntry{}, err
	}
	return v.entries[index], nil
}

// Destroy abandons the verification. Later calls return [ErrDestroyed].
func (v *KeyringVerifier) Destroy() { v.h.destroy() }
