// Command gopeer writes a public key to peer.pem, waits for a line, and prints the secret in the
// file ciphertext.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	key := must(pqhybrid.GenerateDecapsulationKey("X-Wing"))
	if err := os.WriteFile("peer.pem", must(key.PublicKey().ExportPEM()), 0o644); err != nil {
		log.Fatal(err)
	}
	fmt.Println("ready")
	must(bufio.NewReader(os.Stdin).ReadString('\n'))
	fmt.Printf("%x\n", must(key.Decapsulate(must(os.ReadFile("ciphertext")))))
}
