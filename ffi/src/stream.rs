//! Signatures on a message that arrives in pieces.

use pqhybrid::{SigningKey, VerifyingKey};

use crate::algorithm::size;
use crate::boundary::{Buffer, Out, given, guard, guard_with, input, release};
use crate::bytes::Bytes;
use crate::keys::{PrivateKey, PublicKey};
use crate::status::{Failure, Status};

const ENDED: Failure = Failure::invalid_input("the stream has finished or failed");

/// A signature in the making.
pub struct Signer {
    // Taken out for each update and put back on success, so a piece can never go missing unseen.
    state: Option<Box<pqhybrid::Signer>>,
    max_signature_len: usize,
}

/// A verification in progress.
pub struct Verifier(Option<Box<pqhybrid::Verifier>>);

/// Starts a signature. The result is an ordinary one, which pqh_verify accepts.
/// PQH_ERR_UNSUPPORTED unless pqh_alg_can_stream.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_signer_new(
    key: Option<&PrivateKey>,
    ctx: *const u8,
    ctx_len: usize,
    out: *mut *mut Signer,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (ctx, out, detail) = unsafe { (input(ctx, ctx_len), Out::new(out), Out::new(detail)) };
    guard_with(detail, || {
        let key: SigningKey = given(key)?.role()?;
        out?.give(Signer {
            state: Some(Box::new(key.signer(ctx?)?)),
            max_signature_len: size(key.algorithm().max_signature_len())?,
        });
        Ok(())
    })
}

/// Adds the next piece of the message. After a failure the signer refuses every call.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_signer_update(
    signer: Option<&mut Signer>,
    data: *const u8,
    data_len: usize,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let data = unsafe { input(data, data_len) };
    guard(|| {
        let signer = given(signer)?;
        let mut state = signer.state.take().ok_or(ENDED)?;
        state.update(data?);
        signer.state = Some(state);
        Ok(())
    })
}

/// Signs what was added, once; later calls are PQH_ERR_INVALID_INPUT. A buffer that is too small
/// leaves the signer as it was. The signer must still be freed.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_signer_finish(
    signer: Option<&mut Signer>,
    sig: *mut u8,
    sig_cap: usize,
    sig_len: *mut usize,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let sig = unsafe { Buffer::new(sig, sig_cap, sig_len) };
    guard(|| {
        let (signer, sig) = (given(signer)?, sig?);
        signer.state.as_ref().ok_or(ENDED)?;
        sig.require(signer.max_signature_len)?;
        sig.copy(&signer.state.take().ok_or(ENDED)?.finish()?)
    })
}

/// Frees the signer, finished or not.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_signer_free(signer: Option<Box<Signer>>) {
    release(signer);
}

/// Starts a verification. PQH_ERR_UNSUPPORTED unless pqh_alg_can_stream.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_verifier_new(
    key: Option<&PublicKey>,
    ctx: *const u8,
    ctx_len: usize,
    out: *mut *mut Verifier,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (ctx, out, detail) = unsafe { (input(ctx, ctx_len), Out::new(out), Out::new(detail)) };
    guard_with(detail, || {
        let key: VerifyingKey = given(key)?.role()?;
        out?.give(Verifier(Some(Box::new(key.verifier(ctx?)?))));
        Ok(())
    })
}

/// Adds the next piece of the message. After a failure the verifier refuses every call.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_verifier_update(
    verifier: Option<&mut Verifier>,
    data: *const u8,
    data_len: usize,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let data = unsafe { input(data, data_len) };
    guard(|| {
        let verifier = given(verifier)?;
        let mut state = verifier.0.take().ok_or(ENDED)?;
        state.update(data?);
        verifier.0 = Some(state);
        Ok(())
    })
}

/// Checks `sig` against what was added, once, as pqh_verify does. Until this returns PQH_OK, no
/// piece of the message can be trusted. The verifier must still be freed.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_verifier_verify(
    verifier: Option<&mut Verifier>,
    sig: *const u8,
    sig_len: usize,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let sig = unsafe { input(sig, sig_len) };
    guard(|| Ok(given(verifier)?.0.take().ok_or(ENDED)?.verify(sig?)?))
}

/// Frees the verifier, finished or not.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_verifier_free(verifier: Option<Box<Verifier>>) {
    release(verifier);
}
