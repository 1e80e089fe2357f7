//! The tuned engine. `portable` has the same items; callers have validated every argument.

use aws_lc_rs::signature::{self, KeyPair, ParsedPublicKey};
use aws_lc_rs::{agreement, digest};

use super::{BAD_POINT, FAULT};
use crate::parameters::{Curve, NistCurve, Sha2};
use crate::{Result, SecretBytes};

pub(crate) const NAME: &str = "aws-lc";

pub(super) fn digest_algorithm(hash: Sha2) -> &'static digest::Algorithm {
    match hash {
        Sha2::Sha256 => &digest::SHA256,
        Sha2::Sha384 => &digest::SHA384,
        Sha2::Sha512 => &digest::SHA512,
    }
}

fn group(curve: Curve) -> &'static agreement::Algorithm {
    match curve {
        Curve::X25519 => &agreement::X25519,
        Curve::Nist(NistCurve::P256) => &agreement::ECDH_P256,
        Curve::Nist(NistCurve::P384) => &agreement::ECDH_P384,
        Curve::Nist(NistCurve::P521) => &agreement::ECDH_P521,
    }
}

pub(crate) struct DhPublic(agreement::ParsedPublicKey);

impl DhPublic {
    pub(crate) fn new(curve: Curve, point: &[u8]) -> Result<Self> {
        let parsed = agreement::UnparsedPublicKey::new(group(curve), point).try_into();
        parsed.map(Self).or(Err(FAULT))
    }
}

pub(crate) struct DhPrivate(agreement::PrivateKey);

impl DhPrivate {
    pub(crate) fn new(curve: Curve, scalar: &[u8]) -> Result<Self> {
        let key = agreement::PrivateKey::from_private_key(group(curve), scalar);
        key.map(Self).or(Err(FAULT))
    }

    pub(crate) fn public_point(&self) -> Result<Vec<u8>> {
        let point = self.0.compute_public_key().or(Err(FAULT))?;
        Ok(point.as_ref().to_vec())
    }

    /// Fails where X25519 would give all zeros.
    pub(crate) fn agree(&self, peer: &DhPublic) -> Result<SecretBytes> {
        agreement::agree(&self.0, peer.0.clone(), BAD_POINT, |secret| {
            Ok(secret.to_vec().into())
        })
    }
}

pub(crate) struct Ed25519Private(signature::Ed25519KeyPair);

impl Ed25519Private {
    pub(crate) fn new(seed: &[u8; 32]) -> Result<Self> {
        let pair = signature::Ed25519KeyPair::from_seed_unchecked(seed);
        pair.map(Self).or(Err(FAULT))
    }

    pub(crate) fn public_point(&self) -> Vec<u8> {
        self.0.public_key().as_ref().to_vec()
    }

    pub(crate) fn sign(&self, message: &[u8]) -> Result<Vec<u8>> {
        Ok(self.0.try_sign(message).or(Err(FAULT))?.as_ref().to_vec())
    }
}

fn import_digest(curve: NistCurve, digest: &[u8]) -> Result<digest::Digest> {
    digest::Digest::import_less_safe(digest, digest_algorithm(curve.hash())).or(Err(FAULT))
}

pub(crate) struct EcdsaPrivate(NistCurve, signature::EcdsaKeyPair);

impl EcdsaPrivate {
    pub(crate) fn new(curve: NistCurve, scalar: &[u8]) -> Result<Self> {
        let algorithm = match curve {
            NistCurve::P256 => &signature::ECDSA_P256_SHA256_ASN1_SIGNING,
            NistCurve::P384 => &signature::ECDSA_P384_SHA384_ASN1_SIGNING,
            NistCurve::P521 => &signature::ECDSA_P521_SHA512_ASN1_SIGNING,
        };
        let point = DhPrivate::new(Curve::Nist(curve), scalar)?.public_point()?;
        let pair =
            signature::EcdsaKeyPair::from_private_key_and_public_key(algorithm, scalar, &point);
        Ok(Self(curve, pair.or(Err(FAULT))?))
    }

    pub(crate) fn public_point(&self) -> Vec<u8> {
        self.1.public_key().as_ref().to_vec()
    }

    /// `digest` is as wide as the curve's hash. The signature is DER.
    pub(crate) fn sign(&self, digest: &[u8]) -> Result<Vec<u8>> {
        let signature = self.1.sign_digest(&import_digest(self.0, digest)?);
        Ok(signature.or(Err(FAULT))?.as_ref().to_vec())
    }
}

pub(crate) struct EcdsaPublic(NistCurve, ParsedPublicKey);

impl EcdsaPublic {
    pub(crate) fn new(curve: NistCurve, point: &[u8]) -> Result<Self> {
        let algorithm = match curve {
            NistCurve::P256 => &signature::ECDSA_P256_SHA256_ASN1,
            NistCurve::P384 => &signature::ECDSA_P384_SHA384_ASN1,
            NistCurve::P521 => &signature::ECDSA_P521_SHA512_ASN1,
        };
        let key = ParsedPublicKey::new(algorithm, point).or(Err(FAULT))?;
        Ok(Self(curve, key))
    }

    pub(crate) fn verifies(&self, digest: &[u8], der: &[u8]) -> bool {
        import_digest(self.0, digest)
            .is_ok_and(|digest| self.1.verify_digest_sig(&digest, der).is_ok())
    }
}
