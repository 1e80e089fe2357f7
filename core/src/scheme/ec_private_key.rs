//! SEC1's ECPrivateKey (RFC 5915): alone, inside PKCS#8, and inside a composite.

use der::Decode;
use sec1::{EcParameters, EcPrivateKey};

use super::asn1::{curve_oid, malformed, named_curve, secret_der};
use crate::engine::nist_curves;
use crate::parameters::NistCurve;
use crate::{Error, ErrorKind, Result, SecretBytes};

pub(crate) struct Parsed<'a> {
    pub(crate) curve: NistCurve,
    /// At full width.
    pub(crate) scalar: SecretBytes,
    point: Option<&'a [u8]>,
}

impl Parsed<'_> {
    /// Refuses a stored public point that is not the one derived from the scalar.
    pub(crate) fn check_point(&self, derived: &[u8]) -> Result<()> {
        match self.point {
            Some(stored)
                if nist_curves::decompress(self.curve, stored).as_deref() != Some(derived) =>
            {
                Err(Error::INCONSISTENT_KEY)
            }
            _ => Ok(()),
        }
    }
}

/// `outer` is the curve that the surrounding structure names.
pub(crate) fn decode(der: &[u8], outer: Option<NistCurve>) -> Result<Parsed<'_>> {
    let key = EcPrivateKey::from_der(der).map_err(|_| {
        ErrorKind::InvalidKey
            .with("the EC private key is damaged, or spells out its curve instead of naming it")
    })?;
    let inner = key.parameters.and_then(EcParameters::named_curve);
    let curve = match (outer, inner.map(named_curve).transpose()?) {
        (Some(outer), Some(inner)) if outer != inner => return Err(Error::INCONSISTENT_KEY),
        (Some(curve), _) | (_, Some(curve)) => curve,
        (None, None) => {
            return Err(ErrorKind::InvalidKey.with("the EC private key does not name its curve"));
        }
    };
    if key.private_key.len() != curve.scalar_len() {
        return Err(malformed("EC private key"));
    }
    Ok(Parsed {
        curve,
        scalar: key.private_key.to_vec().into(),
        point: key.public_key,
    })
}

/// Inside PKCS#8, which names the curve: with the public point.
pub(crate) fn encode_with_point(scalar: &[u8], point: &[u8]) -> Result<SecretBytes> {
    secret_der(&EcPrivateKey {
        private_key: scalar,
        parameters: None,
        public_key: Some(point),
    })
}

/// Inside a composite: with the curve's name.
pub(super) fn encode_component(curve: NistCurve, scalar: &[u8]) -> Result<SecretBytes> {
    secret_der(&EcPrivateKey {
        private_key: scalar,
        parameters: Some(EcParameters::NamedCurve(*curve_oid(curve))),
        public_key: None,
    })
}

pub(super) fn component_len(curve: NistCurve) -> usize {
    // Five headers of two bytes, and the version.
    11 + curve.scalar_len() + curve_oid(curve).as_bytes().len()
}
