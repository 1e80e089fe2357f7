package pqhybrid

// #include <pqhybrid.h>
import "C"

// HPKEOptions chooses how HPKE (RFC 9180) runs; the key decides the KEM. Both ends need the same
// options. A nil pointer is base mode with HKDF-SHA256, AES-256-GCM and no info.
type HPKEOptions struct {
	KDF   string // a name such as "HKDF-SHA384"; empty for the default
	AEAD  string // a name such as "ChaCha20-Poly1305"; empty for the default
	Info  []byte // binds the keys to the application
	PSK   []byte // a pre-shared key of at least 32 bytes; nil for base mode
	PSKID []byte // needed with PSK, and refused without it
}

// HPKESender seals a sequence of messages to one recipient.
type HPKESender struct{ h *handle[*C.pqh_hpke_sender] }

// HPKERecipient opens the messages of an [HPKESender], in order.
type HPKERecipient struct {
	h *handle[*C.pqh_hpke_recipient]
}

// hpkeTagSize only sizes buffers: if it were too little, fill would ask C.
const hpkeTagSize = 16

var defaultHPKEOptions = C.pqh_hpke_options_default()

func freeHPKESender(sender *C.pqh_hpke_sender)          { C.pqh_hpke_sender_free(sender) }
func freeHPKERecipient(recipient *C.pqh_hpke_recipient) { C.pqh_hpke_recipient_free(recipient) }

// use lends the options to call, in their C form.
func (o *HPKEOptions) use(call func(options *C.pqh_hpke_options, info []byte) error) error {
	if o == nil {
		return call(defaultHPKEOptions, nil)
	}
	if o.KDF == "" && o.AEAD == "" && o.PSK == nil && o.PSKID == nil {
		return call(defaultHPKEOptions, o.Info)
	}
	kdf, err := nameOrDefault(o.KDF)
	if err != nil {
		return err
	}
	aead, err := nameOrDefault(o.AEAD)
	if err != nil {
		return err
	}
	var options *C.pqh_hpke_options
	err = detailed(func(detail detailOut) C.pqh_status {
		return C.pqh_hpke_options_new(kdf, aead, ptr(o.PSK), size(o.PSK), ptr(o.PSKID), size(o.PSKID), &options, detail)
	})
	if err != nil {
		return err
	}
	defer C.pqh_hpke_options_free(options)
	return call(options, o.Info)
}

func nameOrDefault(name string) (*C.char, error) {
	if name == "" {
		return nil, nil
	}
	return cString(name, ErrUnknownAlgorithm)
}

// HPKESeal encrypts one message. The result is the encapsulated key, then the ciphertext. aad is
// authenticated and not sent.
func HPKESeal(key *EncapsulationKey, plaintext, aad []byte, opts *HPKEOptions) (sealed []byte, err error) {
	if key == nil {
		return nil, ErrDestroyed
	}
	capacity := key.alg.CiphertextSize + len(plaintext) + hpkeTagSize
	err = opts.use(func(options *C.pqh_hpke_options, info []byte) error {
		sealed, err = fillFrom(key.h, capacity, func(key *C.pqh_public_key, out []byte, n *C.size_t, detail detailOut) C.pqh_status {
			return C.pqh_hpke_seal(key, options, ptr(info), size(info),
				ptr(plaintext), size(plaintext), ptr(aad), size(aad), ptr(out), size(out), n, detail)
		})
		return err
	})
	return sealed, err
}

// HPKEOpen decrypts what [HPKESeal] returned.
func HPKEOpen(key *DecapsulationKey, sealed, aad []byte, opts *HPKEOptions) (plaintext []byte, err error) {
	if key == nil {
		return nil, ErrDestroyed
	}
	capacity := max(0, len(sealed)-key.alg.CiphertextSize-hpkeTagSize)
	err = opts.use(func(options *C.pqh_hpke_options, info []byte) error {
		plaintext, err = fillFrom(key.h, capacity, func(key *C.pqh_private_key, out []byte, n *C.size_t, detail detailOut) C.pqh_status {
			return C.pqh_hpke_open(key, options, ptr(info), size(info),
				ptr(sealed), size(sealed), ptr(aad), size(aad), ptr(out), size(out), n, detail)
		})
		return err
	})
	return plaintext, err
}

// NewHPKESender starts a context for many messages. Send enc to the recipient.
func NewHPKESender(key *EncapsulationKey, opts *HPKEOptions) (enc []byte, sender *HPKESender, err error) {
	if key == nil {
		return nil, nil, ErrDestroyed
	}
	enc, sender = make([]byte, key.alg.CiphertextSize), new(HPKESender)
	err = opts.use(func(options *C.pqh_hpke_options, info []byte) error {
		sender.h, err = derive(key.h, freeHPKESender, func(key *C.pqh_public_key, out **C.pqh_hpke_sender, detail detailOut) C.pqh_status {
			var n C.size_t
			return C.pqh_hpke_sender_new(key, options, ptr(info), size(info), ptr(enc), size(enc), &n, out, detail)
		})
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	return enc, sender, nil
}

// Seal encrypts the next message. As elsewhere in this package, and unlike crypto/hpke, the
// message comes before aad.
func (s *HPKESender) Seal(plaintext, aad []byte) (ciphertext []byte, err error) {
	err = s.h.change(func(sender *C.pqh_hpke_sender) error {
		ciphertext, err = fill(len(plaintext)+hpkeTagSize, func(out []byte, n *C.size_t, _ detailOut) C.pqh_status {
			return C.pqh_hpke_sender_seal(sender, ptr(plaintext), size(plaintext), ptr(aad), size(aad), ptr(out), size(out), n)
		})
		return err
	})
	return ciphertext, err
}

// Export derives a secret that the recipient can derive too.
func (s *HPKESender) Export(context []byte, length int) ([]byte, error) {
	secret, err := export(s.h, func(sender *C.pqh_hpke_sender, out **C.pqh_bytes) C.pqh_status {
		return C.pqh_hpke_sender_export(sender, ptr(context), size(context), C.size_t(length), out)
	})
	return secret, explain(err, "exporting a secret of %d bytes", length)
}

// Destroy wipes and frees the context. Later calls return [ErrDestroyed].
func (s *HPKESender) Destroy() { s.h.destroy() }

// NewHPKERecipient starts the other end of a sender's context. A wrong key or wrong options show
// only when a message fails to open.
func NewHPKERecipient(key *DecapsulationKey, enc []byte, opts *HPKEOptions) (*HPKERecipient, error) {
	if key == nil {
		return nil, ErrDestroyed
	}
	recipient := new(HPKERecipient)
	err := opts.use(func(options *C.pqh_hpke_options, info []byte) (err error) {
		recipient.h, err = derive(key.h, freeHPKERecipient, func(key *C.pqh_private_key, out **C.pqh_hpke_recipient, detail detailOut) C.pqh_status {
			return C.pqh_hpke_recipient_new(key, options, ptr(info), size(info), ptr(enc), size(enc), out, detail)
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	return recipient, nil
}

// Open decrypts the next message.
func (r *HPKERecipient) Open(ciphertext, aad []byte) (plaintext []byte, err error) {
	err = r.h.change(func(recipient *C.pqh_hpke_recipient) error {
		plaintext, err = fill(max(0, len(ciphertext)-hpkeTagSize), func(out []byte, n *C.size_t, _ detailOut) C.pqh_status {
			return C.pqh_hpke_recipient_open(recipient, ptr(ciphertext), size(ciphertext), ptr(aad), size(aad), ptr(out), size(out), n)
		})
		return err
	})
	return plaintext, err
}

// Export derives the same secret as [HPKESender.Export].
func (r *HPKERecipient) Export(context []byte, length int) ([]byte, error) {
	secret, err := export(r.h, func(recipient *C.pqh_hpke_recipient, out **C.pqh_bytes) C.pqh_status {
		return C.pqh_hpke_recipient_export(recipient, ptr(context), size(context), C.size_t(length), out)
	})
	return secret, explain(err, "exporting a secret of %d bytes", length)
}

// Destroy wipes and frees the context. Later calls return [ErrDestroyed].
func (r *HPKERecipient) Destroy() { r.h.destroy() }
