//! Key agreement: each side has a key, and the two give one secret.

pub(crate) mod ecdh;

use std::any::Any;

use super::keys::{Keys, Secret};
use crate::{Result, SecretBytes};

pub(crate) trait Agreement: Keys<dyn Public, dyn Private> {
    fn secret_len(&self) -> usize;
}

/// `Any`, so that a private key can reach into a peer of its own scheme.
pub(crate) trait Public: Any + Send + Sync {}

pub(crate) trait Private: Secret {
    fn public_raw(&self) -> &[u8];

    /// `peer` is of the same scheme.
    fn agree(&self, peer: &dyn Public) -> Result<SecretBytes>;
}
