//! Ed25519 and ECDSA: alone, and as the classical half of a hybrid.

use crate::engine::{self, ed25519_strict, hash, nist_curves};
use crate::parameters::NistCurve;
use crate::sys::random::Random;
use crate::{ErrorKind, Result, SecretBytes, agreement};

#[derive(Clone, Copy)]
pub(crate) enum Classical {
    Ed25519,
    Ecdsa(NistCurve),
}

impl Classical {
    pub(super) fn public_key_len(self) -> usize {
        match self {
            Self::Ed25519 => 32,
            Self::Ecdsa(curve) => curve.point_len(),
        }
    }

    pub(super) fn private_key_len(self) -> usize {
        match self {
            Self::Ed25519 => 32,
            Self::Ecdsa(curve) => curve.scalar_len(),
        }
    }

    pub(super) fn max_signature_len(self) -> usize {
        match self {
            Self::Ed25519 => 64,
            // Three headers of two bytes, and a sign byte before each of r and s.
            Self::Ecdsa(curve) => 2 * curve.scalar_len() + 8,
        }
    }
}

pub(crate) struct EcdsaPublic {
    pub(super) curve: NistCurve,
    engine: engine::EcdsaPublic,
}

impl EcdsaPublic {
    /// Every ECDSA verification ends here, so no engine sees a signature that is not strict.
    pub(super) fn verifies_digest(&self, digest: &[u8], der: &[u8]) -> bool {
        nist_curves::signature_from_der(self.curve, der).is_some()
            && self.engine.verifies(digest, der)
    }
}

pub(crate) enum Public {
    Ed25519(ed25519_strict::Public),
    Ecdsa(EcdsaPublic),
}

impl Public {
    pub(super) fn new(scheme: Classical, raw: &[u8]) -> Result<Self> {
        match scheme {
            Classical::Ed25519 => ed25519_strict::Public::new(raw)
                .map(Self::Ed25519)
                .ok_or_else(|| {
                    ErrorKind::InvalidKey
                        .with("the Ed25519 public key is off the curve or of small order")
                }),
            Classical::Ecdsa(curve) => {
                agreement::check_point(curve, raw)?;
                let engine = engine::EcdsaPublic::new(curve, raw)?;
                Ok(Self::Ecdsa(EcdsaPublic { curve, engine }))
            }
        }
    }

    pub(super) fn verifies(&self, message: &[u8], signature: &[u8]) -> bool {
        match self {
            Self::Ed25519(key) => key.verifies(message, signature),
            Self::Ecdsa(key) => {
                key.verifies_digest(&hash::sha2(key.curve.hash(), message), signature)
            }
        }
    }
}

pub(crate) enum Private {
    Ed25519 {
        seed: SecretBytes,
        engine: engine::Ed25519Private,
    },
    Ecdsa {
        curve: NistCurve,
        scalar: SecretBytes,
        engine: engine::EcdsaPrivate,
    },
}

impl Private {
    pub(super) fn generate(scheme: Classical, random: &mut dyn Random) -> Result<Self> {
        let raw = match scheme {
            Classical::Ed25519 => SecretBytes::random(scheme.private_key_len(), random)?,
            Classical::Ecdsa(curve) => agreement::random_scalar(curve, random)?,
        };
        Self::new(scheme, &raw)
    }

    pub(super) fn new(scheme: Classical, raw: &[u8]) -> Result<Self> {
        match scheme {
            Classical::Ed25519 => {
                let seed = raw.try_into().map_err(|_| {
                    ErrorKind::InvalidKey.with("an Ed25519 private key is 32 bytes")
                })?;
                Ok(Self::Ed25519 {
                    engine: engine::Ed25519Private::new(seed)?,
                    seed: raw.to_vec().into(),
                })
            }
            Classical::Ecdsa(curve) => {
                agreement::check_scalar(curve, raw)?;
                Ok(Self::Ecdsa {
                    curve,
                    engine: engine::EcdsaPrivate::new(curve, raw)?,
                    scalar: raw.to_vec().into(),
                })
            }
        }
    }

    pub(super) fn raw(&self) -> &SecretBytes {
        match self {
            Self::Ed25519 { seed, .. } => seed,
            Self::Ecdsa { scalar, .. } => scalar,
        }
    }

    pub(super) fn public_raw(&self) -> Vec<u8> {
        match self {
            Self::Ed25519 { engine, .. } => engine.public_point(),
            Self::Ecdsa { engine, .. } => engine.public_point(),
        }
    }

    pub(super) fn sign(&self, message: &[u8]) -> Result<Vec<u8>> {
        match self {
            Self::Ed25519 { engine, .. } => engine.sign(message),
            Self::Ecdsa { curve, engine, .. } => engine.sign(&hash::sha2(curve.hash(), message)),
        }
    }
}
