//! SLH-DSA from RustCrypto. Its keys are a few seeds and hashes, with nothing to precompute.

use slh_dsa::{ParameterSet, Signature, SigningKey, VerifyingKey};
use zeroize::Zeroize;

use super::FAULT;
use crate::parameters::{SlhDsa, SlhHash, SlhSize};
use crate::{Result, SecretBytes};

/// The function must not be inlined, or every set would need the stack of the largest.
macro_rules! with_set {
    ($set:expr, $function:ident $arguments:tt) => {
        match ($set.0, $set.1) {
            (SlhHash::Sha2, SlhSize::Small128) => $function::<slh_dsa::Sha2_128s> $arguments,
            (SlhHash::Sha2, SlhSize::Fast128) => $function::<slh_dsa::Sha2_128f> $arguments,
            (SlhHash::Sha2, SlhSize::Small192) => $function::<slh_dsa::Sha2_192s> $arguments,
            (SlhHash::Sha2, SlhSize::Fast192) => $function::<slh_dsa::Sha2_192f> $arguments,
            (SlhHash::Sha2, SlhSize::Small256) => $function::<slh_dsa::Sha2_256s> $arguments,
            (SlhHash::Sha2, SlhSize::Fast256) => $function::<slh_dsa::Sha2_256f> $arguments,
            (SlhHash::Shake, SlhSize::Small128) => $function::<slh_dsa::Shake128s> $arguments,
            (SlhHash::Shake, SlhSize::Fast128) => $function::<slh_dsa::Shake128f> $arguments,
            (SlhHash::Shake, SlhSize::Small192) => $function::<slh_dsa::Shake192s> $arguments,
            (SlhHash::Shake, SlhSize::Fast192) => $function::<slh_dsa::Shake192f> $arguments,
            (SlhHash::Shake, SlhSize::Small256) => $function::<slh_dsa::Shake256s> $arguments,
            (SlhHash::Shake, SlhSize::Fast256) => $function::<slh_dsa::Shake256f> $arguments,
        }
    };
}

/// The private key that begins with these three seeds, of n bytes each.
pub(crate) fn private_key(set: SlhDsa, seeds: &[u8]) -> SecretBytes {
    #[inline(never)]
    fn of<P: ParameterSet>(n: usize, seeds: &[u8]) -> SecretBytes {
        let key =
            SigningKey::<P>::slh_keygen_internal(&seeds[..n], &seeds[n..2 * n], &seeds[2 * n..]);
        let mut bytes = key.to_bytes();
        let key = bytes.to_vec().into();
        bytes.as_mut_slice().zeroize();
        key
    }
    with_set!(set, of(set.n(), seeds))
}

/// `hedge` is n bytes.
pub(crate) fn sign(
    set: SlhDsa,
    key: &[u8],
    message: &[u8],
    context: &[u8],
    hedge: &[u8],
) -> Result<Vec<u8>> {
    #[inline(never)]
    fn of<P: ParameterSet>(
        key: &[u8],
        message: &[u8],
        context: &[u8],
        hedge: &[u8],
    ) -> Result<Vec<u8>> {
        let key = SigningKey::<P>::try_from(key).or(Err(FAULT))?;
        let signature = key.try_sign_with_context(message, context, Some(hedge));
        Ok(signature.or(Err(FAULT))?.to_vec())
    }
    with_set!(set, of(key, message, context, hedge))
}

pub(crate) fn verifies(
    set: SlhDsa,
    key: &[u8],
    message: &[u8],
    signature: &[u8],
    context: &[u8],
) -> bool {
    #[inline(never)]
    fn of<P: ParameterSet>(key: &[u8], message: &[u8], signature: &[u8], context: &[u8]) -> bool {
        match (
            VerifyingKey::<P>::try_from(key),
            Signature::try_from(signature),
        ) {
            (Ok(key), Ok(signature)) => key
                .try_verify_with_context(message, context, &signature)
                .is_ok(),
            _ => false,
        }
    }
    with_set!(set, of(key, message, signature, context))
}
