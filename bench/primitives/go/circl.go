package main

import (
	kems "github.com/cloudflare/circl/kem/schemes"
	signatures "github.com/cloudflare/circl/sign/schemes"
)

func circl(name string) steps {
	// The standard library's Ed25519 is the faster, so it is CIRCL's best partner in a hybrid.
	if name == "Ed25519" {
		return standard(name)
	}
	if scheme := kems.ByName(name); scheme != nil {
		ek, dk, err := scheme.GenerateKeyPair()
		check(err)
		raw := must(ek.MarshalBinary())
		ciphertext, _, err := scheme.Encapsulate(ek)
		check(err)
		return steps{
			"keygen": func() {
				ek, _, err := scheme.GenerateKeyPair()
				must(must(ek, err).MarshalBinary())
			},
			"encapsulate":       func() { second(scheme.Encapsulate(ek)) },
			"encapsulate-fresh": func() { second(scheme.Encapsulate(must(scheme.UnmarshalBinaryPublicKey(raw)))) },
			"decapsulate":       func() { must(scheme.Decapsulate(dk, ciphertext)) },
		}
	}
	if scheme := signatures.ByName(name); scheme != nil {
		vk, sk, err := scheme.GenerateKey()
		check(err)
		raw, signature := must(vk.MarshalBinary()), scheme.Sign(sk, message, nil)
		return steps{
			"sign":   func() { scheme.Sign(sk, nextMessage(), nil) },
			"verify": func() { holds(scheme.Verify(vk, message, signature, nil)) },
			"verify-fresh": func() {
				holds(scheme.Verify(must(scheme.UnmarshalBinaryPublicKey(raw)), message, signature, nil))
			},
		}
	}
	return nil
}
