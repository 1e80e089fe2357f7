//go:build cgo

package pqhybrid

import (
	"crypto"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"io"
)

// Go gives both of these one type of key, and chooses the padding by the type of the options.
const (
	rsaPSS    = "RSA-PSS-SHA256"
	rsaPKCS15 = "RSA-PKCS15-SHA256"
)

// Public returns the standard library's type for the public key where it has one, since crypto/x509
// and crypto/tls refuse other types: *ecdsa.PublicKey, [ed25519.PublicKey], [*rsa.PublicKey] and,
// from Go 1.27, *mldsa.PublicKey. Otherwise it returns a [*VerifyingKey]. [SigningKey.PublicKey]
// always has the same type.
func (k *SigningKey) Public() crypto.PublicKey {
	k.standardOnce.Do(func() {
		key := k.PublicKey()
		defer key.Destroy()
		if standard, err := key.toStandard(); err == nil {
			k.standard = standard
		}
	})
	if k.standard != nil {
		return k.standard
	}
	return k.PublicKey()
}

func (k *VerifyingKey) toStandard() (crypto.PublicKey, error) {
	// crypto/x509 cannot read the SubjectPublicKeyInfo of a key that is only for PSS.
	if k.alg.Name == rsaPSS {
		raw, err := k.ExportRaw()
		if err != nil {
			return nil, err
		}
		return x509.ParsePKCS1PublicKey(raw)
	}
	der, err := k.ExportDER()
	if err != nil {
		return nil, err
	}
	return x509.ParsePKIXPublicKey(der)
}

// Sign signs message. The reader is not used and may be nil: the library draws its own randomness.
//
// opts is nil, a [*SignerOptions], a [crypto.Hash], an [*ed25519.Options], an [*rsa.PSSOptions] or,
// from Go 1.27, an *mldsa.Options. If it names a hash, message is a digest made with that hash,
// which only ECDSA and RSA take. Otherwise message is the whole message, for every algorithm;
// crypto/ecdsa differs, and takes a digest when opts is nil.
//
// An RSA key signs only as its name says. To sign a digest, RSA-PKCS15-SHA256 needs [crypto.SHA256],
// and RSA-PSS-SHA256 needs PSSOptions with that hash and [rsa.PSSSaltLengthEqualsHash].
func (k *SigningKey) Sign(_ io.Reader, message []byte, opts crypto.SignerOpts) ([]byte, error) {
	hash, context, err := k.readOptions(opts)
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
	hash, context, err := k.readOptions(opts)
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

// readOptions refuses a type that it does not know, which might hold a context or a padding.
func (k *SigningKey) readOptions(opts crypto.SignerOpts) (hash crypto.Hash, context []byte, err error) {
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
	case *rsa.PSSOptions:
		return crypto.SHA256, nil, k.checkPSS(opts)
	default:
		text, ok := mldsaContext(opts)
		if !ok {
			return 0, nil, errorf(ErrUnsupported, "signer options of type %T are not supported", opts)
		}
		context = []byte(text)
	}
	switch {
	case hash == 0:
	case !hash.Available():
		err = errorf(ErrUnsupported, "%s is not a hash that is linked into the program", hash)
	case len(context) != 0:
		err = errorf(ErrUnsupported, "a digest cannot be signed with a context")
	case k.alg.Name == rsaPSS:
		err = errorf(ErrUnsupported, "a hash alone asks for PKCS #1 v1.5, and this key is %s; "+
			"pass *rsa.PSSOptions, or set the SignatureAlgorithm x509.SHA256WithRSAPSS", rsaPSS)
	case k.alg.Name == rsaPKCS15 && hash != crypto.SHA256:
		// The library sees only a digest's length, and would call any 32 bytes SHA-256.
		err = errorf(ErrUnsupported, "%s cannot sign with %s", rsaPKCS15, hash)
	}
	return hash, context, err
}

func (k *SigningKey) checkPSS(opts *rsa.PSSOptions) error {
	switch {
	case k.alg.Name == rsaPKCS15:
		return errorf(ErrUnsupported, "this key is %s; to sign with PSS, read its file with ParseSigningKeyAs(%q, ...)", rsaPKCS15, rsaPSS)
	case k.alg.Name != rsaPSS:
		return errorf(ErrUnsupported, "%s cannot sign with PSS", k.alg.Name)
	case opts == nil || opts.Hash != crypto.SHA256:
		return errorf(ErrUnsupported, "%s signs only with SHA-256; "+
			"in a tls.Certificate, set SupportedSignatureAlgorithms to tls.PSSWithSHA256", rsaPSS)
	case opts.SaltLength != rsa.PSSSaltLengthEqualsHash && opts.SaltLength != crypto.SHA256.Size():
		return errorf(ErrUnsupported, "%s signs only with the SaltLength rsa.PSSSaltLengthEqualsHash", rsaPSS)
	}
	return nil
}
