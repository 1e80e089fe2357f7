package peers

import (
	"os"
	"slices"
	"testing"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

// The peer here is the first release, which wrote this ring.
func TestUpgradingAFormat1Ring(t *testing.T) {
	policy := must(pqhybrid.ParsePolicy(must(os.ReadFile("../../golden/keyring/policy.toml"))))
	reread := func(ring *pqhybrid.Keyring) *pqhybrid.Keyring {
		return must(pqhybrid.ParseKeyring(must(ring.Export()), policy))
	}
	old := must(pqhybrid.ParseKeyring(must(os.ReadFile("../../golden/keyring/plain.pem")), policy))
	upgraded := reread(must(old.Upgrade()))
	if old.Format() != 1 || reread(must(old.Rotate())).Format() != 1 || upgraded.Format() != 2 {
		t.Error("the format must change with Upgrade, and not with Rotate")
	}
	accepted(t, "the upgraded ring", slices.Equal(upgraded.Keys(), old.Keys()))
	if created, ok := upgraded.Created(old.Keys()[0].Fingerprint); ok {
		t.Errorf("a key from format 1 was created at %s", created)
	}
}
