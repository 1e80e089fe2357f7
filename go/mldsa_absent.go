//go:build cgo && !go1.27

package pqhybrid

import "crypto"

// mldsaContext finds nothing: crypto/mldsa came with Go 1.27.
func mldsaContext(crypto.SignerOpts) (context string, ok bool) { return "", false }
