//! Key encapsulation. The key types check each input's total length before they come here.

pub(crate) mod dhkem;
pub(crate) mod hybrid;
mod lattice;

use crate::parameters::{Curve, LatticeKem};
use crate::sys::random::Random;
use crate::{Result, SecretBytes, agreement};
use hybrid::Hybrid;

#[derive(Clone, Copy)]
pub(crate) enum Scheme {
    MlKem(LatticeKem),
    Dh(Curve),
    Hybrid(Hybrid),
}

impl Scheme {
    pub(crate) fn nist_category(self) -> Option<u8> {
        match self {
            Self::MlKem(set) | Self::Hybrid(Hybrid { lattice: set, .. }) => {
                Some(set.nist_category())
            }
            Self::Dh(_) => None,
        }
    }

    pub(crate) fn is_hybrid(self) -> bool {
        matches!(self, Self::Hybrid(_))
    }

    pub(crate) fn is_tls_only(self) -> bool {
        matches!(self, Self::Hybrid(hybrid) if hybrid.is_tls_only())
    }

    pub(crate) fn public_key_len(self) -> usize {
        match self {
            Self::MlKem(set) => set.public_key_len(),
            Self::Dh(curve) => curve.point_len(),
            Self::Hybrid(hybrid) => hybrid.public_key_len(),
        }
    }

    pub(crate) fn private_key_len(self) -> Option<usize> {
        match self {
            Self::MlKem(_) => Some(LatticeKem::SEED_LEN),
            Self::Dh(curve) => Some(curve.scalar_len()),
            Self::Hybrid(hybrid) => hybrid.private_key_len(),
        }
    }

    pub(crate) fn ciphertext_len(self) -> usize {
        match self {
            Self::MlKem(set) => set.ciphertext_len(),
            Self::Dh(curve) => curve.point_len(),
            Self::Hybrid(hybrid) => hybrid.ciphertext_len(),
        }
    }

    pub(crate) fn shared_secret_len(self) -> usize {
        match self {
            Self::MlKem(_) => LatticeKem::SECRET_LEN,
            Self::Dh(curve) => curve.scalar_len(),
            Self::Hybrid(hybrid) => hybrid.shared_secret_len(),
        }
    }
}

pub(crate) enum Public {
    MlKem(lattice::Public),
    Dh(Curve, agreement::Public),
    Hybrid(hybrid::Public),
}

impl Public {
    pub(crate) fn new(scheme: Scheme, raw: &[u8]) -> Result<Self> {
        Ok(match scheme {
            Scheme::MlKem(set) => Self::MlKem(lattice::Public::new(set, raw)?),
            Scheme::Dh(curve) => Self::Dh(curve, agreement::Public::new(curve, raw)?),
            Scheme::Hybrid(hybrid) => Self::Hybrid(hybrid::Public::new(hybrid, raw)?),
        })
    }

    /// The shared secret and the ciphertext.
    pub(crate) fn encapsulate(&self, random: &mut dyn Random) -> Result<(SecretBytes, Vec<u8>)> {
        match self {
            Self::MlKem(key) => {
                let mut ciphertext = Vec::new();
                let secret = key.encapsulate(random, &mut ciphertext)?;
                Ok((secret.to_vec().into(), ciphertext))
            }
            Self::Dh(curve, key) => dhkem::encapsulate(*curve, key, random),
            Self::Hybrid(key) => key.encapsulate(random),
        }
    }
}

pub(crate) enum Private {
    MlKem(lattice::Private),
    Dh(agreement::Private),
    Hybrid(hybrid::Private),
}

impl Private {
    pub(crate) fn generate(scheme: Scheme, random: &mut dyn Random) -> Result<Self> {
        Ok(match scheme {
            Scheme::MlKem(set) => Self::MlKem(lattice::Private::generate(set, random)?),
            Scheme::Dh(curve) => Self::Dh(agreement::Private::generate(curve, random)?),
            Scheme::Hybrid(hybrid) => Self::Hybrid(hybrid::Private::generate(hybrid, random)?),
        })
    }

    pub(crate) fn new(scheme: Scheme, raw: &[u8]) -> Result<Self> {
        Ok(match scheme {
            Scheme::MlKem(set) => Self::MlKem(lattice::Private::from_seed(set, raw)?),
            Scheme::Dh(curve) => Self::Dh(agreement::Private::new(curve, raw)?),
            Scheme::Hybrid(hybrid) => Self::Hybrid(hybrid::Private::new(hybrid, raw)?),
        })
    }

    pub(crate) fn from_expanded(set: LatticeKem, expanded: &[u8]) -> Result<Self> {
        lattice::Private::from_expanded(set, expanded).map(Self::MlKem)
    }

    /// `None` for a key that came without its seed, and for TLS-only keys.
    pub(crate) fn raw(&self) -> Result<Option<SecretBytes>> {
        match self {
            Self::MlKem(key) => Ok(key.seed().cloned()),
            Self::Dh(key) => Ok(Some(key.scalar().clone())),
            Self::Hybrid(key) => key.raw(),
        }
    }

    pub(crate) fn expanded(&self) -> Option<SecretBytes> {
        match self {
            Self::MlKem(key) => Some(key.expanded()),
            _ => None,
        }
    }

    /// The public key and its raw bytes, without expanding the matrix again.
    pub(crate) fn public(&self) -> Result<(Public, Vec<u8>)> {
        Ok(match self {
            Self::MlKem(key) => {
                let mut raw = Vec::new();
                (Public::MlKem(key.public(&mut raw)), raw)
            }
            Self::Dh(key) => (Public::Dh(key.curve(), key.public()?), key.point().to_vec()),
            Self::Hybrid(key) => {
                let (public, raw) = key.public()?;
                (Public::Hybrid(public), raw)
            }
        })
    }

    pub(crate) fn decapsulate(&self, ciphertext: &[u8]) -> Result<SecretBytes> {
        match self {
            Self::MlKem(key) => Ok(key.decapsulate(ciphertext)?.to_vec().into()),
            Self::Dh(key) => dhkem::decapsulate(key, ciphertext),
            Self::Hybrid(key) => key.decapsulate(ciphertext),
        }
    }
}
