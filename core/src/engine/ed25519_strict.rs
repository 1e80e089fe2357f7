//! Ed25519 verification, under one rule in every build.

use ed25519_dalek::{Signature, VerifyingKey};

pub(crate) struct Public(Box<VerifyingKey>);

impl Public {
    /// Refuses points of small order, under which anyone can sign.
    pub(crate) fn new(point: &[u8]) -> Option<Self> {
        let key = VerifyingKey::try_from(point).ok()?;
        (!key.is_weak()).then(|| Self(Box::new(key)))
    }

    pub(crate) fn verifies(&self, message: &[u8], signature: &[u8]) -> bool {
        Signature::from_slice(signature)
            .and_then(|signature| self.0.verify_strict(message, &signature))
            .is_ok()
    }
}
