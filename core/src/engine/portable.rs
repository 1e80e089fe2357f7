//! The pure-Rust engine. `aws_lc` has the same items; callers have validated every argument.

use ecdsa::signature::Signer;
use ecdsa::signature::hazmat::{PrehashSigner, PrehashVerifier};
use p256::elliptic_curve::sec1::ToSec1Point;

use super::nist_curves::{self, with_curve};
use super::{BAD_POINT, FAULT};
use crate::parameters::{Curve, NistCurve};
use crate::{Result, SecretBytes};

pub(crate) const NAME: &str = "portable";

pub(crate) struct DhPublic(Vec<u8>);

impl DhPublic {
    pub(crate) fn new(curve: Curve, point: &[u8]) -> Result<Self> {
        let is_valid = match curve {
            Curve::X25519 => point.len() == curve.point_len(),
            Curve::Nist(curve) => nist_curves::is_point(curve, point),
        };
        is_valid.then(|| Self(point.to_vec())).ok_or(FAULT)
    }
}

pub(crate) struct DhPrivate(Curve, SecretBytes);

impl DhPrivate {
    pub(crate) fn new(curve: Curve, scalar: &[u8]) -> Result<Self> {
        Ok(Self(curve, scalar.to_vec().into()))
    }

    pub(crate) fn public_point(&self) -> Result<Vec<u8>> {
        let Curve::Nist(curve) = self.0 else {
            let key = x25519_dalek::StaticSecret::from(x25519_bytes(&self.1)?);
            return Ok(x25519_dalek::PublicKey::from(&key).as_bytes().to_vec());
        };
        with_curve!(curve, curve => {
            let key = curve::SecretKey::from_slice(&self.1).or(Err(FAULT))?;
            Ok(key.public_key().to_sec1_point(false).as_bytes().to_vec())
        })
    }

    /// Fails where X25519 would give all zeros.
    pub(crate) fn agree(&self, peer: &DhPublic) -> Result<SecretBytes> {
        let Curve::Nist(curve) = self.0 else {
            let key = x25519_dalek::StaticSecret::from(x25519_bytes(&self.1)?);
            let shared = key.diffie_hellman(&x25519_bytes(&peer.0)?.into());
            if !shared.was_contributory() {
                return Err(BAD_POINT);
            }
            return Ok(shared.as_bytes().to_vec().into());
        };
        with_curve!(curve, curve => {
            let key = curve::SecretKey::from_slice(&self.1).or(Err(FAULT))?;
            let peer = curve::PublicKey::from_sec1_bytes(&peer.0).or(Err(FAULT))?;
            Ok(key.diffie_hellman(&peer).raw_secret_bytes().to_vec().into())
        })
    }
}

fn x25519_bytes(bytes: &[u8]) -> Result<[u8; 32]> {
    bytes.try_into().or(Err(FAULT))
}

pub(crate) struct Ed25519Private(Box<ed25519_dalek::SigningKey>);

impl Ed25519Private {
    pub(crate) fn new(seed: &[u8; 32]) -> Result<Self> {
        Ok(Self(Box::new(ed25519_dalek::SigningKey::from_bytes(seed))))
    }

    pub(crate) fn public_point(&self) -> Vec<u8> {
        self.0.verifying_key().as_bytes().to_vec()
    }

    pub(crate) fn sign(&self, message: &[u8]) -> Result<Vec<u8>> {
        Ok(self.0.try_sign(message).or(Err(FAULT))?.to_bytes().to_vec())
    }
}

type SignDigest = dyn Fn(&[u8]) -> Result<Vec<u8>> + Send + Sync;

pub(crate) struct EcdsaPrivate {
    point: Vec<u8>,
    sign: Box<SignDigest>,
}

impl EcdsaPrivate {
    pub(crate) fn new(curve: NistCurve, scalar: &[u8]) -> Result<Self> {
        with_curve!(curve, curve => {
            let key = curve::ecdsa::SigningKey::from_slice(scalar).or(Err(FAULT))?;
            let point = key.verifying_key().to_sec1_point(false).as_bytes().to_vec();
            let sign = move |digest: &[u8]| {
                let signature: curve::ecdsa::Signature = key.sign_prehash(digest).or(Err(FAULT))?;
                Ok(signature.to_der().as_bytes().to_vec())
            };
            Ok(Self { point, sign: Box::new(sign) })
        })
    }

    pub(crate) fn public_point(&self) -> Vec<u8> {
        self.point.clone()
    }

    /// `digest` is as wide as the curve's hash. The signature is DER, with the nonce of RFC 6979.
    pub(crate) fn sign(&self, digest: &[u8]) -> Result<Vec<u8>> {
        (self.sign)(digest)
    }
}

pub(crate) struct EcdsaPublic(NistCurve, Vec<u8>);

impl EcdsaPublic {
    pub(crate) fn new(curve: NistCurve, point: &[u8]) -> Result<Self> {
        Ok(Self(curve, point.to_vec()))
    }

    pub(crate) fn verifies(&self, digest: &[u8], der: &[u8]) -> bool {
        with_curve!(self.0, curve => {
            curve::ecdsa::VerifyingKey::from_sec1_bytes(&self.1)
                .and_then(|key| key.verify_prehash(digest, &curve::ecdsa::Signature::from_der(der)?))
                .is_ok()
        })
    }
}
