// Command peer is the independent far end of the provider's tests: Go's crypto/tls, and CIRCL for
// the Kyber drafts. It listens and dials on loopback only.
package main

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/cloudflare/circl/kem/schemes"
)

var (
	group = flag.Uint("group", 0, "the only group to offer or take; 0 for Go's defaults")
	tls12 = flag.Bool("tls12", false, "stop at TLS 1.2")
	split = flag.Bool("split", false, "send the ClientHello as two records in several segments")
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func config() *tls.Config {
	c := &tls.Config{}
	if *group != 0 {
		c.CurvePreferences = []tls.CurveID{tls.CurveID(*group)}
	}
	if *tls12 {
		c.MaxVersion = tls.VersionTLS12
	}
	return c
}

func report(w io.Writer, state *tls.ConnectionState) {
	json.NewEncoder(w).Encode(map[string]any{
		"group":   uint16(state.CurveID),
		"version": tls.VersionName(state.Version),
		"retried": state.HelloRetryRequest,
	})
}

// serve prints its port, then answers every request with what was negotiated.
func serve(certificate, key string) {
	c := config()
	c.Certificates = []tls.Certificate{must(tls.LoadX509KeyPair(certificate, key))}
	listener := must(tls.Listen("tcp", "127.0.0.1:0", c))
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	log.Fatal(http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		report(w, r.TLS)
	})))
}

// splitter cuts the first record in two, in the middle of the key share, and each half again.
type splitter struct {
	net.Conn
	done bool
}

func (s *splitter) Write(record []byte) (int, error) {
	if s.done {
		return s.Conn.Write(record)
	}
	s.done = true
	body := record[5:]
	for _, half := range [][]byte{body[:len(body)/2], body[len(body)/2:]} {
		header := []byte{record[0], record[1], record[2], byte(len(half) >> 8), byte(len(half))}
		for _, segment := range [][]byte{header[:3], header[3:], half[:100], half[100:]} {
			must(s.Conn.Write(segment))
			time.Sleep(10 * time.Millisecond)
		}
	}
	return len(record), nil
}

func connect(port, root string) {
	c := config()
	c.ServerName = "localhost"
	c.RootCAs = x509.NewCertPool()
	c.RootCAs.AppendCertsFromPEM(must(os.ReadFile(root)))
	conn := tls.Client(&splitter{must(net.Dial("tcp", "127.0.0.1:"+port)), !*split}, c)
	must(io.WriteString(conn, "GET / HTTP/1.0\r\n\r\n"))
	must(conn.Read(make([]byte, 1)))
	state := conn.ConnectionState()
	report(os.Stdout, &state)
}

// kem runs one step of a CIRCL KEM, whose key pair is the same in every run, and prints hex.
func kem(name, step, input string) {
	scheme := schemes.ByName(name)
	public, private := scheme.DeriveKeyPair(make([]byte, scheme.SeedSize()))
	data := must(hex.DecodeString(input))
	switch step {
	case "public":
		fmt.Printf("%x\n", must(public.MarshalBinary()))
	case "decapsulate":
		fmt.Printf("%x\n", must(scheme.Decapsulate(private, data)))
	case "encapsulate":
		ciphertext, secret, err := scheme.Encapsulate(must(scheme.UnmarshalBinaryPublicKey(data)))
		fmt.Printf("%x %x\n", must(secret, err), ciphertext)
	}
}

func main() {
	flag.Parse()
	switch flag.Arg(0) {
	case "serve":
		serve(flag.Arg(1), flag.Arg(2))
	case "connect":
		connect(flag.Arg(1), flag.Arg(2))
	case "kem":
		kem(flag.Arg(1), flag.Arg(2), flag.Arg(3))
	default:
		log.Fatal("usage: peer [flags] serve CERT KEY | connect PORT ROOT | kem NAME STEP [HEX]")
	}
}
