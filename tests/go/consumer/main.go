// A user's program: agree on a secret, then sign and verify. The test gives it a go.mod.
package main

import (
	"bytes"
	"fmt"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	dk := must(pqhybrid.GenerateDecapsulationKey("X-Wing"))
	secret, ciphertext, err := dk.PublicKey().Encapsulate()
	if err != nil || !bytes.Equal(must(dk.Decapsulate(ciphertext)), secret) {
		panic("the secrets differ")
	}
	sk := must(pqhybrid.GenerateSigningKey("MLDSA65-Ed25519-SHA512"))
	signature := must(sk.Sign(nil, ciphertext, nil))
	if err := sk.PublicKey().Verify(ciphertext, signature, nil); err != nil {
		panic(err)
	}
	fmt.Printf("secret %d, ciphertext %d, signature %d\n", len(secret), len(ciphertext), len(signature))
}
