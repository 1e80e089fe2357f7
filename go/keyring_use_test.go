package pqhybrid_test

import (
	"runtime"
	"testing"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

// verifyStream feeds text to a new verifier in two pieces.
func verifyStream(verifier *pqhybrid.KeyringVerifier, text, signature []byte) (pqhybrid.KeyringEntry, error) {
	must(verifier.Write(text[:3]))
	must(verifier.Write(text[3:]))
	return verifier.Verify(signature)
}

func TestAStreamIsVerifiedUnderThePolicy(t *testing.T) {
	opts := &pqhybrid.SignerOptions{Context: "app"}
	ring := must(pqhybrid.GenerateKeyring(policy(classicalPolicy)))
	classical := must(ring.Sign(message, nil))
	ring = must(must(ring.WithPolicy(policy(hybridPolicy))).Rotate())
	hybrid := must(ring.Sign(message, opts))

	if got := must(verifyStream(must(ring.NewVerifier(nil)), message, classical)); got != ring.Keys()[0] {
		t.Errorf("the old signature matched %+v", got)
	}
	wantError(t, errorOf(verifyStream(must(ring.NewVerifier(nil)), message, hybrid)), pqhybrid.ErrInvalidSignature)
	wantError(t, errorOf(verifyStream(must(ring.NewVerifier(opts)), message[1:], hybrid)), pqhybrid.ErrInvalidSignature)
	strict := must(ring.WithPolicy(policy(postQuantumPolicy)))
	wantError(t, errorOf(verifyStream(must(strict.NewVerifier(nil)), message, classical)), pqhybrid.ErrPolicyViolation)

	verifier := must(ring.NewVerifier(opts))
	primary, _ := ring.Primary(pqhybrid.KindSignature)
	ring.Destroy()
	if got := must(verifyStream(verifier, message, hybrid)); got != primary {
		t.Errorf("the new signature matched %+v", got)
	}
	wantError(t, errorOf(verifier.Verify(hybrid)), pqhybrid.ErrDestroyed)
	wantError(t, errorOf(ring.NewVerifier(nil)), pqhybrid.ErrDestroyed)

	whole := must(pqhybrid.GenerateKeyring(policy("signature.use = 'Ed25519'")))
	wantError(t, errorOf(whole.NewVerifier(nil)), pqhybrid.ErrUnsupported)
}

func TestPrimary(t *testing.T) {
	ring := must(must(pqhybrid.GenerateKeyring(policy(hybridPolicy))).Rotate())
	for kind, index := range map[pqhybrid.Kind]int{pqhybrid.KindSignature: 2, pqhybrid.KindKEM: 3} {
		if got, ok := ring.Primary(kind); !ok || got != ring.Keys()[index] {
			t.Errorf("the primary for %s is %+v", kind, got)
		}
	}
	if got, ok := must(pqhybrid.NewKeyring(policy(hybridPolicy))).Primary(pqhybrid.KindKEM); ok {
		t.Errorf("an empty ring has the primary %+v", got)
	}
}

func TestSealingCallsTheLibraryOnceAndWastesNoRoom(t *testing.T) {
	old := must(pqhybrid.GenerateKeyring(policy(classicalPolicy)))
	ring := must(must(old.WithPolicy(policy(hybridPolicy))).Rotate())
	small, large := must(old.Seal(message, aad)), must(ring.Seal(message, aad))
	empty := must(ring.Seal(nil, nil))
	for name, call := range map[string]func() ([]byte, error){
		"Seal":                 func() ([]byte, error) { return ring.Seal(message, aad) },
		"Open":                 func() ([]byte, error) { return ring.Open(large, aad) },
		"Open, an older key":   func() ([]byte, error) { return ring.Open(small, aad) },
		"Open, no plaintext":   func() ([]byte, error) { return ring.Open(empty, nil) },
		"Rewrap":               func() ([]byte, error) { return ring.Rewrap(large, aad) },
		"Rewrap, and it grows": func() ([]byte, error) { return ring.Rewrap(small, aad) },
	} {
		// The count is for the whole process, so it may include the freeing of other tests' keys.
		var calls int64
		for try := 0; try < 1000 && calls != 1; try++ {
			before := runtime.NumCgoCall()
			result := must(call())
			calls = runtime.NumCgoCall() - before
			if cap(result) != len(result) {
				t.Fatalf("%s: %d bytes in a buffer of %d", name, len(result), cap(result))
			}
		}
		if calls != 1 {
			t.Errorf("%s calls the library %d times", name, calls)
		}
	}
	for cut := range len(small) {
		wantError(t, errorOf(ring.Open(small[:cut], aad)), pqhybrid.ErrDecryptionFailed)
		wantError(t, errorOf(ring.Rewrap(small[:cut], aad)), pqhybrid.ErrDecryptionFailed)
	}
	wantError(t, errorOf(old.Open(large, aad)), pqhybrid.ErrKeyNotFound)
}
