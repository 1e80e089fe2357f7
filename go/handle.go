//go:build cgo

package pqhybrid

import (
	"runtime"
	"sync"
)

// handle owns one C object. Its methods accept a nil receiver, which behaves as destroyed.
//
// A call that uses two handles nests them in one order, so that a waiting destroy cannot cause a
// deadlock: keyring, then private key, then public key, then policy.
type handle[P comparable] struct {
	mu      sync.RWMutex
	ptr     P
	free    func(P)
	cleanup runtime.Cleanup
}

func own[P comparable](ptr P, free func(P)) *handle[P] {
	h := &handle[P]{ptr: ptr, free: free}
	h.cleanup = runtime.AddCleanup(h, free, ptr)
	return h
}

// use lends the object to a call that only reads it.
func (h *handle[P]) use(call func(P) error) error {
	if h == nil {
		return ErrDestroyed
	}
	h.mu.RLock()
	defer h.mu.RUnlock()
	return h.lend(call)
}

// change lends the object to one call at a time.
func (h *handle[P]) change(call func(P) error) error {
	if h == nil {
		return ErrDestroyed
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.lend(call)
}

func (h *handle[P]) lend(call func(P) error) error {
	var none P
	if h.ptr == none {
		return ErrDestroyed
	}
	err := call(h.ptr)
	runtime.KeepAlive(h)
	return err
}

// destroy waits for the calls in progress, then frees the object.
func (h *handle[P]) destroy() {
	// The only error is that it was destroyed already.
	_ = h.change(func(ptr P) error {
		h.cleanup.Stop()
		h.free(ptr)
		var none P
		h.ptr = none
		return nil
	})
}
