//! The policies and attributes of attribute-based encryption.

use pqhybrid::abe;
use pqhybrid_export::export;

use crate::boundary::{Attributes, Text, release};
use crate::bytes::Bytes;
use crate::status::{Failure, PQH_ERR_INVALID_POLICY, Result};

/// A condition on attributes, such as `country: NL or (region: EU and not tier: dev)`.
pub struct AbePolicy(pub(crate) abe::Policy);

/// Reads a policy from UTF-8 text. After a failure, `detail` names the column and the cause.
#[export(since = "1.0", detail)]
fn pqh_abe_policy_parse(text: Text) -> Result<AbePolicy> {
    let text = str::from_utf8(text).map_err(|cause| Failure {
        status: PQH_ERR_INVALID_POLICY,
        cause: format!("the policy is not UTF-8: {cause}").into(),
    })?;
    Ok(AbePolicy(abe::Policy::parse(text)?))
}

/// The policy that a ciphertext states, which anyone can read. Only decryption authenticates it.
#[export(since = "1.0", detail)]
fn pqh_abe_policy_from_ciphertext(ct: &[u8]) -> Result<AbePolicy> {
    Ok(AbePolicy(abe::Policy::from_ciphertext(ct)?))
}

/// The policy as text that parses again and is safe to print.
#[export(since = "1.0")]
fn pqh_abe_policy_text(policy: &AbePolicy) -> Result<Bytes> {
    Ok(Bytes::copy_of(policy.0.to_string().as_bytes()))
}

/// Whether a key with these attributes would satisfy the policy. They are as for pqh_abe_issue.
#[export(since = "1.0", detail)]
fn pqh_abe_policy_is_satisfied_by(policy: &AbePolicy, attributes: Attributes) -> Result<bool> {
    Ok(policy.0.is_satisfied_by(attributes)?)
}

/// Frees the policy.
#[export(since = "1.0")]
fn pqh_abe_policy_free(policy: Option<Box<AbePolicy>>) {
    release(policy);
}
