//go:build cgo

package pqhybrid

import (
	"runtime"
	"runtime/metrics"
	"sync/atomic"
)

// pressure counts what objects hold in the library, and starts a collection when that has grown.
// The collector cannot know to: it paces itself by the Go heap, where a key is a few words.
type pressure struct {
	held atomic.Int64
	// settled is the least that has been held since the last collection that was started here.
	settled    atomic.Int64
	collecting atomic.Bool
}

var library pressure

const (
	// leastGrowth keeps collections rare in a program whose Go heap is small.
	leastGrowth = 64 << 20
	// The runtime is asked for its figures only each time that this much more is held.
	growthStep = 4 << 20
)

func (p *pressure) add(bytes int64) {
	held := p.held.Add(bytes)
	if held/growthStep != (held-bytes)/growthStep && p.isHigh() && p.collecting.CompareAndSwap(false, true) {
		go func() {
			runtime.GC()
			p.settled.Store(p.held.Load())
			p.collecting.Store(false)
		}()
	}
}

func (p *pressure) remove(bytes int64) {
	// A lost race leaves the figure a little high, until the next object is freed.
	if held := p.held.Add(-bytes); held < p.settled.Load() {
		p.settled.Store(held)
	}
}

// isHigh lets the library's memory grow by as much as the Go heap may between two collections, and
// by a quarter of itself, so that a program that keeps its keys is not collected over and over.
func (p *pressure) isHigh() bool {
	settled := p.settled.Load()
	growth := p.held.Load() - settled - settled/4
	return growth > leastGrowth && uint64(growth) > heapAllowance()
}

// heapAllowance follows GOGC and GOMEMLIMIT, and is boundless if both are off.
func heapAllowance() uint64 {
	samples := []metrics.Sample{{Name: "/gc/heap/goal:bytes"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(samples)
	goal, live := samples[0].Value.Uint64(), samples[1].Value.Uint64()
	return goal - min(goal, live)
}

// Estimates of what an object holds in the library. They need only be right within a small factor.
const (
	objectWeight = 2 << 10
	// These two include the tables that a key builds once it has been used often.
	abePublicKeyWeight = 1 << 20
	abeMasterKeyWeight = 160 << 10
	abeAttributeWeight = 2 << 10
)

// keyWeight allows for the tables that a lattice key expands into.
func keyWeight(alg Algorithm) int { return objectWeight + 16*alg.PublicKeySize }
