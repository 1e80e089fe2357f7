//! Signing with the primary, and verifying with any key that the policy accepts.

use super::{KeyState, Keyring, KeyringEntry, private_key};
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

    /// The keys that could have signed under `context`, the likeliest first. Dropped keys come
    /// last, and only ever choose the error.
    pub(super) fn candidates(&self, context: &[u8]) -> Vec<&KeyringEntry> {
        let mut candidates: Vec<_> = self
            .role(Kind::Signature)
            .rev()
            .filter(|entry| context.is_empty() || entry.algorithm().takes_context())
            .collect();
        candidates.sort_by_key(|entry| (!self.accepts(entry), entry.state != KeyState::Primary));
        candidates
    }

    /// The first candidate that passes `verify`, which gets its position, if the policy accepts it.
    pub(super) fn first_to_verify<'e>(
        &self,
        candidates: impl IntoIterator<Item = &'e KeyringEntry>,
        verify: impl Fn(usize, &VerifyingKey) -> Result<()>,
    ) -> Result<&'e KeyringEntry> {
        for (position, entry) in candidates.into_iter().enumerate() {
            match verify(position, &entry.public.clone().try_into()?) {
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
        private_key(self.active(Kind::Signature, "sign")?, "sign")?.try_into()
    }

    /// The keys that the policy lets verify, oldest first.
    pub fn verifying_keys(&self) -> Vec<VerifyingKey> {
        self.role(Kind::Signature)
            .filter(|entry| self.accepts(entry))
            .filter_map(|entry| entry.public.clone().try_into().ok())
            .collect()
    }
}
