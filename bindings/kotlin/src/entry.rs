//! One key of a keyring.

use std::time::{Duration, SystemTime};

use crate::algorithm::Algorithm;
use crate::error::Result;
use crate::kem::EncapsulationKey;
use crate::signature::VerifyingKey;

/// What a keyring tells of one of its keys. Entries that tell the same are equal.
#[derive(PartialEq, Eq, Hash, uniffi::Object)]
#[uniffi::export(Eq, Hash)]
pub struct KeyringEntry(pub(crate) pqhybrid::KeyringEntry);

#[uniffi::export]
impl KeyringEntry {
    /// The key's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.0.algorithm().into()
    }

    /// The fingerprint of the public key.
    pub fn fingerprint(&self) -> Vec<u8> {
        self.0.fingerprint().into()
    }

    /// `primary` (it signs or seals), `staged` (never promoted) or `former`.
    pub fn state(&self) -> String {
        self.0.state().name().into()
    }

    /// Whether the ring holds the private key too.
    pub fn has_private_key(&self) -> bool {
        self.0.has_private_key()
    }

    /// The note that `Keyring.withLabel`, or adding the key, put on it.
    pub fn label(&self) -> Option<String> {
        self.0.label().map(Into::into)
    }

    /// The key id that the key had in the JSON Web Key set that it came from.
    pub fn kid(&self) -> Option<String> {
        self.0.kid().map(Into::into)
    }

    /// When the key was added to the ring. A ring in format 1 does not record it.
    pub fn created(&self) -> Option<SystemTime> {
        Some(SystemTime::UNIX_EPOCH + Duration::from_secs(self.0.created()?))
    }

    /// The public key, if it is a signature key. Otherwise it throws `WrongKind`.
    pub fn verifying_key(&self) -> Result<VerifyingKey> {
        Ok(VerifyingKey(self.0.public_key().clone().try_into()?))
    }

    /// The public key, if it is an encryption key. Otherwise it throws `WrongKind`.
    pub fn encapsulation_key(&self) -> Result<EncapsulationKey> {
        Ok(EncapsulationKey(self.0.public_key().clone().try_into()?))
    }
}
