package main

import pqhybrid "github.com/pqhybrid/pqhybrid/go"

func ours(name string) steps {
	if must(pqhybrid.FindAlgorithm(name)).Kind == pqhybrid.KindSignature {
		return oursSigning(name)
	}
	dk := must(pqhybrid.GenerateDecapsulationKey(name))
	ek := dk.PublicKey()
	raw, ciphertext := must(ek.ExportRaw()), second(ek.Encapsulate())
	// TLS-only algorithms cannot seal, and are never asked to open.
	sealed, _ := pqhybrid.HPKESeal(ek, message, nil, nil)
	return steps{
		"keygen":            func() { must(must(pqhybrid.GenerateDecapsulationKey(name)).PublicKey().ExportRaw()) },
		"encapsulate":       func() { second(ek.Encapsulate()) },
		"encapsulate-fresh": func() { second(must(pqhybrid.NewEncapsulationKey(name, raw)).Encapsulate()) },
		"decapsulate":       func() { must(dk.Decapsulate(ciphertext)) },
		"seal":              func() { must(pqhybrid.HPKESeal(ek, message, nil, nil)) },
		"open":              func() { must(pqhybrid.HPKEOpen(dk, sealed, nil, nil)) },
	}
}

func oursSigning(name string) steps {
	sk := must(pqhybrid.GenerateSigningKey(name))
	vk := sk.PublicKey()
	raw, signature := must(vk.ExportRaw()), must(sk.SignMessage(nil, message, nil))
	return steps{
		"sign":         func() { must(sk.SignMessage(nil, nextMessage(), nil)) },
		"verify":       func() { check(vk.Verify(message, signature, nil)) },
		"verify-fresh": func() { check(must(pqhybrid.NewVerifyingKey(name, raw)).Verify(message, signature, nil)) },
	}
}
