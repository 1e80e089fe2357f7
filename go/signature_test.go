package pqhybrid_test

import (
	"crypto"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/sha512"
	"testing"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

var _ crypto.Signer = (*pqhybrid.SigningKey)(nil)

func TestSignatures(t *testing.T) {
	forEach(t, pqhybrid.KindSignature, func(t *testing.T, alg pqhybrid.Algorithm) {
		generated := must(pqhybrid.GenerateSigningKey(alg.Name))
		sk := must(pqhybrid.ParseSigningKey(must(generated.ExportDER())))
		vk := must(pqhybrid.ParseVerifyingKey(must(generated.PublicKey().ExportPEM())))
		signature := must(sk.Sign(nil, message, nil))
		wantError(t, vk.Verify(message, signature, nil), nil)
		wantError(t, vk.Verify(nil, must(sk.SignMessage(nil, []byte{}, crypto.Hash(0))), nil), nil)
		for _, err := range []error{vk.Verify(message[1:], signature, nil), vk.Verify(message, nil, nil)} {
			if err != pqhybrid.ErrInvalidSignature {
				t.Errorf("a bad signature gave %v", err)
			}
		}

		opts := &pqhybrid.SignerOptions{Context: "app"}
		if !alg.TakesContext {
			wantError(t, errorOf(sk.Sign(nil, message, opts)), pqhybrid.ErrUnsupported)
			wantError(t, vk.Verify(message, signature, opts), pqhybrid.ErrUnsupported)
			return
		}
		signature = must(sk.Sign(nil, message, opts))
		wantError(t, vk.Verify(message, signature, opts), nil)
		wantError(t, vk.Verify(message, signature, nil), pqhybrid.ErrInvalidSignature)
	})
}

func TestStreams(t *testing.T) {
	forEach(t, pqhybrid.KindSignature, func(t *testing.T, alg pqhybrid.Algorithm) {
		sk := must(pqhybrid.GenerateSigningKey(alg.Name))
		vk := sk.PublicKey()
		if !alg.CanStream {
			wantError(t, errorOf(sk.NewSigner(nil)), pqhybrid.ErrUnsupported)
			wantError(t, errorOf(vk.NewVerifier(nil)), pqhybrid.ErrUnsupported)
			return
		}
		var opts *pqhybrid.SignerOptions
		if alg.TakesContext {
			opts = &pqhybrid.SignerOptions{Context: "app"}
		}
		signer := must(sk.NewSigner(opts))
		sk.Destroy()
		for _, piece := range [][]byte{message[:3], nil, message[3:]} {
			must(signer.Write(piece))
		}
		signature := must(signer.Finish())
		wantError(t, vk.Verify(message, signature, opts), nil)
		wantError(t, errorOf(signer.Write(message)), pqhybrid.ErrDestroyed)

		for text, want := range map[string]error{"message": nil, "messag": pqhybrid.ErrInvalidSignature} {
			verifier := must(vk.NewVerifier(opts))
			must(verifier.Write([]byte(text)))
			wantError(t, verifier.Verify(signature), want)
			wantError(t, verifier.Verify(signature), pqhybrid.ErrDestroyed)
		}
	})
}

func TestDigests(t *testing.T) {
	const name = "ECDSA-P256-SHA256"
	sk := must(pqhybrid.GenerateSigningKey(name))
	vk := sk.PublicKey()
	digest := sha256.Sum256(message)
	signature := must(sk.Sign(nil, digest[:], crypto.SHA256))
	wantError(t, vk.Verify(message, signature, nil), nil)
	wantError(t, vk.VerifyDigest(digest[:], must(sk.SignMessage(nil, message, crypto.SHA256))), nil)
	wantError(t, errorOf(sk.Sign(nil, message, crypto.SHA256)), pqhybrid.ErrInvalidInput)

	p1363 := must(pqhybrid.ECDSAToP1363(name, signature))
	wantBytes(t, must(pqhybrid.ECDSAFromP1363(name, p1363)), signature)
	wantError(t, errorOf(pqhybrid.ECDSAFromP1363(name, make([]byte, 64))), pqhybrid.ErrInvalidSignature)
}

func TestOptionsAreNeverIgnored(t *testing.T) {
	digest := sha512.Sum512(message)
	for _, name := range []string{"Ed25519", "ML-DSA-44"} {
		sk := must(pqhybrid.GenerateSigningKey(name))
		for _, opts := range []crypto.SignerOpts{
			crypto.SHA512,
			crypto.Hash(200),
			&ed25519.Options{Hash: crypto.SHA512},
			&ed25519.Options{Hash: crypto.SHA512, Context: "app"},
			&rsa.PSSOptions{},
		} {
			wantError(t, errorOf(sk.Sign(nil, digest[:], opts)), pqhybrid.ErrUnsupported)
			wantError(t, errorOf(sk.SignMessage(nil, message, opts)), pqhybrid.ErrUnsupported)
		}
	}
	sk := must(pqhybrid.GenerateSigningKey("Ed25519"))
	wantError(t, errorOf(sk.Sign(nil, message, &ed25519.Options{Context: "app"})), pqhybrid.ErrUnsupported)
}
