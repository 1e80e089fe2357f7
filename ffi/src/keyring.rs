//! Keyrings: making, storing, listing and rotating them.

use pqhybrid::{KeyState, KeyringEntry};

use crate::boundary::{Out, given, guard, guard_with, input, optional, release};
use crate::bytes::Bytes;
use crate::keys::{PrivateKey, PublicKey};
use crate::policy::Policy;
use crate::status::{Failure, PQH_ERR_KEY_NOT_FOUND, Status};

/// The key was added and has not been promoted yet.
pub const PQH_KEY_STAGED: u32 = 1;
/// The key signs or seals.
pub const PQH_KEY_PRIMARY: u32 = 2;
/// The key was the primary once.
pub const PQH_KEY_FORMER: u32 = 3;

/// Keys under a policy, with one primary for signing and one for sealing. It is immutable: every
/// change gives a new ring, and the old one must still be freed.
pub struct Keyring(pub(crate) pqhybrid::Keyring);

fn entry(ring: Option<&Keyring>, index: usize) -> Option<&KeyringEntry> {
    ring?.0.keys().get(index)
}

/// An empty ring, for keys that you already have.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_new(
    policy: Option<&Policy>,
    out: *mut *mut Keyring,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let out = unsafe { Out::new(out) };
    guard(|| {
        out?.give(Keyring(pqhybrid::Keyring::new(&given(policy)?.0)));
        Ok(())
    })
}

/// A ring with a new primary key for each algorithm that the policy uses.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_generate(
    policy: Option<&Policy>,
    out: *mut *mut Keyring,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (out, detail) = unsafe { (Out::new(out), Out::new(detail)) };
    guard_with(detail, || {
        out?.give(Keyring(pqhybrid::Keyring::generate(&given(policy)?.0)?));
        Ok(())
    })
}

/// Reads a keyring file. `password` is NULL for a file without one. Keys that the policy refuses
/// still load, so that the ring can be rotated.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_parse(
    policy: Option<&Policy>,
    data: *const u8,
    data_len: usize,
    password: *const u8,
    password_len: usize,
    out: *mut *mut Keyring,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (data, password, out, detail) = unsafe {
        (
            input(data, data_len),
            optional(password, password_len),
            Out::new(out),
            Out::new(detail),
        )
    };
    guard_with(detail, || {
        out?.give(Keyring(pqhybrid::Keyring::parse(
            data?,
            &given(policy)?.0,
            password?,
        )?));
        Ok(())
    })
}

/// Writes the ring's file, with any private keys unencrypted. The policy is not part of it.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_export(
    ring: Option<&Keyring>,
    out: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let out = unsafe { Out::new(out) };
    guard(|| {
        out?.give(Bytes::copy_of(&given(ring)?.0.to_bytes()?));
        Ok(())
    })
}

/// Writes the ring's file under a password, which must not be empty.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_export_encrypted(
    ring: Option<&Keyring>,
    password: *const u8,
    password_len: usize,
    out: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (password, out) = unsafe { (input(password, password_len), Out::new(out)) };
    guard(|| {
        out?.give(Bytes::copy_of(
            &given(ring)?.0.to_encrypted_bytes(password?)?,
        ));
        Ok(())
    })
}

/// The ring without its private keys. It verifies and seals.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_public(
    ring: Option<&Keyring>,
    out: *mut *mut Keyring,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let out = unsafe { Out::new(out) };
    guard(|| {
        out?.give(Keyring(given(ring)?.0.public()));
        Ok(())
    })
}

/// The same keys under another policy.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_with_policy(
    ring: Option<&Keyring>,
    policy: Option<&Policy>,
    out: *mut *mut Keyring,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let out = unsafe { Out::new(out) };
    guard(|| {
        out?.give(Keyring(given(ring)?.0.with_policy(&given(policy)?.0)));
        Ok(())
    })
}

/// How many keys the ring has. Index 0 is the oldest.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_keyring_key_count(ring: Option<&Keyring>) -> usize {
    ring.map_or(0, |ring| ring.0.keys().len())
}

/// The public key at `index`. Past the end it is PQH_ERR_KEY_NOT_FOUND.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_key_at(
    ring: Option<&Keyring>,
    index: usize,
    out: *mut *mut PublicKey,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let out = unsafe { Out::new(out) };
    guard(|| {
        let (keys, out) = (given(ring)?.0.keys(), out?);
        let entry = keys
            .get(index)
            .ok_or(Failure::new(PQH_ERR_KEY_NOT_FOUND, "no such index"))?;
        out.give(PublicKey(entry.public_key().clone()));
        Ok(())
    })
}

/// PQH_KEY_STAGED, PQH_KEY_PRIMARY or PQH_KEY_FORMER, or 0 past the end.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_keyring_key_state(ring: Option<&Keyring>, index: usize) -> u32 {
    match entry(ring, index).map(KeyringEntry::state) {
        Some(KeyState::Staged) => PQH_KEY_STAGED,
        Some(KeyState::Primary) => PQH_KEY_PRIMARY,
        Some(KeyState::Former) => PQH_KEY_FORMER,
        _ => 0,
    }
}

/// Whether the ring has the private half of the key at `index`.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_keyring_has_private_key(ring: Option<&Keyring>, index: usize) -> bool {
    entry(ring, index).is_some_and(KeyringEntry::has_private_key)
}

/// The ring with `key` staged at its end. The policy must use or accept the key's algorithm.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_add(
    ring: Option<&Keyring>,
    key: Option<&PrivateKey>,
    out: *mut *mut Keyring,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (out, detail) = unsafe { (Out::new(out), Out::new(detail)) };
    guard_with(detail, || {
        out?.give(Keyring(given(ring)?.0.add(given(key)?.0.clone())?));
        Ok(())
    })
}

/// As pqh_keyring_add, for a public key.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_add_public(
    ring: Option<&Keyring>,
    key: Option<&PublicKey>,
    out: *mut *mut Keyring,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (out, detail) = unsafe { (Out::new(out), Out::new(detail)) };
    guard_with(detail, || {
        out?.give(Keyring(given(ring)?.0.add_public(given(key)?.0.clone())?));
        Ok(())
    })
}

/// The ring with this key as the primary of its role. See pqh_public_key_fingerprint.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_promote(
    ring: Option<&Keyring>,
    fingerprint: *const u8,
    fingerprint_len: usize,
    out: *mut *mut Keyring,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (fingerprint, out, detail) = unsafe {
        (
            input(fingerprint, fingerprint_len),
            Out::new(out),
            Out::new(detail),
        )
    };
    guard_with(detail, || {
        out?.give(Keyring(given(ring)?.0.promote(fingerprint?)?));
        Ok(())
    })
}

/// The ring without this key, which must not be a primary. Data still sealed to it will not open.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_retire(
    ring: Option<&Keyring>,
    fingerprint: *const u8,
    fingerprint_len: usize,
    out: *mut *mut Keyring,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (fingerprint, out, detail) = unsafe {
        (
            input(fingerprint, fingerprint_len),
            Out::new(out),
            Out::new(detail),
        )
    };
    guard_with(detail, || {
        out?.give(Keyring(given(ring)?.0.retire(fingerprint?)?));
        Ok(())
    })
}

/// The ring with new primaries on the policy's algorithms. The old keys stay in it.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_rotate(
    ring: Option<&Keyring>,
    out: *mut *mut Keyring,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (out, detail) = unsafe { (Out::new(out), Out::new(detail)) };
    guard_with(detail, || {
        out?.give(Keyring(given(ring)?.0.rotate()?));
        Ok(())
    })
}

/// Frees the ring. Each private key is wiped once no other handle holds it.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_keyring_free(ring: Option<Box<Keyring>>) {
    release(ring);
}
