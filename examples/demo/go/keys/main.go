// Key exchange and signatures through key files. No algorithm is named here.
package main

import (
	"fmt"
	"os"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

const usage = `usage: keys generate NAME PRIVATE PUBLIC
       keys encapsulate PUBLIC CIPHERTEXT > SECRET
       keys decapsulate PRIVATE CIPHERTEXT > SECRET
       keys sign PRIVATE MESSAGE > SIGNATURE
       keys verify PUBLIC MESSAGE SIGNATURE`

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func read(path string) []byte { return must(os.ReadFile(path)) }

func create(path string, data []byte) {
	file := must(os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600))
	must(file.Write(data))
	check(file.Close())
}

func generate(name string) (pqhybrid.PrivateKey, pqhybrid.PublicKey) {
	if must(pqhybrid.FindAlgorithm(name)).Kind == pqhybrid.KindKEM {
		key := must(pqhybrid.GenerateDecapsulationKey(name))
		return key, key.PublicKey()
	}
	key := must(pqhybrid.GenerateSigningKey(name))
	return key, key.PublicKey()
}

func main() {
	switch args := os.Args; {
	case len(args) == 5 && args[1] == "generate":
		private, public := generate(args[2])
		create(args[3], must(private.ExportPEM()))
		create(args[4], must(public.ExportPEM()))
	case len(args) == 4 && args[1] == "encapsulate":
		secret, ciphertext, err := must(pqhybrid.ParseEncapsulationKey(read(args[2]))).Encapsulate()
		check(err)
		create(args[3], ciphertext)
		must(os.Stdout.Write(secret))
	case len(args) == 4 && args[1] == "decapsulate":
		key := must(pqhybrid.ParseDecapsulationKey(read(args[2])))
		must(os.Stdout.Write(must(key.Decapsulate(read(args[3])))))
	case len(args) == 4 && args[1] == "sign":
		key := must(pqhybrid.ParseSigningKey(read(args[2])))
		must(os.Stdout.Write(must(key.SignMessage(nil, read(args[3]), nil))))
	case len(args) == 5 && args[1] == "verify":
		key := must(pqhybrid.ParseVerifyingKey(read(args[2])))
		check(key.Verify(read(args[3]), read(args[4]), nil))
	default:
		fmt.Fprintln(os.Stderr, usage)
		os.Exit(2)
	}
}
