package pqhybrid_test

import (
	"slices"
	"strings"
	"testing"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

const (
	classicalPolicy = `
[signature]
use = "ECDSA-P256-SHA256"
[encryption]
use = "DHKEM-X25519"`
	hybridPolicy = `
[signature]
use = "MLDSA65-Ed25519-SHA512"
accept = ["ECDSA-P256-SHA256"]
[encryption]
use = "X-Wing"
accept = ["DHKEM-X25519"]`
	postQuantumPolicy = `
require_post_quantum = true
[signature]
use = "MLDSA65-Ed25519-SHA512"
[encryption]
use = "X-Wing"`
)

func policy(text string) *pqhybrid.Policy { return must(pqhybrid.ParsePolicy([]byte(text))) }

func TestPolicy(t *testing.T) {
	hybrid := policy(hybridPolicy)
	for name, want := range map[string]pqhybrid.Permission{
		"X-Wing":       pqhybrid.PermissionUse,
		"DHKEM-X25519": pqhybrid.PermissionAccept,
		"Ed25519":      pqhybrid.PermissionRefuse,
	} {
		if got := hybrid.Permission(must(pqhybrid.FindAlgorithm(name))); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	if alg, ok := hybrid.Algorithm(pqhybrid.KindKEM); !ok || alg.Name != "X-Wing" {
		t.Errorf("the policy uses %q", alg)
	}
	if _, ok := hybrid.Algorithm(pqhybrid.KindAgreement); ok {
		t.Error("the policy has an algorithm for agreement")
	}
	if hybrid.RequiresPostQuantum() || !policy(postQuantumPolicy).RequiresPostQuantum() {
		t.Error("require_post_quantum is misread")
	}
	_, err := pqhybrid.ParsePolicy([]byte("[signature]\nuse = 'RSA'"))
	wantError(t, err, pqhybrid.ErrInvalidPolicy)
	if !strings.Contains(err.Error(), "line 2") {
		t.Errorf("no line in %q", err)
	}
}

func TestMigration(t *testing.T) {
	ring := must(pqhybrid.GenerateKeyring(policy(classicalPolicy)))
	signature, sealed := must(ring.Sign(message, nil)), must(ring.Seal(message, aad))

	ring = must(pqhybrid.ParseKeyring(must(ring.Export()), policy(hybridPolicy)))
	wantError(t, errorOf(ring.Sign(message, nil)), pqhybrid.ErrPolicyViolation)
	ring = must(ring.Rotate())
	if key := must(ring.Verify(message, signature, nil)); key.Algorithm.PostQuantum || key.State != pqhybrid.KeyFormer {
		t.Errorf("the old signature matched %+v", key)
	}
	rewrapped := must(ring.Rewrap(sealed, aad))

	ring = must(ring.WithPolicy(policy(postQuantumPolicy)))
	wantError(t, errorOf(ring.Verify(message, signature, nil)), pqhybrid.ErrPolicyViolation)
	wantError(t, errorOf(ring.Open(sealed, aad)), pqhybrid.ErrPolicyViolation)
	wantBytes(t, must(ring.Open(rewrapped, aad)), message)
	if key := must(ring.PublicKey(must(pqhybrid.SealedFingerprint(rewrapped)))); key.Algorithm().Name != "X-Wing" {
		t.Errorf("the data is sealed to a %s", key)
	}
}

func TestStagedRotation(t *testing.T) {
	key := must(pqhybrid.GenerateSigningKey("MLDSA65-Ed25519-SHA512"))
	fingerprint := must(key.PublicKey().Fingerprint())
	ring := must(must(pqhybrid.NewKeyring(policy(hybridPolicy))).Add(key))
	want := pqhybrid.KeyringEntry{
		Algorithm: key.Algorithm(), Fingerprint: fingerprint, State: pqhybrid.KeyStaged, HasPrivateKey: true,
	}
	if !slices.Equal(ring.Keys(), []pqhybrid.KeyringEntry{want}) {
		t.Errorf("the ring holds %+v", ring.Keys())
	}
	wantError(t, errorOf(must(ring.Retire(fingerprint)).Promote(fingerprint)), pqhybrid.ErrKeyNotFound)

	ring = must(ring.Promote(fingerprint))
	if _, err := ring.Retire(fingerprint); err == nil {
		t.Error("a primary was retired")
	}
	opts := &pqhybrid.SignerOptions{Context: "app"}
	signature := must(must(ring.SigningKey()).Sign(nil, message, opts))
	pins := must(must(pqhybrid.NewKeyring(policy(hybridPolicy))).AddPublic(key.PublicKey()))
	for _, public := range []*pqhybrid.Keyring{pins, must(ring.Public())} {
		if got := must(public.Verify(message, signature, opts)); got.Fingerprint != fingerprint || got.HasPrivateKey {
			t.Errorf("the signature matched %+v", got)
		}
		wantError(t, errorOf(public.Verify(message, signature, nil)), pqhybrid.ErrInvalidSignature)
	}
}

func TestEncryptedKeyring(t *testing.T) {
	ring := must(pqhybrid.GenerateKeyring(policy(hybridPolicy)))
	file := must(ring.ExportEncrypted([]byte("secret")))
	wantError(t, errorOf(pqhybrid.ParseKeyring(file, policy(hybridPolicy))), pqhybrid.ErrPasswordRequired)
	wantError(t, errorOf(ring.ExportEncrypted(nil)), pqhybrid.ErrInvalidInput)
	if again := must(pqhybrid.ParseEncryptedKeyring(file, policy(hybridPolicy), []byte("secret"))); !slices.Equal(again.Keys(), ring.Keys()) {
		t.Error("the ring changed in its file")
	}
}
