package pqhybrid_test

import (
	"testing"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

func TestABE(t *testing.T) {
	public, master, err := pqhybrid.ABESetup()
	wantError(t, err, nil)
	public = must(pqhybrid.ParseABEPublicKey(must(public.Export())))
	master = must(pqhybrid.ParseABEMasterKey(must(master.Export())))
	policy := must(pqhybrid.ParseABEPolicy("region: eu-west-1 and not tier: dev"))
	ciphertext := must(public.Encrypt(policy, message))
	if stated := must(pqhybrid.ABEPolicyFromCiphertext(ciphertext)); stated.String() != policy.String() {
		t.Errorf("the ciphertext states %q, not %q", stated, policy)
	}

	for _, test := range []struct {
		attributes map[string]string
		opens      bool
	}{
		{map[string]string{"region": "eu-west-1", "tier": "prod"}, true},
		{map[string]string{"region": "eu-west-1", "tier": "dev"}, false},
		{nil, false},
	} {
		key := must(pqhybrid.ParseABEAttributeKey(must(must(master.Issue(test.attributes)).Export())))
		if must(policy.IsSatisfiedBy(test.attributes)) != test.opens || must(key.CanDecrypt(ciphertext)) != test.opens {
			t.Errorf("%v is misjudged", test.attributes)
		}
		if verdict := must(key.Audit(ciphertext)); (verdict == pqhybrid.ABEAuditSound) != test.opens {
			t.Errorf("%v audits as %s", test.attributes, verdict)
		}
		if test.opens {
			wantBytes(t, must(key.Decrypt(ciphertext)), message)
		} else {
			wantError(t, errorOf(key.Decrypt(ciphertext)), pqhybrid.ErrDecryptionFailed)
		}
	}

	wantError(t, errorOf(master.Issue(map[string]string{"tier": "prod\x00uction"})), pqhybrid.ErrInvalidInput)
	wantError(t, errorOf(pqhybrid.ParseABEPolicy("region: eu) and tier: prod")), pqhybrid.ErrInvalidPolicy)
	wantError(t, errorOf(pqhybrid.ParseABEPolicy("")), pqhybrid.ErrInvalidPolicy)
}
