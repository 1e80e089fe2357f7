//go:build !cgo

package pqhybrid

// The compiler quotes this text in its error.
const _ int = "pqhybrid needs cgo: set CGO_ENABLED=1 and install a C compiler"
