package peers

import (
	"crypto/rand"
	"testing"

	kems "github.com/cloudflare/circl/kem/schemes"
	"github.com/cloudflare/circl/pki"
	"github.com/cloudflare/circl/sign"
	signatures "github.com/cloudflare/circl/sign/schemes"
	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

const rounds = 8

// Our names, and CIRCL's.
var circlKEMs = map[string]string{
	"X-Wing":                "X-Wing",
	"ML-KEM-512":            "ML-KEM-512",
	"ML-KEM-768":            "ML-KEM-768",
	"ML-KEM-1024":           "ML-KEM-1024",
	"X25519MLKEM768":        "X25519MLKEM768",
	"X25519Kyber512Draft00": "Kyber512-X25519",
	"X25519Kyber768Draft00": "Kyber768-X25519",
	"DHKEM-X25519":          "HPKE_KEM_X25519_HKDF_SHA256",
	"DHKEM-P256":            "HPKE_KEM_P256_HKDF_SHA256",
	"DHKEM-P384":            "HPKE_KEM_P384_HKDF_SHA384",
}

func TestCIRCLKEMs(t *testing.T) {
	for name, theirName := range circlKEMs {
		t.Run(name, func(t *testing.T) {
			scheme := kems.ByName(theirName)
			for range rounds {
				ours := must(pqhybrid.GenerateDecapsulationKey(name))
				ciphertext, secret := must2(scheme.Encapsulate(must(scheme.UnmarshalBinaryPublicKey(must(ours.PublicKey().ExportRaw())))))
				same(t, "CIRCL to us", must(ours.Decapsulate(ciphertext)), secret)

				public, private := must2(scheme.GenerateKeyPair())
				secret, ciphertext = must2(must(pqhybrid.NewEncapsulationKey(name, must(public.MarshalBinary()))).Encapsulate())
				same(t, "us to CIRCL", must(scheme.Decapsulate(private, ciphertext)), secret)
			}
		})
	}
}

func TestCIRCLSeedsMakeTheSameKEMKeys(t *testing.T) {
	for _, name := range []string{"X-Wing", "ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"} {
		scheme := kems.ByName(name)
		check := func(ours *pqhybrid.DecapsulationKey, seed []byte) {
			public, private := scheme.DeriveKeyPair(seed)
			same(t, name, must(ours.PublicKey().ExportRaw()), must(public.MarshalBinary()))
			// Implicit rejection uses the part of the seed that the public key does not show.
			ciphertext, _ := must2(scheme.Encapsulate(public))
			ciphertext[0] ^= 1
			same(t, name, must(ours.Decapsulate(ciphertext)), must(scheme.Decapsulate(private, ciphertext)))
		}
		ours := must(pqhybrid.GenerateDecapsulationKey(name))
		check(ours, must(ours.ExportRaw()))
		seed := make([]byte, scheme.SeedSize())
		rand.Read(seed)
		check(must(pqhybrid.NewDecapsulationKey(name, seed)), seed)
	}
}

func crossSignatures(t *testing.T, ours *pqhybrid.SigningKey, public sign.PublicKey, private sign.PrivateKey) {
	t.Helper()
	scheme, vk := public.Scheme(), ours.PublicKey()
	same(t, "the public key", must(vk.ExportRaw()), must(public.MarshalBinary()))
	context := ""
	if vk.Algorithm().TakesContext {
		context = "app"
	}
	ourOpts, theirOpts := &pqhybrid.SignerOptions{Context: context}, &sign.SignatureOpts{Context: context}
	accepted(t, "our signature", scheme.Verify(public, message, must(ours.Sign(nil, message, ourOpts)), theirOpts))
	signature := scheme.Sign(private, message, theirOpts)
	accepted(t, "CIRCL's signature", vk.Verify(message, signature, ourOpts) == nil)
	for _, position := range []int{0, len(signature) - 1} {
		signature[position] ^= 1
		if vk.Verify(message, signature, ourOpts) == nil {
			t.Errorf("a signature with byte %d changed was accepted", position)
		}
		signature[position] ^= 1
	}
}

func TestCIRCLSignaturesAndKeyFiles(t *testing.T) {
	for _, name := range []string{"ML-DSA-44", "ML-DSA-65", "ML-DSA-87", "Ed25519-Dilithium2"} {
		t.Run(name, func(t *testing.T) {
			for range rounds {
				ours := must(pqhybrid.GenerateSigningKey(name))
				public := must(pki.UnmarshalPEMPublicKey(must(ours.PublicKey().ExportPEM())))
				crossSignatures(t, ours, public, must(pki.UnmarshalPEMPrivateKey(must(ours.ExportPEM()))))

				public, private := must2(signatures.ByName(name).GenerateKey())
				vk := must(pqhybrid.ParseVerifyingKey(must(pki.MarshalPEMPublicKey(public))))
				same(t, "CIRCL's public key file", must(vk.ExportRaw()), must(public.MarshalBinary()))
				crossSignatures(t, must(pqhybrid.ParseSigningKey(must(pki.MarshalPEMPrivateKey(private)))), public, private)
			}
		})
	}
}

func TestCIRCLRawDilithiumKeys(t *testing.T) {
	const name = "Ed25519-Dilithium2"
	scheme := signatures.ByName(name)
	public, private := must2(scheme.GenerateKey())
	crossSignatures(t, must(pqhybrid.NewSigningKey(name, must(private.MarshalBinary()))), public, private)

	ours := must(pqhybrid.GenerateSigningKey(name))
	public = must(scheme.UnmarshalBinaryPublicKey(must(ours.PublicKey().ExportRaw())))
	crossSignatures(t, ours, public, must(scheme.UnmarshalBinaryPrivateKey(must(ours.ExportRaw()))))
}
