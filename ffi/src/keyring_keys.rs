//! The keys of a keyring: listing them, and taking them out.

use pqhybrid::{KeyState, KeyringEntry};
use pqhybrid_export::export;

use crate::bytes::Bytes;
use crate::keyring::Keyring;
use crate::keys::{PrivateKey, PublicKey};
use crate::policy::permission;
use crate::status::{Failure, PQH_ERR_INTERNAL, PQH_ERR_KEY_NOT_FOUND, Result};

/// The key was added and has not been promoted yet.
pub const PQH_KEY_STAGED: u32 = 1;
/// The key signs or seals.
pub const PQH_KEY_PRIMARY: u32 = 2;
/// The key was the primary once.
pub const PQH_KEY_FORMER: u32 = 3;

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

/// How many keys the ring lists. Index 0 is the oldest. A key whose algorithm needs a later release
/// is not listed, though it stays in the ring and in its file.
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

/// What the ring's policy lets the key at `index` do, as a PQH_PERMISSION_ value.
#[export(since = "1.1")]
fn pqh_keyring_key_permission(ring: Option<&Keyring>, index: usize) -> u32 {
    let policy = ring.map(|ring| ring.0.policy());
    permission(policy, entry(ring, index).map(KeyringEntry::algorithm))
}

/// Whether the ring has the private half of the key at `index`.
#[export(since = "1.0")]
fn pqh_keyring_has_private_key(ring: Option<&Keyring>, index: usize) -> bool {
    entry(ring, index).is_some_and(KeyringEntry::has_private_key)
}

/// When the key at `index` was added to the ring, in seconds since 1970 (UTC), or 0 if that was not
/// recorded.
#[export(since = "1.1")]
fn pqh_keyring_key_created(ring: Option<&Keyring>, index: usize) -> u64 {
    let created = entry(ring, index).and_then(KeyringEntry::created);
    created.unwrap_or(0)
}

/// The note that pqh_keyring_with_label put on the key at `index`, or empty text.
#[export(since = "1.1")]
fn pqh_keyring_key_label(ring: &Keyring, index: usize) -> Result<Bytes> {
    let label = ring.entry(index)?.label().unwrap_or_default();
    Ok(Bytes::copy_of(label.as_bytes()))
}

/// The "kid" of the JSON Web Key that the key at `index` came from, or empty text.
#[export(since = "1.1")]
fn pqh_keyring_key_kid(ring: &Keyring, index: usize) -> Result<Bytes> {
    let kid = ring.entry(index)?.kid().unwrap_or_default();
    Ok(Bytes::copy_of(kid.as_bytes()))
}

/// Takes out the private key with this fingerprint. The policy does not apply to what you do with it.
#[export(since = "1.1", detail)]
fn pqh_keyring_export_private_key(ring: &Keyring, fingerprint: &[u8]) -> Result<PrivateKey> {
    Ok(PrivateKey(ring.0.export_private_key(fingerprint)?))
}
