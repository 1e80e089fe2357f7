package pqhybrid

// #include <pqhybrid.h>
import "C"

import (
	"crypto"
	"sync"
)

// SigningKey is a private signature key. It is a [crypto.Signer] and a crypto.MessageSigner.
type SigningKey struct {
	privateKey
	standardOnce sync.Once
	standard     crypto.PublicKey
}

// VerifyingKey is a public signature key.
type VerifyingKey struct{ publicKey }

// SignerOptions holds the context of a signature. A nil pointer is the empty context.
type SignerOptions struct {
	// Context separates the uses of one key, in at most 255 bytes. Unless the algorithm takes a
	// context, a non-empty one is an error; it is never dropped.
	Context string
}

// HashFunc returns 0: the message is not hashed beforehand.
func (*SignerOptions) HashFunc() crypto.Hash { return 0 }

func (o *SignerOptions) context() []byte {
	if o == nil {
		return nil
	}
	return []byte(o.Context)
}

// GenerateSigningKey makes a key of the named algorithm, such as "MLDSA65-Ed25519-SHA512".
func GenerateSigningKey(name string) (*SigningKey, error) {
	return asSigningKey(generatePrivateKey(KindSignature, name))
}

// NewSigningKey reads what [SigningKey.ExportRaw] returns.
func NewSigningKey(name string, raw []byte) (*SigningKey, error) {
	return asSigningKey(newPrivateKey(KindSignature, name, raw))
}

// ParseSigningKey reads an unencrypted key file: PKCS#8, SEC1 or PKCS#1 as DER or PEM, an OpenSSH
// key, or a JSON Web Key.
func ParseSigningKey(data []byte) (*SigningKey, error) {
	return asSigningKey(parsePrivateKey(KindSignature, data, nil))
}

// ParseEncryptedSigningKey reads a key file that has a password, or the key in a PKCS#12 file.
func ParseEncryptedSigningKey(data, password []byte) (*SigningKey, error) {
	return asSigningKey(parsePrivateKey(KindSignature, data, present(password)))
}

// ParseSigningKeyAs is [ParseSigningKey] for the named algorithm.
// A file that cannot be of it is [ErrWrongKind].
// This is how to read a plain RSA file as "RSA-PSS-SHA256"; otherwise it is "RSA-PKCS15-SHA256".
func ParseSigningKeyAs(name string, data []byte) (*SigningKey, error) {
	return asSigningKey(parsePrivateKeyAs(KindSignature, name, data, nil))
}

// ParseEncryptedSigningKeyAs is [ParseSigningKeyAs] for a file that has a password.
func ParseEncryptedSigningKeyAs(name string, data, password []byte) (*SigningKey, error) {
	return asSigningKey(parsePrivateKeyAs(KindSignature, name, data, present(password)))
}

// NewVerifyingKey reads what [VerifyingKey.ExportRaw] returns.
func NewVerifyingKey(name string, raw []byte) (*VerifyingKey, error) {
	return asVerifyingKey(newPublicKey(KindSignature, name, raw))
}

// ParseVerifyingKey reads a SubjectPublicKeyInfo, PKCS#1 or the key of a certificate as DER or PEM,
// an OpenSSH line, or a JSON Web Key. The certificate is not verified.
func ParseVerifyingKey(data []byte) (*VerifyingKey, error) {
	return asVerifyingKey(parsePublicKey(KindSignature, data))
}

// ParseVerifyingKeyAs is [ParseVerifyingKey] for the named algorithm.
// A file that cannot be of it is [ErrWrongKind].
func ParseVerifyingKeyAs(name string, data []byte) (*VerifyingKey, error) {
	return asVerifyingKey(parsePublicKeyAs(KindSignature, name, data))
}

func asSigningKey(key privateKey, err error) (*SigningKey, error) {
	if err != nil {
		return nil, err
	}
	return &SigningKey{privateKey: key}, nil
}

func asVerifyingKey(key publicKey, err error) (*VerifyingKey, error) {
	if err != nil {
		return nil, err
	}
	return &VerifyingKey{key}, nil
}

// PublicKey returns the public half, as a new value that outlives k.
func (k *SigningKey) PublicKey() *VerifyingKey { return &VerifyingKey{k.public()} }

// ExportOpenSSH returns an unencrypted private key file for OpenSSH. An algorithm that OpenSSH lacks
// is [ErrUnsupported].
func (k *SigningKey) ExportOpenSSH() ([]byte, error) {
	return k.export(C.PQH_FORMAT_OPENSSH, "an OpenSSH key")
}

// ExportEncryptedOpenSSH is [SigningKey.ExportOpenSSH] under a password, which must not be empty.
func (k *SigningKey) ExportEncryptedOpenSSH(password []byte) ([]byte, error) {
	return k.exportEncrypted(C.PQH_FORMAT_OPENSSH, "an OpenSSH key", password)
}

// ExportOpenSSH returns the key's line for authorized_keys, with its line break. An algorithm that
// OpenSSH lacks is [ErrUnsupported].
func (k *VerifyingKey) ExportOpenSSH() ([]byte, error) {
	return k.export(C.PQH_FORMAT_OPENSSH, "an OpenSSH key")
}

func (k *SigningKey) sign(message, context []byte) ([]byte, error) {
	var n C.size_t
	signature := make([]byte, k.alg.MaxSignatureSize)
	err := k.h.use(func(key *C.pqh_private_key) error {
		return check(C.pqh_sign(key,
			ptr(message), size(message), ptr(context), size(context), ptr(signature), size(signature), &n))
	})
	if err != nil {
		return nil, explain(err, "signing with %s and a context of %d bytes", k.alg.Name, len(context))
	}
	return signature[:n], nil
}

func (k *SigningKey) signDigest(digest []byte) ([]byte, error) {
	var n C.size_t
	signature := make([]byte, k.alg.MaxSignatureSize)
	err := k.h.use(func(key *C.pqh_private_key) error {
		return check(C.pqh_sign_digest(key, ptr(digest), size(digest), ptr(signature), size(signature), &n))
	})
	if err != nil {
		return nil, explain(err, "signing a digest of %d bytes with %s", len(digest), k.alg.Name)
	}
	return signature[:n], nil
}

// Verify returns nil only if signature is valid for message. opts may be nil.
func (k *VerifyingKey) Verify(message, signature []byte, opts *SignerOptions) error {
	context := opts.context()
	err := k.h.use(func(key *C.pqh_public_key) error {
		return check(C.pqh_verify(key,
			ptr(message), size(message), ptr(context), size(context), ptr(signature), size(signature)))
	})
	if err != nil {
		return explain(err, "verifying with %s and a context of %d bytes", k.alg.Name, len(context))
	}
	return nil
}

// VerifyDigest verifies a signature on a digest. ECDSA takes 32, 48 or 64 bytes from any hash, and
// RSA takes SHA-256. Compute the digest yourself: anyone can make an ECDSA signature that is valid
// for some digest.
func (k *VerifyingKey) VerifyDigest(digest, signature []byte) error {
	err := k.h.use(func(key *C.pqh_public_key) error {
		return check(C.pqh_verify_digest(key, ptr(digest), size(digest), ptr(signature), size(signature)))
	})
	if err != nil {
		return explain(err, "verifying a digest of %d bytes with %s", len(digest), k.alg.Name)
	}
	return nil
}

// ECDSAToP1363 converts a signature of the named ECDSA algorithm from DER, which this package uses,
// to the fixed-width r and s of IEEE P1363, JOSE and WebCrypto.
func ECDSAToP1363(name string, signature []byte) ([]byte, error) {
	alg, err := FindAlgorithm(name)
	if err != nil {
		return nil, err
	}
	converted, err := fill(0, func(out []byte, n *C.size_t, _ detailOut) C.pqh_status {
		return C.pqh_ecdsa_der_to_p1363(alg.ptr, ptr(signature), size(signature), ptr(out), size(out), n)
	})
	return converted, explain(err, "converting a signature of %s", alg.Name)
}

// ECDSAFromP1363 is the reverse of [ECDSAToP1363].
func ECDSAFromP1363(name string, signature []byte) ([]byte, error) {
	alg, err := FindAlgorithm(name)
	if err != nil {
		return nil, err
	}
	converted, err := fill(0, func(out []byte, n *C.size_t, _ detailOut) C.pqh_status {
		return C.pqh_ecdsa_p1363_to_der(alg.ptr, ptr(signature), size(signature), ptr(out), size(out), n)
	})
	return converted, explain(err, "converting a signature of %s", alg.Name)
}
