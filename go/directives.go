package pqhybrid

// The library keeps no pointer that it is passed and never calls back. Saying so lets the arguments
// of the frequent calls stay on the goroutine's stack.

/*
#cgo noescape pqh_agree
#cgo nocallback pqh_agree
#cgo noescape pqh_decapsulate
#cgo nocallback pqh_decapsulate
#cgo noescape pqh_encapsulate
#cgo nocallback pqh_encapsulate
#cgo noescape pqh_hpke_open
#cgo nocallback pqh_hpke_open
#cgo noescape pqh_hpke_recipient_open
#cgo nocallback pqh_hpke_recipient_open
#cgo noescape pqh_hpke_seal
#cgo nocallback pqh_hpke_seal
#cgo noescape pqh_hpke_sender_seal
#cgo nocallback pqh_hpke_sender_seal
#cgo noescape pqh_keyring_generate
#cgo nocallback pqh_keyring_generate
#cgo noescape pqh_keyring_open
#cgo nocallback pqh_keyring_open
#cgo noescape pqh_keyring_rewrap
#cgo nocallback pqh_keyring_rewrap
#cgo noescape pqh_keyring_seal
#cgo nocallback pqh_keyring_seal
#cgo noescape pqh_keyring_sealed_fingerprint
#cgo nocallback pqh_keyring_sealed_fingerprint
#cgo noescape pqh_keyring_sign
#cgo nocallback pqh_keyring_sign
#cgo noescape pqh_keyring_verify
#cgo nocallback pqh_keyring_verify
#cgo noescape pqh_private_key_from_raw
#cgo nocallback pqh_private_key_from_raw
#cgo noescape pqh_private_key_generate
#cgo nocallback pqh_private_key_generate
#cgo noescape pqh_private_key_parse
#cgo nocallback pqh_private_key_parse
#cgo noescape pqh_private_key_public
#cgo nocallback pqh_private_key_public
#cgo noescape pqh_public_key_fingerprint
#cgo nocallback pqh_public_key_fingerprint
#cgo noescape pqh_public_key_from_raw
#cgo nocallback pqh_public_key_from_raw
#cgo noescape pqh_public_key_parse
#cgo nocallback pqh_public_key_parse
#cgo noescape pqh_sign
#cgo nocallback pqh_sign
#cgo noescape pqh_sign_digest
#cgo nocallback pqh_sign_digest
#cgo noescape pqh_signer_finish
#cgo nocallback pqh_signer_finish
#cgo noescape pqh_signer_update
#cgo nocallback pqh_signer_update
#cgo noescape pqh_verifier_update
#cgo nocallback pqh_verifier_update
#cgo noescape pqh_verifier_verify
#cgo nocallback pqh_verifier_verify
#cgo noescape pqh_verify
#cgo nocallback pqh_verify
#cgo noescape pqh_verify_digest
#cgo nocallback pqh_verify_digest
#include <pqhybrid.h>
*/
import "C"
