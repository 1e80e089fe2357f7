package peers

import (
	"crypto"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/hpke"
	"crypto/mlkem"
	"crypto/rand"
	"crypto/x509"
	"errors"
	"testing"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

var _ crypto.MessageSigner = (*pqhybrid.SigningKey)(nil)

type mlkemKey interface {
	crypto.Decapsulator
	Bytes() []byte
}

func crossMLKEM[Key mlkemKey](t *testing.T, name string, generate func() (Key, error), fromSeed func([]byte) (Key, error)) {
	check := func(ours *pqhybrid.DecapsulationKey, theirs Key) {
		same(t, name, must(ours.PublicKey().ExportRaw()), theirs.Encapsulator().Bytes())
		secret, ciphertext := theirs.Encapsulator().Encapsulate()
		same(t, name, must(ours.Decapsulate(ciphertext)), secret)
		secret, ciphertext = must2(ours.PublicKey().Encapsulate())
		same(t, name, must(theirs.Decapsulate(ciphertext)), secret)
	}
	ours, theirs := must(pqhybrid.GenerateDecapsulationKey(name)), must(generate())
	check(ours, must(fromSeed(must(ours.ExportRaw()))))
	check(must(pqhybrid.NewDecapsulationKey(name, theirs.Bytes())), theirs)
}

func TestStandardMLKEM(t *testing.T) {
	crossMLKEM(t, "ML-KEM-768", mlkem.GenerateKey768, mlkem.NewDecapsulationKey768)
	crossMLKEM(t, "ML-KEM-1024", mlkem.GenerateKey1024, mlkem.NewDecapsulationKey1024)
}

func TestStandardSignatures(t *testing.T) {
	_, edwards := must2(ed25519.GenerateKey(nil))
	for _, test := range []struct {
		name    string
		hash    crypto.Hash
		theirs  crypto.Signer
		checkAs x509.SignatureAlgorithm
	}{
		{"Ed25519", 0, edwards, x509.PureEd25519},
		{"ECDSA-P256-SHA256", crypto.SHA256, must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)), x509.ECDSAWithSHA256},
		{"ECDSA-P384-SHA384", crypto.SHA384, must(ecdsa.GenerateKey(elliptic.P384(), rand.Reader)), x509.ECDSAWithSHA384},
	} {
		check := func(ours *pqhybrid.SigningKey, theirs crypto.Signer) {
			spki := must(x509.MarshalPKIXPublicKey(theirs.Public()))
			same(t, test.name, must(ours.PublicKey().ExportDER()), spki)
			same(t, test.name, must(x509.MarshalPKIXPublicKey(ours.Public())), spki)
			signature := must(crypto.SignMessage(theirs, rand.Reader, message, test.hash))
			accepted(t, test.name+" from Go", must(pqhybrid.ParseVerifyingKey(spki)).Verify(message, signature, nil) == nil)
			checker := x509.Certificate{PublicKey: theirs.Public()}
			accepted(t, test.name+" from us", checker.CheckSignature(test.checkAs, message, must(ours.Sign(nil, message, nil))) == nil)
		}
		ours := must(pqhybrid.GenerateSigningKey(test.name))
		check(ours, must(x509.ParsePKCS8PrivateKey(must(ours.ExportDER()))).(crypto.Signer))
		check(must(pqhybrid.ParseSigningKey(must(x509.MarshalPKCS8PrivateKey(test.theirs)))), test.theirs)
	}
}

func TestStandardAgreement(t *testing.T) {
	for name, curve := range map[string]ecdh.Curve{"X25519": ecdh.X25519(), "ECDH-P256": ecdh.P256(), "ECDH-P384": ecdh.P384()} {
		ours, theirs := must(pqhybrid.GenerateAgreementKey(name)), must(curve.GenerateKey(rand.Reader))
		secret := must(theirs.ECDH(must(curve.NewPublicKey(must(ours.PublicKey().ExportRaw())))))
		peer := must(pqhybrid.ParseAgreementPublicKey(must(x509.MarshalPKIXPublicKey(theirs.PublicKey()))))
		same(t, name, must(ours.Agree(peer)), secret)

		imported := must(pqhybrid.ParseAgreementKey(must(x509.MarshalPKCS8PrivateKey(theirs))))
		same(t, name, must(imported.Agree(ours.PublicKey())), secret)
		same(t, name, must(must(curve.NewPrivateKey(must(ours.ExportRaw()))).ECDH(theirs.PublicKey())), secret)
	}
}

func TestStandardHPKE(t *testing.T) {
	suites := []struct {
		opts pqhybrid.HPKEOptions
		kdf  hpke.KDF
		aead hpke.AEAD
	}{
		{pqhybrid.HPKEOptions{}, hpke.HKDFSHA256(), hpke.AES256GCM()},
		{pqhybrid.HPKEOptions{KDF: "HKDF-SHA384", AEAD: "AES-128-GCM", Info: message}, hpke.HKDFSHA384(), hpke.AES128GCM()},
		{pqhybrid.HPKEOptions{KDF: "SHAKE256", AEAD: "ChaCha20-Poly1305", Info: message}, hpke.SHAKE256(), hpke.ChaCha20Poly1305()},
	}
	crossed := 0
	for _, alg := range pqhybrid.Algorithms() {
		kem, err := hpke.NewKEM(alg.HPKEID)
		if err != nil {
			continue
		}
		crossed++
		ours, theirs := must(pqhybrid.GenerateDecapsulationKey(alg.Name)), must(kem.GenerateKey())
		oursInGo := must(kem.NewPublicKey(must(ours.PublicKey().ExportRaw())))
		theirsHere := must(pqhybrid.NewEncapsulationKey(alg.Name, theirs.PublicKey().Bytes()))
		for _, suite := range suites {
			sealed := must(hpke.Seal(oursInGo, suite.kdf, suite.aead, suite.opts.Info, message))
			same(t, alg.Name, must(pqhybrid.HPKEOpen(ours, sealed, nil, &suite.opts)), message)

			enc, sender := must2(pqhybrid.NewHPKESender(theirsHere, &suite.opts))
			recipient := must(hpke.NewRecipient(enc, theirs, suite.kdf, suite.aead, suite.opts.Info))
			for _, aad := range [][]byte{nil, []byte("aad")} {
				same(t, alg.Name, must(recipient.Open(aad, must(sender.Seal(message, aad)))), message)
			}
			same(t, alg.Name, must(sender.Export([]byte("context"), 40)), must(recipient.Export("context", 40)))
		}
	}
	if crossed < 8 {
		t.Errorf("only %d KEMs were crossed", crossed)
	}
}

func TestOurKeyIsADecapsulatorInStandardHPKE(t *testing.T) {
	for _, name := range []string{"ML-KEM-768", "ML-KEM-1024"} {
		ours := must(pqhybrid.GenerateDecapsulationKey(name))
		key := must(hpke.NewMLKEMPrivateKey(must(ours.Decapsulator())))
		sealed := must(hpke.Seal(key.PublicKey(), hpke.HKDFSHA256(), hpke.AES256GCM(), nil, message))
		same(t, name, must(hpke.Open(key, hpke.HKDFSHA256(), hpke.AES256GCM(), nil, sealed)), message)

		ours.Destroy()
		if _, err := hpke.Open(key, hpke.HKDFSHA256(), hpke.AES256GCM(), nil, sealed); !errors.Is(err, pqhybrid.ErrDestroyed) {
			t.Errorf("%s: crypto/hpke did not use our key: %v", name, err)
		}
	}
	if _, err := must(pqhybrid.GenerateDecapsulationKey("X-Wing")).Decapsulator(); !errors.Is(err, pqhybrid.ErrUnsupported) {
		t.Errorf("adapting X-Wing gave %v", err)
	}
}
