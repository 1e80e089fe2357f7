//go:build go1.27

package peers

import (
	"crypto"
	"crypto/mldsa"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"math/big"
	"testing"
	"time"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

var mldsaSets = []mldsa.Parameters{mldsa.MLDSA44(), mldsa.MLDSA65(), mldsa.MLDSA87()}

func TestMLDSAKeysAndOptions(t *testing.T) {
	for _, set := range mldsaSets {
		check := func(ours *pqhybrid.SigningKey, theirs *mldsa.PrivateKey) {
			accepted(t, "the public key", theirs.PublicKey().Equal(ours.Public()))
			opts, ourOpts := &mldsa.Options{Context: "app"}, &pqhybrid.SignerOptions{Context: "app"}
			for _, signature := range [][]byte{must(ours.Sign(nil, message, opts)), must(crypto.SignMessage(ours, nil, message, opts))} {
				accepted(t, "our signature", mldsa.Verify(theirs.PublicKey(), message, signature, opts) == nil)
				accepted(t, "the need for a context", mldsa.Verify(theirs.PublicKey(), message, signature, nil) != nil)
			}
			plain := must(ours.Sign(nil, message, (*mldsa.Options)(nil)))
			accepted(t, "nil options", mldsa.Verify(theirs.PublicKey(), message, plain, nil) == nil)
			accepted(t, "Go's signature", ours.PublicKey().Verify(message, must(theirs.Sign(nil, message, opts)), ourOpts) == nil)
		}
		ours, theirs := must(pqhybrid.GenerateSigningKey(set.String())), must(mldsa.GenerateKey(set))
		check(ours, must(x509.ParsePKCS8PrivateKey(must(ours.ExportDER()))).(*mldsa.PrivateKey))
		check(must(pqhybrid.ParseSigningKey(must(x509.MarshalPKCS8PrivateKey(theirs)))), theirs)
	}
}

func TestMLDSAOptionsAreNeverIgnored(t *testing.T) {
	for name, opts := range map[string]crypto.SignerOpts{"Ed25519": &mldsa.Options{Context: "app"}, "ML-DSA-44": crypto.MLDSAMu} {
		if _, err := must(pqhybrid.GenerateSigningKey(name)).Sign(nil, make([]byte, 64), opts); !errors.Is(err, pqhybrid.ErrUnsupported) {
			t.Errorf("%s with %v gave %v", name, opts, err)
		}
	}
}

func TestMLDSAInX509AndBothRolesOfTLS(t *testing.T) {
	for _, set := range mldsaSets {
		t.Run(set.String(), func(t *testing.T) {
			rootKey, leafKey := must(pqhybrid.GenerateSigningKey(set.String())), must(pqhybrid.GenerateSigningKey(set.String()))
			root, roots := newRoot(rootKey, 0)

			request := must(x509.ParseCertificateRequest(must(x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{}, leafKey))))
			accepted(t, "the request", request.CheckSignature() == nil)
			list := &x509.RevocationList{Number: big.NewInt(1), NextUpdate: time.Now().Add(time.Hour)}
			list = must(x509.ParseRevocationList(must(x509.CreateRevocationList(rand.Reader, list, root, rootKey))))
			accepted(t, "the revocation list", list.CheckSignatureFrom(root) == nil)

			leaf := must(x509.CreateCertificate(rand.Reader, template("leaf.test"), root, request.PublicKey, rootKey))
			handshake(t, tls.Certificate{Certificate: [][]byte{leaf}, PrivateKey: leafKey}, roots, tls.VersionTLS13)
		})
	}
}
