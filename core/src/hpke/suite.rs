//! The KDFs and AEADs that HPKE offers, by name and by registered id.

use std::fmt;
use std::str::FromStr;

use crate::engine::aead::Cipher;
use crate::error::quoted;
use crate::{Error, ErrorKind, Result};

macro_rules! named_ids {
    (
        $(#[$doc:meta])* $type:ident, $what:literal:
        $($(#[$attribute:meta])* $variant:ident = $id:literal, $name:literal;)+
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $type {
            $(#[doc = concat!("`", $name, "`")] $(#[$attribute])* $variant,)+
        }

        impl $type {
            pub(super) const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name, which [`str::parse`] reads in any letter case.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            /// The id in IANA's HPKE registry.
            pub fn id(self) -> u16 {
                match self {
                    $(Self::$variant => $id,)+
                }
            }

            #[cfg(test)]
            pub(super) fn from_id(id: u16) -> Result<Self> {
                let found = Self::ALL.iter().find(|known| known.id() == id);
                found.copied().ok_or_else(|| Self::unknown(&format!("{id:#06x}")))
            }

            fn unknown(wanted: &str) -> Error {
                let offered = [$($name),+].join(", ");
                ErrorKind::UnknownAlgorithm
                    .with(format!("unknown HPKE {} {wanted}; choose from {offered}", $what))
            }
        }

        impl FromStr for $type {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self> {
                let found = Self::ALL.iter().find(|known| known.name().eq_ignore_ascii_case(name));
                found.copied().ok_or_else(|| Self::unknown(&quoted(name)))
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

named_ids! {
    /// The key derivation function of a suite.
    Kdf, "KDF":
    #[default]
    HkdfSha256 = 0x0001, "HKDF-SHA256";
    HkdfSha384 = 0x0002, "HKDF-SHA384";
    HkdfSha512 = 0x0003, "HKDF-SHA512";
    Shake128 = 0x0010, "SHAKE128";
    Shake256 = 0x0011, "SHAKE256";
}

named_ids! {
    /// The cipher of a suite. With `ExportOnly`, a context exports secrets and seals nothing.
    Aead, "AEAD":
    Aes128Gcm = 0x0001, "AES-128-GCM";
    #[default]
    Aes256Gcm = 0x0002, "AES-256-GCM";
    ChaCha20Poly1305 = 0x0003, "ChaCha20-Poly1305";
    ExportOnly = 0xffff, "export-only";
}

impl Aead {
    pub(super) fn cipher(self) -> Option<Cipher> {
        match self {
            Self::Aes128Gcm => Some(Cipher::Aes128Gcm),
            Self::Aes256Gcm => Some(Cipher::Aes256Gcm),
            Self::ChaCha20Poly1305 => Some(Cipher::ChaCha20Poly1305),
            Self::ExportOnly => None,
        }
    }
}
