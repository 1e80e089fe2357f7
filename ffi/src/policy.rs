//! The policy that says which algorithms a keyring may use.

use pqhybrid::Permission;
use pqhybrid_export::export;

use crate::algorithm::{Alg, kind_of};
use crate::boundary::{Text, release};
use crate::status::Result;

/// Keys of this algorithm do nothing.
pub const PQH_PERMISSION_REFUSE: u32 = 0;
/// They only verify or decrypt.
pub const PQH_PERMISSION_ACCEPT: u32 = 1;
/// They also sign or seal.
pub const PQH_PERMISSION_USE: u32 = 2;

/// Which algorithms to use, and which to still accept. It is immutable.
pub struct Policy(pub(crate) pqhybrid::Policy);

/// Reads a policy from TOML. After a failure, `detail` names the line.
#[export(since = "1.0", detail)]
fn pqh_policy_parse(text: Text) -> Result<Policy> {
    Ok(Policy(pqhybrid::Policy::parse(text)?))
}

/// The algorithm that the policy uses for PQH_KIND_SIGNATURE or PQH_KIND_KEM, or NULL for none.
#[export(since = "1.0")]
fn pqh_policy_alg(policy: Option<&Policy>, kind: u32) -> Option<&'static Alg> {
    Alg::of(policy?.0.algorithm(kind_of(kind).ok()?)?)
}

/// A PQH_PERMISSION_ value.
#[export(since = "1.0")]
fn pqh_policy_permission(policy: Option<&Policy>, alg: Option<&Alg>) -> u32 {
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
#[export(since = "1.0")]
fn pqh_policy_requires_post_quantum(policy: Option<&Policy>) -> bool {
    policy.is_some_and(|policy| policy.0.requires_post_quantum())
}

/// Frees the policy.
#[export(since = "1.0")]
fn pqh_policy_free(policy: Option<Box<Policy>>) {
    release(policy);
}
