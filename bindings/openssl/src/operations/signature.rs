//! `provider-signature(7)`.
//!
//! OpenSSL has three families of calls: plain, `digest_*`, and since 3.4 `*_message_*`. Our
//! algorithms sign the message itself, so all three mean the same here.

use std::ffi::c_int;

use der::Encode;
use spki::{AlgorithmIdentifierRef, ObjectIdentifier};

use super::message::{Message, Role};
use crate::abi::buffer::{self, Output};
use crate::abi::params::{Param, Params, Requests};
use crate::abi::types::{Dispatch, Text, dispatch, free};
use crate::failure::{Failure, Reason, Result};
use crate::key::Key;
use crate::provider::Provider;

pub static FUNCTIONS: &[Dispatch] = &dispatch! {
    NEWCTX = 1 => new,
    SIGN_INIT = 2 => sign_init,
    SIGN = 3 => sign,
    VERIFY_INIT = 4 => verify_init,
    VERIFY = 5 => verify,
    DIGEST_SIGN_INIT = 8 => digest_sign_init,
    DIGEST_SIGN_UPDATE = 9 => update,
    DIGEST_SIGN_FINAL = 10 => sign_final,
    DIGEST_SIGN = 11 => sign,
    DIGEST_VERIFY_INIT = 12 => digest_verify_init,
    DIGEST_VERIFY_UPDATE = 13 => update,
    DIGEST_VERIFY_FINAL = 14 => digest_verify_final,
    DIGEST_VERIFY = 15 => verify,
    FREECTX = 16 => free::<Context>,
    DUPCTX = 17 => duplicate,
    GET_CTX_PARAMS = 18 => get_params,
    GETTABLE_CTX_PARAMS = 19 => gettable_params,
    SET_CTX_PARAMS = 20 => set_params,
    SETTABLE_CTX_PARAMS = 21 => settable_params,
    SIGN_MESSAGE_INIT = 27 => sign_init,
    SIGN_MESSAGE_UPDATE = 28 => update,
    SIGN_MESSAGE_FINAL = 29 => sign_final,
    VERIFY_MESSAGE_INIT = 30 => verify_init,
    VERIFY_MESSAGE_UPDATE = 31 => update,
    VERIFY_MESSAGE_FINAL = 32 => verify_message_final,
};

#[derive(Clone)]
struct Context {
    provider: &'static Provider,
    role: Option<Role>,
    context_string: Vec<u8>,
    message: Message,
    /// What `verify_message_final` checks; it arrives as a parameter.
    signature: Vec<u8>,
}

/// One of the host's buffers, or why it cannot be read.
type Input<'a> = Result<&'a [u8]>;

fn not_initialised() -> Failure {
    Reason::InvalidArgument.with("the operation has no key, or has refused an option")
}

impl Context {
    /// With no key, starts a new message under the same key and context string.
    fn init(
        &mut self,
        role: Result<Option<Role>>,
        digest: &[u8],
        params: Params<'_>,
    ) -> Result<()> {
        let earlier = self.role.take();
        let role = role?.or(earlier).ok_or_else(not_initialised)?;
        self.check_digest(&role, digest)?;
        self.role = Some(role);
        self.message = Message::NotStarted;
        self.apply(params)
    }

    /// Accepting a digest that we do not apply would sign something else than was asked for. The
    /// exception is the nominal one, which an old host passes when it verifies a certificate.
    fn check_digest(&self, role: &Role, digest: &[u8]) -> Result<()> {
        let is_nominal = || {
            let mut names = self
                .provider
                .release
                .nominal_digest(role.algorithm())
                .into_iter()
                .flatten();
            names.any(|name| digest.eq_ignore_ascii_case(name.as_bytes()))
        };
        if digest.is_empty() || (matches!(role, Role::Verify(_)) && is_nominal()) {
            return Ok(());
        }
        Err(Reason::Unsupported.with(format!(
            "{} signs the message itself and takes no digest",
            role.algorithm()
        )))
    }

    /// A refused option takes the key away, for the sake of callers who do not check.
    fn apply(&mut self, mut params: Params<'_>) -> Result<()> {
        params
            .try_for_each(|param| self.apply_one(param))
            .inspect_err(|_| self.role = None)
    }

    fn apply_one(&mut self, param: &Param<'_>) -> Result<()> {
        let only = |value, why| match param.get_number()? {
            given if given == value => Ok(()),
            _ => Err(param.unsupported(why)),
        };
        match param.name() {
            b"context-string" => {
                if !matches!(self.message, Message::NotStarted) {
                    return Err(param.unsupported("must be set before the message"));
                }
                let context = param.get_octets()?;
                let role = self.role.as_ref().ok_or_else(not_initialised)?;
                role.check_context(context)?;
                self.context_string = context.to_vec();
                Ok(())
            }
            b"signature" => {
                self.signature = param.get_octets()?.to_vec();
                Ok(())
            }
            b"digest" if param.get_text()?.is_empty() => Ok(()),
            b"digest" => Err(param.unsupported("is refused: the message itself is signed")),
            b"deterministic" => only(0, "must be 0: signing is always randomised"),
            b"message-encoding" => only(1, "must be 1: the message is always encoded"),
            b"mu" => only(0, "must be 0: the input is always the message"),
            b"test-entropy" => Err(param.unsupported("is refused: callers pass no randomness")),
            _ => Ok(()),
        }
    }

    /// `whole` is the input of a one-shot call.
    fn sign(&mut self, output: Output<'_>, whole: Option<Input<'_>>) -> c_int {
        self.provider.host.status(|| {
            let role = self.role.as_ref().ok_or_else(not_initialised)?;
            let size = role.algorithm().max_signature_len().unwrap_or(0);
            if output.is_size_query() {
                output.report(size);
                return Ok(());
            }
            // Checked first, or a buffer that is too small would sometimes do, as sizes vary.
            output.require(size)?;
            output.write(
                &self
                    .message
                    .sign(role, &self.context_string, whole.transpose()?)?,
            )
        })
    }

    fn verify(&mut self, signature: Option<Input<'_>>, whole: Option<Input<'_>>) -> c_int {
        self.provider.host.verdict(|| {
            let role = self.role.as_ref().ok_or_else(not_initialised)?;
            let signature = signature.transpose()?.unwrap_or(&self.signature);
            self.message
                .verify(role, &self.context_string, whole.transpose()?, signature)
        })
    }
}

fn signing(key: Option<&Key>) -> Result<Option<Role>> {
    key.map(|key| Ok(Role::Sign(key.require_private()?.clone().try_into()?)))
        .transpose()
}

fn verifying(key: Option<&Key>) -> Result<Option<Role>> {
    key.map(|key| Ok(Role::Verify(key.require_public()?.clone().try_into()?)))
        .transpose()
}

extern "C" fn new(provider: &'static Provider) -> Option<Box<Context>> {
    provider.host.object(|| {
        Ok(Context {
            provider,
            role: None,
            context_string: Vec::new(),
            message: Message::NotStarted,
            signature: Vec::new(),
        })
    })
}

extern "C" fn duplicate(context: &Context) -> Option<Box<Context>> {
    context.provider.host.object(|| Ok(context.clone()))
}

extern "C" fn sign_init(context: &mut Context, key: Option<&Key>, params: Params<'_>) -> c_int {
    context
        .provider
        .host
        .status(|| context.init(signing(key), b"", params))
}

extern "C" fn verify_init(context: &mut Context, key: Option<&Key>, params: Params<'_>) -> c_int {
    context
        .provider
        .host
        .status(|| context.init(verifying(key), b"", params))
}

extern "C" fn digest_sign_init(
    context: &mut Context,
    digest: Text<'_>,
    key: Option<&Key>,
    params: Params<'_>,
) -> c_int {
    context
        .provider
        .host
        .status(|| context.init(signing(key), digest.bytes(), params))
}

extern "C" fn digest_verify_init(
    context: &mut Context,
    digest: Text<'_>,
    key: Option<&Key>,
    params: Params<'_>,
) -> c_int {
    context
        .provider
        .host
        .status(|| context.init(verifying(key), digest.bytes(), params))
}

unsafe extern "C" fn update(context: &mut Context, piece: *const u8, len: usize) -> c_int {
    // SAFETY: the host passes the buffer with its size.
    let piece = unsafe { buffer::input(piece, len) };
    context.provider.host.status(|| {
        let role = context.role.as_ref().ok_or_else(not_initialised)?;
        let piece = piece.inspect_err(|_| context.message = Message::Broken)?;
        context.message.update(role, &context.context_string, piece)
    })
}

unsafe extern "C" fn sign(
    context: &mut Context,
    signature: *mut u8,
    written: Option<&mut usize>,
    capacity: usize,
    message: *const u8,
    message_len: usize,
) -> c_int {
    // SAFETY: the host passes each buffer with its size.
    let (output, message) = unsafe {
        (
            Output::new(signature, capacity, written),
            buffer::input(message, message_len),
        )
    };
    context.sign(output, Some(message))
}

unsafe extern "C" fn sign_final(
    context: &mut Context,
    signature: *mut u8,
    written: Option<&mut usize>,
    capacity: usize,
) -> c_int {
    // SAFETY: the host passes the buffer with its size.
    context.sign(unsafe { Output::new(signature, capacity, written) }, None)
}

unsafe extern "C" fn verify(
    context: &mut Context,
    signature: *const u8,
    signature_len: usize,
    message: *const u8,
    message_len: usize,
) -> c_int {
    // SAFETY: the host passes each buffer with its size.
    let (signature, message) = unsafe {
        (
            buffer::input(signature, signature_len),
            buffer::input(message, message_len),
        )
    };
    context.verify(Some(signature), Some(message))
}

unsafe extern "C" fn digest_verify_final(
    context: &mut Context,
    signature: *const u8,
    len: usize,
) -> c_int {
    // SAFETY: the host passes the buffer with its size.
    context.verify(Some(unsafe { buffer::input(signature, len) }), None)
}

extern "C" fn verify_message_final(context: &mut Context) -> c_int {
    context.verify(None, None)
}

/// The `AlgorithmIdentifier` for certificates, requests and CRLs: the key's OID, no parameters.
fn algorithm_id(role: &Role) -> Option<Vec<u8>> {
    let oid = ObjectIdentifier::new(role.algorithm().oid()?).ok()?;
    AlgorithmIdentifierRef {
        oid,
        parameters: None,
    }
    .to_der()
    .ok()
}

extern "C" fn get_params(context: &Context, requests: Requests<'_>) -> c_int {
    context.provider.host.status(|| {
        for mut request in requests.filter(|request| request.name() == b"algorithm-id") {
            let id = algorithm_id(context.role.as_ref().ok_or_else(not_initialised)?);
            request.set_octets(&id.ok_or_else(|| Reason::Unsupported.with("there is no OID"))?)?;
        }
        Ok(())
    })
}

extern "C" fn gettable_params() -> Params<'static> {
    static LIST: &[Param] = &[Param::describe_octets(c"algorithm-id"), Param::END];
    Params::new(LIST)
}

extern "C" fn set_params(context: &mut Context, params: Params<'_>) -> c_int {
    context.provider.host.status(|| context.apply(params))
}

extern "C" fn settable_params() -> Params<'static> {
    static LIST: &[Param] = &[
        Param::describe_octets(c"context-string"),
        Param::describe_octets(c"signature"),
        Param::describe_int(c"deterministic"),
        Param::describe_int(c"message-encoding"),
        Param::describe_int(c"mu"),
        Param::END,
    ];
    Params::new(LIST)
}
