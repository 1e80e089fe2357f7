// Package peers exchanges keys, signatures and ciphertexts with Go's own libraries and CIRCL.
package peers

import (
	"bytes"
	"testing"
)

var message = []byte("a message for the other implementation")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func must2[T, U any](first T, second U, err error) (T, U) { return must(first, err), second }

func same(t *testing.T, what string, got, want []byte) {
	t.Helper()
	if len(want) == 0 || !bytes.Equal(got, want) {
		t.Errorf("%s: got %x, want %x", what, got, want)
	}
}

func accepted(t *testing.T, what string, ok bool) {
	t.Helper()
	if !ok {
		t.Errorf("%s was not accepted", what)
	}
}
