//go:build pqhybrid_dynamic

package pqhybrid

// #cgo pkg-config: pqhybrid
import "C"
