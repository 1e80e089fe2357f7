//! Signatures on a message that is all in memory.

use pqhybrid::{SigningKey, VerifyingKey, ecdsa};

use crate::algorithm::{Alg, size};
use crate::boundary::{Buffer, given, guard, input};
use crate::keys::{PrivateKey, PublicKey};
use crate::status::Status;

/// Signs `msg` under the context `ctx`, of at most 255 bytes. A non-empty context is an error
/// unless pqh_alg_takes_context; it is never dropped. `sig_cap` must be at least
/// pqh_alg_max_signature_len, though a signature with ECDSA in it can be shorter.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_sign(
    key: Option<&PrivateKey>,
    msg: *const u8,
    msg_len: usize,
    ctx: *const u8,
    ctx_len: usize,
    sig: *mut u8,
    sig_cap: usize,
    sig_len: *mut usize,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (msg, ctx, sig) = unsafe {
        (
            input(msg, msg_len),
            input(ctx, ctx_len),
            Buffer::new(sig, sig_cap, sig_len),
        )
    };
    guard(|| {
        let (msg, ctx, sig) = (msg?, ctx?, sig?);
        let key: SigningKey = given(key)?.role()?;
        sig.require(size(key.algorithm().max_signature_len())?)?;
        sig.copy(&key.sign(msg, ctx)?)
    })
}

/// Returns PQH_OK, which is 0, only for a valid signature. Compare with PQH_OK: other errors than
/// PQH_ERR_INVALID_SIGNATURE also mean that nothing was verified.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_verify(
    key: Option<&PublicKey>,
    msg: *const u8,
    msg_len: usize,
    ctx: *const u8,
    ctx_len: usize,
    sig: *const u8,
    sig_len: usize,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (msg, ctx, sig) = unsafe {
        (
            input(msg, msg_len),
            input(ctx, ctx_len),
            input(sig, sig_len),
        )
    };
    guard(|| {
        Ok(given(key)?
            .role::<VerifyingKey>()?
            .verify(msg?, sig?, ctx?)?)
    })
}

/// Signs a digest of 32, 48 or 64 bytes. ECDSA only. pqh_verify accepts the signature only if
/// you used the hash in the algorithm's name.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_sign_digest(
    key: Option<&PrivateKey>,
    digest: *const u8,
    digest_len: usize,
    sig: *mut u8,
    sig_cap: usize,
    sig_len: *mut usize,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (digest, sig) = unsafe {
        (
            input(digest, digest_len),
            Buffer::new(sig, sig_cap, sig_len),
        )
    };
    guard(|| {
        let (digest, sig) = (digest?, sig?);
        let key: SigningKey = given(key)?.role()?;
        sig.require(size(key.algorithm().max_signature_len())?)?;
        sig.copy(&key.sign_digest(digest)?)
    })
}

/// Verifies an ECDSA signature on a digest. Compute the digest yourself: anyone can make a
/// signature that is valid for some digest.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_verify_digest(
    key: Option<&PublicKey>,
    digest: *const u8,
    digest_len: usize,
    sig: *const u8,
    sig_len: usize,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (digest, sig) = unsafe { (input(digest, digest_len), input(sig, sig_len)) };
    guard(|| {
        Ok(given(key)?
            .role::<VerifyingKey>()?
            .verify_digest(digest?, sig?)?)
    })
}

/// Converts an ECDSA signature from DER, which this library uses, to the fixed-width r and s of
/// IEEE P1363, JOSE and WebCrypto.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_ecdsa_der_to_p1363(
    alg: Option<&Alg>,
    sig: *const u8,
    sig_len: usize,
    out: *mut u8,
    out_cap: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (sig, out) = unsafe { (input(sig, sig_len), Buffer::new(out, out_cap, out_len)) };
    guard(|| out?.copy(&ecdsa::der_to_p1363(given(alg)?.core, sig?)?))
}

/// Converts an ECDSA signature from IEEE P1363 to DER.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_ecdsa_p1363_to_der(
    alg: Option<&Alg>,
    sig: *const u8,
    sig_len: usize,
    out: *mut u8,
    out_cap: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (sig, out) = unsafe { (input(sig, sig_len), Buffer::new(out, out_cap, out_len)) };
    guard(|| out?.copy(&ecdsa::p1363_to_der(given(alg)?.core, sig?)?))
}
