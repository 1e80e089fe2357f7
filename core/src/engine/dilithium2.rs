//! The one step of reading a Dilithium2 private key that neither engine can take.

use ml_dsa::{ExpandedSigningKey, MlDsa44};

use super::FAULT;
use crate::Result;

/// The public key of an expanded ML-DSA-44 key, whatever its tr. Validates nothing: s1 and s2 must
/// be known to be in range.
pub(crate) fn public_key(expanded: &[u8]) -> Result<Vec<u8>> {
    let bytes = expanded.try_into().or(Err(FAULT))?;
    #[allow(
        deprecated,
        reason = "such a key has no seed, and the caller checks it"
    )]
    let key = Box::new(ExpandedSigningKey::<MlDsa44>::from_expanded(bytes));
    Ok(key.verifying_key().encode().to_vec())
}
