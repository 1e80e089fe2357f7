//! Unencrypted PKCS#8, and what each algorithm keeps inside it.

use der::asn1::{AnyRef, OctetStringRef};
use der::{Decode, Tag, TagNumber, Tagged};
use pkcs8::PrivateKeyInfoRef;
use subtle::ConstantTimeEq;

use super::{ec_private_key, identifier, malformed, secret_der, spki};
use crate::engine::FAULT;
use crate::parameters::{Curve, NistCurve};
use crate::registry::Scheme;
use crate::signature::classical::Classical;
use crate::{Algorithm, Error, Kind, PrivateKey, Result, SecretBytes, kem, signature};

const SEED_TAG: Tag = Tag::ContextSpecific {
    constructed: false,
    number: TagNumber(0),
};

/// What the `privateKey` field holds.
enum Contents {
    Raw,
    RawInOctetString,
    /// The seed, the expanded key, or both.
    Lattice,
    EcPrivateKey(NistCurve),
}

fn contents(algorithm: &Algorithm) -> Contents {
    use signature::Scheme::{Classical as Alone, EdDilithium2, MlDsa};
    match (identifier::bare_curve(algorithm), algorithm.scheme) {
        (Some(Curve::Nist(curve)), _) => Contents::EcPrivateKey(curve),
        (Some(Curve::X25519), _)
        | (_, Scheme::Signature(Alone(Classical::Ed25519) | EdDilithium2)) => {
            Contents::RawInOctetString
        }
        (_, Scheme::Kem(kem::Scheme::MlKem(_)) | Scheme::Signature(MlDsa(_))) => Contents::Lattice,
        _ => Contents::Raw,
    }
}

pub(crate) fn pem_label(algorithm: &Algorithm) -> &'static str {
    match algorithm.scheme {
        // CIRCL reads no other.
        Scheme::Signature(signature::Scheme::EdDilithium2) => "Ed25519-Dilithium2 PRIVATE KEY",
        _ => "PRIVATE KEY",
    }
}

pub(crate) fn encode(key: &PrivateKey) -> Result<SecretBytes> {
    let identifier = identifier::encode(key.algorithm())?;
    let tagged = |tag, bytes: &[u8]| secret_der(&AnyRef::new(tag, bytes).or(Err(FAULT))?);
    let contents = match (contents(key.algorithm()), key.raw()?) {
        (Contents::Raw, Some(raw)) => raw,
        (Contents::RawInOctetString, Some(raw)) => tagged(Tag::OctetString, &raw)?,
        (Contents::Lattice, Some(seed)) => tagged(SEED_TAG, &seed)?,
        (Contents::EcPrivateKey(_), Some(scalar)) => {
            ec_private_key::encode_with_point(&scalar, key.public_key().as_raw())?
        }
        (_, None) => tagged(Tag::OctetString, &key.to_expanded()?)?,
    };
    let contents = OctetStringRef::new(&contents).or(Err(FAULT))?;
    secret_der(&PrivateKeyInfoRef::new(identifier, contents))
}

pub(super) fn decode(der: &[u8], kind: Option<Kind>) -> Result<PrivateKey> {
    let info = PrivateKeyInfoRef::from_der(der).map_err(|_| malformed("private key"))?;
    let algorithm = identifier::decode(&info.algorithm, kind)?;
    let bytes = info.private_key.as_bytes();
    let key = match contents(algorithm) {
        Contents::Raw if algorithm.is_hybrid() => PrivateKey::from_file_contents(algorithm, bytes)?,
        Contents::Raw => PrivateKey::from_raw(algorithm, bytes)?,
        Contents::RawInOctetString => {
            let raw = <&OctetStringRef>::from_der(bytes).map_err(|_| malformed("private key"))?;
            PrivateKey::from_raw(algorithm, raw.as_bytes())?
        }
        Contents::Lattice => decode_lattice(algorithm, bytes)?,
        Contents::EcPrivateKey(curve) => decode_ec(bytes, Some(curve), kind)?,
    };
    match info.public_key {
        Some(stored) if spki::raw_key(algorithm, stored)? != key.public_key().as_raw() => {
            Err(Error::INCONSISTENT_KEY)
        }
        _ => Ok(key),
    }
}

pub(super) fn decode_ec(
    der: &[u8],
    curve: Option<NistCurve>,
    kind: Option<Kind>,
) -> Result<PrivateKey> {
    let parsed = ec_private_key::decode(der, curve)?;
    let algorithm = identifier::for_curve(Curve::Nist(parsed.curve), kind)?;
    let key = PrivateKey::from_raw(algorithm, &parsed.scalar)?;
    parsed.check_point(key.public_key().as_raw())?;
    Ok(key)
}

fn decode_lattice(algorithm: &'static Algorithm, bytes: &[u8]) -> Result<PrivateKey> {
    // Botan writes the seed with no tag. No tagged form has its length.
    if Some(bytes.len()) == algorithm.private_key_len() {
        return PrivateKey::from_raw(algorithm, bytes);
    }
    let choice = AnyRef::from_der(bytes).map_err(|_| malformed("private key"))?;
    match choice.tag() {
        SEED_TAG => PrivateKey::from_raw(algorithm, choice.value()),
        Tag::OctetString => PrivateKey::from_expanded(algorithm, choice.value()),
        _ => {
            let both: Vec<&OctetStringRef> =
                choice.decode_as().map_err(|_| malformed("private key"))?;
            let [seed, expanded] = both[..] else {
                return Err(malformed("private key"));
            };
            let key = PrivateKey::from_raw(algorithm, seed.as_bytes())?;
            if !bool::from(key.to_expanded()?.ct_eq(expanded.as_bytes())) {
                return Err(Error::INCONSISTENT_KEY);
            }
            Ok(key)
        }
    }
}
