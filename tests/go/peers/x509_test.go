package peers

import (
	"crypto"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"net"
	"testing"
	"time"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

func template(name string) *x509.Certificate {
	return &x509.Certificate{
		Subject:   pkix.Name{CommonName: name},
		DNSNames:  []string{name},
		NotBefore: time.Now().Add(-time.Hour),
		NotAfter:  time.Now().Add(time.Hour),
	}
}

// newRoot signs with Go's choice of algorithm for the key, if algorithm is 0.
func newRoot(key crypto.Signer, algorithm x509.SignatureAlgorithm) (*x509.Certificate, *x509.CertPool) {
	root := template("root.test")
	root.IsCA, root.BasicConstraintsValid, root.SignatureAlgorithm = true, true, algorithm
	root.KeyUsage = x509.KeyUsageCertSign | x509.KeyUsageCRLSign
	root = must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, root, root, key.Public(), key))))
	roots := x509.NewCertPool()
	roots.AddCert(root)
	return root, roots
}

// handshake has both the server and the client prove themselves with the certificate.
func handshake(t *testing.T, certificate tls.Certificate, roots *x509.CertPool, version uint16) {
	near, far := net.Pipe()
	defer near.Close()
	config := &tls.Config{
		Certificates: []tls.Certificate{certificate}, MaxVersion: version, SessionTicketsDisabled: true,
		RootCAs: roots, ServerName: "leaf.test", ClientCAs: roots, ClientAuth: tls.RequireAndVerifyClientCert,
	}
	served := make(chan error, 1)
	go func() {
		defer far.Close()
		served <- tls.Server(far, config).Handshake()
	}()
	if err := tls.Client(near, config).Handshake(); err != nil {
		t.Fatal(err)
	}
	if err := <-served; err != nil {
		t.Fatal(err)
	}
}

func TestOurKeysIssueCertificatesAndServeTLS(t *testing.T) {
	for name, scheme := range map[string]tls.SignatureScheme{
		"ECDSA-P256-SHA256": tls.ECDSAWithP256AndSHA256,
		"ECDSA-P384-SHA384": tls.ECDSAWithP384AndSHA384,
		"Ed25519":           tls.Ed25519,
	} {
		t.Run(name, func(t *testing.T) {
			rootKey, leafKey := must(pqhybrid.GenerateSigningKey(name)), must(pqhybrid.GenerateSigningKey(name))
			root, roots := newRoot(rootKey, 0)
			leaf := must(x509.CreateCertificate(rand.Reader, template("leaf.test"), root, leafKey.Public(), rootKey))
			accepted(t, "the certificate's key", must(pqhybrid.ParseVerifyingKey(leaf)).Equal(leafKey.PublicKey()))

			certificate := tls.Certificate{Certificate: [][]byte{leaf}, PrivateKey: leafKey}
			handshake(t, certificate, roots, tls.VersionTLS13)
			certificate.SupportedSignatureAlgorithms = []tls.SignatureScheme{scheme}
			handshake(t, certificate, roots, tls.VersionTLS12)
		})
	}
}

func TestPublicIsOurOwnTypeWhereGoHasNone(t *testing.T) {
	key := must(pqhybrid.GenerateSigningKey("MLDSA65-Ed25519-SHA512"))
	accepted(t, "the public key", key.PublicKey().Equal(key.Public()))
}
