//! HPKE (RFC 9180).

use std::ffi::{CStr, c_char};
use std::str::FromStr;

use once_cell::race::OnceBox;
use pqhybrid::{DecapsulationKey, EncapsulationKey, SecretBytes, hpke};

use crate::algorithm::size;
use crate::boundary::{Buffer, Out, given, guard, guard_with, input, optional, release, string};
use crate::bytes::Bytes;
use crate::keys::{PrivateKey, PublicKey};
use crate::status::{Result, Status};

/// HPKE's KDF, AEAD and optional pre-shared key. The key that it is used with decides the KEM.
#[derive(Default)]
pub struct HpkeOptions {
    kdf: hpke::Kdf,
    aead: hpke::Aead,
    psk: Option<SecretBytes>,
    psk_id: Vec<u8>,
}

/// The sending end of an HPKE context.
pub struct HpkeSender(hpke::Sender);

/// The receiving end of an HPKE context.
pub struct HpkeRecipient(hpke::Recipient);

impl HpkeOptions {
    fn with_info<'a>(&'a self, info: &'a [u8]) -> hpke::Options<'a> {
        hpke::Options {
            kdf: self.kdf,
            aead: self.aead,
            info,
            psk: self.psk.as_deref(),
            psk_id: &self.psk_id,
        }
    }
}

fn named<T: Default + FromStr<Err = pqhybrid::Error>>(name: Option<&CStr>) -> Result<T> {
    Ok(name.map_or(Ok(T::default()), |name| name.to_string_lossy().parse())?)
}

/// Base mode with HKDF-SHA256 and AES-256-GCM. Never freed.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_hpke_options_default() -> &'static HpkeOptions {
    static DEFAULT: OnceBox<HpkeOptions> = OnceBox::new();
    DEFAULT.get_or_init(Box::default)
}

/// Chooses a suite and a mode. `kdf` is a name such as "HKDF-SHA384" and `aead` one such as
/// "ChaCha20-Poly1305"; NULL is the default. `psk` is NULL for base mode. A pre-shared key needs
/// at least 32 bytes and a `psk_id`, which is checked where the options are used.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_hpke_options_new(
    kdf: *const c_char,
    aead: *const c_char,
    psk: *const u8,
    psk_len: usize,
    psk_id: *const u8,
    psk_id_len: usize,
    out: *mut *mut HpkeOptions,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (kdf, aead, psk, psk_id, out, detail) = unsafe {
        (
            string(kdf),
            string(aead),
            optional(psk, psk_len),
            input(psk_id, psk_id_len),
            Out::new(out),
            Out::new(detail),
        )
    };
    guard_with(detail, || {
        out?.give(HpkeOptions {
            kdf: named(kdf.ok())?,
            aead: named(aead.ok())?,
            psk: psk?.map(|psk| psk.to_vec().into()),
            psk_id: psk_id?.to_vec(),
        });
        Ok(())
    })
}

/// Wipes and frees options from pqh_hpke_options_new.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_hpke_options_free(options: Option<Box<HpkeOptions>>) {
    release(options);
}

/// Encrypts one message to a KEM key. `sealed` is the encapsulated key, then the ciphertext.
/// `info` and `aad` are authenticated and not sent.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_hpke_seal(
    key: Option<&PublicKey>,
    options: Option<&HpkeOptions>,
    info: *const u8,
    info_len: usize,
    plaintext: *const u8,
    plaintext_len: usize,
    aad: *const u8,
    aad_len: usize,
    sealed: *mut u8,
    sealed_cap: usize,
    sealed_len: *mut usize,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (info, plaintext, aad, sealed, detail) = unsafe {
        (
            input(info, info_len),
            input(plaintext, plaintext_len),
            input(aad, aad_len),
            Buffer::new(sealed, sealed_cap, sealed_len),
            Out::new(detail),
        )
    };
    guard_with(detail, || {
        let (info, plaintext, aad) = (info?, plaintext?, aad?);
        let key: EncapsulationKey = given(key)?.role()?;
        let options = given(options)?.with_info(info);
        sealed?.fill(
            hpke::sealed_len(key.algorithm(), plaintext.len())?,
            &[info, plaintext, aad],
            |out| hpke::seal_into(&key, plaintext, aad, &options, out),
        )
    })
}

/// Decrypts what pqh_hpke_seal made. `sealed_len` bytes of capacity are always enough.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_hpke_open(
    key: Option<&PrivateKey>,
    options: Option<&HpkeOptions>,
    info: *const u8,
    info_len: usize,
    sealed: *const u8,
    sealed_len: usize,
    aad: *const u8,
    aad_len: usize,
    plaintext: *mut u8,
    plaintext_cap: usize,
    plaintext_len: *mut usize,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (info, sealed, aad, plaintext, detail) = unsafe {
        (
            input(info, info_len),
            input(sealed, sealed_len),
            input(aad, aad_len),
            Buffer::new(plaintext, plaintext_cap, plaintext_len),
            Out::new(detail),
        )
    };
    guard_with(detail, || {
        let (info, sealed, aad) = (info?, sealed?, aad?);
        let key: DecapsulationKey = given(key)?.role()?;
        let options = given(options)?.with_info(info);
        plaintext?.fill(
            hpke::opened_len(key.algorithm(), sealed.len())?,
            &[info, sealed, aad],
            |out| hpke::open_into(&key, sealed, aad, &options, out),
        )
    })
}

/// Starts a context for many messages. Send `enc`, of pqh_alg_ciphertext_len bytes, to the
/// recipient. Never use one sender on both sides of a fork(): they would repeat nonces.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_hpke_sender_new(
    key: Option<&PublicKey>,
    options: Option<&HpkeOptions>,
    info: *const u8,
    info_len: usize,
    enc: *mut u8,
    enc_cap: usize,
    enc_len: *mut usize,
    out: *mut *mut HpkeSender,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (info, enc, out, detail) = unsafe {
        (
            input(info, info_len),
            Buffer::new(enc, enc_cap, enc_len),
            Out::new(out),
            Out::new(detail),
        )
    };
    guard_with(detail, || {
        let (enc, out) = (enc?, out?);
        let key: EncapsulationKey = given(key)?.role()?;
        let options = given(options)?.with_info(info?);
        enc.require(size(key.algorithm().ciphertext_len())?)?;
        let sender = hpke::Sender::new(&key, &options)?;
        enc.copy(sender.enc())?;
        out.give(HpkeSender(sender));
        Ok(())
    })
}

/// Encrypts the next message, which grows by 16 bytes.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_hpke_sender_seal(
    sender: Option<&mut HpkeSender>,
    plaintext: *const u8,
    plaintext_len: usize,
    aad: *const u8,
    aad_len: usize,
    ct: *mut u8,
    ct_cap: usize,
    ct_len: *mut usize,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (plaintext, aad, ct) = unsafe {
        (
            input(plaintext, plaintext_len),
            input(aad, aad_len),
            Buffer::new(ct, ct_cap, ct_len),
        )
    };
    guard(|| {
        let (sender, plaintext, aad) = (&mut given(sender)?.0, plaintext?, aad?);
        ct?.fill(plaintext.len() + hpke::TAG_LEN, &[plaintext, aad], |out| {
            sender.seal_into(plaintext, aad, out)
        })
    })
}

/// Derives a secret of `len` bytes that the recipient can derive too.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_hpke_sender_export(
    sender: Option<&HpkeSender>,
    context: *const u8,
    context_len: usize,
    len: usize,
    out: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (context, out) = unsafe { (input(context, context_len), Out::new(out)) };
    guard(|| {
        out?.give(Bytes::copy_of(&given(sender)?.0.export(context?, len)?));
        Ok(())
    })
}

/// Wipes and frees the sender.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_hpke_sender_free(sender: Option<Box<HpkeSender>>) {
    release(sender);
}

/// Starts the other end of a sender's context. A wrong key, `info` or pre-shared key shows only
/// when a message fails to open.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_hpke_recipient_new(
    key: Option<&PrivateKey>,
    options: Option<&HpkeOptions>,
    info: *const u8,
    info_len: usize,
    enc: *const u8,
    enc_len: usize,
    out: *mut *mut HpkeRecipient,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (info, enc, out, detail) = unsafe {
        (
            input(info, info_len),
            input(enc, enc_len),
            Out::new(out),
            Out::new(detail),
        )
    };
    guard_with(detail, || {
        let options = given(options)?.with_info(info?);
        out?.give(HpkeRecipient(hpke::Recipient::new(
            &given(key)?.role()?,
            enc?,
            &options,
        )?));
        Ok(())
    })
}

/// Decrypts the next message. Messages open only in the order in which they were sealed.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_hpke_recipient_open(
    recipient: Option<&mut HpkeRecipient>,
    ct: *const u8,
    ct_len: usize,
    aad: *const u8,
    aad_len: usize,
    plaintext: *mut u8,
    plaintext_cap: usize,
    plaintext_len: *mut usize,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (ct, aad, plaintext) = unsafe {
        (
            input(ct, ct_len),
            input(aad, aad_len),
            Buffer::new(plaintext, plaintext_cap, plaintext_len),
        )
    };
    guard(|| {
        let (recipient, ct, aad) = (&mut given(recipient)?.0, ct?, aad?);
        plaintext?.fill(ct.len().saturating_sub(hpke::TAG_LEN), &[ct, aad], |out| {
            recipient.open_into(ct, aad, out)
        })
    })
}

/// Derives the same secret as pqh_hpke_sender_export.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_hpke_recipient_export(
    recipient: Option<&HpkeRecipient>,
    context: *const u8,
    context_len: usize,
    len: usize,
    out: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (context, out) = unsafe { (input(context, context_len), Out::new(out)) };
    guard(|| {
        out?.give(Bytes::copy_of(&given(recipient)?.0.export(context?, len)?));
        Ok(())
    })
}

/// Wipes and frees the recipient.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_hpke_recipient_free(recipient: Option<Box<HpkeRecipient>>) {
    release(recipient);
}
