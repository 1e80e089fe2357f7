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

// ParsePolicy reads a policy from TOML. An error names the line.
func ParsePolicy(toml []byte) (*Policy, error) {
	h, err := create(freePolicy, func(out **C.pqh_policy, detail detailOut) C.pqh_status {
		return C.pqh_policy_parse((*C.char)(unsafe.Pointer(ptr(toml))), size(toml), out, detail)
	})
	if err != nil {
		return nil, err
	}
	return &Policy{h}, nil
}

// Algorithm returns the algorithm that the policy uses for [KindSignature] or [KindKEM], if any.
func (p *Policy) Algorithm(kind Kind) (alg Algorithm, ok bool) {
	err := p.use(func(policy *C.pqh_policy) error {
		alg = describe(C.pqh_policy_alg(policy, kind.code()))
		return nil
	})
	return alg, err == nil && alg.ptr != nil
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
