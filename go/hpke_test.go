package pqhybrid_test

import (
	"bytes"
	"testing"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

var aad = []byte("aad")

func TestHPKE(t *testing.T) {
	forEach(t, pqhybrid.KindKEM, func(t *testing.T, alg pqhybrid.Algorithm) {
		dk := must(pqhybrid.GenerateDecapsulationKey(alg.Name))
		sealed, err := pqhybrid.HPKESeal(dk.PublicKey(), message, aad, nil)
		if alg.HPKEID == 0 {
			wantError(t, err, pqhybrid.ErrUnsupported)
			return
		}
		wantBytes(t, must(pqhybrid.HPKEOpen(dk, sealed, aad, nil)), message)
		wantError(t, errorOf(pqhybrid.HPKEOpen(dk, sealed, nil, nil)), pqhybrid.ErrDecryptionFailed)
		wantError(t, errorOf(pqhybrid.HPKEOpen(dk, sealed[:10], aad, nil)), pqhybrid.ErrDecryptionFailed)
		wantBytes(t, must(pqhybrid.HPKEOpen(dk, must(pqhybrid.HPKESeal(dk.PublicKey(), nil, nil, nil)), nil, nil)), nil)
	})
}

func TestEveryHPKEOptionCounts(t *testing.T) {
	dk := must(pqhybrid.GenerateDecapsulationKey("X-Wing"))
	psk := bytes.Repeat([]byte{7}, 32)
	for _, opts := range []*pqhybrid.HPKEOptions{
		{KDF: "HKDF-SHA512"}, {AEAD: "ChaCha20-Poly1305"}, {Info: aad}, {PSK: psk, PSKID: aad},
	} {
		sealed := must(pqhybrid.HPKESeal(dk.PublicKey(), message, nil, opts))
		wantBytes(t, must(pqhybrid.HPKEOpen(dk, sealed, nil, opts)), message)
		wantError(t, errorOf(pqhybrid.HPKEOpen(dk, sealed, nil, nil)), pqhybrid.ErrDecryptionFailed)
	}
	for opts, want := range map[*pqhybrid.HPKEOptions]error{
		{KDF: "MD5"}:                pqhybrid.ErrUnknownAlgorithm,
		{PSK: psk}:                  pqhybrid.ErrInvalidInput,
		{PSK: []byte{}}:             pqhybrid.ErrInvalidInput,
		{PSKID: aad}:                pqhybrid.ErrInvalidInput,
		{PSK: psk[:16], PSKID: aad}: pqhybrid.ErrInvalidInput,
	} {
		wantError(t, errorOf(pqhybrid.HPKESeal(dk.PublicKey(), message, nil, opts)), want)
	}
}

func TestHPKEContext(t *testing.T) {
	dk := must(pqhybrid.GenerateDecapsulationKey("X-Wing"))
	enc, sender, err := pqhybrid.NewHPKESender(dk.PublicKey(), nil)
	wantError(t, err, nil)
	recipient := must(pqhybrid.NewHPKERecipient(dk, enc, nil))
	first, second := must(sender.Seal(message, aad)), must(sender.Seal(aad, nil))
	wantError(t, errorOf(recipient.Open(second, nil)), pqhybrid.ErrDecryptionFailed)
	wantBytes(t, must(recipient.Open(first, aad)), message)
	wantBytes(t, must(recipient.Open(second, nil)), aad)
	wantBytes(t, must(recipient.Export(aad, 40)), must(sender.Export(aad, 40)))
	if _, err := sender.Export(nil, -1); err == nil {
		t.Error("a negative length was accepted")
	}
	sender.Destroy()
	wantError(t, errorOf(sender.Seal(message, nil)), pqhybrid.ErrDestroyed)
}
