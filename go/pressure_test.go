package pqhybrid

import (
	"runtime/debug"
	"testing"
)

func TestWhenACollectionIsDue(t *testing.T) {
	const gib = 1 << 30
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	var p pressure
	want := func(high bool, when string) {
		t.Helper()
		if p.isHigh() != high {
			t.Errorf("%s: a collection is due: %v", when, !high)
		}
	}

	p.held.Store(leastGrowth)
	want(false, "with little held")
	p.held.Store(gib)
	want(true, "with much held")
	debug.SetGCPercent(-1)
	want(false, "with the collector off")
	debug.SetGCPercent(100)

	p.settled.Store(gib)
	p.held.Store(gib + gib/4)
	want(false, "after keys survived a collection")
	p.remove(gib + gib/4)
	p.held.Store(gib)
	want(true, "after those keys were freed, and as many made")
}

func TestDestroyTakesBackAnObjectsWeight(t *testing.T) {
	// Far more than other tests' keys, which may be freed meanwhile.
	const weight = 1 << 30
	h := own(1, func(int) {})
	h.weigh(weight)
	before := library.held.Load()
	h.destroy()
	if after := library.held.Load(); before < weight || after < 0 || after > before-weight {
		t.Errorf("%d bytes were held, and then %d", before, after)
	}
}
