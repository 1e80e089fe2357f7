//! The two hashes that come before ML-DSA's arithmetic.

use crate::engine::hash::Shake256;
use crate::parameters::MlDsa;

/// The hash of the public key.
pub(crate) type Tr = [u8; MlDsa::TR_LEN];
/// The hash of tr, the context and the message.
pub(crate) type Mu = [u8; MlDsa::MU_LEN];

pub(crate) fn tr(public_key: &[u8]) -> Tr {
    Shake256::of(&[public_key]).finish_public()
}

/// The pure form of FIPS 204, up to the message. The context has at most 255 bytes.
pub(super) fn begin(tr: &Tr, context: &[u8]) -> Shake256 {
    Shake256::of(&[tr, &[0, context.len() as u8], context])
}

#[cfg(any(feature = "aws-lc", target_arch = "x86_64"))]
pub(crate) fn of(tr: &Tr, context: &[u8], message: &[u8]) -> Mu {
    let mut hash = begin(tr, context);
    hash.update(message);
    hash.finish_public()
}
