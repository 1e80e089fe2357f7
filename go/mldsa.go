//go:build cgo && go1.27

package pqhybrid

import (
	"crypto"
	"crypto/mldsa"
)

// mldsaContext returns the context of an *mldsa.Options.
func mldsaContext(opts crypto.SignerOpts) (context string, ok bool) {
	options, ok := opts.(*mldsa.Options)
	if options != nil {
		context = options.Context
	}
	return context, ok
}
