//! Shared secrets, by key encapsulation or by Diffie-Hellman.

use pqhybrid::{AgreementKey, DecapsulationKey, EncapsulationKey};

use crate::algorithm::size;
use crate::boundary::{Buffer, given, guard, input};
use crate::keys::{PrivateKey, PublicKey};
use crate::status::Status;

/// Makes a shared secret, and the ciphertext that gives the same secret to the key's owner.
/// If either buffer is too small, both lengths are set to what is needed.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_encapsulate(
    key: Option<&PublicKey>,
    secret: *mut u8,
    secret_cap: usize,
    secret_len: *mut usize,
    ct: *mut u8,
    ct_cap: usize,
    ct_len: *mut usize,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (secret, ct) = unsafe {
        (
            Buffer::new(secret, secret_cap, secret_len),
            Buffer::new(ct, ct_cap, ct_len),
        )
    };
    guard(|| {
        let (secret, ct) = (secret?, ct?);
        let key: EncapsulationKey = given(key)?.role()?;
        Buffer::require_both([
            (&secret, size(key.algorithm().shared_secret_len())?),
            (&ct, size(key.algorithm().ciphertext_len())?),
        ])?;
        let (shared_secret, ciphertext) = key.encapsulate()?;
        ct.copy(&ciphertext)?;
        secret.copy(&shared_secret)
    })
}

/// Recovers the shared secret. PQH_OK does not mean that the ciphertext was genuine: a damaged one
/// of the right length usually gives a different secret and no error.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_decapsulate(
    key: Option<&PrivateKey>,
    ct: *const u8,
    ct_len: usize,
    secret: *mut u8,
    secret_cap: usize,
    secret_len: *mut usize,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (ct, secret) = unsafe {
        (
            input(ct, ct_len),
            Buffer::new(secret, secret_cap, secret_len),
        )
    };
    guard(|| {
        let (ct, secret) = (ct?, secret?);
        let key: DecapsulationKey = given(key)?.role()?;
        secret.require(size(key.algorithm().shared_secret_len())?)?;
        secret.copy(&key.decapsulate(ct)?)
    })
}

/// Diffie-Hellman with a peer's key of the same algorithm. The result is not uniformly random:
/// pass it through a key derivation function.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_agree(
    key: Option<&PrivateKey>,
    peer: Option<&PublicKey>,
    secret: *mut u8,
    secret_cap: usize,
    secret_len: *mut usize,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let secret = unsafe { Buffer::new(secret, secret_cap, secret_len) };
    guard(|| {
        let secret = secret?;
        let key: AgreementKey = given(key)?.role()?;
        let peer = given(peer)?.role()?;
        secret.require(size(key.algorithm().shared_secret_len())?)?;
        secret.copy(&key.agree(&peer)?)
    })
}
