//! Scalars and points on the NIST curves, for ECDH and ECDSA alike.

use crate::engine::nist_curves;
use crate::parameters::NistCurve;
use crate::sys::random::Random;
use crate::{ErrorKind, Result, SecretBytes};

pub(super) fn check_point(curve: NistCurve, point: &[u8]) -> Result<()> {
    if nist_curves::is_point(curve, point) {
        return Ok(());
    }
    Err(ErrorKind::InvalidKey.with("the public key is not an uncompressed point on its curve"))
}

pub(super) fn check_scalar(curve: NistCurve, scalar: &[u8]) -> Result<()> {
    if nist_curves::is_scalar(curve, scalar) {
        return Ok(());
    }
    Err(ErrorKind::InvalidKey.with("the private scalar is out of range for its curve"))
}

pub(super) fn random_scalar(curve: NistCurve, random: &mut dyn Random) -> Result<SecretBytes> {
    // A draw is out of range once in 2^32 at most, so only a broken generator uses these up.
    const ATTEMPTS: usize = 8;
    for _ in 0..ATTEMPTS {
        let mut scalar = SecretBytes::random(curve.scalar_len(), random)?;
        scalar.as_mut_slice()[0] &= 0xFF >> (8 * curve.scalar_len() - curve.bits());
        if nist_curves::is_scalar(curve, &scalar) {
            return Ok(scalar);
        }
    }
    Err(ErrorKind::Randomness.with("the system's random generator returns constant bytes"))
}
