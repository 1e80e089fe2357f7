//! What a keyring file says of one key. None of it depends on knowing the key's algorithm.

use std::fmt;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::engine::FAULT;
use crate::engine::hash::sha2;
use crate::parameters::Sha2;
use crate::{Error, ErrorKind, Kind, Result, SecretBytes};

/// The last second of the year 9999, past which the bindings' date types end.
pub(super) const LATEST_TIME: u64 = 253_402_300_799;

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

    /// The state's byte in a file of either format.
    pub(super) fn code(self) -> u8 {
        match self {
            Self::Staged => 0,
            Self::Primary => 1,
            Self::Former => 2,
        }
    }

    pub(super) fn from_code(code: u8) -> Result<Self> {
        let mut states = [Self::Staged, Self::Primary, Self::Former].into_iter();
        let state = states.find(|state| state.code() == code);
        state.ok_or_else(|| damaged("a key has an unknown state"))
    }
}

impl fmt::Display for KeyState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Record {
    pub(super) role: Kind,
    pub(super) state: KeyState,
    /// A key file does not always settle the algorithm: one P-256 key can sign or encrypt.
    pub(super) algorithm: String,
    pub(super) fingerprint: [u8; 32],
    pub(super) spki: Vec<u8>,
    pub(super) pkcs8: Option<SecretBytes>,
    pub(super) created: Option<u64>,
    pub(super) label: Option<String>,
    pub(super) kid: Option<String>,
}

impl Record {
    /// A staged public key, of which nothing else is known yet.
    pub(super) fn new(role: Kind, algorithm: &str, spki: Vec<u8>) -> Result<Self> {
        Ok(Self {
            role,
            state: KeyState::Staged,
            algorithm: algorithm.to_owned(),
            fingerprint: sha2(Sha2::Sha256, &spki).try_into().or(Err(FAULT))?,
            spki,
            pkcs8: None,
            created: None,
            label: None,
            kid: None,
        })
    }

    pub(super) fn is_primary_of(&self, role: Kind) -> bool {
        self.role == role && self.state == KeyState::Primary
    }

    /// How messages name the key.
    pub(super) fn short_name(&self) -> String {
        format!("key {}", hex(&self.fingerprint[..8]))
    }

    /// The private key as a file holds it, or else the public one.
    pub(super) fn fullest_half(&self) -> &[u8] {
        self.pkcs8.as_deref().unwrap_or(&self.spki)
    }

    /// The parts whose length varies, in the order of format 2. One that is absent is empty.
    pub(super) fn fields(&self) -> [&[u8]; 5] {
        [
            self.algorithm.as_bytes(),
            self.label.as_deref().unwrap_or_default().as_bytes(),
            self.kid.as_deref().unwrap_or_default().as_bytes(),
            &self.spki,
            self.pkcs8.as_deref().unwrap_or_default(),
        ]
    }

    /// The time is left out of account: nobody asked for it, so format 1 may lose it.
    pub(super) fn fits_format_1(&self) -> bool {
        let fits = |half: &[u8]| u16::try_from(half.len()).is_ok();
        self.label.is_none() && self.kid.is_none() && fits(&self.spki) && fits(self.fullest_half())
    }

    pub(super) fn describe(&self, type_name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(type_name)
            .field("algorithm", &self.algorithm)
            .field("fingerprint", &hex(&self.fingerprint))
            .field("state", &self.state)
            .field("has_private_key", &self.pkcs8.is_some())
            .field("label", &self.label)
            .finish_non_exhaustive()
    }
}

/// The rule for one of a record's texts, whether a caller gives it or a file does.
pub(super) struct Text {
    name: &'static str,
    max_len: usize,
}

impl Text {
    pub(super) const ALGORITHM: Self = Self::new("an algorithm's name", 255);
    pub(super) const LABEL: Self = Self::new("a label", 255);
    pub(super) const KID: Self = Self::new("a kid", 1024);

    const fn new(name: &'static str, max_len: usize) -> Self {
        Self { name, max_len }
    }

    /// An empty text is none at all.
    pub(super) fn check(&self, text: &str) -> Result<Option<String>> {
        let Self { name, max_len } = self;
        if text.len() > *max_len {
            return Err(ErrorKind::LimitExceeded.with(format!(
                "{name} is at most {max_len} bytes, and this one has {}",
                text.len()
            )));
        }
        if text.contains(char::is_control) {
            return Err(ErrorKind::InvalidInput.with(format!(
                "{name} cannot hold a line break, a tab or another control character"
            )));
        }
        Ok((!text.is_empty()).then(|| text.to_owned()))
    }
}

/// `None` if the clock is not set.
pub(super) fn now() -> Option<u64> {
    let seconds = SystemTime::now().duration_since(UNIX_EPOCH).ok()?.as_secs();
    (1..=LATEST_TIME).contains(&seconds).then_some(seconds)
}

pub(super) fn damaged(how: impl fmt::Display) -> Error {
    ErrorKind::InvalidKey.with(format!("the keyring is damaged: {how}"))
}

pub(super) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
