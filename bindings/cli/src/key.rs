//! Key files, private or public.

use std::path::Path;

use der::Decode;
use der::asn1::AnyRef;
use pqhybrid::{Algorithm, ErrorKind, Keyring, Kind, MAX_KEY_FILE_LEN, PrivateKey, PublicKey};

use crate::failure::{Context, Failure, Result};
use crate::input;
use crate::ledger::Role;
use crate::password::Unlock;

#[derive(Clone)]
pub enum Key {
    Private(PrivateKey),
    Public(PublicKey),
}

/// Which half a command needs from a file that may hold both.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Half {
    Private,
    Public,
    /// The private key if there is one.
    Either,
}

impl Key {
    /// The key, and whether it was encrypted.
    pub fn load(path: &Path, half: Half, unlock: &Unlock) -> Result<(Self, bool)> {
        let data = input::read_needed(path, MAX_KEY_FILE_LEN, Role::Key)?;
        Self::unlock(&data, path, half, unlock)
    }

    /// As `load`, for `data` that has been read from `path`.
    pub fn unlock(data: &[u8], path: &Path, half: Half, unlock: &Unlock) -> Result<(Self, bool)> {
        let (key, password) = unlock.parse(path, |password| Self::parse(data, half, password))?;
        if password.is_some() && matches!(key, Self::Public(_)) {
            return Err(Failure::usage("a public key takes no password")).in_file(path);
        }
        Ok((key, password.is_some()))
    }

    pub fn parse(data: &[u8], half: Half, password: Option<&[u8]>) -> pqhybrid::Result<Self> {
        let private = || PrivateKey::parse_any(data, password).map(Self::Private);
        let public = || PublicKey::parse_any(data).map(Self::Public);
        let first = if half == Half::Public {
            public()
        } else {
            private()
        };
        match (first, half) {
            (Err(error), Half::Public) if error.kind() == ErrorKind::WrongKind => private(),
            (Err(error), Half::Either) if error.kind() == ErrorKind::WrongKind => public(),
            (first, _) => first,
        }
    }

    /// A curve key's file does not say what it is for, so it is read again in the role at hand.
    pub fn in_role(&self, kind: Kind) -> pqhybrid::Result<Self> {
        match self {
            key if key.algorithm().kind() == kind => Ok(key.clone()),
            Self::Private(key) => PrivateKey::parse(kind, &key.to_der()?, None).map(Self::Private),
            Self::Public(key) => PublicKey::parse(kind, &key.to_der()?).map(Self::Public),
        }
    }

    pub fn algorithm(&self) -> &'static Algorithm {
        match self {
            Self::Private(key) => key.algorithm(),
            Self::Public(key) => key.algorithm(),
        }
    }

    pub fn public_key(&self) -> PublicKey {
        match self {
            Self::Private(key) => key.public_key(),
            Self::Public(key) => key.clone(),
        }
    }

    pub fn add_to(self, ring: &Keyring) -> pqhybrid::Result<Keyring> {
        match self {
            Self::Private(key) => ring.add(key),
            Self::Public(key) => ring.add_public(key),
        }
    }
}

/// For a file that has given a key.
pub fn holds_certificate(data: &[u8]) -> bool {
    match Vec::<AnyRef<'_>>::from_der(data) {
        // A bare public key has two fields.
        Ok(fields) => fields.len() == 3 && PublicKey::parse_any(data).is_ok(),
        Err(_) => has_pem_label(data, b"CERTIFICATE-----"),
    }
}

/// Whether a file that has given a key holds anything that the key alone would not replace.
pub fn holds_more_than_a_key(data: &[u8]) -> bool {
    let count = |start: &[u8]| {
        let windows = data.windows(start.len());
        windows.filter(|w| w.eq_ignore_ascii_case(start)).count()
    };
    // OpenSSL writes a curve's name above its key, which names the curve too.
    holds_certificate(data) || count(b"-----BEGIN ") > 1 + count(b"-----BEGIN EC PARAMETERS")
}

pub fn holds_keyring(data: &[u8]) -> bool {
    has_pem_label(data, b" KEYRING-----")
}

fn has_pem_label(data: &[u8], label_end: &[u8]) -> bool {
    // No base64 character is a dash, so the search takes the same path through every secret.
    data.windows(label_end.len())
        .any(|window| window.ends_with(b"-") && window.eq_ignore_ascii_case(label_end))
}
