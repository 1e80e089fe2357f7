//go:build cgo && go1.26

package pqhybrid

import (
	"crypto"
	"crypto/mlkem"
)

// Decapsulator adapts an ML-KEM-768 or ML-KEM-1024 key for crypto/hpke. Its Encapsulator is
// crypto/mlkem's own type, since crypto/hpke refuses any other; so no other algorithm can be
// adapted, and those are [ErrUnsupported]. It needs Go 1.26.
func (k *DecapsulationKey) Decapsulator() (crypto.Decapsulator, error) {
	public := k.PublicKey()
	defer public.Destroy()
	raw, err := public.ExportRaw()
	if err != nil {
		return nil, err
	}
	adapter := decapsulator{key: k}
	switch k.alg.Name {
	case "ML-KEM-768":
		adapter.public, err = mlkem.NewEncapsulationKey768(raw)
	case "ML-KEM-1024":
		adapter.public, err = mlkem.NewEncapsulationKey1024(raw)
	default:
		return nil, errorf(ErrUnsupported, "crypto/mlkem has no type for %s; HPKEOpen takes more KEMs", k.alg.Name)
	}
	if err != nil {
		return nil, errorf(ErrInvalidKey, "%v", err)
	}
	return adapter, nil
}

type decapsulator struct {
	key    *DecapsulationKey
	public crypto.Encapsulator
}

func (d decapsulator) Encapsulator() crypto.Encapsulator { return d.public }

func (d decapsulator) Decapsulate(ciphertext []byte) ([]byte, error) {
	return d.key.Decapsulate(ciphertext)
}
