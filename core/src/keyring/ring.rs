//! The ring: what holds for every one, finding its keys, and asking the policy about them.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use super::entry::{KeyringEntry, Member, UnknownKey};
use super::policy::{Permission, Policy};
use super::record::{Record, hex};
use crate::{Error, ErrorKind, Kind, PrivateKey, Result};

pub(super) const MAX_KEYS: usize = 256;
/// The limit on all the records' fields together. In base64, with CRLF and a password, that many
/// bytes still fit [`Keyring::MAX_FILE_LEN`].
pub(super) const MAX_CONTENT_LEN: usize = 2816 << 10;
pub(super) const ROLES: [Kind; 2] = [Kind::Signature, Kind::Kem];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    One = 1,
    Two = 2,
}

/// Signing and encryption keys, at most one primary for each role, and the policy that governs
/// every use of them. A ring is immutable: each change returns a new one.
///
/// ```
/// use pqhybrid::{Keyring, Policy};
///
/// let old = Keyring::generate(&Policy::parse("encryption.use = 'DHKEM-X25519'")?)?;
/// let sealed = old.seal(b"secret", b"row 7")?;
///
/// let hybrid = Policy::parse("encryption.use = ['X-Wing', 'DHKEM-X25519']")?;
/// let ring = old.with_policy(&hybrid).rotate()?;
/// let sealed = ring.rewrap(&sealed, b"row 7")?;
/// assert_eq!(*ring.open(&sealed, b"row 7")?, *b"secret");
/// # Ok::<(), pqhybrid::Error>(())
/// ```
#[derive(Clone)]
pub struct Keyring {
    policy: Policy,
    pub(super) format: Format,
    /// Every key, oldest first.
    pub(super) members: Arc<[Member]>,
    /// The known ones among them, for [`Self::keys`].
    entries: Arc<[KeyringEntry]>,
}

impl Keyring {
    /// An empty ring, for importing keys or pinning public ones.
    pub fn new(policy: &Policy) -> Self {
        Self::of(policy, Format::Two, Vec::new())
    }

    /// The policy that the ring applies.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// The same keys under another policy.
    #[must_use]
    pub fn with_policy(&self, policy: &Policy) -> Self {
        Self {
            policy: policy.clone(),
            ..self.clone()
        }
    }

    /// The ring without its private keys, which still verifies and seals.
    #[must_use]
    pub fn public(&self) -> Self {
        let mut members = self.members.to_vec();
        members.iter_mut().for_each(Member::drop_private_key);
        Self::of(&self.policy, self.format, members)
    }

    /// The format that the ring is written in: 1 or 2. A new ring has format 2. A ring that was
    /// read in format 1 keeps it, for release 0.1's sake, until [`Self::upgrade`] or a change that
    /// format 1 cannot hold.
    pub fn format(&self) -> u8 {
        self.format as u8
    }

    /// The same ring in format 2.
    #[must_use]
    pub fn upgrade(&self) -> Self {
        Self::of(&self.policy, Format::Two, self.members.to_vec())
    }

    /// Every key whose algorithm this release knows, oldest first, whatever the policy says of it.
    pub fn keys(&self) -> &[KeyringEntry] {
        &self.entries
    }

    /// The other keys, which a later release added.
    pub fn unknown_keys(&self) -> Vec<UnknownKey> {
        let unknown = self.members.iter().filter_map(|member| match member {
            Member::Known(_) => None,
            Member::Unknown(key) => Some(key.clone()),
        });
        unknown.collect()
    }

    /// The primary for signing ([`Kind::Signature`]) or sealing ([`Kind::Kem`]), among [`Self::keys`].
    pub fn primary(&self, kind: Kind) -> Option<&KeyringEntry> {
        let mut entries = self.entries.iter();
        entries.find(|entry| entry.record.is_primary_of(kind))
    }

    /// Takes a private key out, whatever its state and whatever the policy says of it.
    pub fn export_private_key(&self, fingerprint: &[u8]) -> Result<PrivateKey> {
        let action = "be exported as a private key";
        self.entry(fingerprint, action)?.private_key(action)
    }

    /// The ring of these keys, if it is sound and its file can be read back. Every ring that
    /// gains anything, by a change or from a file, is made here.
    pub(super) fn assemble(policy: &Policy, format: Format, members: Vec<Member>) -> Result<Self> {
        let records: Vec<_> = members.iter().map(Member::record).collect();
        check_count(records.len())?;
        check_size(&records)?;
        check_distinct(&records)?;
        let format = if records.iter().all(|record| record.fits_format_1()) {
            format
        } else {
            Format::Two
        };
        Ok(Self::of(policy, format, members))
    }

    fn of(policy: &Policy, format: Format, members: Vec<Member>) -> Self {
        let entries = members.iter().cloned().filter_map(|mut member| {
            // The member keeps its time, in case a further change moves the ring to format 2.
            if format == Format::One && member.record().created.is_some() {
                member.record_mut().created = None;
            }
            match member {
                Member::Known(entry) => Some(entry),
                Member::Unknown(_) => None,
            }
        });
        Self {
            policy: policy.clone(),
            format,
            entries: entries.collect(),
            members: members.into(),
        }
    }

    pub(super) fn records(&self) -> impl Iterator<Item = &Record> {
        self.members.iter().map(Member::record)
    }

    pub(super) fn has_private_keys(&self) -> bool {
        self.records().any(|record| record.pkcs8.is_some())
    }

    pub(super) fn role(&self, kind: Kind) -> impl DoubleEndedIterator<Item = &KeyringEntry> {
        let entries = self.entries.iter();
        entries.filter(move |entry| entry.record.role == kind)
    }

    /// Where among the members a key is.
    pub(super) fn position(&self, fingerprint: &[u8]) -> Result<usize> {
        if fingerprint.len() != 32 {
            return Err(ErrorKind::InvalidInput.with(format!(
                "a fingerprint has 32 bytes, not {}",
                fingerprint.len()
            )));
        }
        let mut records = self.records();
        let found = records.position(|record| record.fingerprint == fingerprint);
        found.ok_or_else(|| {
            ErrorKind::KeyNotFound.with(format!("the keyring has no key {}", hex(fingerprint)))
        })
    }

    /// The key with this fingerprint, which `action` needs, as [`Self::keys`] shows it.
    pub(super) fn entry(&self, fingerprint: &[u8], action: &str) -> Result<&KeyringEntry> {
        let member = &self.members[self.position(fingerprint)?];
        let mut entries = self.entries.iter();
        let shown = entries.find(|entry| entry.record.fingerprint == fingerprint);
        shown.map_or_else(|| member.usable(action), Ok)
    }

    /// The primary of a role, if the policy lets it do `action`.
    pub(super) fn active(&self, kind: Kind, action: &str) -> Result<&KeyringEntry> {
        let mut members = self.members.iter();
        let Some(primary) = members.find(|member| member.record().is_primary_of(kind)) else {
            return Err(ErrorKind::KeyNotFound.with(format!(
                "the keyring has no primary key to {action} with; promote one, or rotate"
            )));
        };
        let primary = primary.usable(action)?;
        self.check_used(primary, action)?;
        Ok(primary)
    }

    pub(super) fn accepts(&self, entry: &KeyringEntry) -> bool {
        self.policy.permission(entry.algorithm()) != Permission::Refuse
    }

    pub(super) fn check_accepted(&self, entry: &KeyringEntry, action: &str) -> Result<()> {
        if self.accepts(entry) {
            return Ok(());
        }
        Err(self.violation(entry, action))
    }

    pub(super) fn check_used(&self, entry: &KeyringEntry, action: &str) -> Result<()> {
        match self.policy.permission(entry.algorithm()) {
            Permission::Use => Ok(()),
            _ => Err(self.violation(entry, action)),
        }
    }

    fn violation(&self, entry: &KeyringEntry, action: &str) -> Error {
        let key = entry.record.short_name();
        let objection = self.policy.objection(entry.algorithm());
        ErrorKind::PolicyViolation.with(format!("{key} cannot {action}: {objection}"))
    }
}

impl fmt::Debug for Keyring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Keyring")
            .field("policy", &self.policy)
            .field("format", &self.format())
            .field("keys", &self.entries)
            .field("unknown_keys", &self.unknown_keys())
            .finish()
    }
}

pub(super) fn check_count(count: usize) -> Result<()> {
    if count > MAX_KEYS {
        return Err(ErrorKind::LimitExceeded.with(format!(
            "a keyring holds at most {MAX_KEYS} keys; retire old ones"
        )));
    }
    Ok(())
}

fn check_size(records: &[&Record]) -> Result<()> {
    let fields = records.iter().flat_map(|record| record.fields());
    if fields.map(<[u8]>::len).sum::<usize>() > MAX_CONTENT_LEN {
        return Err(ErrorKind::LimitExceeded.with(format!(
            "a keyring's keys and labels take at most {} KiB together; retire old keys",
            MAX_CONTENT_LEN >> 10
        )));
    }
    Ok(())
}

fn check_distinct(records: &[&Record]) -> Result<()> {
    let mut seen = HashMap::new();
    for record in records {
        if let Some(earlier) = seen.insert(&record.fingerprint, record) {
            return Err(ErrorKind::InvalidInput.with(format!(
                "{} is already in the keyring, as {}",
                earlier.short_name(),
                earlier.algorithm
            )));
        }
    }
    for role in ROLES {
        let primaries = records.iter().filter(|record| record.is_primary_of(role));
        if primaries.count() > 1 {
            return Err(ErrorKind::InvalidKey.with("the keyring has two primaries for one role"));
        }
    }
    Ok(())
}
