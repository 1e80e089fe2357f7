//! HPKE (RFC 9180).

use std::ffi::CStr;
use std::str::FromStr;

use once_cell::race::OnceBox;
use pqhybrid::{DecapsulationKey, EncapsulationKey, SecretBytes, hpke};
use pqhybrid_export::export;

use crate::algorithm::size;
use crate::boundary::{Buffer, release};
use crate::bytes::Bytes;
use crate::keys::{PrivateKey, PublicKey};
use crate::status::Result;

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
#[export(since = "1.0")]
fn pqh_hpke_options_default() -> &'static HpkeOptions {
    static DEFAULT: OnceBox<HpkeOptions> = OnceBox::new();
    DEFAULT.get_or_init(Box::default)
}

/// Chooses a suite and a mode. `kdf` is a name such as "HKDF-SHA384" and `aead` one such as
/// "ChaCha20-Poly1305"; NULL is the default. `psk` is NULL for base mode. A pre-shared key needs
/// at least 32 bytes and a `psk_id`, which is checked where the options are used.
#[export(since = "1.0", detail)]
fn pqh_hpke_options_new(
    kdf: Option<&CStr>,
    aead: Option<&CStr>,
    psk: Option<&[u8]>,
    psk_id: &[u8],
) -> Result<HpkeOptions> {
    Ok(HpkeOptions {
        kdf: named(kdf)?,
        aead: named(aead)?,
        psk: psk.map(|psk| psk.to_vec().into()),
        psk_id: psk_id.to_vec(),
    })
}

/// Wipes and frees options from pqh_hpke_options_new.
#[export(since = "1.0")]
fn pqh_hpke_options_free(options: Option<Box<HpkeOptions>>) {
    release(options);
}

/// Encrypts one message to a KEM key. `sealed` is the encapsulated key, then the ciphertext.
/// `info` and `aad` are authenticated and not sent.
#[export(since = "1.0", detail)]
fn pqh_hpke_seal(
    key: &PublicKey,
    options: &HpkeOptions,
    info: &[u8],
    plaintext: &[u8],
    aad: &[u8],
    sealed: Buffer,
) -> Result<()> {
    let key: EncapsulationKey = key.role()?;
    let needed = hpke::sealed_len(key.algorithm(), plaintext.len())?;
    sealed.fill(needed, &[info, plaintext, aad], |out| {
        hpke::seal_into(&key, plaintext, aad, &options.with_info(info), out)
    })
}

/// Decrypts what pqh_hpke_seal made. `sealed_len` bytes of capacity are always enough.
#[export(since = "1.0", detail)]
fn pqh_hpke_open(
    key: &PrivateKey,
    options: &HpkeOptions,
    info: &[u8],
    sealed: &[u8],
    aad: &[u8],
    plaintext: Buffer,
) -> Result<()> {
    let key: DecapsulationKey = key.role()?;
    let needed = hpke::opened_len(key.algorithm(), sealed.len())?;
    plaintext.fill(needed, &[info, sealed, aad], |out| {
        hpke::open_into(&key, sealed, aad, &options.with_info(info), out)
    })
}

/// Starts a context for many messages. Send `enc`, of pqh_alg_ciphertext_len bytes, to the
/// recipient. Never use one sender on both sides of a fork(): they would repeat nonces.
#[export(since = "1.0", detail)]
fn pqh_hpke_sender_new(
    key: &PublicKey,
    options: &HpkeOptions,
    info: &[u8],
    enc: Buffer,
) -> Result<HpkeSender> {
    let key: EncapsulationKey = key.role()?;
    enc.require(size(key.algorithm().ciphertext_len())?)?;
    let sender = hpke::Sender::new(&key, &options.with_info(info))?;
    enc.copy(sender.enc())?;
    Ok(HpkeSender(sender))
}

/// Encrypts the next message, which grows by 16 bytes.
#[export(since = "1.0")]
fn pqh_hpke_sender_seal(
    sender: &mut HpkeSender,
    plaintext: &[u8],
    aad: &[u8],
    ct: Buffer,
) -> Result<()> {
    ct.fill(plaintext.len() + hpke::TAG_LEN, &[plaintext, aad], |out| {
        sender.0.seal_into(plaintext, aad, out)
    })
}

/// Derives a secret of `len` bytes that the recipient can derive too.
#[export(since = "1.0")]
fn pqh_hpke_sender_export(sender: &HpkeSender, context: &[u8], len: usize) -> Result<Bytes> {
    Ok(Bytes::copy_of(&sender.0.export(context, len)?))
}

/// Wipes and frees the sender.
#[export(since = "1.0")]
fn pqh_hpke_sender_free(sender: Option<Box<HpkeSender>>) {
    release(sender);
}

/// Starts the other end of a sender's context. A wrong key, `info` or pre-shared key shows only
/// when a message fails to open.
#[export(since = "1.0", detail)]
fn pqh_hpke_recipient_new(
    key: &PrivateKey,
    options: &HpkeOptions,
    info: &[u8],
    enc: &[u8],
) -> Result<HpkeRecipient> {
    let recipient = hpke::Recipient::new(&key.role()?, enc, &options.with_info(info))?;
    Ok(HpkeRecipient(recipient))
}

/// Decrypts the next message. Messages open only in the order in which they were sealed.
#[export(since = "1.0")]
fn pqh_hpke_recipient_open(
    recipient: &mut HpkeRecipient,
    ct: &[u8],
    aad: &[u8],
    plaintext: Buffer,
) -> Result<()> {
    plaintext.fill(ct.len().saturating_sub(hpke::TAG_LEN), &[ct, aad], |out| {
        recipient.0.open_into(ct, aad, out)
    })
}

/// Derives the same secret as pqh_hpke_sender_export.
#[export(since = "1.0")]
fn pqh_hpke_recipient_export(
    recipient: &HpkeRecipient,
    context: &[u8],
    len: usize,
) -> Result<Bytes> {
    Ok(Bytes::copy_of(&recipient.0.export(context, len)?))
}

/// Wipes and frees the recipient.
#[export(since = "1.0")]
fn pqh_hpke_recipient_free(recipient: Option<Box<HpkeRecipient>>) {
    release(recipient);
}
