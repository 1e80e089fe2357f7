//! The policy that says which algorithms a keyring may use.

use pqhybrid::{Algorithm, Permission};
use pqhybrid_export::export;

use crate::algorithm::{Alg, kind_of};
use crate::boundary::{Text, given, release};
use crate::status::Result;

/// Keys of this algorithm do nothing.
pub const PQH_PERMISSION_REFUSE: u32 = 0;
/// They only verify or decrypt.
pub const PQH_PERMISSION_ACCEPT: u32 = 1;
/// They also sign or seal.
pub const PQH_PERMISSION_USE: u32 = 2;

/// Which algorithms to use, and which to still accept. It is immutable.
pub struct Policy(pub(crate) pqhybrid::Policy);

pub(crate) fn permission(policy: Option<&pqhybrid::Policy>, alg: Option<&Algorithm>) -> u32 {
    match policy.zip(alg).map(|(policy, alg)| policy.permission(alg)) {
        Some(Permission::Use) => PQH_PERMISSION_USE,
        Some(Permission::Accept) => PQH_PERMISSION_ACCEPT,
        _ => PQH_PERMISSION_REFUSE,
    }
}

fn algorithms(list: &[Option<&Alg>]) -> Result<Vec<&'static Algorithm>> {
    list.iter().map(|&alg| Ok(given(alg)?.core)).collect()
}

/// The policy that uses the algorithms in one array, and still accepts those in the other. An
/// algorithm's kind is its role, and new keys get the first that is used for their role.
#[export(since = "1.1", detail)]
fn pqh_policy_new(
    used: &[Option<&Alg>],
    accepted: &[Option<&Alg>],
    require_post_quantum: bool,
) -> Result<Policy> {
    let (used, accepted) = (algorithms(used)?, algorithms(accepted)?);
    let policy = pqhybrid::Policy::new(&used, &accepted, require_post_quantum)?;
    Ok(Policy(policy))
}

/// Reads a policy from TOML. After a failure, `detail` names the line.
#[export(since = "1.0", detail)]
fn pqh_policy_parse(text: Text) -> Result<Policy> {
    Ok(Policy(pqhybrid::Policy::parse(text)?))
}

/// The algorithm that new keys get, for PQH_KIND_SIGNATURE or PQH_KIND_KEM, or NULL for none.
#[export(since = "1.0")]
fn pqh_policy_alg(policy: Option<&Policy>, kind: u32) -> Option<&'static Alg> {
    Alg::of(policy?.0.algorithm(kind_of(kind).ok()?)?)
}

/// The algorithm at `index` in the policy's `use` list for that kind, or NULL past the end. A
/// primary key may have any of them. The first is pqh_policy_alg.
#[export(since = "1.1")]
fn pqh_policy_used_at(policy: Option<&Policy>, kind: u32, index: usize) -> Option<&'static Alg> {
    Alg::of(policy?.0.used(kind_of(kind).ok()?).get(index)?)
}

/// A PQH_PERMISSION_ value.
#[export(since = "1.0")]
fn pqh_policy_permission(policy: Option<&Policy>, alg: Option<&Alg>) -> u32 {
    permission(policy.map(|policy| &policy.0), alg.map(|alg| alg.core))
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
