package pqhybrid_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

func TestLabelsAndCreationTimes(t *testing.T) {
	start := time.Now().Truncate(time.Second)
	ring := must(pqhybrid.GenerateKeyring(policy(hybridPolicy)))
	fingerprint := ring.Keys()[1].Fingerprint
	labelled := must(pqhybrid.ParseKeyring(must(must(ring.WithLabel(fingerprint, "2027 Q1, Zürich")).Export()), policy(hybridPolicy)))
	if keys := labelled.Keys(); keys[0].Label != "" || keys[1].Label != "2027 Q1, Zürich" {
		t.Errorf("the ring holds %+v", keys)
	}
	if !slices.Equal(must(labelled.WithLabel(fingerprint, "")).Keys(), ring.Keys()) {
		t.Error("an empty label did not remove the label")
	}
	for _, bad := range []string{"a\x00b", "a\nb", "\xff"} {
		wantError(t, errorOf(ring.WithLabel(fingerprint, bad)), pqhybrid.ErrInvalidInput)
	}
	wantError(t, errorOf(ring.WithLabel(pqhybrid.Fingerprint{}, "a")), pqhybrid.ErrKeyNotFound)

	if created, ok := labelled.Created(fingerprint); !ok || created.Before(start) || created.After(time.Now()) {
		t.Errorf("a key from %s was created at %s", start, created)
	}
	if _, ok := ring.Created(pqhybrid.Fingerprint{}); ok {
		t.Error("a key that is not there has a time")
	}
}

func TestAUseList(t *testing.T) {
	both := must(pqhybrid.NewPolicy(pqhybrid.PolicyOptions{
		Use: []string{"x-wing", "DHKEM-X25519", "ECDSA-P256-SHA256"}, Accept: []string{"Ed25519"},
	}))
	for _, p := range []*pqhybrid.Policy{both, policy("encryption.use = ['X-Wing', 'DHKEM-X25519']")} {
		if got := fmt.Sprint(p.Used(pqhybrid.KindKEM), p.Used(pqhybrid.KindAgreement)); got != "[X-Wing DHKEM-X25519] []" {
			t.Errorf("the policy uses %s", got)
		}
	}
	if got := both.Permission(must(pqhybrid.FindAlgorithm("Ed25519"))); got != pqhybrid.PermissionAccept {
		t.Errorf("Ed25519 has the permission %s", got)
	}

	// The policy changes first, and the old primary goes on sealing until the ring does.
	ring := must(must(pqhybrid.GenerateKeyring(policy(classicalPolicy))).WithPolicy(both))
	sealed := must(ring.Seal(message, aad))
	ring = must(ring.RotateRole(pqhybrid.KindKEM))
	wantBytes(t, must(ring.Open(sealed, aad)), message)
	if primary, _ := ring.Primary(pqhybrid.KindKEM); primary.Algorithm.Name != "X-Wing" || len(ring.Keys()) != 3 {
		t.Errorf("the ring holds %+v", ring.Keys())
	}
	wantError(t, errorOf(ring.RotateRole(pqhybrid.KindAgreement)), pqhybrid.ErrWrongKind)
	wantError(t, errorOf(ring.RotateRole("encryption")), pqhybrid.ErrInvalidInput)

	for want, opts := range map[error]pqhybrid.PolicyOptions{
		pqhybrid.ErrUnknownAlgorithm: {Accept: []string{"X-Wings"}},
		pqhybrid.ErrInvalidPolicy:    {Use: []string{"Ed25519"}, RequirePostQuantum: true},
	} {
		wantError(t, errorOf(pqhybrid.NewPolicy(opts)), want)
	}
	wantError(t, errorOf(pqhybrid.NewPolicy(pqhybrid.PolicyOptions{})), pqhybrid.ErrInvalidPolicy)
}

func TestVerifyByFingerprint(t *testing.T) {
	ring := must(pqhybrid.GenerateKeyring(policy(classicalPolicy)))
	signature := must(ring.Sign(message, nil))
	ring = must(must(ring.WithPolicy(policy(hybridPolicy))).Rotate())
	keys, strict := ring.Keys(), must(ring.WithPolicy(policy(postQuantumPolicy)))
	for _, test := range []struct {
		ring        *pqhybrid.Keyring
		fingerprint pqhybrid.Fingerprint
		want        error
	}{
		{ring, keys[0].Fingerprint, nil},
		{ring, keys[1].Fingerprint, pqhybrid.ErrKeyNotFound},
		{ring, keys[2].Fingerprint, pqhybrid.ErrInvalidSignature},
		{ring, pqhybrid.Fingerprint{}, pqhybrid.ErrKeyNotFound},
		{strict, keys[0].Fingerprint, pqhybrid.ErrPolicyViolation},
	} {
		whole, err := test.ring.VerifyBy(test.fingerprint, message, signature, nil)
		wantError(t, err, test.want)
		var streamed pqhybrid.KeyringEntry
		verifier, err := test.ring.NewVerifierBy(test.fingerprint, nil)
		if err == nil {
			streamed, err = verifyStream(verifier, message, signature)
		}
		wantError(t, err, test.want)
		if whole != streamed || (whole == keys[0]) != (test.want == nil) {
			t.Errorf("the signature matched %+v and %+v", whole, streamed)
		}
	}
}

func TestTakingKeysOut(t *testing.T) {
	ring := must(must(must(pqhybrid.GenerateKeyring(policy(classicalPolicy))).WithPolicy(policy(hybridPolicy))).Rotate())
	strict := must(ring.WithPolicy(policy(postQuantumPolicy)))
	const want = "[ECDSA-P256-SHA256 public key MLDSA65-Ed25519-SHA512 public key] [MLDSA65-Ed25519-SHA512 public key]"
	if got := fmt.Sprint(must(ring.VerifyingKeys()), must(strict.VerifyingKeys())); got != want {
		t.Errorf("the keys that verify are %s", got)
	}

	keys := strict.Keys()
	signing := must(strict.ExportPrivateKey(keys[0].Fingerprint)).(*pqhybrid.SigningKey)
	sealing := must(strict.ExportPrivateKey(keys[3].Fingerprint)).(*pqhybrid.DecapsulationKey)
	if must(signing.PublicKey().Fingerprint()) != keys[0].Fingerprint || must(sealing.PublicKey().Fingerprint()) != keys[3].Fingerprint {
		t.Error("another key came out")
	}
	public := must(ring.Public())
	wantError(t, errorOf(public.ExportPrivateKey(keys[3].Fingerprint)), pqhybrid.ErrWrongKind)
	if completed := must(public.Add(sealing)).Keys(); len(completed) != 4 || completed[3] != keys[3] {
		t.Errorf("adding the private half gave %+v", completed)
	}

	ring.Destroy()
	wantError(t, errorOf(ring.VerifyingKeys()), pqhybrid.ErrDestroyed)
}

func TestJWKSets(t *testing.T) {
	ring := must(pqhybrid.GenerateKeyring(policy(classicalPolicy)))
	text := string(must(ring.ExportJWKS()))
	var set struct{ Keys []struct{ KID, D string } }
	if err := json.Unmarshal([]byte(text), &set); err != nil || len(set.Keys) != 1 || set.Keys[0].D != "" || set.Keys[0].KID == "" {
		t.Fatalf("the set is %s: %v", text, err)
	}
	text = strings.Replace(text, set.Keys[0].KID, "login-7", 1)
	pins := must(pqhybrid.ParseKeyring([]byte(text), policy(classicalPolicy)))
	if key := must(pins.Verify(message, must(ring.Sign(message, nil)), nil)); key.KID != "login-7" || key.State != pqhybrid.KeyStaged {
		t.Errorf("the signature matched %+v", key)
	}
	wantBytes(t, must(pins.ExportJWKS()), []byte(text))

	legacy := must(pqhybrid.GenerateKeyring(policy("signature.use = 'Ed25519-Dilithium2'")))
	wantError(t, errorOf(legacy.ExportJWKS()), pqhybrid.ErrUnsupported)
}
