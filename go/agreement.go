package pqhybrid

// #include <pqhybrid.h>
import "C"

// AgreementKey is a private Diffie-Hellman key.
type AgreementKey struct{ privateKey }

// AgreementPublicKey is a public Diffie-Hellman key.
type AgreementPublicKey struct{ publicKey }

// GenerateAgreementKey makes a key of the named algorithm, such as "X25519".
func GenerateAgreementKey(name string) (*AgreementKey, error) {
	return asAgreementKey(generatePrivateKey(KindAgreement, name))
}

// NewAgreementKey reads what [AgreementKey.ExportRaw] returns.
func NewAgreementKey(name string, raw []byte) (*AgreementKey, error) {
	return asAgreementKey(newPrivateKey(KindAgreement, name, raw))
}

// ParseAgreementKey reads an unencrypted key file, as DER, PEM or a JSON Web Key.
func ParseAgreementKey(data []byte) (*AgreementKey, error) {
	return asAgreementKey(parsePrivateKey(KindAgreement, data, nil))
}

// ParseEncryptedAgreementKey reads a key file that has a password.
func ParseEncryptedAgreementKey(data, password []byte) (*AgreementKey, error) {
	return asAgreementKey(parsePrivateKey(KindAgreement, data, present(password)))
}

// ParseAgreementKeyAs is [ParseAgreementKey] for the named algorithm.
// A file that cannot be of it is [ErrWrongKind].
func ParseAgreementKeyAs(name string, data []byte) (*AgreementKey, error) {
	return asAgreementKey(parsePrivateKeyAs(KindAgreement, name, data, nil))
}

// ParseEncryptedAgreementKeyAs is [ParseAgreementKeyAs] for a file that has a password.
func ParseEncryptedAgreementKeyAs(name string, data, password []byte) (*AgreementKey, error) {
	return asAgreementKey(parsePrivateKeyAs(KindAgreement, name, data, present(password)))
}

// NewAgreementPublicKey reads what [AgreementPublicKey.ExportRaw] returns.
func NewAgreementPublicKey(name string, raw []byte) (*AgreementPublicKey, error) {
	return asAgreementPublicKey(newPublicKey(KindAgreement, name, raw))
}

// ParseAgreementPublicKey reads a SubjectPublicKeyInfo or the key of a certificate as DER or PEM,
// or a JSON Web Key. The certificate is not verified.
func ParseAgreementPublicKey(data []byte) (*AgreementPublicKey, error) {
	return asAgreementPublicKey(parsePublicKey(KindAgreement, data))
}

// ParseAgreementPublicKeyAs is [ParseAgreementPublicKey] for the named algorithm.
// A file that cannot be of it is [ErrWrongKind].
func ParseAgreementPublicKeyAs(name string, data []byte) (*AgreementPublicKey, error) {
	return asAgreementPublicKey(parsePublicKeyAs(KindAgreement, name, data))
}

func asAgreementKey(key privateKey, err error) (*AgreementKey, error) {
	if err != nil {
		return nil, err
	}
	return &AgreementKey{privateKey: key}, nil
}

func asAgreementPublicKey(key publicKey, err error) (*AgreementPublicKey, error) {
	if err != nil {
		return nil, err
	}
	return &AgreementPublicKey{key}, nil
}

// PublicKey returns the public half, as a new value that outlives k.
func (k *AgreementKey) PublicKey() *AgreementPublicKey { return &AgreementPublicKey{k.public()} }

// Agree returns the secret shared with a peer's key of the same algorithm. It is not uniformly
// random: pass it through a key derivation function.
func (k *AgreementKey) Agree(peer *AgreementPublicKey) ([]byte, error) {
	if peer == nil {
		return nil, ErrDestroyed
	}
	secret := make([]byte, k.alg.SharedSecretSize)
	err := k.h.use(func(key *C.pqh_private_key) error {
		return peer.h.use(func(peer *C.pqh_public_key) error {
			var n C.size_t
			return check(C.pqh_agree(key, peer, ptr(secret), size(secret), &n))
		})
	})
	if err != nil {
		return nil, explain(err, "agreeing between %s and a peer's %s", k.alg.Name, peer)
	}
	return secret, nil
}
