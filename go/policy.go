package pqhybrid

// #include <pqhybrid.h>
import "C"

import "unsafe"

// Policy says which algorithms a [Keyring] uses, and which it still accepts.
type Policy struct{ h *handle[*C.pqh_policy] }

// Permission is what a policy lets the keys of an algorithm do.
type Permission string

// PermissionRefuse lets the keys do nothing.
const PermissionRefuse Permission = "refuse"

// PermissionAccept lets the keys verify and decrypt.
const PermissionAccept Permission = "accept"

// PermissionUse lets the keys sign and seal too.
const PermissionUse Permission = "use"

func freePolicy(policy *C.pqh_policy) { C.pqh_policy_free(policy) }

// PolicyOptions is a policy as values. An algorithm's kind decides whether it is for signing or
// for sealing.
type PolicyOptions struct {
	Use                []string // a primary key may have any of these; new keys get the first of their kind
	Accept             []string // keys of these only verify or decrypt
	RequirePostQuantum bool     // a classical algorithm in either list is then an error
}

// NewPolicy makes a policy without a file.
func NewPolicy(opts PolicyOptions) (*Policy, error) {
	used, err := findAll(opts.Use)
	if err != nil {
		return nil, err
	}
	accepted, err := findAll(opts.Accept)
	if err != nil {
		return nil, err
	}
	return makePolicy(func(out **C.pqh_policy, detail detailOut) C.pqh_status {
		return C.pqh_policy_new(unsafe.SliceData(used), C.size_t(len(used)),
			unsafe.SliceData(accepted), C.size_t(len(accepted)), C.bool(opts.RequirePostQuantum), out, detail)
	})
}

func findAll(names []string) ([]*C.pqh_alg, error) {
	found := make([]*C.pqh_alg, len(names))
	for i, name := range names {
		alg, err := FindAlgorithm(name)
		if err != nil {
			return nil, err
		}
		found[i] = alg.ptr
	}
	return found, nil
}

// ParsePolicy reads a policy from TOML. An error names the line.
func ParsePolicy(toml []byte) (*Policy, error) {
	return makePolicy(func(out **C.pqh_policy, detail detailOut) C.pqh_status {
		return C.pqh_policy_parse((*C.char)(unsafe.Pointer(ptr(toml))), size(toml), out, detail)
	})
}

func makePolicy(call func(**C.pqh_policy, detailOut) C.pqh_status) (*Policy, error) {
	h, err := create(freePolicy, call)
	if err != nil {
		return nil, err
	}
	return &Policy{h}, nil
}

// Algorithm returns the algorithm that new keys get, for [KindSignature] or [KindKEM], if any.
func (p *Policy) Algorithm(kind Kind) (alg Algorithm, ok bool) {
	err := p.use(func(policy *C.pqh_policy) error {
		alg = describe(C.pqh_policy_alg(policy, kind.code()))
		return nil
	})
	return alg, err == nil && alg.ptr != nil
}

// Used returns the policy's use list for [KindSignature] or [KindKEM]. A primary key may have any of
// these algorithms. The first is [Policy.Algorithm].
func (p *Policy) Used(kind Kind) (used []Algorithm) {
	_ = p.use(func(policy *C.pqh_policy) error {
		for {
			alg := C.pqh_policy_used_at(policy, kind.code(), C.size_t(len(used)))
			if alg == nil {
				return nil
			}
			used = append(used, describe(alg))
		}
	})
	return used
}

// Permission returns what the policy lets keys of alg do. The zero Policy refuses everything.
func (p *Policy) Permission(alg Algorithm) Permission {
	permission := PermissionRefuse
	_ = p.use(func(policy *C.pqh_policy) error {
		switch C.pqh_policy_permission(policy, alg.ptr) {
		case C.PQH_PERMISSION_ACCEPT:
			permission = PermissionAccept
		case C.PQH_PERMISSION_USE:
			permission = PermissionUse
		}
		return nil
	})
	return permission
}

// RequiresPostQuantum reports whether the policy sets require_post_quantum.
func (p *Policy) RequiresPostQuantum() (required bool) {
	_ = p.use(func(policy *C.pqh_policy) error {
		required = bool(C.pqh_policy_requires_post_quantum(policy))
		return nil
	})
	return required
}

func (p *Policy) use(call func(*C.pqh_policy) error) error { return p.handle().use(call) }

func (p *Policy) handle() *handle[*C.pqh_policy] {
	if p == nil {
		return nil
	}
	return p.h
}
