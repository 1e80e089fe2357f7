//! What counts as a scalar, a point and an ECDSA signature on the NIST curves, for both engines.

use p256::elliptic_curve::sec1::ToSec1Point;

use crate::parameters::NistCurve;

macro_rules! with_curve {
    ($curve:expr, $module:ident => $body:expr) => {
        match $curve {
            NistCurve::P256 => {
                use p256 as $module;
                $body
            }
            NistCurve::P384 => {
                use p384 as $module;
                $body
            }
            NistCurve::P521 => {
                use p521 as $module;
                $body
            }
        }
    };
}
#[cfg(any(test, not(feature = "aws-lc")))]
pub(super) use with_curve;

const COMPRESSED_EVEN: u8 = 2;
const COMPRESSED_ODD: u8 = 3;
const UNCOMPRESSED: u8 = 4;

/// Whether `scalar` is full width and in 1..n.
pub(crate) fn is_scalar(curve: NistCurve, scalar: &[u8]) -> bool {
    scalar.len() == curve.scalar_len()
        && with_curve!(curve, curve => curve::SecretKey::from_slice(scalar).is_ok())
}

/// Whether `point` is uncompressed and on the curve.
pub(crate) fn is_point(curve: NistCurve, point: &[u8]) -> bool {
    point.first() == Some(&UNCOMPRESSED)
        && with_curve!(curve, curve => curve::PublicKey::from_sec1_bytes(point).is_ok())
}

/// The uncompressed form of a point from a key file, where it may be compressed.
pub(crate) fn decompress(curve: NistCurve, point: &[u8]) -> Option<Vec<u8>> {
    let (COMPRESSED_EVEN | COMPRESSED_ODD | UNCOMPRESSED) = *point.first()? else {
        return None;
    };
    with_curve!(curve, curve => {
        let point = curve::PublicKey::from_sec1_bytes(point).ok()?;
        Some(point.to_sec1_point(false).as_bytes().to_vec())
    })
}

/// r and s at full width, if `der` is minimal, ends where it should, and has both in 1..n.
pub(crate) fn signature_from_der(curve: NistCurve, der: &[u8]) -> Option<Vec<u8>> {
    with_curve!(curve, curve => Some(curve::ecdsa::Signature::from_der(der).ok()?.to_vec()))
}

/// The DER of r and s at full width, if both are in 1..n.
pub(crate) fn signature_to_der(curve: NistCurve, fixed: &[u8]) -> Option<Vec<u8>> {
    with_curve!(curve, curve => {
        let signature = curve::ecdsa::Signature::from_slice(fixed).ok()?;
        Some(signature.to_der().as_bytes().to_vec())
    })
}
