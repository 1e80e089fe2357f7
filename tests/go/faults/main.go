// Prints what the package returns while the host is broken in the way that the argument names. It
// needs tests/c/broken_host.c preloaded. The test gives it a go.mod.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

func main() {
	os.Setenv("BREAK", os.Args[1])
	// On another thread: the main one has a large stack, whatever the test asks for.
	failed := make(chan error)
	go func() {
		_, err := pqhybrid.GenerateSigningKey("ML-DSA-87")
		failed <- err
	}()
	err := <-failed
	os.Unsetenv("BREAK")
	_, later := pqhybrid.GenerateSigningKey("ML-DSA-87")
	fmt.Println(errors.Is(err, pqhybrid.ErrRandomness), errors.Is(err, pqhybrid.ErrInternal), later)
}

func init() { runtime.LockOSThread() }
