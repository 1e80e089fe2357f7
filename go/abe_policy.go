package pqhybrid

// #include <pqhybrid.h>
import "C"

import (
	"runtime"
	"unsafe"
)

// ABEPolicy is a condition on attributes, such as "country: NL or (region: EU and not tier: dev)".
type ABEPolicy struct{ h *handle[*C.pqh_abe_policy] }

func freeABEPolicy(policy *C.pqh_abe_policy) { C.pqh_abe_policy_free(policy) }

// ParseABEPolicy reads a policy. An error names the column and the cause.
func ParseABEPolicy(text string) (*ABEPolicy, error) {
	return makeABEPolicy(func(out **C.pqh_abe_policy, detail detailOut) C.pqh_status {
		return C.pqh_abe_policy_parse(chars(text), size(text), out, detail)
	})
}

// ABEPolicyFromCiphertext returns the policy that a ciphertext states, which anyone can read. Only
// decryption authenticates it.
func ABEPolicyFromCiphertext(ciphertext []byte) (*ABEPolicy, error) {
	return makeABEPolicy(func(out **C.pqh_abe_policy, detail detailOut) C.pqh_status {
		return C.pqh_abe_policy_from_ciphertext(ptr(ciphertext), size(ciphertext), out, detail)
	})
}

func makeABEPolicy(call func(**C.pqh_abe_policy, detailOut) C.pqh_status) (*ABEPolicy, error) {
	h, err := create(freeABEPolicy, call)
	if err != nil {
		return nil, err
	}
	return &ABEPolicy{h}, nil
}

// String returns text that parses again and is safe to print. For the zero ABEPolicy it is empty.
func (p *ABEPolicy) String() string {
	text, _ := export(p.h, func(policy *C.pqh_abe_policy, out **C.pqh_bytes) C.pqh_status {
		return C.pqh_abe_policy_text(policy, out)
	})
	return string(text)
}

// IsSatisfiedBy reports whether a key with these attributes would satisfy the policy.
func (p *ABEPolicy) IsSatisfiedBy(attributes map[string]string) (bool, error) {
	var satisfied C.bool
	err := withAttributes(attributes, func(labels, values **C.char, count C.size_t) error {
		return p.h.use(func(policy *C.pqh_abe_policy) error {
			return detailed(func(detail detailOut) C.pqh_status {
				return C.pqh_abe_policy_is_satisfied_by(policy, labels, values, count, &satisfied, detail)
			})
		})
	})
	return bool(satisfied), err
}

// withAttributes lends attributes to call as two arrays of C strings.
func withAttributes(attributes map[string]string, call func(labels, values **C.char, count C.size_t) error) error {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	var columns [2][]*C.char
	for label, value := range attributes {
		for i, text := range [2]string{label, value} {
			s, err := cString(text, ErrInvalidInput)
			if err != nil {
				return err
			}
			pinner.Pin(s)
			columns[i] = append(columns[i], s)
		}
	}
	return call(unsafe.SliceData(columns[0]), unsafe.SliceData(columns[1]), C.size_t(len(columns[0])))
}
