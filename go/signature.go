package pqhybrid

// #include <pqhybrid.h>
import "C"

import (
	"crypto"
	"crypto/ed25519"
	"crypto/x509"
	"io"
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

// ParseSigningKey reads an unencrypted key file, as DER or PEM.
func ParseSigningKey(data []byte) (*SigningKey, error) {
	return asSigningKey(parsePrivateKey(KindSignature, data, nil))
}

// ParseEncryptedSigningKey reads encrypted PKCS#8, as DER or PEM.
func ParseEncryptedSigningKey(data, password []byte) (*SigningKey, error) {
	return asSigningKey(parsePrivateKey(KindSignature, data, present(password)))
}

// NewVerifyingKey reads what [VerifyingKey.ExportRaw] returns.
func NewVerifyingKey(name string, raw []byte) (*VerifyingKey, error) {
	return asVerifyingKey(newPublicKey(KindSignature, name, raw))
}

// ParseVerifyingKey reads a SubjectPublicKeyInfo, or the key of a certificate, as DER or PEM.
// The certificate is not verified.
func ParseVerifyingKey(data []byte) (*VerifyingKey, error) {
	return asVerifyingKey(parsePublicKey(KindSignature, data))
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

// Public returns the standard library's type for the public key where [x509] has one, such as
// *ecdsa.PublicKey or [ed25519.PublicKey], since x509 and tls refuse other types. Otherwise it
// returns a [*VerifyingKey]. [SigningKey.PublicKey] always has the same type.
func (k *SigningKey) Public() crypto.PublicKey {
	k.standardOnce.Do(func() {
		key := k.PublicKey()
		defer key.Destroy()
		if der, err := key.ExportDER(); err == nil {
			if standard, err := x509.ParsePKIXPublicKey(der); err == nil {
				k.standard = standard
			}
		}
	})
	if k.standard != nil {
		return k.standard
	}
	return k.PublicKey()
}

// Sign signs message. The reader is not used and may be nil: the library draws its own randomness.
//
// opts is nil, a [*SignerOptions], an [*ed25519.Options] or a [crypto.Hash]. If it names a hash,
// message is a digest made with that hash, which only ECDSA takes. Otherwise message is the whole
// message, for every algorithm; crypto/ecdsa differs, and takes a digest when opts is nil.
func (k *SigningKey) Sign(_ io.Reader, message []byte, opts crypto.SignerOpts) ([]byte, error) {
	hash, context, err := readSignerOpts(opts)
	switch {
	case err != nil:
		return nil, err
	case hash == 0:
		return k.sign(message, context)
	case len(message) != hash.Size():
		return nil, errorf(ErrInvalidInput, "a %s digest has %d bytes, not %d", hash, hash.Size(), len(message))
	}
	return k.signDigest(message)
}

// SignMessage is [SigningKey.Sign] for a message that is never a digest: if opts names a hash, it
// is applied first.
func (k *SigningKey) SignMessage(_ io.Reader, message []byte, opts crypto.SignerOpts) ([]byte, error) {
	hash, context, err := readSignerOpts(opts)
	switch {
	case err != nil:
		return nil, err
	case hash == 0:
		return k.sign(message, context)
	}
	digest := hash.New()
	digest.Write(message)
	return k.signDigest(digest.Sum(nil))
}

// readSignerOpts refuses a type that it does not know, which might hold a context or a padding.
func readSignerOpts(opts crypto.SignerOpts) (hash crypto.Hash, context []byte, err error) {
	switch opts := opts.(type) {
	case nil:
	case *SignerOptions:
		context = opts.context()
	case crypto.Hash:
		hash = opts
	case *ed25519.Options:
		if opts != nil {
			hash, context = opts.Hash, []byte(opts.Context)
		}
	default:
		text, ok := mldsaContext(opts)
		if !ok {
			return 0, nil, errorf(ErrUnsupported, "signer options of type %T are not supported", opts)
		}
		context = []byte(text)
	}
	if hash != 0 && !hash.Available() {
		return 0, nil, errorf(ErrUnsupported, "%s is not a hash that is linked into the program", hash)
	}
	if hash != 0 && len(context) != 0 {
		return 0, nil, errorf(ErrUnsupported, "a digest cannot be signed with a context")
	}
	return hash, context, nil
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

// VerifyDigest verifies an ECDSA signature on a digest of 32, 48 or 64 bytes, from any hash.
// Compute the digest yourself: anyone can make a signature that is valid for some digest.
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
