// CIRCL's side of the ABE benchmark. The operations are those of ../worker.c.
package main

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/cloudflare/circl/abe/cpabe/tkn20"
)

var message = make([]byte, 32)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// Labels of different generations have nothing in common.
func label(generation, index int) string {
	return fmt.Sprintf("g%d_a%d", generation, index)
}

func policy(shape string, size, generation int) (parsed tkn20.Policy) {
	format, operator := "%s: v", " and "
	switch shape {
	case "or":
		operator = " or "
	case "not":
		format = "not %s: w"
	}
	leaves := make([]string, size)
	for index := range leaves {
		leaves[index] = fmt.Sprintf(format, label(generation, index))
	}
	check(parsed.FromString(strings.Join(leaves, operator)))
	return parsed
}

func attributes(size, generation int) (parsed tkn20.Attributes) {
	pairs := map[string]string{}
	for index := range size {
		pairs[label(generation, index)] = "v"
	}
	parsed.FromMap(pairs)
	return parsed
}

func prepare(operation string) func() {
	parts := strings.Split(operation, "/")
	verb, shape, size := parts[0], parts[1], must(strconv.Atoi(parts[2]))
	public, master, err := tkn20.Setup(rand.Reader)
	check(err)
	keptPolicy, keptAttributes, generation := policy(shape, size, 0), attributes(size, 0), 0
	switch {
	case verb == "encrypt" && shape == "new":
		return func() { generation++; must(public.Encrypt(rand.Reader, policy(shape, size, generation), message)) }
	case verb == "encrypt":
		return func() { must(public.Encrypt(rand.Reader, keptPolicy, message)) }
	case verb == "issue" && shape == "new":
		return func() { generation++; must(master.KeyGen(rand.Reader, attributes(size, generation))) }
	case verb == "issue":
		return func() { must(master.KeyGen(rand.Reader, keptAttributes)) }
	case verb == "decrypt":
		key := must(master.KeyGen(rand.Reader, keptAttributes))
		ciphertext := must(public.Encrypt(rand.Reader, keptPolicy, message))
		return func() {
			if !bytes.Equal(must(key.Decrypt(ciphertext)), message) {
				panic("wrong plaintext")
			}
		}
	}
	panic("unknown operation " + operation)
}

func main() {
	prepared := map[string]func(){}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		operation, count, _ := strings.Cut(lines.Text(), " ")
		if prepared[operation] == nil {
			prepared[operation] = prepare(operation)
		}
		for range must(strconv.Atoi(count)) {
			prepared[operation]()
		}
		fmt.Println("ok")
	}
}
