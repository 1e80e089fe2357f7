//! The changes to a ring. Each returns a new one.

use super::entry::{KeyringEntry, Member};
use super::policy::Policy;
use super::record::{self, KeyState, Record, Text};
use super::ring::{Keyring, ROLES};
use crate::sys::stack;
use crate::{ErrorKind, Kind, PrivateKey, PublicKey, Result};

impl Keyring {
    /// A ring with a fresh primary for each role that the policy uses.
    pub fn generate(policy: &Policy) -> Result<Self> {
        Self::new(policy).rotate()
    }

    /// Stages a key, last in [`Self::keys`]. The policy must use or accept its algorithm.
    ///
    /// If the ring holds the key's public half alone, that entry gains the private half, and keeps
    /// its place and its state.
    pub fn add(&self, key: PrivateKey) -> Result<Self> {
        stack::ensure(|| self.stage(KeyringEntry::from_private(key)?))
    }

    /// Stages a key without its private half, as a pin or a recipient.
    pub fn add_public(&self, key: PublicKey) -> Result<Self> {
        self.stage(KeyringEntry::from_public(key)?)
    }

    /// Makes a key the primary of its role. The policy must use its algorithm.
    pub fn promote(&self, fingerprint: &[u8]) -> Result<Self> {
        let action = "become the primary";
        let promoted = self.entry(fingerprint, action)?;
        self.check_used(promoted, action)?;
        promoted.check_private_key()?;
        let mut members = self.members.to_vec();
        for member in &mut members {
            if member.record().fingerprint == fingerprint {
                member.record_mut().state = KeyState::Primary;
            } else if member.record().is_primary_of(promoted.record.role) {
                member.record_mut().state = KeyState::Former;
            }
        }
        self.with_members(members)
    }

    /// Removes a key that is not a primary. Data still sealed to it no longer opens.
    pub fn retire(&self, fingerprint: &[u8]) -> Result<Self> {
        let mut members = self.members.to_vec();
        let retired = members.remove(self.position(fingerprint)?);
        if retired.record().state == KeyState::Primary {
            return Err(ErrorKind::InvalidInput.with(format!(
                "{} is a primary and cannot be removed; promote another key first",
                retired.record().short_name()
            )));
        }
        self.with_members(members)
    }

    /// [`Self::rotate_role`] for each role that the policy uses.
    pub fn rotate(&self) -> Result<Self> {
        let mut roles = ROLES.to_vec();
        roles.retain(|&role| self.policy().algorithm(role).is_some());
        if roles.is_empty() {
            return Err(ErrorKind::PolicyViolation
                .with("the policy has no `use`, so there is no algorithm to make a key for"));
        }
        let mut roles = roles.into_iter();
        roles.try_fold(self.clone(), |ring, role| ring.rotate_role(role))
    }

    /// Adds and promotes a fresh key for signing ([`Kind::Signature`]) or sealing ([`Kind::Kem`]),
    /// on the first algorithm that the policy uses for that. No key is removed.
    pub fn rotate_role(&self, kind: Kind) -> Result<Self> {
        let section = match kind {
            Kind::Signature => "[signature]",
            Kind::Kem => "[encryption]",
            _ => {
                return Err(
                    ErrorKind::WrongKind.with(format!("a keyring has no {kind} keys to rotate"))
                );
            }
        };
        let algorithm = self.policy().algorithm(kind).ok_or_else(|| {
            ErrorKind::PolicyViolation.with(format!(
                "the policy has no `use` under {section}, so there is no algorithm to make a key for"
            ))
        })?;
        // Replacing someone else's key would seal data that its owner cannot open.
        let only_pins = !self.members.is_empty() && !self.has_private_keys();
        let is_foreign = |record: &Record| record.is_primary_of(kind) && record.pkcs8.is_none();
        if only_pins || self.records().any(is_foreign) {
            return Err(ErrorKind::WrongKind.with(
                "public keys cannot be rotated; rotate the ring that has their private keys",
            ));
        }
        let key = PrivateKey::generate(algorithm)?;
        let fingerprint = key.public_key().fingerprint()?;
        self.add(key)?.promote(&fingerprint)
    }

    /// Puts a note for people on a key: up to 255 bytes, with no control characters. An empty label
    /// removes the note. Labels are in the ring's public form too, and need [format](Self::format) 2.
    pub fn with_label(&self, fingerprint: &[u8], label: &str) -> Result<Self> {
        let label = Text::LABEL.check(label)?;
        self.amend(fingerprint, |record| record.label = label)
    }

    /// Like [`Self::with_label`], for the `kid` of a JSON Web Key, of up to 1024 bytes.
    #[cfg(test)]
    pub(super) fn with_kid(&self, fingerprint: &[u8], kid: &str) -> Result<Self> {
        let kid = Text::KID.check(kid)?;
        self.amend(fingerprint, |record| record.kid = kid)
    }

    fn amend(&self, fingerprint: &[u8], change: impl FnOnce(&mut Record)) -> Result<Self> {
        let mut members = self.members.to_vec();
        change(members[self.position(fingerprint)?].record_mut());
        self.with_members(members)
    }

    fn stage(&self, entry: KeyringEntry) -> Result<Self> {
        self.check_accepted(&entry, "be added")?;
        // The way of a reader, so that no ring holds a key that this build cannot get back.
        KeyringEntry::from_record(entry.algorithm(), entry.record.clone())?.check_private_key()?;

        let mut members = self.members.to_vec();
        let completed = members
            .iter_mut()
            .find(|held| is_completed_by(held, &entry));
        let mut new = Member::Known(entry);
        let record = new.record_mut();
        if let Some(held) = completed {
            *record = Record {
                pkcs8: record.pkcs8.take(),
                ..held.record().clone()
            };
            *held = new;
        } else {
            record.created = record::now();
            members.push(new);
        }
        self.with_members(members)
    }

    fn with_members(&self, members: Vec<Member>) -> Result<Self> {
        Self::assemble(self.policy(), self.format, members)
    }
}

/// The same key under another algorithm is not the same entry, though it has the same fingerprint.
fn is_completed_by(held: &Member, new: &KeyringEntry) -> bool {
    matches!(held, Member::Known(held) if held.public_key() == new.public_key()
        && !held.has_private_key()
        && new.has_private_key())
}
