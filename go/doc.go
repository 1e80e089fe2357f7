// Package pqhybrid offers hybrid post-quantum key exchange, signatures and encryption, with the
// algorithm chosen by name at run time. "X-Wing" and "MLDSA65-Ed25519-SHA512" are the recommended
// names, and [Algorithms] lists them all.
//
// The package wraps libpqhybrid through cgo, and links it statically. A released module brings the
// library for Linux, Windows and Apple silicon. On other platforms and in a checkout, pkg-config
// must find an installed one. The build tag pqhybrid_dynamic links an installed shared library.
//
// Keys, policies and keyrings are immutable and safe for concurrent use. Their memory is outside
// the Go heap. It is wiped and freed some time after a value becomes unreachable, or at once by its
// Destroy method, which is safe to call twice and while other goroutines use the value. Byte slices
// that the package returns are ordinary Go memory, which it cannot wipe.
//
// Every error of this package matches one of the Err variables, with [errors.Is].
package pqhybrid
