package pqhybrid

// #include <pqhybrid.h>
import "C"

import (
	"errors"
	"fmt"
)

// Every error of this package matches one of these with [errors.Is].
var (
	ErrUnknownAlgorithm = sentinel(C.PQH_ERR_UNKNOWN_ALGORITHM) // no algorithm has this name
	ErrWrongKind        = sentinel(C.PQH_ERR_WRONG_KIND)        // public for private, KEM for signature
	ErrInvalidKey       = sentinel(C.PQH_ERR_INVALID_KEY)       // a malformed or inconsistent key
	ErrInvalidSignature = sentinel(C.PQH_ERR_INVALID_SIGNATURE) // any signature that does not verify
	ErrDecryptionFailed = sentinel(C.PQH_ERR_DECRYPTION_FAILED) // any ciphertext that does not decrypt
	ErrInvalidInput     = sentinel(C.PQH_ERR_INVALID_INPUT)     // some other malformed argument
	ErrUnsupported      = sentinel(C.PQH_ERR_UNSUPPORTED)       // this algorithm or key cannot do that
	ErrPasswordRequired = sentinel(C.PQH_ERR_PASSWORD_REQUIRED) // the data is encrypted
	ErrWrongPassword    = sentinel(C.PQH_ERR_WRONG_PASSWORD)    // or the encrypted data is damaged
	ErrLimitExceeded    = sentinel(C.PQH_ERR_LIMIT_EXCEEDED)    // past a documented limit
	ErrInvalidPolicy    = sentinel(C.PQH_ERR_INVALID_POLICY)    // the text of a policy does not parse
	ErrPolicyViolation  = sentinel(C.PQH_ERR_POLICY_VIOLATION)  // the policy forbids this use of the key
	ErrKeyNotFound      = sentinel(C.PQH_ERR_KEY_NOT_FOUND)     // the keyring has no such key
	ErrRandomness       = sentinel(C.PQH_ERR_RANDOMNESS)        // the system's random generator failed
	ErrInternal         = sentinel(C.PQH_ERR_INTERNAL)          // a fault in the library, such as a caught panic

	// ErrDestroyed is for a value that was destroyed, or that no function of this package made:
	// a zero value or a nil argument. A method of a nil pointer may panic, as is usual in Go.
	ErrDestroyed = errors.New("pqhybrid: the value was destroyed, or is nil or zero")
)

// statusError is a status of the C library. Equal statuses are equal errors.
type statusError int32

func sentinel(status C.pqh_status) error { return statusError(status) }

func (e statusError) Error() string { return "pqhybrid: " + e.message() }

func (e statusError) message() string {
	return C.GoString(C.pqh_status_message(C.pqh_status(e)))
}

// detailedError is a sentinel whose text is replaced by the cause.
type detailedError struct {
	sentinel error
	cause    string
}

func (e *detailedError) Error() string { return "pqhybrid: " + e.cause }
func (e *detailedError) Unwrap() error { return e.sentinel }

func errorf(sentinel error, format string, args ...any) error {
	return &detailedError{sentinel, fmt.Sprintf(format, args...)}
}

func check(status C.pqh_status) error {
	if status == C.PQH_OK {
		return nil
	}
	return sentinel(status)
}

// detailOut is the last parameter of the C functions that can name the cause of a failure.
type detailOut = **C.pqh_bytes

// detailed makes one such call.
func detailed(call func(detailOut) C.pqh_status) error {
	var detail *C.pqh_bytes
	err := check(call(&detail))
	if detail == nil {
		return err
	}
	return &detailedError{err, string(takeBytes(detail))}
}

// explain says what was tried, for a C function that returns only a status.
func explain(err error, format string, args ...any) error {
	status, bare := err.(statusError)
	if !bare || err == ErrInvalidSignature || err == ErrDecryptionFailed {
		return err
	}
	return errorf(err, "%s: %s", fmt.Sprintf(format, args...), status.message())
}
