//! Composite ML-DSA. Both halves sign one labelled string, so neither can be lifted out.

use super::classical::{self, Classical};
use super::ml_dsa;
use crate::engine::FAULT;
use crate::key::file::ec_private_key;
use crate::parameters::{MlDsa, Sha2};
use crate::sys::random::Random;
use crate::{ErrorKind, Result, SecretBytes};

const PREFIX: &[u8] = b"CompositeAlgorithmSignatures2025";

#[derive(Clone, Copy)]
pub(crate) struct Composite {
    pub(crate) ml_dsa: MlDsa,
    pub(crate) classical: Classical,
    pub(crate) prehash: Sha2,
    pub(crate) label: &'static str,
}

impl Composite {
    pub(super) fn private_key_len(self) -> usize {
        MlDsa::SEED_LEN
            + match self.classical {
                Classical::Ed25519 => self.classical.private_key_len(),
                Classical::Ecdsa(curve) => ec_private_key::component_len(curve),
            }
    }

    /// M', the string that both halves sign.
    fn representative(self, digest: &[u8], context: &[u8]) -> Vec<u8> {
        [
            PREFIX,
            self.label.as_bytes(),
            &[context.len() as u8],
            context,
            digest,
        ]
        .concat()
    }
}

pub(crate) struct Public {
    scheme: Composite,
    ml_dsa: ml_dsa::Public,
    classical: classical::Public,
}

impl Public {
    pub(super) fn new(scheme: Composite, raw: &[u8]) -> Result<Self> {
        let (lattice, point) = raw.split_at(scheme.ml_dsa.public_key_len());
        Ok(Self {
            scheme,
            ml_dsa: ml_dsa::Public::new(scheme.ml_dsa, lattice)?,
            classical: classical::Public::new(scheme.classical, point)?,
        })
    }

    pub(super) fn prehash(&self) -> Sha2 {
        self.scheme.prehash
    }

    pub(super) fn verifies(&self, digest: &[u8], signature: &[u8], context: &[u8]) -> bool {
        let Some((lattice, classical)) =
            signature.split_at_checked(self.scheme.ml_dsa.signature_len())
        else {
            return false;
        };
        let signed = self.scheme.representative(digest, context);
        self.ml_dsa
            .verifies(&signed, lattice, self.scheme.label.as_bytes())
            && self.classical.verifies(&signed, classical)
    }
}

pub(crate) struct Private {
    scheme: Composite,
    ml_dsa: ml_dsa::Private,
    classical: classical::Private,
}

impl Private {
    pub(super) fn generate(scheme: Composite, random: &mut dyn Random) -> Result<Self> {
        Ok(Self {
            scheme,
            ml_dsa: ml_dsa::Private::generate(scheme.ml_dsa, random)?,
            classical: classical::Private::generate(scheme.classical, random)?,
        })
    }

    pub(super) fn new(scheme: Composite, raw: &[u8]) -> Result<Self> {
        let (seed, rest) = raw
            .split_at_checked(MlDsa::SEED_LEN)
            .ok_or_else(|| ErrorKind::InvalidKey.with("the private key is too short"))?;
        let classical = match scheme.classical {
            Classical::Ed25519 => classical::Private::new(scheme.classical, rest)?,
            Classical::Ecdsa(curve) => {
                let parsed = ec_private_key::decode(rest, Some(curve))?;
                let key = classical::Private::new(scheme.classical, &parsed.scalar)?;
                parsed.check_point(&key.public_raw())?;
                key
            }
        };
        Ok(Self {
            scheme,
            ml_dsa: ml_dsa::Private::from_seed(scheme.ml_dsa, seed)?,
            classical,
        })
    }

    pub(super) fn raw(&self) -> Result<SecretBytes> {
        let classical = match self.scheme.classical {
            Classical::Ed25519 => self.classical.raw().clone(),
            Classical::Ecdsa(curve) => {
                ec_private_key::encode_component(curve, self.classical.raw())?
            }
        };
        Ok(SecretBytes::concat(&[
            self.ml_dsa.seed().ok_or(FAULT)?,
            &classical,
        ]))
    }

    pub(super) fn public_raw(&self) -> Vec<u8> {
        [self.ml_dsa.public_raw(), &self.classical.public_raw()].concat()
    }

    pub(super) fn prehash(&self) -> Sha2 {
        self.scheme.prehash
    }

    pub(super) fn sign(
        &self,
        digest: &[u8],
        context: &[u8],
        random: &mut dyn Random,
    ) -> Result<Vec<u8>> {
        let signed = self.scheme.representative(digest, context);
        let mut signature = self
            .ml_dsa
            .sign(&signed, self.scheme.label.as_bytes(), random)?;
        signature.extend(self.classical.sign(&signed)?);
        Ok(signature)
    }
}
