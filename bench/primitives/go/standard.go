package main

import (
	"crypto"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/hpke"
	"crypto/mlkem"
	"crypto/rand"
	_ "crypto/sha256"
	_ "crypto/sha512"
)

func standard(name string) steps {
	switch name {
	case "ML-KEM-768":
		dk := must(mlkem.GenerateKey768())
		ek := dk.EncapsulationKey()
		raw := ek.Bytes()
		_, ciphertext := ek.Encapsulate()
		return steps{
			"keygen":            func() { must(mlkem.GenerateKey768()).EncapsulationKey().Bytes() },
			"encapsulate":       func() { ek.Encapsulate() },
			"encapsulate-fresh": func() { must(mlkem.NewEncapsulationKey768(raw)).Encapsulate() },
			"decapsulate":       func() { must(dk.Decapsulate(ciphertext)) },
		}
	case "ML-KEM-1024":
		dk := must(mlkem.GenerateKey1024())
		ek := dk.EncapsulationKey()
		raw := ek.Bytes()
		_, ciphertext := ek.Encapsulate()
		return steps{
			"keygen":            func() { must(mlkem.GenerateKey1024()).EncapsulationKey().Bytes() },
			"encapsulate":       func() { ek.Encapsulate() },
			"encapsulate-fresh": func() { must(mlkem.NewEncapsulationKey1024(raw)).Encapsulate() },
			"decapsulate":       func() { must(dk.Decapsulate(ciphertext)) },
		}
	case "X25519":
		generate := func() *ecdh.PrivateKey { return must(ecdh.X25519().GenerateKey(rand.Reader)) }
		key := generate()
		encapsulate := func() { must(generate().ECDH(key.PublicKey())) }
		return steps{
			"keygen":            func() { generate().PublicKey().Bytes() },
			"encapsulate":       encapsulate,
			"encapsulate-fresh": encapsulate,
			"decapsulate":       func() { must(key.ECDH(key.PublicKey())) },
		}
	case "X-Wing":
		key, kdf, aead := must(hpke.MLKEM768X25519().GenerateKey()), hpke.HKDFSHA256(), hpke.AES256GCM()
		public := key.PublicKey()
		sealed := must(hpke.Seal(public, kdf, aead, nil, message))
		return steps{
			"seal": func() { must(hpke.Seal(public, kdf, aead, nil, message)) },
			"open": func() { must(hpke.Open(key, kdf, aead, nil, sealed)) },
		}
	case "ECDSA-P256-SHA256":
		return standardECDSA(elliptic.P256(), crypto.SHA256)
	case "ECDSA-P384-SHA384":
		return standardECDSA(elliptic.P384(), crypto.SHA384)
	case "Ed25519":
		key := second(ed25519.GenerateKey(nil))
		public, signature := key.Public().(ed25519.PublicKey), ed25519.Sign(key, message)
		verify := func() { holds(ed25519.Verify(public, message, signature)) }
		return steps{"sign": func() { _ = ed25519.Sign(key, nextMessage()) }, "verify": verify, "verify-fresh": verify}
	}
	return nil
}

func standardECDSA(curve elliptic.Curve, hash crypto.Hash) steps {
	digest := func(data []byte) []byte {
		hasher := hash.New()
		hasher.Write(data)
		return hasher.Sum(nil)
	}
	key := must(ecdsa.GenerateKey(curve, rand.Reader))
	signature := must(ecdsa.SignASN1(rand.Reader, key, digest(message)))
	return steps{
		"sign":   func() { must(ecdsa.SignASN1(rand.Reader, key, digest(nextMessage()))) },
		"verify": func() { holds(ecdsa.VerifyASN1(&key.PublicKey, digest(message), signature)) },
	}
}
