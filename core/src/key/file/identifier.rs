//! The AlgorithmIdentifier of a key, to and from the registry.

use der::asn1::{AnyRef, ObjectIdentifier};
use spki::AlgorithmIdentifierRef;

use crate::engine::FAULT;
use crate::parameters::{Curve, NistCurve};
use crate::registry::Scheme;
use crate::signature::classical::Classical;
use crate::{Algorithm, Error, ErrorKind, Kind, Result, kem, signature};

const EC_PUBLIC_KEY: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.2.1");
const X25519: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.101.110");
static P256: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.3.1.7");
static P384: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.132.0.34");

/// Keys that users are likely to bring, so that the refusal can name them.
const FOREIGN: &[(&str, &str)] = &[
    ("1.2.840.113549.1.1.1", "RSA"),
    ("1.2.840.113549.1.1.10", "RSA-PSS"),
    ("1.2.840.10040.4.1", "DSA"),
    ("1.2.840.113549.1.3.1", "finite-field Diffie-Hellman"),
    ("1.2.840.10046.2.1", "finite-field Diffie-Hellman"),
    ("1.3.101.111", "X448"),
    ("1.3.101.113", "Ed448"),
    ("1.3.132.0.10", "secp256k1"),
    ("1.3.132.0.33", "P-224"),
    ("1.3.132.0.35", "P-521"),
    ("1.3.36.3.3.2.8.1.1.7", "brainpoolP256r1"),
    ("1.3.36.3.3.2.8.1.1.11", "brainpoolP384r1"),
    ("1.3.36.3.3.2.8.1.1.13", "brainpoolP512r1"),
    ("1.2.156.10197.1.301", "SM2"),
];

/// The curve of an algorithm whose key files name only that, and so serve several roles.
pub(super) fn bare_curve(algorithm: &Algorithm) -> Option<Curve> {
    match algorithm.scheme {
        Scheme::Agreement(curve) | Scheme::Kem(kem::Scheme::Dh(curve)) => Some(curve),
        Scheme::Signature(signature::Scheme::Classical(Classical::Ecdsa(curve))) => {
            Some(Curve::Nist(curve))
        }
        _ => None,
    }
}

pub(super) fn curve_oid(curve: NistCurve) -> &'static ObjectIdentifier {
    match curve {
        NistCurve::P256 => &P256,
        NistCurve::P384 => &P384,
    }
}

pub(super) fn named_curve(oid: ObjectIdentifier) -> Result<NistCurve> {
    [NistCurve::P256, NistCurve::P384]
        .into_iter()
        .find(|&curve| *curve_oid(curve) == oid)
        .ok_or_else(|| unsupported(oid))
}

pub(super) fn encode(algorithm: &Algorithm) -> Result<AlgorithmIdentifierRef<'static>> {
    algorithm.refuse_tls_only("key files")?;
    let (oid, parameters) = match bare_curve(algorithm) {
        Some(Curve::Nist(curve)) => (EC_PUBLIC_KEY, Some(AnyRef::from(curve_oid(curve)))),
        Some(Curve::X25519) => (X25519, None),
        None => (
            ObjectIdentifier::new(algorithm.oid().ok_or(FAULT)?).or(Err(FAULT))?,
            None,
        ),
    };
    Ok(AlgorithmIdentifierRef { oid, parameters })
}

/// The algorithm of the wanted kind, or of the usual kind when none is given.
pub(super) fn decode(
    identifier: &AlgorithmIdentifierRef<'_>,
    kind: Option<Kind>,
) -> Result<&'static Algorithm> {
    if identifier.oid == EC_PUBLIC_KEY {
        let oid = identifier.parameters_oid().map_err(|_| {
            ErrorKind::Unsupported
                .with("the EC key does not name its curve; explicit parameters are not supported")
        })?;
        return for_curve(Curve::Nist(named_curve(oid)?), kind);
    }
    let algorithm = if identifier.oid == X25519 {
        for_curve(Curve::X25519, kind)?
    } else {
        let dotted = identifier.oid.to_string();
        Algorithm::all()
            .iter()
            .find(|algorithm| bare_curve(algorithm).is_none() && algorithm.oid() == Some(&dotted))
            // An arc with leading zeros prints like the real one.
            .filter(|_| ObjectIdentifier::new(&dotted) == Ok(identifier.oid))
            .ok_or_else(|| unsupported(identifier.oid))?
    };
    if identifier.parameters.is_some() {
        return Err(ErrorKind::InvalidKey.with(format!(
            "the {algorithm} key has algorithm parameters, which must be absent"
        )));
    }
    kind.map_or(Ok(algorithm), |kind| algorithm.require_kind(kind))
}

pub(super) fn for_curve(curve: Curve, kind: Option<Kind>) -> Result<&'static Algorithm> {
    let usual = match curve {
        Curve::X25519 => Kind::Agreement,
        Curve::Nist(_) => Kind::Signature,
    };
    let of_kind = |kind| {
        let mut rows = Algorithm::all().iter();
        rows.find(|algorithm| bare_curve(algorithm) == Some(curve) && algorithm.kind() == kind)
    };
    let wanted = kind.unwrap_or(usual);
    of_kind(wanted)
        .or_else(|| of_kind(usual))
        .ok_or(FAULT)?
        .require_kind(wanted)
}

fn unsupported(oid: ObjectIdentifier) -> Error {
    let dotted = oid.to_string();
    ErrorKind::Unsupported.with(match FOREIGN.iter().find(|(known, _)| *known == dotted) {
        Some((_, name)) => format!("{name} keys are not supported"),
        None => format!("keys with the algorithm identifier {dotted} are not supported"),
    })
}
