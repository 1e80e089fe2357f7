//! The two ends of an HPKE context.

use std::fmt;

use super::schedule::Schedule;
use super::{Options, TAG_LEN, check_plaintext_len, kem_of, output};
use crate::engine::aead::{Key, NONCE_LEN};
use crate::sys::random::{Random, System};
use crate::sys::stack::{self, Depth};
use crate::{DecapsulationKey, EncapsulationKey, Error, ErrorKind, Result, SecretBytes};

/// The sending end of a context: many messages under one encapsulation.
///
/// It is not `Clone`, because two copies would repeat a nonce. For the same reason only one
/// process may go on using it after a fork.
pub struct Sender {
    context: Context,
    enc: Vec<u8>,
}

impl Sender {
    /// Encapsulates to `key`. The recipient needs [`Self::enc`] and the same options.
    pub fn new(key: &EncapsulationKey, options: &Options) -> Result<Self> {
        Self::with_random(key, options, &mut System)
    }

    pub(super) fn with_random(
        key: &EncapsulationKey,
        options: &Options,
        random: &mut dyn Random,
    ) -> Result<Self> {
        let kem = kem_of(key.algorithm())?;
        options.check()?;
        let (shared, enc) = key.encapsulate_with(random)?;
        let context = Context::new(kem.id, &shared, options)?;
        Ok(Self { context, enc })
    }

    /// The encapsulated key.
    pub fn enc(&self) -> &[u8] {
        &self.enc
    }

    /// Encrypts the next message. The recipient must open the messages in the same order.
    pub fn seal(&mut self, plaintext: &[u8], aad: &[u8]) -> Result<Vec<u8>> {
        check_plaintext_len(plaintext.len())?;
        let mut ciphertext = vec![0; plaintext.len() + TAG_LEN];
        self.seal_into(plaintext, aad, &mut ciphertext)?;
        Ok(ciphertext)
    }

    /// [`Self::seal`] into `out`, which needs [`TAG_LEN`] bytes more than the plaintext.
    /// Returns the number of bytes written.
    pub fn seal_into(&mut self, plaintext: &[u8], aad: &[u8], out: &mut [u8]) -> Result<usize> {
        check_plaintext_len(plaintext.len())?;
        let out = output(out, plaintext.len() + TAG_LEN)?;
        self.context
            .next_message(|key, nonce| key.seal(nonce, plaintext, aad, out))?;
        Ok(out.len())
    }

    /// Derives `len` secret bytes, which the recipient derives too from the same `context`.
    pub fn export(&self, context: &[u8], len: usize) -> Result<SecretBytes> {
        self.context.export(context, len)
    }
}

/// The receiving end of a context.
pub struct Recipient {
    context: Context,
}

impl Recipient {
    /// Decapsulates `enc`.
    ///
    /// Success proves nothing about the sender: a wrong key, `info` or PSK shows only when a
    /// message fails to open, and until then [`Self::export`] gives unrelated bytes.
    pub fn new(key: &DecapsulationKey, enc: &[u8], options: &Options) -> Result<Self> {
        let kem = kem_of(key.algorithm())?;
        options.check()?;
        let shared = key.decapsulate(enc).map_err(|error| match error.kind() {
            ErrorKind::Internal => error,
            _ => Error::DECRYPTION_FAILED,
        })?;
        let context = Context::new(kem.id, &shared, options)?;
        Ok(Self { context })
    }

    /// Decrypts the next message. After a failure the same message is still the next one.
    pub fn open(&mut self, ciphertext: &[u8], aad: &[u8]) -> Result<SecretBytes> {
        let mut plaintext = SecretBytes::zeroed(ciphertext.len().saturating_sub(TAG_LEN));
        self.open_into(ciphertext, aad, plaintext.as_mut_slice())?;
        Ok(plaintext)
    }

    /// [`Self::open`] into `out`, which needs [`TAG_LEN`] bytes fewer than the ciphertext.
    /// Returns the number of bytes written; a failure leaves no plaintext there.
    pub fn open_into(&mut self, ciphertext: &[u8], aad: &[u8], out: &mut [u8]) -> Result<usize> {
        let out = output(out, ciphertext.len().saturating_sub(TAG_LEN))?;
        self.context
            .next_message(|key, nonce| key.open(nonce, ciphertext, aad, out))?;
        Ok(out.len())
    }

    /// Derives `len` secret bytes, which the sender derives too from the same `context`.
    pub fn export(&self, context: &[u8], len: usize) -> Result<SecretBytes> {
        self.context.export(context, len)
    }
}

impl fmt::Debug for Sender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sender").finish_non_exhaustive()
    }
}

impl fmt::Debug for Recipient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recipient").finish_non_exhaustive()
    }
}

struct Context {
    schedule: Schedule,
    key: Option<Key>,
    base_nonce: SecretBytes,
    exporter_secret: SecretBytes,
    sequence: u64,
}

impl Context {
    fn new(kem_id: u16, shared: &[u8], options: &Options) -> Result<Self> {
        stack::wiped(Depth::CIPHER, || Self::derive(kem_id, shared, options))
    }

    fn derive(kem_id: u16, shared: &[u8], options: &Options) -> Result<Self> {
        let schedule = Schedule::new(kem_id, options);
        let [key, base_nonce, exporter_secret] = schedule.secrets(shared, options)?;
        let key = options.aead.cipher().map(|cipher| Key::new(cipher, &key));
        Ok(Self {
            schedule,
            key: key.transpose()?,
            base_nonce,
            exporter_secret,
            sequence: 0,
        })
    }

    /// Runs `operation` with the next nonce, which is spent if the operation succeeds.
    fn next_message(
        &mut self,
        operation: impl FnOnce(&Key, [u8; NONCE_LEN]) -> Result<()>,
    ) -> Result<()> {
        let Some(key) = &self.key else {
            return Err(ErrorKind::Unsupported.with("an export-only suite carries no messages"));
        };
        let Some(following) = self.sequence.checked_add(1) else {
            return Err(ErrorKind::LimitExceeded.with("this HPKE context has no nonces left"));
        };
        let counter = u128::from(self.sequence).to_be_bytes();
        let counter = &counter[counter.len() - NONCE_LEN..];
        let nonce = || std::array::from_fn(|at| self.base_nonce[at] ^ counter[at]);
        stack::wiped(Depth::CIPHER, || operation(key, nonce()))?;
        self.sequence = following;
        Ok(())
    }

    fn export(&self, context: &[u8], len: usize) -> Result<SecretBytes> {
        stack::wiped(Depth::CIPHER, || {
            self.schedule.export(&self.exporter_secret, context, len)
        })
    }
}

#[test]
fn the_counter_never_wraps() {
    let key = DecapsulationKey::generate("DHKEM-X25519").unwrap();
    let mut sender = Sender::new(&key.public_key(), &Options::default()).unwrap();
    sender.context.sequence = u64::MAX - 1;
    sender.seal(b"last", b"").unwrap();
    let error = sender.seal(b"one more", b"").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
}
