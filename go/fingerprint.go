//go:build cgo

package pqhybrid

import (
	"encoding/hex"
	"encoding/json"
)

// Fingerprint names a key. It is SHA-256 of the key's SubjectPublicKeyInfo, as in certificate
// pinning. As text, in JSON for example, it is 64 hexadecimal digits.
type Fingerprint [32]byte

// ParseFingerprint reads what [Fingerprint.String] returns, in either letter case.
func ParseFingerprint(text string) (Fingerprint, error) {
	var f Fingerprint
	if want := hex.EncodedLen(len(f)); len(text) != want {
		return f, errorf(ErrInvalidInput, "a fingerprint has %d hexadecimal digits, and this text has %d bytes", want, len(text))
	}
	if _, err := hex.Decode(f[:], []byte(text)); err != nil {
		return Fingerprint{}, errorf(ErrInvalidInput, "a fingerprint has only hexadecimal digits")
	}
	return f, nil
}

// String returns the fingerprint in hexadecimal.
func (f Fingerprint) String() string { return hex.EncodeToString(f[:]) }

// MarshalText returns what [Fingerprint.String] does.
func (f Fingerprint) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads what [ParseFingerprint] does.
func (f *Fingerprint) UnmarshalText(text []byte) error {
	parsed, err := ParseFingerprint(string(text))
	if err == nil {
		*f = parsed
	}
	return err
}

// UnmarshalJSON reads the text form, and also an array of 32 numbers, which is how encoding/json
// stored a fingerprint with the first release.
func (f *Fingerprint) UnmarshalJSON(data []byte) error {
	var text *string
	if json.Unmarshal(data, &text) == nil {
		if text == nil {
			return nil
		}
		return f.UnmarshalText([]byte(*text))
	}
	var numbers []byte
	if json.Unmarshal(data, &numbers) != nil || len(numbers) != len(f) {
		return errorf(ErrInvalidInput, "a fingerprint in JSON is a string of hexadecimal digits")
	}
	*f = Fingerprint(numbers)
	return nil
}
