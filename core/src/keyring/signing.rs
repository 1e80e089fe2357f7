//! Signing with the primary, and verifying with any key that the policy accepts.

use super::entry::KeyringEntry;
use super::record::KeyState;
use super::ring::Keyring;
use crate::{Error, ErrorKind, Kind, Result, SigningKey, VerifyingKey};

impl Keyring {
    /// Signs with the primary. The result is that algorithm's ordinary signature.
    pub fn sign(&self, message: &[u8], context: &[u8]) -> Result<Vec<u8>> {
        self.signing_key()?.sign(message, context)
    }

    /// Returns the key that made the signature.
    ///
    /// With a non-empty context, keys whose algorithm has no contexts are skipped. A signature by
    /// a key that the policy has dropped fails with [`ErrorKind::PolicyViolation`].
    pub fn verify(
        &self,
        message: &[u8],
        signature: &[u8],
        context: &[u8],
    ) -> Result<&KeyringEntry> {
        self.first_to_verify(self.candidates(context), |_, key| {
            key.verify(message, signature, context)
        })
    }

    /// [`Self::verify`] with the key that has this fingerprint, and no other.
    ///
    /// The fingerprint may come with the message: it only chooses among the ring's keys. It is
    /// [`ErrorKind::KeyNotFound`] if no signing key has it, and [`ErrorKind::PolicyViolation`] if
    /// the policy has dropped that key.
    pub fn verify_by(
        &self,
        fingerprint: &[u8],
        message: &[u8],
        signature: &[u8],
        context: &[u8],
    ) -> Result<&KeyringEntry> {
        self.first_to_verify(self.candidate(fingerprint, context)?, |_, key| {
            key.verify(message, signature, context)
        })
    }

    /// The named key, unless it could not have signed under `context`.
    pub(super) fn candidate(
        &self,
        fingerprint: &[u8],
        context: &[u8],
    ) -> Result<Option<&KeyringEntry>> {
        let action = "vouch for a signature";
        let record = self.members[self.position(fingerprint)?].record();
        if record.role != Kind::Signature {
            return Err(ErrorKind::KeyNotFound.with(format!(
                "{} is for encryption; the keyring has no signing key with that fingerprint",
                record.short_name()
            )));
        }
        let entry = self.entry(fingerprint, action)?;
        self.check_accepted(entry, action)?;
        Ok(could_sign_under(entry, context).then_some(entry))
    }

    /// The keys that could have signed under `context`, the likeliest first. Dropped keys come
    /// last, and only ever choose the error.
    pub(super) fn candidates(&self, context: &[u8]) -> Vec<&KeyringEntry> {
        let mut candidates: Vec<_> = self
            .role(Kind::Signature)
            .rev()
            .filter(|entry| could_sign_under(entry, context))
            .collect();
        candidates.sort_by_key(|entry| (!self.accepts(entry), entry.state() != KeyState::Primary));
        candidates
    }

    /// The first candidate that passes `verify`, which gets its position, if the policy accepts it.
    pub(super) fn first_to_verify<'e>(
        &self,
        candidates: impl IntoIterator<Item = &'e KeyringEntry>,
        verify: impl Fn(usize, &VerifyingKey) -> Result<()>,
    ) -> Result<&'e KeyringEntry> {
        for (position, entry) in candidates.into_iter().enumerate() {
            match verify(position, &entry.public_key().clone().try_into()?) {
                Ok(()) => {
                    self.check_accepted(entry, "vouch for this signature")?;
                    return Ok(entry);
                }
                Err(error) if error.kind() == ErrorKind::InvalidSignature => {}
                Err(error) => return Err(error),
            }
        }
        Err(Error::INVALID_SIGNATURE)
    }

    /// The primary signing key, if the policy lets it sign: for streams, TLS and certificates.
    pub fn signing_key(&self) -> Result<SigningKey> {
        let primary = self.active(Kind::Signature, "sign")?;
        primary.private_key("sign")?.try_into()
    }

    /// The keys that the policy lets verify, oldest first.
    pub fn verifying_keys(&self) -> Vec<VerifyingKey> {
        self.role(Kind::Signature)
            .filter(|entry| self.accepts(entry))
            .filter_map(|entry| entry.public_key().clone().try_into().ok())
            .collect()
    }
}

fn could_sign_under(entry: &KeyringEntry, context: &[u8]) -> bool {
    context.is_empty() || entry.algorithm().takes_context()
}
