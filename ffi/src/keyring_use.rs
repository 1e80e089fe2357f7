//! Signing and sealing with a keyring, under its policy.

use crate::algorithm::size;
use crate::boundary::{Buffer, Out, given, guard_with, input};
use crate::bytes::Bytes;
use crate::keyring::Keyring;
use crate::keys::PrivateKey;
use crate::status::{Failure, PQH_ERR_INTERNAL, Status};

/// Signs with the primary key. The signature is an ordinary one, which pqh_verify accepts.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_sign(
    ring: Option<&Keyring>,
    msg: *const u8,
    msg_len: usize,
    ctx: *const u8,
    ctx_len: usize,
    sig: *mut u8,
    sig_cap: usize,
    sig_len: *mut usize,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (msg, ctx, sig, detail) = unsafe {
        (
            input(msg, msg_len),
            input(ctx, ctx_len),
            Buffer::new(sig, sig_cap, sig_len),
            Out::new(detail),
        )
    };
    guard_with(detail, || {
        let (ring, msg, ctx, sig) = (&given(ring)?.0, msg?, ctx?, sig?);
        sig.require(size(ring.signing_key()?.algorithm().max_signature_len())?)?;
        sig.copy(&ring.sign(msg, ctx)?)
    })
}

/// Returns PQH_OK only if a key that the policy allows made the signature. `index` may be NULL;
/// otherwise it receives that key's index, or SIZE_MAX after a failure. As in pqh_verify, the
/// context comes before the signature.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_verify(
    ring: Option<&Keyring>,
    msg: *const u8,
    msg_len: usize,
    ctx: *const u8,
    ctx_len: usize,
    sig: *const u8,
    sig_len: usize,
    index: *mut usize,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (msg, ctx, sig, index, detail) = unsafe {
        (
            input(msg, msg_len),
            input(ctx, ctx_len),
            input(sig, sig_len),
            Out::new(index),
            Out::new(detail),
        )
    };
    guard_with(detail, || {
        let index = index.inspect(|index| index.set(usize::MAX));
        let ring = &given(ring)?.0;
        let matched = ring.verify(msg?, sig?, ctx?)?.fingerprint();
        if let Ok(index) = index {
            let position = ring
                .keys()
                .iter()
                .position(|key| key.fingerprint() == matched);
            index.set(position.ok_or(Failure::new(
                PQH_ERR_INTERNAL,
                "the matching key is not listed",
            ))?);
        }
        Ok(())
    })
}

/// The primary signing key, if the policy lets it sign; for pqh_signer_new.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_signing_key(
    ring: Option<&Keyring>,
    out: *mut *mut PrivateKey,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (out, detail) = unsafe { (Out::new(out), Out::new(detail)) };
    guard_with(detail, || {
        out?.give(PrivateKey(given(ring)?.0.signing_key()?.into()));
        Ok(())
    })
}

/// Encrypts to the primary key. `aad` is authenticated and not stored.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_seal(
    ring: Option<&Keyring>,
    plaintext: *const u8,
    plaintext_len: usize,
    aad: *const u8,
    aad_len: usize,
    sealed: *mut u8,
    sealed_cap: usize,
    sealed_len: *mut usize,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (plaintext, aad, sealed, detail) = unsafe {
        (
            input(plaintext, plaintext_len),
            input(aad, aad_len),
            Buffer::new(sealed, sealed_cap, sealed_len),
            Out::new(detail),
        )
    };
    guard_with(detail, || {
        let (ring, plaintext, aad) = (&given(ring)?.0, plaintext?, aad?);
        sealed?.fill(
            ring.sealed_len(plaintext.len())?,
            &[plaintext, aad],
            |out| ring.seal_into(plaintext, aad, out),
        )
    })
}

/// Decrypts with the key that `sealed` names. `sealed_len` bytes of capacity are always enough.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_open(
    ring: Option<&Keyring>,
    sealed: *const u8,
    sealed_len: usize,
    aad: *const u8,
    aad_len: usize,
    plaintext: *mut u8,
    plaintext_cap: usize,
    plaintext_len: *mut usize,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (sealed, aad, plaintext, detail) = unsafe {
        (
            input(sealed, sealed_len),
            input(aad, aad_len),
            Buffer::new(plaintext, plaintext_cap, plaintext_len),
            Out::new(detail),
        )
    };
    guard_with(detail, || {
        let (ring, sealed, aad) = (&given(ring)?.0, sealed?, aad?);
        plaintext?.fill(ring.opened_len(sealed)?, &[sealed, aad], |out| {
            ring.open_into(sealed, aad, out)
        })
    })
}

/// Seals the same plaintext again, to the primary key. The result can be longer than `sealed`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_rewrap(
    ring: Option<&Keyring>,
    sealed: *const u8,
    sealed_len: usize,
    aad: *const u8,
    aad_len: usize,
    out: *mut u8,
    out_cap: usize,
    out_len: *mut usize,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (sealed, aad, out, detail) = unsafe {
        (
            input(sealed, sealed_len),
            input(aad, aad_len),
            Buffer::new(out, out_cap, out_len),
            Out::new(detail),
        )
    };
    guard_with(detail, || {
        let (ring, sealed, aad) = (&given(ring)?.0, sealed?, aad?);
        out?.fill(ring.rewrapped_len(sealed)?, &[sealed, aad], |out| {
            ring.rewrap_into(sealed, aad, out)
        })
    })
}

/// The fingerprint of the key that `sealed` names. Only opening it shows that this is true.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_keyring_sealed_fingerprint(
    sealed: *const u8,
    sealed_len: usize,
    out: *mut u8,
    out_cap: usize,
    out_len: *mut usize,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (sealed, out, detail) = unsafe {
        (
            input(sealed, sealed_len),
            Buffer::new(out, out_cap, out_len),
            Out::new(detail),
        )
    };
    guard_with(detail, || {
        out?.copy(&pqhybrid::Keyring::sealed_fingerprint(sealed?)?)
    })
}
