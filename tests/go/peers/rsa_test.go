package peers

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	_ "crypto/sha512"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"sync"
	"testing"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

const pss, pkcs15 = "RSA-PSS-SHA256", "RSA-PKCS15-SHA256"

var (
	pssOptions = &rsa.PSSOptions{Hash: crypto.SHA256, SaltLength: rsa.PSSSaltLengthEqualsHash}
	goRSAKey   = sync.OnceValue(func() *rsa.PrivateKey { return must(rsa.GenerateKey(rand.Reader, 2048)) })
)

func fromGo(name string) *pqhybrid.SigningKey {
	return must(pqhybrid.ParseSigningKeyAs(name, must(x509.MarshalPKCS8PrivateKey(goRSAKey()))))
}

func TestStandardRSA(t *testing.T) {
	digest := sha256.Sum256(message)
	for name, opts := range map[string]crypto.SignerOpts{pss: pssOptions, pkcs15: crypto.SHA256} {
		check := func(ours *pqhybrid.SigningKey, theirs *rsa.PrivateKey) {
			accepted(t, name+": the public key", theirs.PublicKey.Equal(ours.Public()))
			for _, signature := range [][]byte{
				must(ours.Sign(nil, message, nil)), must(ours.Sign(nil, digest[:], opts)), must(ours.SignMessage(nil, message, opts)),
			} {
				accepted(t, name+" as PSS", (rsa.VerifyPSS(&theirs.PublicKey, crypto.SHA256, digest[:], signature, pssOptions) == nil) == (name == pss))
				accepted(t, name+" as PKCS #1", (rsa.VerifyPKCS1v15(&theirs.PublicKey, crypto.SHA256, digest[:], signature) == nil) == (name == pkcs15))
			}
			public := must(pqhybrid.ParseVerifyingKeyAs(name, must(x509.MarshalPKIXPublicKey(theirs.Public()))))
			accepted(t, name+": the parsed key", public.Equal(ours.PublicKey()))
			signature := must(theirs.Sign(rand.Reader, digest[:], opts))
			accepted(t, name+" from Go", public.Verify(message, signature, nil) == nil && public.VerifyDigest(digest[:], signature) == nil)
		}
		// Ours has 3072 bits, and Go's 2048.
		ours := must(pqhybrid.GenerateSigningKey(name))
		check(ours, must(x509.ParsePKCS1PrivateKey(must(ours.ExportRaw()))))
		check(fromGo(name), goRSAKey())
		check(must(pqhybrid.NewSigningKey(name, x509.MarshalPKCS1PrivateKey(goRSAKey()))), goRSAKey())
	}
}

func TestAnRSAKeySignsOnlyAsItsNameSays(t *testing.T) {
	for name, refused := range map[string][]crypto.SignerOpts{
		pkcs15: {pssOptions, crypto.SHA512_256, crypto.SHA384},
		pss: {
			crypto.SHA256,
			(*rsa.PSSOptions)(nil),
			&rsa.PSSOptions{Hash: crypto.SHA256, SaltLength: rsa.PSSSaltLengthAuto},
			&rsa.PSSOptions{Hash: crypto.SHA256, SaltLength: 20},
			&rsa.PSSOptions{Hash: crypto.SHA512_256, SaltLength: rsa.PSSSaltLengthEqualsHash},
		},
	} {
		key := fromGo(name)
		for _, opts := range refused {
			_, ofDigest := key.Sign(nil, make([]byte, 32), opts)
			_, ofMessage := key.SignMessage(nil, message, opts)
			if !errors.Is(ofDigest, pqhybrid.ErrUnsupported) || !errors.Is(ofMessage, pqhybrid.ErrUnsupported) {
				t.Errorf("%s with %v gave %v and %v", name, opts, ofDigest, ofMessage)
			}
		}
	}
}

func TestRSAKeysIssueCertificatesAndServeTLS(t *testing.T) {
	for _, test := range []struct {
		name      string
		algorithm x509.SignatureAlgorithm
		scheme    tls.SignatureScheme
		versions  []uint16
	}{
		{pss, x509.SHA256WithRSAPSS, tls.PSSWithSHA256, []uint16{tls.VersionTLS12, tls.VersionTLS13}},
		{pkcs15, 0, tls.PKCS1WithSHA256, []uint16{tls.VersionTLS12}},
	} {
		key := fromGo(test.name)
		root, roots := newRoot(key, test.algorithm)
		leaf := template("leaf.test")
		leaf.SignatureAlgorithm = test.algorithm
		certificate := tls.Certificate{
			Certificate:                  [][]byte{must(x509.CreateCertificate(rand.Reader, leaf, root, key.Public(), key))},
			PrivateKey:                   key,
			SupportedSignatureAlgorithms: []tls.SignatureScheme{test.scheme},
		}
		for _, version := range test.versions {
			handshake(t, certificate, roots, version)
		}
	}
}
