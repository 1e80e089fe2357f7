//! The policies and attributes of attribute-based encryption.

use std::ffi::c_char;

use pqhybrid::abe;

use crate::boundary::{Out, given, guard, guard_with, input, release, string};
use crate::bytes::Bytes;
use crate::status::{Failure, PQH_ERR_INVALID_POLICY, Result, Status};

/// A condition on attributes, such as `country: NL or (region: EU and not tier: dev)`.
pub struct AbePolicy(pub(crate) abe::Policy);

/// Pairs of label and value.
///
/// # Safety
/// Each array is as for [`input`], and each of its elements as for [`string`].
pub(crate) unsafe fn attributes<'a>(
    labels: *const *const c_char,
    values: *const *const c_char,
    count: usize,
) -> Result<Vec<(&'a [u8], &'a [u8])>> {
    // SAFETY: the caller's promise covers the arrays and their elements.
    unsafe {
        std::iter::zip(input(labels, count)?, input(values, count)?)
            .map(|(&label, &value)| Ok((string(label)?.to_bytes(), string(value)?.to_bytes())))
            .collect()
    }
}

/// Reads a policy from UTF-8 text. After a failure, `detail` names the column and the cause.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_abe_policy_parse(
    text: *const c_char,
    text_len: usize,
    out: *mut *mut AbePolicy,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (text, out, detail) = unsafe {
        (
            input(text.cast::<u8>(), text_len),
            Out::new(out),
            Out::new(detail),
        )
    };
    guard_with(detail, || {
        let text = str::from_utf8(text?).map_err(|cause| Failure {
            status: PQH_ERR_INVALID_POLICY,
            cause: format!("the policy is not UTF-8: {cause}").into(),
        })?;
        out?.give(AbePolicy(abe::Policy::parse(text)?));
        Ok(())
    })
}

/// The policy that a ciphertext states, which anyone can read. Only decryption authenticates it.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_abe_policy_from_ciphertext(
    ct: *const u8,
    ct_len: usize,
    out: *mut *mut AbePolicy,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (ct, out, detail) = unsafe { (input(ct, ct_len), Out::new(out), Out::new(detail)) };
    guard_with(detail, || {
        out?.give(AbePolicy(abe::Policy::from_ciphertext(ct?)?));
        Ok(())
    })
}

/// The policy as text that parses again and is safe to print.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_abe_policy_text(
    policy: Option<&AbePolicy>,
    out: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let out = unsafe { Out::new(out) };
    guard(|| {
        out?.give(Bytes::copy_of(given(policy)?.0.to_string().as_bytes()));
        Ok(())
    })
}

/// Whether a key with these attributes would satisfy the policy. They are as for pqh_abe_issue.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_abe_policy_is_satisfied_by(
    policy: Option<&AbePolicy>,
    labels: *const *const c_char,
    values: *const *const c_char,
    count: usize,
    out: *mut bool,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (attributes, out, detail) = unsafe {
        (
            attributes(labels, values, count),
            Out::new(out),
            Out::new(detail),
        )
    };
    guard_with(detail, || {
        out?.set(given(policy)?.0.is_satisfied_by(attributes?)?);
        Ok(())
    })
}

/// Frees the policy.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_abe_policy_free(policy: Option<Box<AbePolicy>>) {
    release(policy);
}
