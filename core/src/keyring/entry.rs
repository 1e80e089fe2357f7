//! One key of a ring.

use std::fmt;

use crate::{Algorithm, PrivateKey, PublicKey, Result};

/// Where a key stands in its rotation. Keys in every state verify and decrypt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeyState {
    /// Added, and never promoted.
    Staged,
    /// The key of its role that signs or seals.
    Primary,
    /// Once the primary.
    Former,
}

impl KeyState {
    /// `staged`, `primary` or `former`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Staged => "staged",
            Self::Primary => "primary",
            Self::Former => "former",
        }
    }
}

impl fmt::Display for KeyState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One key of a [`Keyring`](super::Keyring).
#[derive(Clone)]
pub struct KeyringEntry {
    pub(super) state: KeyState,
    pub(super) fingerprint: [u8; 32],
    pub(super) public: PublicKey,
    pub(super) private: Option<PrivateKey>,
}

impl KeyringEntry {
    pub(super) fn from_public(public: PublicKey, state: KeyState) -> Result<Self> {
        Ok(Self {
            state,
            fingerprint: public.fingerprint()?,
            public,
            private: None,
        })
    }

    pub(super) fn from_private(private: PrivateKey, state: KeyState) -> Result<Self> {
        let mut entry = Self::from_public(private.public_key(), state)?;
        entry.private = Some(private);
        Ok(entry)
    }

    /// The key's algorithm, whose kind is the key's role.
    pub fn algorithm(&self) -> &'static Algorithm {
        self.public.algorithm()
    }

    /// SHA-256 of the public key's SPKI.
    pub fn fingerprint(&self) -> [u8; 32] {
        self.fingerprint
    }

    /// Where the key stands in its rotation.
    pub fn state(&self) -> KeyState {
        self.state
    }

    /// The public key.
    pub fn public_key(&self) -> &PublicKey {
        &self.public
    }

    /// Whether the ring holds the private key too.
    pub fn has_private_key(&self) -> bool {
        self.private.is_some()
    }

    /// How messages name the key.
    pub(super) fn label(&self) -> String {
        format!("key {}", hex(&self.fingerprint[..8]))
    }
}

impl fmt::Debug for KeyringEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KeyringEntry")
            .field("algorithm", &self.algorithm().name())
            .field("fingerprint", &hex(&self.fingerprint))
            .field("state", &self.state)
            .field("has_private_key", &self.has_private_key())
            .finish()
    }
}

pub(super) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
