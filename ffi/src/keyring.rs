//! Keyrings: making, storing and rotating them.

use std::ffi::CStr;

use pqhybrid_export::export;

use crate::algorithm::kind_of;
use crate::boundary::release;
use crate::bytes::Bytes;
use crate::keys::{PrivateKey, PublicKey};
use crate::policy::Policy;
use crate::status::{Failure, Result};

/// Keys under a policy, with one primary for signing and one for sealing. It is immutable: every
/// change gives a new ring, and the old one must still be freed.
pub struct Keyring(pub(crate) pqhybrid::Keyring);

/// An empty ring, for keys that you already have.
#[export(since = "1.0")]
fn pqh_keyring_new(policy: &Policy) -> Result<Keyring> {
    Ok(Keyring(pqhybrid::Keyring::new(&policy.0)))
}

/// A ring with a new primary key for each role that the policy uses.
#[export(since = "1.0", detail)]
fn pqh_keyring_generate(policy: &Policy) -> Result<Keyring> {
    Ok(Keyring(pqhybrid::Keyring::generate(&policy.0)?))
}

/// Reads a keyring file, or a set of JSON Web Keys, whose keys are all staged. `password` is NULL for
/// a file without one. Keys that the policy refuses still load, so that the ring can be rotated.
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

/// Writes the public keys that the policy lets verify, as a set of JSON Web Keys. Each has a "kid":
/// the one that it came with, or else its thumbprint (RFC 7638). It is PQH_ERR_UNSUPPORTED if one
/// of them has no such form.
#[export(since = "1.1", detail)]
fn pqh_keyring_export_jwks(ring: &Keyring) -> Result<Bytes> {
    Ok(Bytes::copy_of(ring.0.to_jwks()?.as_bytes()))
}

/// The format of the ring's file: 1 or 2. A new ring has format 2, which release 0.1 cannot read. A
/// ring that was read in format 1 keeps it until pqh_keyring_upgrade, or until a change that format
/// 1 cannot hold, such as a label.
#[export(since = "1.1")]
fn pqh_keyring_format(ring: Option<&Keyring>) -> u32 {
    ring.map_or(0, |ring| ring.0.format().into())
}

/// The same ring in format 2.
#[export(since = "1.1")]
fn pqh_keyring_upgrade(ring: &Keyring) -> Result<Keyring> {
    Ok(Keyring(ring.0.upgrade()))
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

/// The ring with `key` staged at its end. The policy must use or accept the key's algorithm.
/// If the ring holds the key's public half alone, that entry gains the private half in its place.
#[export(since = "1.0", detail)]
fn pqh_keyring_add(ring: &Keyring, key: &PrivateKey) -> Result<Keyring> {
    Ok(Keyring(ring.0.add(key.0.clone())?))
}

/// As pqh_keyring_add, for a public key.
#[export(since = "1.0", detail)]
fn pqh_keyring_add_public(ring: &Keyring, key: &PublicKey) -> Result<Keyring> {
    Ok(Keyring(ring.0.add_public(key.0.clone())?))
}

/// The ring with a note for people on this key: up to 255 bytes of UTF-8, with no control
/// characters. An empty label removes the note. Labels are in the ring's public form too.
#[export(since = "1.1", detail)]
fn pqh_keyring_with_label(ring: &Keyring, fingerprint: &[u8], label: &CStr) -> Result<Keyring> {
    let not_text = |_| Failure::invalid_input("the label is not UTF-8");
    let label = label.to_str().map_err(not_text)?;
    Ok(Keyring(ring.0.with_label(fingerprint, label)?))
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

/// As pqh_keyring_rotate, only for signing (PQH_KIND_SIGNATURE) or only for sealing (PQH_KIND_KEM).
#[export(since = "1.1", detail)]
fn pqh_keyring_rotate_role(ring: &Keyring, kind: u32) -> Result<Keyring> {
    Ok(Keyring(ring.0.rotate_role(kind_of(kind)?)?))
}

/// Frees the ring. Each private key is wiped once no other handle holds it.
#[export(since = "1.0")]
fn pqh_keyring_free(ring: Option<Box<Keyring>>) {
    release(ring);
}
