//! The tuned engine. `portable` has the same items; callers have validated every argument.

use aws_lc_rs::encoding::AsRawBytes;
use aws_lc_rs::signature::{self, KeyPair, ParsedPublicKey};
use aws_lc_rs::{agreement, digest};

use super::{BAD_POINT, FAULT};
use crate::parameters::{Curve, MlDsa, NistCurve, Sha2};
use crate::sys::random::Random;
use crate::{Error, Result, SecretBytes};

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
        };
        let key = ParsedPublicKey::new(algorithm, point).or(Err(FAULT))?;
        Ok(Self(curve, key))
    }

    pub(crate) fn verifies(&self, digest: &[u8], der: &[u8]) -> bool {
        import_digest(self.0, digest)
            .is_ok_and(|digest| self.1.verify_digest_sig(&digest, der).is_ok())
    }
}

fn ml_dsa(set: MlDsa) -> &'static signature::PqdsaSigningAlgorithm {
    match set {
        MlDsa::MlDsa44 => &signature::ML_DSA_44_SIGNING,
        MlDsa::MlDsa65 => &signature::ML_DSA_65_SIGNING,
        MlDsa::MlDsa87 => &signature::ML_DSA_87_SIGNING,
    }
}

pub(crate) struct MlDsaPrivate(signature::PqdsaKeyPair);

impl MlDsaPrivate {
    pub(crate) fn from_seed(set: MlDsa, seed: &[u8; 32]) -> Result<Self> {
        let pair = signature::PqdsaKeyPair::from_seed(ml_dsa(set), seed);
        pair.map(Self).or(Err(FAULT))
    }

    /// AWS-LC recomputes t from s1 and s2, and compares t0 and tr.
    pub(crate) fn from_expanded(set: MlDsa, expanded: &[u8]) -> Result<Self> {
        signature::PqdsaKeyPair::from_raw_private_key(ml_dsa(set), expanded)
            .map(Self)
            .or(Err(Error::INCONSISTENT_KEY))
    }

    pub(crate) fn expanded(&self) -> Result<SecretBytes> {
        let bytes = self.0.private_key().as_raw_bytes().or(Err(FAULT))?;
        Ok(bytes.as_ref().to_vec().into())
    }

    pub(crate) fn public_key(&self) -> &[u8] {
        self.0.public_key().as_ref()
    }

    /// AWS-LC hedges with its own generator.
    pub(crate) fn sign(
        &self,
        message: &[u8],
        context: &[u8],
        _: &mut dyn Random,
    ) -> Result<Vec<u8>> {
        let mut signature = vec![0; self.0.algorithm().signature_len()];
        let signed = self.0.sign_with_context(message, context, &mut signature);
        signed.and(Ok(signature)).or(Err(FAULT))
    }
}

pub(crate) struct MlDsaPublic(signature::PqdsaVerifier);

impl MlDsaPublic {
    pub(crate) fn new(set: MlDsa, key: &[u8]) -> Result<Self> {
        // Given bare bytes, AWS-LC first tries them as SPKI, which a crafted key could resemble.
        let spki = [&spki_header(set)[..], key].concat();
        let parsed = ParsedPublicKey::new(ml_dsa(set).verification_algorithm(), spki);
        let verifier = parsed.and_then(|parsed| signature::PqdsaVerifier::new(&parsed));
        verifier.map(Self).or(Err(FAULT))
    }

    pub(crate) fn verifies(&self, message: &[u8], signature: &[u8], context: &[u8]) -> bool {
        self.0
            .verify_with_context(message, context, signature)
            .is_ok()
    }
}

fn spki_header(set: MlDsa) -> &'static [u8; 22] {
    match set {
        MlDsa::MlDsa44 => b"\x30\x82\x05\x32\x30\x0b\x06\x09\x60\x86\x48\x01\x65\x03\x04\x03\x11\x03\x82\x05\x21\x00",
        MlDsa::MlDsa65 => b"\x30\x82\x07\xb2\x30\x0b\x06\x09\x60\x86\x48\x01\x65\x03\x04\x03\x12\x03\x82\x07\xa1\x00",
        MlDsa::MlDsa87 => b"\x30\x82\x0a\x32\x30\x0b\x06\x09\x60\x86\x48\x01\x65\x03\x04\x03\x13\x03\x82\x0a\x21\x00",
    }
}
