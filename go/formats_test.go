package pqhybrid_test

import (
	"errors"
	"strings"
	"testing"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

func TestSigningKeysAsJWKAndForOpenSSH(t *testing.T) {
	for _, name := range []string{"Ed25519", "ECDSA-P256-SHA256", "RSA-PKCS15-SHA256", "MLDSA44-Ed25519-SHA512"} {
		sk := must(pqhybrid.GenerateSigningKey(name))
		vk := sk.PublicKey()
		for _, file := range [][]byte{must(sk.ExportJWK()), must(sk.ExportOpenSSH())} {
			if !must(pqhybrid.ParseSigningKey(file)).PublicKey().Equal(vk) {
				t.Errorf("%s: the private key changed in its file", name)
			}
		}
		for _, file := range [][]byte{must(vk.ExportJWK()), must(vk.ExportOpenSSH())} {
			if !must(pqhybrid.ParseVerifyingKey(file)).Equal(vk) {
				t.Errorf("%s: the public key changed in %s", name, file)
			}
			wantError(t, errorOf(pqhybrid.ParseSigningKey(file)), pqhybrid.ErrWrongKind)
		}
	}
}

func TestAFormThatAKeyLacksIsNamed(t *testing.T) {
	sk := must(pqhybrid.GenerateSigningKey("Ed25519-Dilithium2"))
	for form, err := range map[string]error{
		"JSON Web Key": errorOf(sk.ExportJWK()),
		"OpenSSH":      errorOf(sk.PublicKey().ExportOpenSSH()),
	} {
		if !errors.Is(err, pqhybrid.ErrUnsupported) || !strings.Contains(err.Error(), form) {
			t.Errorf("%s: got %v", form, err)
		}
	}
}

func TestOpenSSHUnderAPassword(t *testing.T) {
	sk, password := must(pqhybrid.GenerateSigningKey("Ed25519")), []byte("secret")
	file := must(sk.ExportEncryptedOpenSSH(password))
	wantBytes(t, must(must(pqhybrid.ParseEncryptedSigningKeyAs("Ed25519", file, password)).ExportRaw()), must(sk.ExportRaw()))
	wantError(t, errorOf(pqhybrid.ParseSigningKeyAs("Ed25519", file)), pqhybrid.ErrPasswordRequired)
	wantError(t, errorOf(sk.ExportEncryptedOpenSSH(nil)), pqhybrid.ErrInvalidInput)
}

func TestParsingAsANamedAlgorithm(t *testing.T) {
	key, password := must(pqhybrid.GenerateSigningKey("ECDSA-P256-SHA256")), []byte("secret")
	private, locked, public := must(key.ExportPEM()), must(key.ExportEncryptedPEM(password)), must(key.PublicKey().ExportPEM())
	for name, keys := range map[string][]interface{ Algorithm() pqhybrid.Algorithm }{
		"ECDSA-P256-SHA256": {
			must(pqhybrid.ParseSigningKeyAs("ecdsa-p256-sha256", private)),
			must(pqhybrid.ParseVerifyingKeyAs("ECDSA-P256-SHA256", public)),
		},
		"DHKEM-P256": {
			must(pqhybrid.ParseDecapsulationKeyAs("DHKEM-P256", private)),
			must(pqhybrid.ParseEncryptedDecapsulationKeyAs("DHKEM-P256", locked, password)),
			must(pqhybrid.ParseEncapsulationKeyAs("DHKEM-P256", public)),
		},
		"ECDH-P256": {
			must(pqhybrid.ParseAgreementKeyAs("ECDH-P256", private)),
			must(pqhybrid.ParseEncryptedAgreementKeyAs("ECDH-P256", locked, password)),
			must(pqhybrid.ParseAgreementPublicKeyAs("ECDH-P256", public)),
		},
	} {
		for _, key := range keys {
			if key.Algorithm().Name != name {
				t.Errorf("got a %s, want %s", key, name)
			}
		}
	}
	wantError(t, errorOf(pqhybrid.ParseSigningKeyAs("ECDSA-P384-SHA384", private)), pqhybrid.ErrWrongKind)
	wantError(t, errorOf(pqhybrid.ParseSigningKeyAs("ECDH-P256", private)), pqhybrid.ErrWrongKind)
	wantError(t, errorOf(pqhybrid.ParseVerifyingKeyAs("Ed25519", public)), pqhybrid.ErrWrongKind)
	wantError(t, errorOf(pqhybrid.ParseVerifyingKeyAs("P-255", public)), pqhybrid.ErrUnknownAlgorithm)
}
