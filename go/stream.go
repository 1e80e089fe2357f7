package pqhybrid

// #include <pqhybrid.h>
import "C"

// Signer signs a message that arrives in pieces. It is an io.Writer.
type Signer struct {
	h       *handle[*C.pqh_signer]
	maxSize int
}

// Verifier verifies a message that arrives in pieces. It is an io.Writer.
type Verifier struct{ h *handle[*C.pqh_verifier] }

func freeSigner(signer *C.pqh_signer)       { C.pqh_signer_free(signer) }
func freeVerifier(verifier *C.pqh_verifier) { C.pqh_verifier_free(verifier) }

// NewSigner starts an ordinary signature, which [VerifyingKey.Verify] accepts. opts may be nil.
// An algorithm that cannot stream is [ErrUnsupported].
func (k *SigningKey) NewSigner(opts *SignerOptions) (*Signer, error) {
	context := opts.context()
	h, err := derive(k.h, freeSigner, func(key *C.pqh_private_key, out **C.pqh_signer, detail detailOut) C.pqh_status {
		return C.pqh_signer_new(key, ptr(context), size(context), out, detail)
	})
	if err != nil {
		return nil, err
	}
	return &Signer{h, k.alg.MaxSignatureSize}, nil
}

// Write adds the next piece of the message.
func (s *Signer) Write(piece []byte) (int, error) {
	err := s.h.change(func(signer *C.pqh_signer) error {
		return check(C.pqh_signer_update(signer, ptr(piece), size(piece)))
	})
	if err != nil {
		return 0, err
	}
	return len(piece), nil
}

// Finish signs what was written, and destroys the signer.
func (s *Signer) Finish() ([]byte, error) {
	defer s.Destroy()
	var n C.size_t
	signature := make([]byte, s.maxSize)
	err := s.h.change(func(signer *C.pqh_signer) error {
		return check(C.pqh_signer_finish(signer, ptr(signature), size(signature), &n))
	})
	if err != nil {
		return nil, err
	}
	return signature[:n], nil
}

// Destroy abandons the signature. Later calls return [ErrDestroyed].
func (s *Signer) Destroy() { s.h.destroy() }

// NewVerifier starts a verification. opts may be nil. An algorithm that cannot stream is
// [ErrUnsupported].
func (k *VerifyingKey) NewVerifier(opts *SignerOptions) (*Verifier, error) {
	context := opts.context()
	h, err := derive(k.h, freeVerifier, func(key *C.pqh_public_key, out **C.pqh_verifier, detail detailOut) C.pqh_status {
		return C.pqh_verifier_new(key, ptr(context), size(context), out, detail)
	})
	if err != nil {
		return nil, err
	}
	return &Verifier{h}, nil
}

// Write adds the next piece of the message. No piece can be trusted until Verify returns nil.
func (v *Verifier) Write(piece []byte) (int, error) {
	err := v.h.change(func(verifier *C.pqh_verifier) error {
		return check(C.pqh_verifier_update(verifier, ptr(piece), size(piece)))
	})
	if err != nil {
		return 0, err
	}
	return len(piece), nil
}

// Verify returns nil only if signature is valid for what was written. It destroys the verifier.
func (v *Verifier) Verify(signature []byte) error {
	defer v.Destroy()
	return v.h.change(func(verifier *C.pqh_verifier) error {
		return check(C.pqh_verifier_verify(verifier, ptr(signature), size(signature)))
	})
}

// Destroy abandons the verification. Later calls return [ErrDestroyed].
func (v *Verifier) Destroy() { v.h.destroy() }
