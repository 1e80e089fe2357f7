//go:build !pqhybrid_dynamic

package pqhybrid

// #cgo pkg-config: pqhybrid-static
import "C"
