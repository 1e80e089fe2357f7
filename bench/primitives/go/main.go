// A worker for pqhybrid, the standard library or CIRCL, as the argument says. See ../worker.h for
// the requests; one that ends in /yield gives way to the scheduler now and then, as a server does.
package main

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// steps are an algorithm's operations, by name.
type steps map[string]func()

var (
	message = make([]byte, 64)
	counter atomic.Uint64
)

// Signing time depends on the message, so each signature gets another.
func nextMessage() []byte {
	return binary.BigEndian.AppendUint64(make([]byte, 56, 64), counter.Add(1))
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func second[A, B any](_ A, value B, err error) B {
	return must(value, err)
}

func holds(verdict bool) {
	if !verdict {
		panic("a signature did not verify")
	}
}

func repeat(halves []func(), count, threads int, yields bool) {
	share := func() {
		for done := 0; done < count; done += threads {
			if yields && done%64 == 0 {
				runtime.Gosched()
			}
			for _, half := range halves {
				half()
			}
		}
	}
	var others sync.WaitGroup
	for range threads - 1 {
		others.Go(share)
	}
	share()
	others.Wait()
}

func main() {
	prepare := map[string]func(string) steps{"pqhybrid": ours, "standard": standard, "circl": circl}[os.Args[1]]
	prepared := map[string]steps{}
	for {
		var request string
		var count int
		if _, err := fmt.Scanln(&request, &count); err != nil {
			return
		}
		fields := append(strings.Split(request, "/"), "1")
		answer, halves := "ok", []func(){}
		for half := range strings.SplitSeq(fields[0], "+") {
			if prepared[half] == nil {
				prepared[half] = prepare(half)
			}
			halves = append(halves, prepared[half][fields[1]])
			if halves[len(halves)-1] == nil {
				answer = "unsupported"
			}
		}
		if answer == "ok" {
			repeat(halves, count, must(strconv.Atoi(fields[2])), strings.HasSuffix(request, "/yield"))
		}
		fmt.Println(answer)
	}
}
