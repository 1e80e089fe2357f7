//! Keyrings: making, storing, listing and rotating them.

use pqhybrid::{KeyState, KeyringEntry};
use pqhybrid_export::export;

use crate::boundary::release;
use crate::bytes::Bytes;
use crate::keys::{PrivateKey, PublicKey};
use crate::policy::Policy;
use crate::status::{Failure, PQH_ERR_INTERNAL, PQH_ERR_KEY_NOT_FOUND, Result};

/// The key was added and has not been promoted yet.
pub const PQH_KEY_STAGED: u32 = 1;
/// The key signs or seals.
pub const PQH_KEY_PRIMARY: u32 = 2;
/// The key was the primary once.
pub const PQH_KEY_FORMER: u32 = 3;

/// Keys under a policy, with one primary for signing and one for sealing. It is immutable: every
/// change gives a new ring, and the old one must still be freed.
pub struct Keyring(pub(crate) pqhybrid::Keyring);

impl Keyring {
    fn entry(&self, index: usize) -> Result<&KeyringEntry> {
        let entry = self.0.keys().get(index);
        entry.ok_or(Failure::new(PQH_ERR_KEY_NOT_FOUND, "no such index"))
    }

    pub(crate) fn index_of(&self, entry: &KeyringEntry) -> Result<usize> {
        let mut keys = self.0.keys().iter();
        let index = keys.position(|key| key.fingerprint() == entry.fingerprint());
        index.ok_or(Failure::new(PQH_ERR_INTERNAL, "the key is not listed"))
    }
}

fn entry(ring: Option<&Keyring>, index: usize) -> Option<&KeyringEntry> {
    ring?.entry(index).ok()
}

/// An empty ring, for keys that you already have.
#[export(since = "1.0")]
fn pqh_keyring_new(policy: &Policy) -> Result<Keyring> {
    Ok(Keyring(pqhybrid::Keyring::new(&policy.0)))
}

/// A ring with a new primary key for each algorithm that the policy uses.
#[export(since = "1.0", detail)]
fn pqh_keyring_generate(policy: &Policy) -> Result<Keyring> {
    Ok(Keyring(pqhybrid::Keyring::generate(&policy.0)?))
}

/// Reads a keyring file. `password` is NULL for a file without one. Keys that the policy refuses
/// still load, so that the ring can be rotated.
#[export(since = "1.0", detail)]
fn pqh_keyring_parse(policy: &Policy, data: &[u8], password: Option<&[u8]>) -> Result<Keyring> {
    let ring = pqhybrid::Keyring::parse(data, &policy.0, password)?;
    Ok(Keyring(ring))
}

/// Writes the ring's file, with any private keys unencrypted. The policy is not part of it.
#[export(since = "1.0")]
fn pqh_keyring_export(ring: &Keyring) -> Result<Bytes> {
    Ok(Bytes::copy_of(&ring.0.to_bytes()?))
}

/// Writes the ring's file under a password, which must not be empty.
#[export(since = "1.0")]
fn pqh_keyring_export_encrypted(ring: &Keyring, password: &[u8]) -> Result<Bytes> {
    Ok(Bytes::copy_of(&ring.0.to_encrypted_bytes(password)?))
}

/// The ring without its private keys. It verifies and seals.
#[export(since = "1.0")]
fn pqh_keyring_public(ring: &Keyring) -> Result<Keyring> {
    Ok(Keyring(ring.0.public()))
}

/// The same keys under another policy.
#[export(since = "1.0")]
fn pqh_keyring_with_policy(ring: &Keyring, policy: &Policy) -> Result<Keyring> {
    Ok(Keyring(ring.0.with_policy(&policy.0)))
}

/// How many keys the ring has. Index 0 is the oldest.
#[export(since = "1.0")]
fn pqh_keyring_key_count(ring: Option<&Keyring>) -> usize {
    ring.map_or(0, |ring| ring.0.keys().len())
}

/// The public key at `index`. Past the end it is PQH_ERR_KEY_NOT_FOUND.
#[export(since = "1.0")]
fn pqh_keyring_key_at(ring: &Keyring, index: usize) -> Result<PublicKey> {
    Ok(PublicKey(ring.entry(index)?.public_key().clone()))
}

/// PQH_KEY_STAGED, PQH_KEY_PRIMARY or PQH_KEY_FORMER, or 0 past the end.
#[export(since = "1.0")]
fn pqh_keyring_key_state(ring: Option<&Keyring>, index: usize) -> u32 {
    match entry(ring, index).map(KeyringEntry::state) {
        Some(KeyState::Staged) => PQH_KEY_STAGED,
        Some(KeyState::Primary) => PQH_KEY_PRIMARY,
        Some(KeyState::Former) => PQH_KEY_FORMER,
        _ => 0,
    }
}

/// Whether the ring has the private half of the key at `index`.
#[export(since = "1.0")]
fn pqh_keyring_has_private_key(ring: Option<&Keyring>, index: usize) -> bool {
    entry(ring, index).is_some_and(KeyringEntry::has_private_key)
}

/// The ring with `key` staged at its end. The policy must use or accept the key's algorithm.
#[export(since = "1.0", detail)]
fn pqh_keyring_add(ring: &Keyring, key: &PrivateKey) -> Result<Keyring> {
    Ok(Keyring(ring.0.add(key.0.clone())?))
}

/// As pqh_keyring_add, for a public key.
#[export(since = "1.0", detail)]
fn pqh_keyring_add_public(ring: &Keyring, key: &PublicKey) -> Result<Keyring> {
    Ok(Keyring(ring.0.add_public(key.0.clone())?))
}

/// The ring with this key as the primary of its role. See pqh_public_key_fingerprint.
#[export(since = "1.0", detail)]
fn pqh_keyring_promote(ring: &Keyring, fingerprint: &[u8]) -> Result<Keyring> {
    Ok(Keyring(ring.0.promote(fingerprint)?))
}

/// The ring without this key, which must not be a primary. Data still sealed to it will not open.
#[export(since = "1.0", detail)]
fn pqh_keyring_retire(ring: &Keyring, fingerprint: &[u8]) -> Result<Keyring> {
    Ok(Keyring(ring.0.retire(fingerprint)?))
}

/// The ring with new primaries on the policy's algorithms. The old keys stay in it.
#[export(since = "1.0", detail)]
fn pqh_keyring_rotate(ring: &Keyring) -> Result<Keyring> {
    Ok(Keyring(ring.0.rotate()?))
}

/// Frees the ring. Each private key is wiped once no other handle holds it.
#[export(since = "1.0")]
fn pqh_keyring_free(ring: Option<Box<Keyring>>) {
    release(ring);
}
