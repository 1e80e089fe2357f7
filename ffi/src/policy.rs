//! The policy that says which algorithms a keyring may use.

use std::ffi::c_char;

use pqhybrid::Permission;

use crate::algorithm::{Alg, kind_of};
use crate::boundary::{Out, guard_with, input, release};
use crate::bytes::Bytes;
use crate::status::Status;

/// Keys of this algorithm do nothing.
pub const PQH_PERMISSION_REFUSE: u32 = 0;
/// They only verify or decrypt.
pub const PQH_PERMISSION_ACCEPT: u32 = 1;
/// They also sign or seal.
pub const PQH_PERMISSION_USE: u32 = 2;

/// Which algorithms to use, and which to still accept. It is immutable.
pub struct Policy(pub(crate) pqhybrid::Policy);

/// Reads a policy from TOML. After a failure, `detail` names the line.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_policy_parse(
    text: *const c_char,
    text_len: usize,
    out: *mut *mut Policy,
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
        out?.give(Policy(pqhybrid::Policy::parse(text?)?));
        Ok(())
    })
}

/// The algorithm that the policy uses for PQH_KIND_SIGNATURE or PQH_KIND_KEM, or NULL for none.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_policy_alg(policy: Option<&Policy>, kind: u32) -> Option<&'static Alg> {
    Alg::of(policy?.0.algorithm(kind_of(kind).ok()?)?)
}

/// A PQH_PERMISSION_ value.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_policy_permission(policy: Option<&Policy>, alg: Option<&Alg>) -> u32 {
    match policy
        .zip(alg)
        .map(|(policy, alg)| policy.0.permission(alg.core))
    {
        Some(Permission::Use) => PQH_PERMISSION_USE,
        Some(Permission::Accept) => PQH_PERMISSION_ACCEPT,
        _ => PQH_PERMISSION_REFUSE,
    }
}

/// Whether the policy sets require_post_quantum.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_policy_requires_post_quantum(policy: Option<&Policy>) -> bool {
    policy.is_some_and(|policy| policy.0.requires_post_quantum())
}

/// Frees the policy.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_policy_free(policy: Option<Box<Policy>>) {
    release(policy);
}
