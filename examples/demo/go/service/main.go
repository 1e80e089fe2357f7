// A service that takes its algorithms from ./policy.toml and its keys from ./service.ring.
package main

import (
	"fmt"
	"os"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

const usage = `usage: service sign|seal|open|rewrap FILE > RESULT
       service verify MESSAGE SIGNATURE`

func must[T any](value T, err error) T {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	return value
}

func read(path string) []byte { return must(os.ReadFile(path)) }

func output(data []byte, err error) { must(os.Stdout.Write(must(data, err))) }

func loadRing() *pqhybrid.Keyring {
	policy := must(pqhybrid.ParsePolicy(read("policy.toml")))
	return must(pqhybrid.ParseKeyring(read("service.ring"), policy))
}

func main() {
	switch args := os.Args; {
	case len(args) == 3 && args[1] == "sign":
		output(loadRing().Sign(read(args[2]), nil))
	case len(args) == 3 && args[1] == "seal":
		output(loadRing().Seal(read(args[2]), nil))
	case len(args) == 3 && args[1] == "open":
		output(loadRing().Open(read(args[2]), nil))
	case len(args) == 3 && args[1] == "rewrap":
		output(loadRing().Rewrap(read(args[2]), nil))
	case len(args) == 4 && args[1] == "verify":
		fmt.Println(must(loadRing().Verify(read(args[2]), read(args[3]), nil)).Algorithm)
	default:
		fmt.Fprintln(os.Stderr, usage)
		os.Exit(2)
	}
}
