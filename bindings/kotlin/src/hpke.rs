//! Hybrid public key encryption (RFC 9180).

use std::fmt;

use pqhybrid::hpke;

use crate::error::{PqhybridError, Result};
use crate::kem::{DecapsulationKey, EncapsulationKey};
use crate::stream::Stream;

/// What both ends must agree on. None of it is stored in a message.
#[derive(uniffi::Record)]
// A data class would print the pre-shared key.
#[uniffi::export(Display)]
pub struct HpkeOptions {
    /// Binds the keys to an application or purpose.
    #[uniffi(default)]
    info: Vec<u8>,
    /// A pre-shared key of at least 32 random bytes, which opening then needs too.
    #[uniffi(default)]
    psk: Option<Vec<u8>>,
    /// Names the pre-shared key. It is required with one, and must be empty without.
    #[uniffi(default)]
    psk_id: Vec<u8>,
    /// The key derivation function.
    #[uniffi(default = "HKDF-SHA256")]
    kdf: String,
    /// The cipher.
    #[uniffi(default = "AES-256-GCM")]
    aead: String,
}

impl HpkeOptions {
    fn parsed(&self) -> Result<hpke::Options<'_>> {
        Ok(hpke::Options {
            kdf: self.kdf.parse()?,
            aead: self.aead.parse()?,
            info: &self.info,
            psk: self.psk.as_deref(),
            psk_id: &self.psk_id,
        })
    }
}

impl fmt::Display for HpkeOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mode = if self.psk.is_some() { "PSK" } else { "base" };
        write!(f, "HpkeOptions({}, {}, {mode} mode)", self.kdf, self.aead)
    }
}

/// Encrypts one message to `key`. The result is the encapsulated key, then the ciphertext.
// `aad` is nullable because uniffi lets only the last parameter default to an empty array.
#[uniffi::export(default(aad = None, options))]
pub fn hpke_seal(
    key: &EncapsulationKey,
    plaintext: Vec<u8>,
    aad: Option<Vec<u8>>,
    options: HpkeOptions,
) -> Result<Vec<u8>> {
    let aad = aad.unwrap_or_default();
    Ok(hpke::seal(&key.0, &plaintext, &aad, &options.parsed()?)?)
}

/// Decrypts what `hpkeSeal` made with the same `aad` and options, or throws `DecryptionFailed`.
#[uniffi::export(default(aad = None, options))]
pub fn hpke_open(
    key: &DecapsulationKey,
    sealed: Vec<u8>,
    aad: Option<Vec<u8>>,
    options: HpkeOptions,
) -> Result<Vec<u8>> {
    let aad = aad.unwrap_or_default();
    Ok(hpke::open(&key.0, &sealed, &aad, &options.parsed()?)?.to_vec())
}

/// Encrypts a sequence of messages under one encapsulated key. Threads take turns.
#[derive(uniffi::Object)]
pub struct HpkeSender(Stream<hpke::Sender>);

#[uniffi::export]
impl HpkeSender {
    /// Encapsulates a fresh secret to `key`.
    #[uniffi::constructor(default(options))]
    pub fn new(key: &EncapsulationKey, options: HpkeOptions) -> Result<Self> {
        let sender = hpke::Sender::new(&key.0, &options.parsed()?)?;
        Ok(Self(Stream::new(sender)))
    }

    /// The encapsulated key, which the recipient needs first.
    pub fn enc(&self) -> Result<Vec<u8>> {
        self.0.step(|sender| sender.enc().to_vec())
    }

    /// Encrypts the next message.
    #[uniffi::method(default(aad))]
    pub fn seal(&self, plaintext: Vec<u8>, aad: Vec<u8>) -> Result<Vec<u8>> {
        Ok(self.0.step(|sender| sender.seal(&plaintext, &aad))??)
    }

    /// Derives `length` secret bytes. The recipient gets the same from the same `context`.
    pub fn export(&self, context: Vec<u8>, length: i32) -> Result<Vec<u8>> {
        let length = unsigned(length)?;
        let secret = self.0.step(|sender| sender.export(&context, length))??;
        Ok(secret.to_vec())
    }
}

/// Decrypts a sender's messages, in the order that they were sealed. Threads take turns.
#[derive(uniffi::Object)]
pub struct HpkeRecipient(Stream<hpke::Recipient>);

#[uniffi::export]
impl HpkeRecipient {
    /// Takes the sender's `enc` and options. Wrong ones show only when a message fails to open.
    #[uniffi::constructor(default(options))]
    pub fn new(key: &DecapsulationKey, enc: Vec<u8>, options: HpkeOptions) -> Result<Self> {
        let recipient = hpke::Recipient::new(&key.0, &enc, &options.parsed()?)?;
        Ok(Self(Stream::new(recipient)))
    }

    /// Decrypts the next message, or throws `DecryptionFailed` and stays where it was.
    #[uniffi::method(default(aad))]
    pub fn open(&self, ciphertext: Vec<u8>, aad: Vec<u8>) -> Result<Vec<u8>> {
        let plaintext = self.0.step(|ours| ours.open(&ciphertext, &aad))??;
        Ok(plaintext.to_vec())
    }

    /// Derives `length` secret bytes. The sender gets the same from the same `context`.
    pub fn export(&self, context: Vec<u8>, length: i32) -> Result<Vec<u8>> {
        let length = unsigned(length)?;
        Ok(self.0.step(|ours| ours.export(&context, length))??.to_vec())
    }
}

fn unsigned(length: i32) -> Result<usize> {
    usize::try_from(length)
        .map_err(|_| PqhybridError::InvalidInput("the length is negative".into()))
}
