package pqhybrid

// #include <pqhybrid.h>
import "C"

import (
	"bytes"
	"crypto"
	"reflect"
)

// PrivateKey is a [*SigningKey], a [*DecapsulationKey] or an [*AgreementKey].
type PrivateKey interface {
	Algorithm() Algorithm
	ExportRaw() ([]byte, error)
	ExportDER() ([]byte, error)
	ExportPEM() ([]byte, error)
	ExportJWK() ([]byte, error)
	ExportEncryptedDER(password []byte) ([]byte, error)
	ExportEncryptedPEM(password []byte) ([]byte, error)
	Destroy()
	privateHandle() *handle[*C.pqh_private_key]
}

// PublicKey is a [*VerifyingKey], an [*EncapsulationKey] or an [*AgreementPublicKey].
type PublicKey interface {
	Algorithm() Algorithm
	ExportRaw() ([]byte, error)
	ExportDER() ([]byte, error)
	ExportPEM() ([]byte, error)
	ExportJWK() ([]byte, error)
	Fingerprint() (Fingerprint, error)
	Equal(crypto.PublicKey) bool
	Destroy()
	publicHandle() *handle[*C.pqh_public_key]
}

// privateKey is what the private keys of every role share.
type privateKey struct {
	h   *handle[*C.pqh_private_key]
	alg Algorithm
}

func freePrivateKey(key *C.pqh_private_key) { C.pqh_private_key_free(key) }

func wrapPrivateKey(h *handle[*C.pqh_private_key], alg Algorithm) privateKey {
	h.weigh(keyWeight(alg))
	return privateKey{h, alg}
}

func generatePrivateKey(kind Kind, name string) (privateKey, error) {
	alg, err := findOfKind(kind, name)
	if err != nil {
		return privateKey{}, err
	}
	var key *C.pqh_private_key
	if err := check(C.pqh_private_key_generate(alg.ptr, &key)); err != nil {
		return privateKey{}, err
	}
	return wrapPrivateKey(own(key, freePrivateKey), alg), nil
}

func newPrivateKey(kind Kind, name string, raw []byte) (privateKey, error) {
	alg, err := findOfKind(kind, name)
	if err != nil {
		return privateKey{}, err
	}
	h, err := create(freePrivateKey, func(out **C.pqh_private_key, detail detailOut) C.pqh_status {
		return C.pqh_private_key_from_raw(alg.ptr, ptr(raw), size(raw), out, detail)
	})
	return wrapPrivateKey(h, alg), err
}

func parsePrivateKey(kind Kind, data, password []byte) (privateKey, error) {
	return asPrivateKey(create(freePrivateKey, func(out **C.pqh_private_key, detail detailOut) C.pqh_status {
		return C.pqh_private_key_parse(kind.code(), ptr(data), size(data), ptr(password), size(password), out, detail)
	}))
}

func parsePrivateKeyAs(kind Kind, name string, data, password []byte) (privateKey, error) {
	alg, err := findOfKind(kind, name)
	if err != nil {
		return privateKey{}, err
	}
	return asPrivateKey(create(freePrivateKey, func(out **C.pqh_private_key, detail detailOut) C.pqh_status {
		return C.pqh_private_key_parse_as(alg.ptr, ptr(data), size(data), ptr(password), size(password), out, detail)
	}))
}

// asPrivateKey wraps a new handle whose algorithm C chose.
func asPrivateKey(h *handle[*C.pqh_private_key], err error) (privateKey, error) {
	if err != nil {
		return privateKey{}, err
	}
	var alg Algorithm
	err = h.use(func(object *C.pqh_private_key) error {
		alg = describe(C.pqh_private_key_alg(object))
		return nil
	})
	return wrapPrivateKey(h, alg), err
}

// Algorithm returns the key's algorithm.
func (k *privateKey) Algorithm() Algorithm { return k.alg }

// String names the algorithm and shows nothing of the key.
func (k *privateKey) String() string { return k.alg.Name + " private key" }

// ExportRaw returns the algorithm's own bytes, usually a seed. A TLS-only key has none, and neither
// has a key that came without its seed: that is [ErrUnsupported].
func (k *privateKey) ExportRaw() ([]byte, error) { return k.export(C.PQH_FORMAT_RAW, "raw bytes") }

// ExportDER returns unencrypted PKCS#8.
func (k *privateKey) ExportDER() ([]byte, error) { return k.export(C.PQH_FORMAT_DER, "DER") }

// ExportPEM returns unencrypted PKCS#8 as text.
func (k *privateKey) ExportPEM() ([]byte, error) { return k.export(C.PQH_FORMAT_PEM, "PEM") }

// ExportJWK returns an unencrypted JSON Web Key. An algorithm that has none is [ErrUnsupported].
func (k *privateKey) ExportJWK() ([]byte, error) { return k.export(C.PQH_FORMAT_JWK, "a JSON Web Key") }

// ExportEncryptedDER returns PKCS#8 under a password, which must not be empty.
func (k *privateKey) ExportEncryptedDER(password []byte) ([]byte, error) {
	return k.exportEncrypted(C.PQH_FORMAT_DER, "DER", password)
}

// ExportEncryptedPEM returns PKCS#8 under a password, which must not be empty, as text.
func (k *privateKey) ExportEncryptedPEM(password []byte) ([]byte, error) {
	return k.exportEncrypted(C.PQH_FORMAT_PEM, "PEM", password)
}

// Destroy waits for the calls in progress and frees the key. Later calls return [ErrDestroyed].
// The secret is wiped once no [Signer] or [Keyring] holds it.
func (k *privateKey) Destroy() { k.h.destroy() }

func (k *privateKey) privateHandle() *handle[*C.pqh_private_key] { return k.h }

func (k *privateKey) export(format C.uint32_t, formatName string) ([]byte, error) {
	data, err := export(k.h, func(key *C.pqh_private_key, out **C.pqh_bytes) C.pqh_status {
		return C.pqh_private_key_export(key, format, out)
	})
	if err != nil {
		return nil, explain(err, "exporting this %s as %s", k, formatName)
	}
	return data, nil
}

func (k *privateKey) exportEncrypted(format C.uint32_t, formatName string, password []byte) ([]byte, error) {
	data, err := export(k.h, func(key *C.pqh_private_key, out **C.pqh_bytes) C.pqh_status {
		return C.pqh_private_key_export_encrypted(key, format, ptr(password), size(password), out)
	})
	if err != nil && len(password) == 0 {
		return nil, explain(err, "exporting this %s as %s under an empty password", k, formatName)
	}
	return data, explain(err, "exporting this %s as %s under a password", k, formatName)
}

// public returns a destroyed key if k is destroyed, so that the error shows at its first use.
func (k *privateKey) public() publicKey {
	h, _ := derive(k.h, freePublicKey, func(key *C.pqh_private_key, out **C.pqh_public_key, _ detailOut) C.pqh_status {
		return C.pqh_private_key_public(key, out)
	})
	// It shares the memory of k, which is counted in full. The part is in case it outlives k.
	h.weigh(keyWeight(k.alg) / 4)
	return publicKey{h, k.alg}
}

// publicKey is what the public keys of every role share.
type publicKey struct {
	h   *handle[*C.pqh_public_key]
	alg Algorithm
}

func freePublicKey(key *C.pqh_public_key) { C.pqh_public_key_free(key) }

func wrapPublicKey(h *handle[*C.pqh_public_key], alg Algorithm) publicKey {
	h.weigh(keyWeight(alg))
	return publicKey{h, alg}
}

func newPublicKey(kind Kind, name string, raw []byte) (publicKey, error) {
	alg, err := findOfKind(kind, name)
	if err != nil {
		return publicKey{}, err
	}
	h, err := create(freePublicKey, func(out **C.pqh_public_key, detail detailOut) C.pqh_status {
		return C.pqh_public_key_from_raw(alg.ptr, ptr(raw), size(raw), out, detail)
	})
	return wrapPublicKey(h, alg), err
}

func parsePublicKey(kind Kind, data []byte) (publicKey, error) {
	return asPublicKey(create(freePublicKey, func(out **C.pqh_public_key, detail detailOut) C.pqh_status {
		return C.pqh_public_key_parse(kind.code(), ptr(data), size(data), out, detail)
	}))
}

func parsePublicKeyAs(kind Kind, name string, data []byte) (publicKey, error) {
	alg, err := findOfKind(kind, name)
	if err != nil {
		return publicKey{}, err
	}
	return asPublicKey(create(freePublicKey, func(out **C.pqh_public_key, detail detailOut) C.pqh_status {
		return C.pqh_public_key_parse_as(alg.ptr, ptr(data), size(data), out, detail)
	}))
}

// asPublicKey wraps a new handle whose algorithm C chose.
func asPublicKey(h *handle[*C.pqh_public_key], err error) (publicKey, error) {
	if err != nil {
		return publicKey{}, err
	}
	var alg Algorithm
	err = h.use(func(object *C.pqh_public_key) error {
		alg = describe(C.pqh_public_key_alg(object))
		return nil
	})
	return wrapPublicKey(h, alg), err
}

// Algorithm returns the key's algorithm. A key file chooses it, so check it where only some are
// acceptable.
func (k *publicKey) Algorithm() Algorithm { return k.alg }

// String names the algorithm.
func (k *publicKey) String() string { return k.alg.Name + " public key" }

// ExportRaw returns the algorithm's own bytes.
func (k *publicKey) ExportRaw() ([]byte, error) { return k.export(C.PQH_FORMAT_RAW, "raw bytes") }

// ExportDER returns a SubjectPublicKeyInfo. A TLS-only key has none: that is [ErrUnsupported].
func (k *publicKey) ExportDER() ([]byte, error) { return k.export(C.PQH_FORMAT_DER, "DER") }

// ExportPEM returns a SubjectPublicKeyInfo as text.
func (k *publicKey) ExportPEM() ([]byte, error) { return k.export(C.PQH_FORMAT_PEM, "PEM") }

// ExportJWK returns a JSON Web Key. An algorithm that has none is [ErrUnsupported].
func (k *publicKey) ExportJWK() ([]byte, error) { return k.export(C.PQH_FORMAT_JWK, "a JSON Web Key") }

// Fingerprint returns the key's fingerprint. A TLS-only key has none: that is [ErrUnsupported].
func (k *publicKey) Fingerprint() (Fingerprint, error) {
	var f Fingerprint
	err := k.h.use(func(key *C.pqh_public_key) error {
		var n C.size_t
		return check(C.pqh_public_key_fingerprint(key, ptr(f[:]), size(f[:]), &n))
	})
	return f, explain(err, "taking the fingerprint of this %s", k)
}

// Equal reports whether other is a key of this package with the same algorithm and bytes.
// A destroyed key equals nothing.
func (k *publicKey) Equal(other crypto.PublicKey) bool {
	key, ok := other.(PublicKey)
	if !ok || isNil(key) || key.Algorithm() != k.alg {
		return false
	}
	ours, ourErr := k.ExportRaw()
	theirs, theirErr := key.ExportRaw()
	return ourErr == nil && theirErr == nil && bytes.Equal(ours, theirs)
}

// Destroy waits for the calls in progress and frees the key. Later calls return [ErrDestroyed].
func (k *publicKey) Destroy() { k.h.destroy() }

func (k *publicKey) publicHandle() *handle[*C.pqh_public_key] { return k.h }

func (k *publicKey) export(format C.uint32_t, formatName string) ([]byte, error) {
	data, err := export(k.h, func(key *C.pqh_public_key, out **C.pqh_bytes) C.pqh_status {
		return C.pqh_public_key_export(key, format, out)
	})
	if err != nil {
		return nil, explain(err, "exporting this %s as %s", k, formatName)
	}
	return data, nil
}

// isNil is true for a nil interface, and for one that holds a nil key.
func isNil(key any) bool {
	value := reflect.ValueOf(key)
	return key == nil || value.Kind() == reflect.Pointer && value.IsNil()
}
