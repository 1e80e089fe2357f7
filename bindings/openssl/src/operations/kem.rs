//! `provider-kem(7)`.

use std::ffi::c_int;

use pqhybrid::{DecapsulationKey, EncapsulationKey};

use crate::abi::buffer::{self, Output};
use crate::abi::params::{Param, Params};
use crate::abi::types::{Dispatch, dispatch, free};
use crate::failure::{Reason, Result};
use crate::key::Key;
use crate::provider::Provider;

pub static FUNCTIONS: &[Dispatch] = &dispatch! {
    NEWCTX = 1 => new,
    ENCAPSULATE_INIT = 2 => encapsulate_init,
    ENCAPSULATE = 3 => encapsulate,
    DECAPSULATE_INIT = 4 => decapsulate_init,
    DECAPSULATE = 5 => decapsulate,
    FREECTX = 6 => free::<Context>,
    DUPCTX = 7 => duplicate,
    SET_CTX_PARAMS = 10 => set_params,
    SETTABLE_CTX_PARAMS = 11 => settable_params,
};

#[derive(Clone)]
struct Context {
    provider: &'static Provider,
    role: Option<Role>,
}

#[derive(Clone)]
enum Role {
    Sender(EncapsulationKey),
    Recipient(DecapsulationKey),
}

extern "C" fn new(provider: &'static Provider) -> Option<Box<Context>> {
    provider.host.object(|| {
        Ok(Context {
            provider,
            role: None,
        })
    })
}

extern "C" fn duplicate(context: &Context) -> Option<Box<Context>> {
    context.provider.host.object(|| Ok(context.clone()))
}

extern "C" fn encapsulate_init(context: &mut Context, key: &Key, params: Params<'_>) -> c_int {
    key.provider.host.status(|| {
        context.role = None;
        refuse_options(params)?;
        context.role = Some(Role::Sender(key.require_public()?.clone().try_into()?));
        Ok(())
    })
}

extern "C" fn decapsulate_init(context: &mut Context, key: &Key, params: Params<'_>) -> c_int {
    key.provider.host.status(|| {
        context.role = None;
        refuse_options(params)?;
        context.role = Some(Role::Recipient(key.require_private()?.clone().try_into()?));
        Ok(())
    })
}

/// The KEM calls pass a buffer's capacity in, and take its length out, through one pointer. The
/// manual of 3.0 promises no capacity, so ours asks for it: a length left at 0 is refused.
///
/// # Safety
///
/// Unless NULL, `data` must be writable for `len` bytes.
unsafe fn output(data: *mut u8, len: Option<&mut usize>) -> Output<'_> {
    // A size query leaves the length uninitialised.
    let capacity = if data.is_null() {
        0
    } else {
        len.as_deref().copied().unwrap_or(0)
    };
    // SAFETY: the caller's promise.
    unsafe { Output::new(data, capacity, len) }
}

unsafe extern "C" fn encapsulate(
    context: &Context,
    ciphertext: *mut u8,
    ciphertext_len: Option<&mut usize>,
    secret: *mut u8,
    secret_len: Option<&mut usize>,
) -> c_int {
    // SAFETY: the caller has set each length to its buffer's size, or by a size query.
    let (ciphertext, secret) = unsafe {
        (
            output(ciphertext, ciphertext_len),
            output(secret, secret_len),
        )
    };
    context.provider.host.status(|| {
        let Some(Role::Sender(key)) = &context.role else {
            return Err(Reason::InvalidArgument.with("not initialised for encapsulation"));
        };
        let ciphertext_size = key.algorithm().ciphertext_len().unwrap_or(0);
        if ciphertext.is_size_query() {
            ciphertext.report(ciphertext_size);
            secret.report(key.algorithm().shared_secret_len().unwrap_or(0));
            return Ok(());
        }
        // Checked first, so that no secret is left in the caller's buffer after a failure.
        ciphertext.require(ciphertext_size)?;
        let (shared_secret, encapsulated) = key.encapsulate()?;
        secret.write(&shared_secret)?;
        ciphertext.write(&encapsulated)
    })
}

unsafe extern "C" fn decapsulate(
    context: &Context,
    secret: *mut u8,
    secret_len: Option<&mut usize>,
    ciphertext: *const u8,
    ciphertext_len: usize,
) -> c_int {
    // SAFETY: the caller has set each length to its buffer's size, or by a size query.
    let (secret, ciphertext) = unsafe {
        (
            output(secret, secret_len),
            buffer::input(ciphertext, ciphertext_len),
        )
    };
    context.provider.host.status(|| {
        let Some(Role::Recipient(key)) = &context.role else {
            return Err(Reason::InvalidArgument.with("not initialised for decapsulation"));
        };
        if secret.is_size_query() {
            secret.report(key.algorithm().shared_secret_len().unwrap_or(0));
            return Ok(());
        }
        secret.write(&key.decapsulate(ciphertext?)?)
    })
}

/// The options of OpenSSL's own KEMs, none of which we can honour.
fn refuse_options(mut params: Params<'_>) -> Result<()> {
    params.try_for_each(|param| match param.name() {
        b"ikme" => Err(param.unsupported("is refused: callers pass no randomness")),
        b"operation" => Err(param.unsupported("is refused: each KEM has one mode")),
        _ => Ok(()),
    })
}

extern "C" fn set_params(context: &Context, params: Params<'_>) -> c_int {
    context.provider.host.status(|| refuse_options(params))
}

extern "C" fn settable_params() -> Params<'static> {
    static LIST: &[Param] = &[Param::END];
    Params::new(LIST)
}
