// Region-locked TLS keys: every server holds the same bundle, and only those whose attributes
// satisfy its policy can use the keys in it. docs/examples.md explains the design.
package main

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log"
	"math/big"
	"net"
	"time"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

const customer = "shop.example"

// must keeps the story short. A service would return these errors.
func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A bundle is what every server receives. Nothing in it needs to be hidden.
type bundle struct {
	policy           string
	policyKey        *pqhybrid.EncapsulationKey
	wrappedPolicyKey []byte
	sealedTLSKeys    map[string][]byte
}

// Each use of HPKE has its own label, so that one layer cannot pass for the other.
var (
	fleetLayer = &pqhybrid.HPKEOptions{Info: []byte("region example: policy key")}
	keyLayer   = &pqhybrid.HPKEOptions{Info: []byte("region example: TLS key")}
)

// wrap encrypts the policy key under the policy, then to the fleet. ABE is not post-quantum, so
// the outer X-Wing layer is what stops an outsider with a quantum computer. It does not stop an
// insider with one: every server holds the fleet key.
func (b *bundle) wrap(key *pqhybrid.DecapsulationKey, authority *pqhybrid.ABEPublicKey, fleet *pqhybrid.EncapsulationKey) {
	seed := must(key.ExportRaw())
	defer clear(seed)
	inner := must(authority.Encrypt(must(pqhybrid.ParseABEPolicy(b.policy)), seed))
	b.wrappedPolicyKey = must(pqhybrid.HPKESeal(fleet, inner, nil, fleetLayer))
}

// enrol needs only the public policy key, so customers can do it themselves.
func (b *bundle) enrol(host string, key *pqhybrid.SigningKey) {
	der := must(key.ExportDER())
	defer clear(der)
	b.sealedTLSKeys[host] = must(pqhybrid.HPKESeal(b.policyKey, der, []byte(host), keyLayer))
}

type server struct {
	fleetKey   *pqhybrid.DecapsulationKey
	attributes *pqhybrid.ABEAttributeKey
}

func (s server) unwrap(b *bundle) (*pqhybrid.DecapsulationKey, error) {
	inner, err := pqhybrid.HPKEOpen(s.fleetKey, b.wrappedPolicyKey, nil, fleetLayer)
	if err != nil {
		return nil, fmt.Errorf("fleet layer: %w", err)
	}
	seed, err := s.attributes.Decrypt(inner)
	if err != nil {
		return nil, fmt.Errorf("policy layer: %w", err)
	}
	defer clear(seed)
	return pqhybrid.NewDecapsulationKey("X-Wing", seed)
}

func (s server) tlsKey(b *bundle, host string) (*pqhybrid.SigningKey, error) {
	policyKey, err := s.unwrap(b)
	if err != nil {
		return nil, err
	}
	defer policyKey.Destroy()
	der, err := pqhybrid.HPKEOpen(policyKey, b.sealedTLSKeys[host], []byte(host), keyLayer)
	if err != nil {
		return nil, fmt.Errorf("TLS key: %w", err)
	}
	defer clear(der)
	return pqhybrid.ParseSigningKey(der)
}

// visit has a client that trusts the certificate shake hands with the server, in memory.
func visit(s server, b *bundle, certificate *x509.Certificate) error {
	key, err := s.tlsKey(b, customer)
	if err != nil {
		return err
	}
	defer key.Destroy()

	near, far := net.Pipe()
	defer near.Close()
	served := make(chan error)
	go func() {
		identity := tls.Certificate{Certificate: [][]byte{certificate.Raw}, PrivateKey: key}
		err := tls.Server(far, &tls.Config{Certificates: []tls.Certificate{identity}}).Handshake()
		far.Close()
		served <- err
	}()
	roots := x509.NewCertPool()
	roots.AddCert(certificate)
	err = tls.Client(near, &tls.Config{RootCAs: roots, ServerName: customer}).Handshake()
	return errors.Join(err, <-served)
}

func selfSigned(key *pqhybrid.SigningKey) *x509.Certificate {
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1),
		DNSNames:     []string{customer},
		NotAfter:     time.Now().Add(time.Hour),
	}
	return must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))))
}

func newAuthority() (*pqhybrid.ABEPublicKey, func(region string) *pqhybrid.ABEAttributeKey) {
	public, master, err := pqhybrid.ABESetup()
	return must(public, err), func(region string) *pqhybrid.ABEAttributeKey {
		return must(master.Issue(map[string]string{"region": region}))
	}
}

func main() {
	fleetKey := must(pqhybrid.GenerateDecapsulationKey("X-Wing"))
	authority, issue := newAuthority()
	amsterdam, virginia := server{fleetKey, issue("EU")}, server{fleetKey, issue("US")}

	policyKey := must(pqhybrid.GenerateDecapsulationKey("X-Wing"))
	europe := &bundle{policy: "region: EU", policyKey: policyKey.PublicKey(), sealedTLSKeys: map[string][]byte{}}
	europe.wrap(policyKey, authority, fleetKey.PublicKey())
	policyKey.Destroy()

	tlsKey := must(pqhybrid.GenerateSigningKey("ECDSA-P256-SHA256"))
	certificate := selfSigned(tlsKey)
	europe.enrol(customer, tlsKey)
	tlsKey.Destroy()

	report := func(name string, s server) {
		if err := visit(s, europe, certificate); err != nil {
			fmt.Printf("%s cannot serve: %v\n", name, err)
		} else {
			fmt.Printf("%s serves %s\n", name, customer)
		}
	}
	report("Amsterdam", amsterdam)
	report("Virginia", virginia)
	// A quantum computer could forge any attribute key, but not the fleet key.
	report("An outsider who broke ABE", server{must(pqhybrid.GenerateDecapsulationKey("X-Wing")), issue("EU")})

	// A new master key: the policy key is wrapped again, and the TLS keys are not touched.
	authority, issue = newAuthority()
	europe.wrap(must(amsterdam.unwrap(europe)), authority, fleetKey.PublicKey())
	report("Amsterdam, with its old attribute key,", amsterdam)
	report("Amsterdam, with its new one,", server{fleetKey, issue("EU")})
}
