// Keys and ciphertexts cross both ways between pqhybrid and CIRCL.
package circl

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cloudflare/circl/abe/cpabe/tkn20"
	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

var (
	labels = []string{"region", "tier", "Team", "x_1"}
	values = []string{"eu", "US", "0"}
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// An authority's keys, as each library holds them.
type authority struct {
	stream      *rand.ChaCha8
	ourPublic   *pqhybrid.ABEPublicKey
	ourMaster   *pqhybrid.ABEMasterKey
	theirPublic tkn20.PublicKey
	theirMaster tkn20.SystemSecretKey
}

// An attribute key, as each library holds it.
type holder struct {
	attributes map[string]string
	ours       *pqhybrid.ABEAttributeKey
	theirs     tkn20.AttributeKey
}

func sameBytes(t *testing.T, original []byte, copies ...[]byte) {
	t.Helper()
	for _, written := range copies {
		if !bytes.Equal(written, original) {
			t.Fatal("a key changed when it was read and written again")
		}
	}
}

func newAuthority(t *testing.T, maker string) *authority {
	var seed [32]byte
	copy(seed[:], maker)
	a := &authority{stream: rand.NewChaCha8(seed)}
	var public, master []byte
	if maker == "pqhybrid" {
		publicKey, masterKey, err := pqhybrid.ABESetup()
		check(err)
		public, master = must(publicKey.Export()), must(masterKey.Export())
	} else {
		publicKey, masterKey, err := tkn20.Setup(a.stream)
		check(err)
		public, master = must(publicKey.MarshalBinary()), must(masterKey.MarshalBinary())
	}
	a.ourPublic = must(pqhybrid.ParseABEPublicKey(public))
	a.ourMaster = must(pqhybrid.ParseABEMasterKey(master))
	check(a.theirPublic.UnmarshalBinary(public))
	check(a.theirMaster.UnmarshalBinary(master))
	sameBytes(t, public, must(a.ourPublic.Export()), must(a.theirPublic.MarshalBinary()))
	sameBytes(t, master, must(a.ourMaster.Export()), must(a.theirMaster.MarshalBinary()))
	return a
}

func theirAttributes(attributes map[string]string) (theirs tkn20.Attributes) {
	theirs.FromMap(attributes)
	return theirs
}

// issue has each library issue a key, and both read each.
func (a *authority) issue(t *testing.T, attributes map[string]string) (holders []*holder) {
	theirs := must(a.theirMaster.KeyGen(a.stream, theirAttributes(attributes)))
	ours := must(a.ourMaster.Issue(attributes))
	for _, encoded := range [][]byte{must(ours.Export()), must(theirs.MarshalBinary())} {
		h := &holder{attributes: attributes, ours: must(pqhybrid.ParseABEAttributeKey(encoded))}
		check(h.theirs.UnmarshalBinary(encoded))
		sameBytes(t, encoded, must(h.ours.Export()), must(h.theirs.MarshalBinary()))
		holders = append(holders, h)
	}
	return holders
}

// expect has both libraries decrypt.
func (h *holder) expect(t *testing.T, opens bool, ciphertext, message []byte) {
	t.Helper()
	ours, ourErr := h.ours.Decrypt(ciphertext)
	theirs, theirErr := h.theirs.Decrypt(ciphertext)
	agreed := errors.Is(ourErr, pqhybrid.ErrDecryptionFailed) && theirErr != nil
	if opens {
		agreed = ourErr == nil && theirErr == nil && bytes.Equal(ours, message) && bytes.Equal(theirs, message)
	}
	if !agreed || must(h.ours.CanDecrypt(ciphertext)) != opens {
		policy := must(pqhybrid.ABEPolicyFromCiphertext(ciphertext))
		t.Fatalf("%v with %v should open: %v; pqhybrid: %v; CIRCL: %v", policy, h.attributes, opens, ourErr, theirErr)
	}
}

// randomPolicy leaves out some parentheses, so that precedence is compared too.
func randomPolicy(random *rand.Rand, leaves int) string {
	text := labels[random.IntN(len(labels))] + ": " + values[random.IntN(len(values))]
	if leaves > 1 {
		left := 1 + random.IntN(leaves-1)
		operator := []string{" and ", " or "}[random.IntN(2)]
		text = randomPolicy(random, left) + operator + randomPolicy(random, leaves-left)
		if random.IntN(3) > 0 {
			text = "(" + text + ")"
		}
	}
	if random.IntN(3) == 0 {
		text = "not " + text
	}
	return text
}

func randomAttributes(random *rand.Rand) map[string]string {
	attributes := map[string]string{}
	for _, label := range labels {
		if random.IntN(5) > 0 {
			attributes[label] = values[random.IntN(len(values))]
		}
	}
	return attributes
}

func TestPoliciesMeanTheSame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 2000 {
		text := randomPolicy(random, 1+round%12)
		var theirs tkn20.Policy
		check(theirs.FromString(text))
		ours := must(pqhybrid.ParseABEPolicy(text))
		if ours.String() != theirs.String() {
			t.Fatalf("%s: pqhybrid reads %v, CIRCL %v", text, ours, &theirs)
		}
		attributes := randomAttributes(random)
		if must(ours.IsSatisfiedBy(attributes)) != theirs.Satisfaction(theirAttributes(attributes)) {
			t.Fatalf("%s: the verdicts on %v differ", text, attributes)
		}
	}
}

func TestRandomPoliciesCross(t *testing.T) {
	for _, maker := range []string{"pqhybrid", "CIRCL"} {
		t.Run("set up by "+maker, func(t *testing.T) {
			a := newAuthority(t, maker)
			random := rand.New(rand.NewPCG(2, uint64(len(maker))))
			outcomes := map[bool]int{}
			for round := range 24 {
				text, attributes := randomPolicy(random, 1+round%8), randomAttributes(random)
				var theirPolicy tkn20.Policy
				check(theirPolicy.FromString(text))
				ourPolicy := must(pqhybrid.ParseABEPolicy(text))
				// This also reorders CIRCL's gates, which its ciphertext then shows.
				opens := theirPolicy.Satisfaction(theirAttributes(attributes))
				outcomes[opens]++

				message := make([]byte, random.IntN(700))
				must(a.stream.Read(message))
				holders := a.issue(t, attributes)
				for _, ciphertext := range [][]byte{
					must(a.ourPublic.Encrypt(ourPolicy, message)),
					must(a.theirPublic.Encrypt(a.stream, theirPolicy, message)),
				} {
					var extracted tkn20.Policy
					check(extracted.ExtractFromCiphertext(ciphertext))
					stated := must(pqhybrid.ABEPolicyFromCiphertext(ciphertext))
					if stated.String() != ourPolicy.String() {
						t.Fatalf("%s came back as %v", text, stated)
					}
					if extracted.Satisfaction(theirAttributes(attributes)) != opens {
						t.Fatalf("%s came back to CIRCL with another meaning", text)
					}
					for _, h := range holders {
						h.expect(t, opens, ciphertext, message)
					}
				}
			}
			if outcomes[true] < 6 || outcomes[false] < 6 {
				t.Fatalf("lopsided outcomes: %v", outcomes)
			}
		})
	}
}

func TestCIRCLDecryptsUnderNamesThatItCannotParse(t *testing.T) {
	a := newAuthority(t, "pqhybrid")
	policy := must(pqhybrid.ParseABEPolicy(`region: eu-west-1 AND "team name": "R&D é" AND NOT tier: ""`))
	message := []byte("message")
	ciphertext := must(a.ourPublic.Encrypt(policy, message))
	for tier, opens := range map[string]bool{"1.5": true, "": false} {
		for _, h := range a.issue(t, map[string]string{"region": "eu-west-1", "team name": "R&D é", "tier": tier}) {
			h.expect(t, opens, ciphertext, message)
		}
	}
}

// The header and the message both pass the 16-bit lengths of the legacy form.
func TestLargeCiphertextsCross(t *testing.T) {
	a := newAuthority(t, "CIRCL")
	var leaves []string
	for index := range 200 {
		leaves = append(leaves, fmt.Sprintf("a%d: v", index))
	}
	text := strings.Join(leaves, " or ")
	var theirPolicy tkn20.Policy
	check(theirPolicy.FromString(text))
	message := make([]byte, 1<<20+1)
	must(a.stream.Read(message))
	ours := must(a.ourPublic.Encrypt(must(pqhybrid.ParseABEPolicy(text)), message))
	theirs := must(a.theirPublic.Encrypt(a.stream, theirPolicy, message))
	for _, h := range a.issue(t, map[string]string{"a117": "v"}) {
		h.expect(t, true, ours, message)
		h.expect(t, true, theirs, message)
	}
}
