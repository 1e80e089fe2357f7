package pqhybrid

import (
	"runtime"
	"testing"
	"time"
)

func TestEachObjectIsFreedOnce(t *testing.T) {
	const destroyed, dropped = 1, 2
	freed := make(chan int, 4)
	free := func(object int) { freed <- object }

	h := own(destroyed, free)
	h.destroy()
	h.destroy()
	own(dropped, free)

	for _, want := range []int{destroyed, dropped} {
		runtime.GC()
		select {
		case got := <-freed:
			if got != want {
				t.Fatalf("freed object %d, want %d", got, want)
			}
		case <-time.After(time.Minute):
			t.Fatalf("object %d was not freed", want)
		}
	}
	if len(freed) != 0 {
		t.Fatal("an object was freed twice")
	}
}
