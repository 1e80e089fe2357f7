//! CIRCL's Ed25519-Dilithium2. Both halves sign the bare message, so either verifies alone.
//!
//! Dilithium2 (round 3.1) verifies like ML-DSA-44 once mu is known. Its tr is the first half of
//! ML-DSA's, and its mu has no context.

use subtle::ConstantTimeEq;

use super::ed25519::{self, Ed25519};
use super::ml_dsa::{self, PureMlDsa};
use super::{Private, Public, Signature};
use crate::engine::hash::Shake256;
use crate::engine::ml_dsa::mu::{self, Mu};
use crate::engine::{self, FAULT, dilithium2};
use crate::parameters::MlDsa;
use crate::scheme::keys::{Keys, Secret, Size, Sizes};
use crate::sys::random::Random;
use crate::{Error, Result, SecretBytes};

const SET: MlDsa = MlDsa::MlDsa44;
const ML_DSA: &PureMlDsa = &PureMlDsa(SET);
const LATTICE_KEY_LEN: usize = 2528;
const TR_START: usize = MlDsa::TR_START;
const SHORT_TR_LEN: usize = 32;

pub(crate) struct EdDilithium2;

impl Signature for EdDilithium2 {
    fn signature_len(&self) -> Size {
        ML_DSA.signature_len() + Ed25519.signature_len()
    }
}

impl Keys<dyn Public, dyn Private> for EdDilithium2 {
    fn sizes(&self) -> Sizes {
        Sizes::exactly(
            SET.public_key_len() + ed25519::KEY_LEN,
            LATTICE_KEY_LEN + ed25519::KEY_LEN,
        )
    }

    fn public(&'static self, raw: &[u8]) -> Result<Box<dyn Public>> {
        let (lattice, point) = ML_DSA.sizes().split_public(raw)?;
        Ok(Box::new(Verifying {
            lattice: engine::ml_dsa::Public::new(SET, lattice)?,
            ed25519: Ed25519.public(point)?,
        }))
    }

    fn generate(&'static self, random: &mut dyn Random) -> Result<Box<dyn Private>> {
        let lattice = ML_DSA.generate(random)?;
        Ok(Box::new(Signing::new(lattice, Ed25519.generate(random)?)?))
    }

    fn private(&'static self, raw: &[u8]) -> Result<Box<dyn Private>> {
        let (packed, seed) = raw
            .split_at_checked(LATTICE_KEY_LEN)
            .ok_or(Error::INCONSISTENT_KEY)?;
        let (head, vectors) = (&packed[..TR_START], &packed[TR_START + SHORT_TR_LEN..]);
        let with_tr = |tr: &[u8]| SecretBytes::concat(&[head, tr, vectors]);

        // The full check needs the long tr, which needs the public key, which tr does not affect.
        let draft = with_tr(&[0; MlDsa::TR_LEN]);
        ml_dsa::check_range(SET, &draft)?;
        let public = dilithium2::public_key(&draft)?;
        let lattice = ML_DSA.private_from_expanded(&with_tr(&mu::tr(&public)))?;

        let key = Signing::new(lattice, Ed25519.private(seed)?)?;
        if !bool::from(key.packed.ct_eq(packed)) {
            return Err(Error::INCONSISTENT_KEY);
        }
        Ok(Box::new(key))
    }
}

/// `tr` is ML-DSA's, or anything that begins with its first half.
fn short_mu(tr: &[u8], message: &[u8]) -> Mu {
    Shake256::of(&[&tr[..SHORT_TR_LEN], message]).finish_public()
}

struct Verifying {
    lattice: engine::ml_dsa::Public,
    ed25519: Box<dyn Public>,
}

impl Public for Verifying {
    fn verifies(&self, message: &[u8], signature: &[u8], _: &[u8]) -> bool {
        signature
            .split_at_checked(SET.signature_len())
            .is_some_and(|(lattice, ed25519)| {
                let mu = short_mu(&self.lattice.tr(), message);
                self.lattice.verifies_mu(&mu, lattice)
                    && self.ed25519.verifies(message, ed25519, b"")
            })
    }
}

struct Signing {
    /// The lattice key in Dilithium2's layout.
    packed: SecretBytes,
    lattice: Box<dyn Private>,
    ed25519: Box<dyn Private>,
}

impl Signing {
    fn new(lattice: Box<dyn Private>, ed25519: Box<dyn Private>) -> Result<Self> {
        let expanded = lattice.expanded()?.ok_or(FAULT)?;
        Ok(Self {
            packed: SecretBytes::concat(&[
                &expanded[..TR_START + SHORT_TR_LEN],
                &expanded[TR_START + MlDsa::TR_LEN..],
            ]),
            lattice,
            ed25519,
        })
    }
}

impl Secret for Signing {
    fn raw(&self) -> Result<Option<SecretBytes>> {
        let seed = self.ed25519.raw()?;
        Ok(seed.map(|seed| SecretBytes::concat(&[&self.packed, &seed])))
    }
}

impl Private for Signing {
    fn public_raw(&self) -> Vec<u8> {
        [self.lattice.public_raw(), self.ed25519.public_raw()].concat()
    }

    fn sign(&self, message: &[u8], _: &[u8], random: &mut dyn Random) -> Result<Vec<u8>> {
        let mu = short_mu(&self.packed[TR_START..], message);
        let mut signature = self.lattice.sign_digest(&mu, b"", random)?;
        signature.extend(self.ed25519.sign(message, b"", random)?);
        Ok(signature)
    }
}
