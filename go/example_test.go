package pqhybrid_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"strings"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

func Example_keyExchange() {
	dk, err := pqhybrid.GenerateDecapsulationKey("X-Wing")
	if err != nil {
		log.Fatal(err)
	}
	defer dk.Destroy()

	// The sender has the public key.
	sent, ciphertext, err := dk.PublicKey().Encapsulate()
	if err != nil {
		log.Fatal(err)
	}

	received, err := dk.Decapsulate(ciphertext)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(ciphertext), bytes.Equal(sent, received))
	// Output: 1120 true
}

func Example_signature() {
	sk, err := pqhybrid.GenerateSigningKey("MLDSA65-Ed25519-SHA512")
	if err != nil {
		log.Fatal(err)
	}
	defer sk.Destroy()
	opts := &pqhybrid.SignerOptions{Context: "releases"}
	signature, err := sk.Sign(nil, []byte("version 2"), opts)
	if err != nil {
		log.Fatal(err)
	}

	vk := sk.PublicKey()
	fmt.Println(vk.Verify([]byte("version 2"), signature, opts))
	fmt.Println(errors.Is(vk.Verify([]byte("version 3"), signature, opts), pqhybrid.ErrInvalidSignature))
	// Output:
	// <nil>
	// true
}

func ExampleSigningKey_NewSigner() {
	sk, err := pqhybrid.GenerateSigningKey("ML-DSA-65")
	if err != nil {
		log.Fatal(err)
	}
	signer, err := sk.NewSigner(nil)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := io.Copy(signer, strings.NewReader("a disk image")); err != nil {
		log.Fatal(err)
	}
	signature, err := signer.Finish()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sk.PublicKey().Verify([]byte("a disk image"), signature, nil))
	// Output: <nil>
}

func ExampleHPKESeal() {
	dk, err := pqhybrid.GenerateDecapsulationKey("X-Wing")
	if err != nil {
		log.Fatal(err)
	}
	opts := &pqhybrid.HPKEOptions{Info: []byte("example.com mail")}
	sealed, err := pqhybrid.HPKESeal(dk.PublicKey(), []byte("hello"), nil, opts)
	if err != nil {
		log.Fatal(err)
	}
	plaintext, err := pqhybrid.HPKEOpen(dk, sealed, nil, opts)
	fmt.Println(string(plaintext), err)
	// Output: hello <nil>
}

func ExampleKeyring() {
	policy, err := pqhybrid.ParsePolicy([]byte("[encryption]\nuse = 'X-Wing'"))
	if err != nil {
		log.Fatal(err)
	}
	ring, err := pqhybrid.GenerateKeyring(policy)
	if err != nil {
		log.Fatal(err)
	}
	sealed, err := ring.Seal([]byte("a token"), []byte("user 7"))
	if err != nil {
		log.Fatal(err)
	}

	if ring, err = ring.Rotate(); err != nil {
		log.Fatal(err)
	}
	for _, key := range ring.Keys() {
		fmt.Println(key.Algorithm, key.State)
	}
	plaintext, err := ring.Open(sealed, []byte("user 7"))
	fmt.Println(string(plaintext), err)
	// Output:
	// X-Wing former
	// X-Wing primary
	// a token <nil>
}

func ExampleABESetup() {
	public, master, err := pqhybrid.ABESetup()
	if err != nil {
		log.Fatal(err)
	}
	policy, err := pqhybrid.ParseABEPolicy("country: NL or region: EU")
	if err != nil {
		log.Fatal(err)
	}
	ciphertext, err := public.Encrypt(policy, []byte("a secret"))
	if err != nil {
		log.Fatal(err)
	}

	for _, country := range []string{"NL", "US"} {
		key, err := master.Issue(map[string]string{"country": country})
		if err != nil {
			log.Fatal(err)
		}
		plaintext, err := key.Decrypt(ciphertext)
		fmt.Printf("%s: %q %v\n", country, plaintext, err)
	}
	// Output:
	// NL: "a secret" <nil>
	// US: "" pqhybrid: decryption failed
}
