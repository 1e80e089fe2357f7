// Makes many objects of one sort and drops each without Destroy, then prints the most memory that
// the process ever held, in MiB. The test gives it a go.mod.
package main

import (
	"fmt"
	"os"
	"regexp"
	"strconv"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func maker(sort string) func() {
	switch sort {
	case "keyrings":
		policy := must(pqhybrid.ParsePolicy([]byte("signature.use = 'MLDSA65-Ed25519-SHA512'\nencryption.use = 'X-Wing'")))
		file := must(must(pqhybrid.GenerateKeyring(policy)).Export())
		return func() { must(pqhybrid.ParseKeyring(file, policy)) }
	case "private-keys":
		return func() { must(pqhybrid.GenerateDecapsulationKey("ML-KEM-1024")) }
	case "public-keys":
		file := must(must(pqhybrid.GenerateSigningKey("ML-DSA-87")).PublicKey().ExportDER())
		return func() { must(pqhybrid.ParseVerifyingKey(file)) }
	}
	panic("no such sort: " + sort)
}

// A program's own data, which makes its collections rare. It is never touched, and so is not counted.
var heap []byte

func main() {
	heap = make([]byte, 64<<20)
	makeOne := maker(os.Args[1])
	for range must(strconv.Atoi(os.Args[2])) {
		makeOne()
	}
	// Not getrusage, whose figure includes the program that started this one.
	peak := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(must(os.ReadFile("/proc/self/status")))
	fmt.Println(must(strconv.Atoi(string(peak[1]))) / 1024)
}
