//! Keys under a policy: the ring and its rotation. Its uses and its file are in the submodules.

mod entry;
mod file;
mod password;
mod policy;
mod sealing;
mod signing;
#[cfg(test)]
mod tests;
mod verifier;

use std::sync::Arc;

pub use entry::{KeyState, KeyringEntry};
pub use policy::{Permission, Policy};
pub use verifier::KeyringVerifier;

use crate::{Error, ErrorKind, Kind, PrivateKey, PublicKey, Result, hpke};

const MAX_KEYS: usize = 256;
const ROLES: [Kind; 2] = [Kind::Signature, Kind::Kem];

/// Signing and encryption keys, at most one primary for each role, and the policy that governs
/// every use of them. A ring is immutable: each change returns a new one.
///
/// ```
/// use pqhybrid::{Keyring, Policy};
///
/// let old = Keyring::generate(&Policy::parse("encryption.use = 'DHKEM-X25519'")?)?;
/// let sealed = old.seal(b"secret", b"row 7")?;
///
/// let hybrid = Policy::parse("encryption = { use = 'X-Wing', accept = ['DHKEM-X25519'] }")?;
/// let ring = old.with_policy(&hybrid).rotate()?;
/// let sealed = ring.rewrap(&sealed, b"row 7")?;
/// assert_eq!(*ring.open(&sealed, b"row 7")?, *b"secret");
/// # Ok::<(), pqhybrid::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Keyring {
    policy: Policy,
    entries: Arc<[KeyringEntry]>,
}

impl Keyring {
    /// An empty ring, for importing keys or pinning public ones.
    pub fn new(policy: &Policy) -> Self {
        Self {
            policy: policy.clone(),
            entries: Arc::default(),
        }
    }

    /// A ring with a fresh primary for each algorithm that the policy uses.
    pub fn generate(policy: &Policy) -> Result<Self> {
        Self::new(policy).rotate()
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
            entries: self.entries.clone(),
        }
    }

    /// The ring without its private keys, which still verifies and seals.
    #[must_use]
    pub fn public(&self) -> Self {
        let mut entries = self.entries.to_vec();
        entries.iter_mut().for_each(|entry| entry.private = None);
        self.with_entries(entries)
    }

    /// Every key, oldest first, whatever the policy says of it.
    pub fn keys(&self) -> &[KeyringEntry] {
        &self.entries
    }

    /// The primary for signing ([`Kind::Signature`]) or sealing ([`Kind::Kem`]).
    pub fn primary(&self, kind: Kind) -> Option<&KeyringEntry> {
        self.role(kind)
            .find(|entry| entry.state == KeyState::Primary)
    }

    /// Stages a key, last in [`Self::keys`]. The policy must use or accept its algorithm.
    pub fn add(&self, key: PrivateKey) -> Result<Self> {
        check_role(&key.public_key())?;
        self.stage(KeyringEntry::from_private(key, KeyState::Staged)?)
    }

    /// Stages a key without its private half, as a pin or a recipient.
    pub fn add_public(&self, key: PublicKey) -> Result<Self> {
        check_role(&key)?;
        self.stage(KeyringEntry::from_public(key, KeyState::Staged)?)
    }

    /// Makes a key the primary of its role. The policy must use its algorithm.
    pub fn promote(&self, fingerprint: &[u8]) -> Result<Self> {
        let promoted = self.find(fingerprint)?;
        self.check_used(promoted, "become the primary")?;
        let mut entries = self.entries.to_vec();
        for entry in &mut entries {
            if entry.fingerprint == promoted.fingerprint {
                entry.state = KeyState::Primary;
            } else if entry.state == KeyState::Primary
                && entry.algorithm().kind() == promoted.algorithm().kind()
            {
                entry.state = KeyState::Former;
            }
        }
        Ok(self.with_entries(entries))
    }

    /// Removes a key that is not a primary. Data still sealed to it no longer opens.
    pub fn retire(&self, fingerprint: &[u8]) -> Result<Self> {
        let retired = self.find(fingerprint)?;
        if retired.state == KeyState::Primary {
            return Err(ErrorKind::InvalidInput.with(format!(
                "{} is a primary and cannot be removed; promote another key first",
                retired.label()
            )));
        }
        let mut entries = self.entries.to_vec();
        entries.retain(|entry| entry.fingerprint != retired.fingerprint);
        Ok(self.with_entries(entries))
    }

    /// Adds and promotes a fresh key for each algorithm that the policy uses. No key is removed.
    pub fn rotate(&self) -> Result<Self> {
        let algorithms = ROLES.map(|kind| self.policy.algorithm(kind));
        if algorithms.iter().all(Option::is_none) {
            return Err(ErrorKind::PolicyViolation
                .with("the policy has no `use`, so there is no algorithm to make a key for"));
        }
        let only_pins = !self.entries.is_empty() && !self.has_private_keys();
        let mut ring = self.clone();
        for algorithm in algorithms.into_iter().flatten() {
            // Replacing someone else's key would seal data that its owner cannot open.
            let primary = self.primary(algorithm.kind());
            if only_pins || primary.is_some_and(|entry| !entry.has_private_key()) {
                return Err(ErrorKind::WrongKind.with(
                    "public keys cannot be rotated; rotate the ring that has their private keys",
                ));
            }
            let entry =
                KeyringEntry::from_private(PrivateKey::generate(algorithm)?, KeyState::Staged)?;
            let fingerprint = entry.fingerprint;
            ring = ring.stage(entry)?.promote(&fingerprint)?;
        }
        Ok(ring)
    }

    fn stage(&self, entry: KeyringEntry) -> Result<Self> {
        self.check_accepted(&entry, "be added")?;
        if let Some(private) = &entry.private {
            // One key that this build could not read back would lock away the whole file.
            PrivateKey::parse(entry.algorithm().kind(), &private.to_der()?, None)?;
        }
        let mut entries = self.entries.to_vec();
        push(&mut entries, entry)?;
        Ok(self.with_entries(entries))
    }

    fn with_entries(&self, entries: Vec<KeyringEntry>) -> Self {
        Self {
            policy: self.policy.clone(),
            entries: entries.into(),
        }
    }

    fn has_private_keys(&self) -> bool {
        self.entries.iter().any(KeyringEntry::has_private_key)
    }

    fn role(&self, kind: Kind) -> impl DoubleEndedIterator<Item = &KeyringEntry> {
        self.entries
            .iter()
            .filter(move |entry| entry.algorithm().kind() == kind)
    }

    fn find(&self, fingerprint: &[u8]) -> Result<&KeyringEntry> {
        if fingerprint.len() != 32 {
            return Err(ErrorKind::InvalidInput.with(format!(
                "a fingerprint has 32 bytes, not {}",
                fingerprint.len()
            )));
        }
        let mut entries = self.entries.iter();
        let found = entries.find(|entry| entry.fingerprint == fingerprint);
        found.ok_or_else(|| {
            let wanted = entry::hex(fingerprint);
            ErrorKind::KeyNotFound.with(format!("the keyring has no key {wanted}"))
        })
    }

    /// The primary of a role, if the policy lets it do `action`.
    fn active(&self, kind: Kind, action: &str) -> Result<&KeyringEntry> {
        let primary = self.primary(kind).ok_or_else(|| {
            ErrorKind::KeyNotFound.with(format!(
                "the keyring has no primary key to {action} with; promote one, or rotate"
            ))
        })?;
        self.check_used(primary, action)?;
        Ok(primary)
    }

    fn accepts(&self, entry: &KeyringEntry) -> bool {
        self.policy.permission(entry.algorithm()) != Permission::Refuse
    }

    fn check_accepted(&self, entry: &KeyringEntry, action: &str) -> Result<()> {
        if self.accepts(entry) {
            return Ok(());
        }
        Err(self.violation(entry, action))
    }

    fn check_used(&self, entry: &KeyringEntry, action: &str) -> Result<()> {
        match self.policy.permission(entry.algorithm()) {
            Permission::Use => Ok(()),
            _ => Err(self.violation(entry, action)),
        }
    }

    fn violation(&self, entry: &KeyringEntry, action: &str) -> Error {
        let objection = self.policy.objection(entry.algorithm());
        ErrorKind::PolicyViolation.with(format!("{} cannot {action}: {objection}", entry.label()))
    }
}

/// A ring holds signature keys, and KEM keys that HPKE takes.
fn check_role(key: &PublicKey) -> Result<()> {
    if key.algorithm().kind() != Kind::Signature {
        hpke::kem_of(key.algorithm())?;
    }
    Ok(())
}

/// Appends an entry, keeping what holds for every ring, made here or read from a file.
fn push(entries: &mut Vec<KeyringEntry>, new: KeyringEntry) -> Result<()> {
    check_count(entries.len() + 1)?;
    for entry in entries.iter() {
        if entry.fingerprint == new.fingerprint {
            return Err(ErrorKind::InvalidInput.with(format!(
                "{} is already in the keyring, as {}",
                entry.label(),
                entry.algorithm()
            )));
        }
        let same_role = entry.algorithm().kind() == new.algorithm().kind();
        if same_role && entry.state == KeyState::Primary && new.state == KeyState::Primary {
            return Err(ErrorKind::InvalidKey.with("the keyring has two primaries for one role"));
        }
    }
    entries.push(new);
    Ok(())
}

/// The private half of `entry`, which `action` needs.
fn private_key(entry: &KeyringEntry, action: &str) -> Result<PrivateKey> {
    entry.private.clone().ok_or_else(|| {
        ErrorKind::WrongKind.with(format!(
            "{} cannot {action}: the keyring holds only its public key",
            entry.label()
        ))
    })
}

fn check_count(count: usize) -> Result<()> {
    if count > MAX_KEYS {
        return Err(ErrorKind::LimitExceeded.with(format!(
            "a keyring holds at most {MAX_KEYS} keys; retire old ones"
        )));
    }
    Ok(())
}
