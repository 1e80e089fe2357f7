//! Converts ECDSA signatures between DER, which this library uses, and the fixed-width `r || s` of
//! IEEE P1363, which JOSE, WebCrypto and PKCS#11 use.
//!
//! Both directions are as strict as verification.

use crate::engine::nist_curves;
use crate::parameters::NistCurve;
use crate::scheme::Scheme;
use crate::{Algorithm, Error, ErrorKind, Result};

/// The P1363 form of a DER signature.
pub fn der_to_p1363(algorithm: &Algorithm, der: &[u8]) -> Result<Vec<u8>> {
    nist_curves::signature_from_der(curve(algorithm)?, der).ok_or(Error::INVALID_SIGNATURE)
}

/// The DER form of a P1363 signature.
pub fn p1363_to_der(algorithm: &Algorithm, p1363: &[u8]) -> Result<Vec<u8>> {
    nist_curves::signature_to_der(curve(algorithm)?, p1363).ok_or(Error::INVALID_SIGNATURE)
}

fn curve(algorithm: &Algorithm) -> Result<NistCurve> {
    let curve = match algorithm.scheme {
        Scheme::Signature(scheme) => scheme.ecdsa_curve(),
        Scheme::Kem(_) | Scheme::Agreement(_) => None,
    };
    curve.ok_or_else(|| {
        ErrorKind::Unsupported.with(format!("only ECDSA can do this, and not {algorithm}"))
    })
}
