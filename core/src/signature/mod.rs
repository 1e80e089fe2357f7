//! Signatures. The key types check the context and each key's length before they come here.

pub(crate) mod classical;
pub(crate) mod composite;
mod ed_dilithium;
pub(crate) mod ml_dsa;
mod slh_dsa;
pub(crate) mod stream;

use crate::engine::hash;
use crate::parameters::{MlDsa, SlhDsa};
use crate::sys::random::Random;
use crate::{Result, SecretBytes};
use classical::Classical;
use composite::Composite;

/// A context's length travels in one byte.
pub(crate) const MAX_CONTEXT_LEN: usize = 255;

#[derive(Clone, Copy)]
pub(crate) enum Scheme {
    Classical(Classical),
    MlDsa(MlDsa),
    SlhDsa(SlhDsa),
    Composite(Composite),
    EdDilithium2,
}

impl Scheme {
    pub(crate) fn nist_category(self) -> Option<u8> {
        match self {
            Self::Classical(_) => None,
            Self::MlDsa(set) | Self::Composite(Composite { ml_dsa: set, .. }) => {
                Some(set.nist_category())
            }
            Self::SlhDsa(set) => Some(set.nist_category()),
            Self::EdDilithium2 => Some(ed_dilithium::SET.nist_category()),
        }
    }

    pub(crate) fn is_hybrid(self) -> bool {
        matches!(self, Self::Composite(_) | Self::EdDilithium2)
    }

    pub(crate) fn takes_context(self) -> bool {
        matches!(self, Self::MlDsa(_) | Self::SlhDsa(_) | Self::Composite(_))
    }

    /// Ed25519 and SLH-DSA read the message twice.
    pub(crate) fn can_stream(self) -> bool {
        matches!(
            self,
            Self::Classical(Classical::Ecdsa(_)) | Self::MlDsa(_) | Self::Composite(_)
        )
    }

    pub(crate) fn public_key_len(self) -> usize {
        match self {
            Self::Classical(scheme) => scheme.public_key_len(),
            Self::MlDsa(set) => set.public_key_len(),
            Self::SlhDsa(set) => 2 * set.n(),
            Self::Composite(scheme) => {
                scheme.ml_dsa.public_key_len() + scheme.classical.public_key_len()
            }
            Self::EdDilithium2 => {
                ed_dilithium::SET.public_key_len() + Classical::Ed25519.public_key_len()
            }
        }
    }

    pub(crate) fn private_key_len(self) -> usize {
        match self {
            Self::Classical(scheme) => scheme.private_key_len(),
            Self::MlDsa(_) => MlDsa::SEED_LEN,
            Self::SlhDsa(set) => 4 * set.n(),
            Self::Composite(scheme) => scheme.private_key_len(),
            Self::EdDilithium2 => ed_dilithium::PRIVATE_KEY_LEN,
        }
    }

    pub(crate) fn max_signature_len(self) -> usize {
        match self {
            Self::Classical(scheme) => scheme.max_signature_len(),
            Self::MlDsa(set) => set.signature_len(),
            Self::SlhDsa(set) => set.signature_len(),
            Self::Composite(scheme) => {
                scheme.ml_dsa.signature_len() + scheme.classical.max_signature_len()
            }
            Self::EdDilithium2 => {
                ed_dilithium::SET.signature_len() + Classical::Ed25519.max_signature_len()
            }
        }
    }
}

pub(crate) enum Public {
    Classical(classical::Public),
    MlDsa(ml_dsa::Public),
    SlhDsa(slh_dsa::Public),
    Composite(composite::Public),
    EdDilithium2(ed_dilithium::Public),
}

impl Public {
    pub(crate) fn new(scheme: Scheme, raw: &[u8]) -> Result<Self> {
        Ok(match scheme {
            Scheme::Classical(scheme) => Self::Classical(classical::Public::new(scheme, raw)?),
            Scheme::MlDsa(set) => Self::MlDsa(ml_dsa::Public::new(set, raw)?),
            Scheme::SlhDsa(set) => Self::SlhDsa(slh_dsa::Public::new(set, raw)),
            Scheme::Composite(scheme) => Self::Composite(composite::Public::new(scheme, raw)?),
            Scheme::EdDilithium2 => Self::EdDilithium2(ed_dilithium::Public::new(raw)?),
        })
    }

    pub(crate) fn verifies(&self, message: &[u8], signature: &[u8], context: &[u8]) -> bool {
        match self {
            Self::Classical(key) => key.verifies(message, signature),
            Self::MlDsa(key) => key.verifies(message, signature, context),
            Self::SlhDsa(key) => key.verifies(message, signature, context),
            Self::Composite(key) => {
                key.verifies(&hash::sha2(key.prehash(), message), signature, context)
            }
            Self::EdDilithium2(key) => key.verifies(message, signature),
        }
    }
}

pub(crate) enum Private {
    Classical(classical::Private),
    MlDsa(ml_dsa::Private),
    SlhDsa(slh_dsa::Private),
    Composite(composite::Private),
    EdDilithium2(ed_dilithium::Private),
}

impl Private {
    pub(crate) fn generate(scheme: Scheme, random: &mut dyn Random) -> Result<Self> {
        Ok(match scheme {
            Scheme::Classical(scheme) => {
                Self::Classical(classical::Private::generate(scheme, random)?)
            }
            Scheme::MlDsa(set) => Self::MlDsa(ml_dsa::Private::generate(set, random)?),
            Scheme::SlhDsa(set) => Self::SlhDsa(slh_dsa::Private::generate(set, random)?),
            Scheme::Composite(scheme) => {
                Self::Composite(composite::Private::generate(scheme, random)?)
            }
            Scheme::EdDilithium2 => Self::EdDilithium2(ed_dilithium::Private::generate(random)?),
        })
    }

    pub(crate) fn new(scheme: Scheme, raw: &[u8]) -> Result<Self> {
        Ok(match scheme {
            Scheme::Classical(scheme) => Self::Classical(classical::Private::new(scheme, raw)?),
            Scheme::MlDsa(set) => Self::MlDsa(ml_dsa::Private::from_seed(set, raw)?),
            Scheme::SlhDsa(set) => Self::SlhDsa(slh_dsa::Private::new(set, raw)?),
            Scheme::Composite(scheme) => Self::Composite(composite::Private::new(scheme, raw)?),
            Scheme::EdDilithium2 => Self::EdDilithium2(ed_dilithium::Private::new(raw)?),
        })
    }

    pub(crate) fn from_expanded(set: MlDsa, expanded: &[u8]) -> Result<Self> {
        ml_dsa::Private::from_expanded(set, expanded).map(Self::MlDsa)
    }

    /// `None` for a key that came without its seed.
    pub(crate) fn raw(&self) -> Result<Option<SecretBytes>> {
        Ok(match self {
            Self::Classical(key) => Some(key.raw().clone()),
            Self::MlDsa(key) => key.seed().cloned(),
            Self::SlhDsa(key) => Some(key.raw().clone()),
            Self::Composite(key) => Some(key.raw()?),
            Self::EdDilithium2(key) => Some(key.raw()),
        })
    }

    pub(crate) fn expanded(&self) -> Result<Option<SecretBytes>> {
        match self {
            Self::MlDsa(key) => key.expanded().map(Some),
            _ => Ok(None),
        }
    }

    pub(crate) fn public_raw(&self) -> Vec<u8> {
        match self {
            Self::Classical(key) => key.public_raw(),
            Self::MlDsa(key) => key.public_raw().to_vec(),
            Self::SlhDsa(key) => key.public_raw().to_vec(),
            Self::Composite(key) => key.public_raw(),
            Self::EdDilithium2(key) => key.public_raw(),
        }
    }

    pub(crate) fn sign(
        &self,
        message: &[u8],
        context: &[u8],
        random: &mut dyn Random,
    ) -> Result<Vec<u8>> {
        match self {
            Self::Classical(key) => key.sign(message),
            Self::MlDsa(key) => key.sign(message, context, random),
            Self::SlhDsa(key) => key.sign(message, context, random),
            Self::Composite(key) => key.sign(&hash::sha2(key.prehash(), message), context, random),
            Self::EdDilithium2(key) => key.sign(message, random),
        }
    }
}
