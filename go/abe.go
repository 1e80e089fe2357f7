package pqhybrid

// #include <pqhybrid.h>
import "C"

// ABEPublicKey encrypts under any [ABEPolicy].
type ABEPublicKey struct {
	h *handle[*C.pqh_abe_public_key]
}

// ABEMasterKey issues attribute keys. Whoever holds it can decrypt everything.
type ABEMasterKey struct {
	h *handle[*C.pqh_abe_master_key]
}

// ABEAttributeKey decrypts the ciphertexts whose policy its attributes satisfy.
type ABEAttributeKey struct {
	h *handle[*C.pqh_abe_attribute_key]
}

// ABEAudit is the verdict of [ABEAttributeKey.Audit].
type ABEAudit string

// ABEAuditUnknown means that this key cannot tell.
const ABEAuditUnknown ABEAudit = "unknown"

// ABEAuditWeak means that keys that do not satisfy the policy can open the ciphertext.
const ABEAuditWeak ABEAudit = "weak"

// ABEAuditSound means that the ciphertext does not have that flaw, and that this key decrypts it.
const ABEAuditSound ABEAudit = "sound"

// ABESetup makes the two keys of a new attribute-based encryption system. Keys and ciphertexts have
// the bytes of CIRCL's tkn20. This scheme is NOT post-quantum.
func ABESetup() (*ABEPublicKey, *ABEMasterKey, error) {
	var public *C.pqh_abe_public_key
	var master *C.pqh_abe_master_key
	if err := check(C.pqh_abe_setup(&public, &master)); err != nil {
		return nil, nil, err
	}
	publicKey, masterKey := &ABEPublicKey{own(public, freeABEPublicKey)}, &ABEMasterKey{own(master, freeABEMasterKey)}
	publicKey.h.weigh(abePublicKeyWeight)
	masterKey.h.weigh(abeMasterKeyWeight)
	return publicKey, masterKey, nil
}

// Issue makes a key with these attributes, given as label to value.
func (k *ABEMasterKey) Issue(attributes map[string]string) (*ABEAttributeKey, error) {
	issued := new(ABEAttributeKey)
	err := withAttributes(attributes, func(labels, values **C.char, count C.size_t) (err error) {
		issued.h, err = derive(k.h, freeABEAttributeKey, func(key *C.pqh_abe_master_key, out **C.pqh_abe_attribute_key, detail detailOut) C.pqh_status {
			return C.pqh_abe_issue(key, labels, values, count, out, detail)
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	issued.h.weigh(len(attributes) * abeAttributeWeight)
	return issued, nil
}

// Encrypt encrypts so that only keys whose attributes satisfy the policy can decrypt.
func (k *ABEPublicKey) Encrypt(policy *ABEPolicy, plaintext []byte) (ciphertext []byte, err error) {
	if policy == nil {
		return nil, ErrDestroyed
	}
	err = k.h.use(func(key *C.pqh_abe_public_key) error {
		ciphertext, err = fillFrom(policy.h, 0, func(policy *C.pqh_abe_policy, out []byte, n *C.size_t, detail detailOut) C.pqh_status {
			return C.pqh_abe_encrypt(key, policy, ptr(plaintext), size(plaintext), ptr(out), size(out), n, detail)
		})
		return err
	})
	return ciphertext, err
}

// Decrypt decrypts. A ciphertext that is malformed, forged or for other attributes is
// [ErrDecryptionFailed].
func (k *ABEAttributeKey) Decrypt(ciphertext []byte) ([]byte, error) {
	return fillFrom(k.h, 0, func(key *C.pqh_abe_attribute_key, out []byte, n *C.size_t, _ detailOut) C.pqh_status {
		return C.pqh_abe_decrypt(key, ptr(ciphertext), size(ciphertext), ptr(out), size(out), n)
	})
}

// CanDecrypt reports whether the key's attributes satisfy the ciphertext's policy. Nothing is
// decrypted or authenticated.
func (k *ABEAttributeKey) CanDecrypt(ciphertext []byte) (bool, error) {
	var satisfied C.bool
	err := k.h.use(func(key *C.pqh_abe_attribute_key) error {
		return detailed(func(detail detailOut) C.pqh_status {
			return C.pqh_abe_can_decrypt(key, ptr(ciphertext), size(ciphertext), &satisfied, detail)
		})
	})
	return bool(satisfied), err
}

// Audit tells whether a stored ciphertext is weak, and so must be encrypted again.
func (k *ABEAttributeKey) Audit(ciphertext []byte) (ABEAudit, error) {
	var verdict C.uint32_t
	err := k.h.use(func(key *C.pqh_abe_attribute_key) error {
		return detailed(func(detail detailOut) C.pqh_status {
			return C.pqh_abe_audit(key, ptr(ciphertext), size(ciphertext), &verdict, detail)
		})
	})
	switch verdict {
	case C.PQH_ABE_AUDIT_WEAK:
		return ABEAuditWeak, err
	case C.PQH_ABE_AUDIT_SOUND:
		return ABEAuditSound, err
	}
	return ABEAuditUnknown, err
}

func freeABEPublicKey(key *C.pqh_abe_public_key) { C.pqh_abe_public_key_free(key) }

// ParseABEPublicKey reads and validates what [ABEPublicKey.Export] returns.
func ParseABEPublicKey(data []byte) (*ABEPublicKey, error) {
	h, err := create(freeABEPublicKey, func(out **C.pqh_abe_public_key, detail detailOut) C.pqh_status {
		return C.pqh_abe_public_key_parse(ptr(data), size(data), out, detail)
	})
	if err != nil {
		return nil, err
	}
	h.weigh(abePublicKeyWeight)
	return &ABEPublicKey{h}, nil
}

// Export returns the key's bytes.
func (k *ABEPublicKey) Export() ([]byte, error) {
	return export(k.h, func(key *C.pqh_abe_public_key, out **C.pqh_bytes) C.pqh_status {
		return C.pqh_abe_public_key_export(key, out)
	})
}

// Destroy frees the key. Later calls return [ErrDestroyed].
func (k *ABEPublicKey) Destroy() { k.h.destroy() }

func freeABEMasterKey(key *C.pqh_abe_master_key) { C.pqh_abe_master_key_free(key) }

// ParseABEMasterKey reads and validates what [ABEMasterKey.Export] returns.
func ParseABEMasterKey(data []byte) (*ABEMasterKey, error) {
	h, err := create(freeABEMasterKey, func(out **C.pqh_abe_master_key, detail detailOut) C.pqh_status {
		return C.pqh_abe_master_key_parse(ptr(data), size(data), out, detail)
	})
	if err != nil {
		return nil, err
	}
	h.weigh(abeMasterKeyWeight)
	return &ABEMasterKey{h}, nil
}

// Export returns the key's bytes, unencrypted.
func (k *ABEMasterKey) Export() ([]byte, error) {
	return export(k.h, func(key *C.pqh_abe_master_key, out **C.pqh_bytes) C.pqh_status {
		return C.pqh_abe_master_key_export(key, out)
	})
}

// Destroy wipes and frees the key. Later calls return [ErrDestroyed].
func (k *ABEMasterKey) Destroy() { k.h.destroy() }

func freeABEAttributeKey(key *C.pqh_abe_attribute_key) { C.pqh_abe_attribute_key_free(key) }

// ParseABEAttributeKey reads and validates what [ABEAttributeKey.Export] returns.
func ParseABEAttributeKey(data []byte) (*ABEAttributeKey, error) {
	h, err := create(freeABEAttributeKey, func(out **C.pqh_abe_attribute_key, detail detailOut) C.pqh_status {
		return C.pqh_abe_attribute_key_parse(ptr(data), size(data), out, detail)
	})
	if err != nil {
		return nil, err
	}
	h.weigh(2 * len(data)) // its points are stored compressed
	return &ABEAttributeKey{h}, nil
}

// Export returns the key's bytes, unencrypted.
func (k *ABEAttributeKey) Export() ([]byte, error) {
	return export(k.h, func(key *C.pqh_abe_attribute_key, out **C.pqh_bytes) C.pqh_status {
		return C.pqh_abe_attribute_key_export(key, out)
	})
}

// Destroy wipes and frees the key. Later calls return [ErrDestroyed].
func (k *ABEAttributeKey) Destroy() { k.h.destroy() }
