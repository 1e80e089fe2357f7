//! CIRCL's Ed25519-Dilithium2. Both halves sign the bare message, so either verifies alone.
//!
//! Dilithium2 (round 3.1) verifies like ML-DSA-44 once mu is known. Its tr is the first half of
//! ML-DSA's, and its mu has no context.

use subtle::ConstantTimeEq;

use super::ed25519::{self, Ed25519};
use super::ml_dsa::{self, PureMlDsa};
use super::{Private, Public, Signature};
use crate::engine::FAULT;
use crate::engine::external_mu::{self, MU_LEN};
use crate::engine::hash::Shake256;
use crate::parameters::MlDsa;
use crate::scheme::keys::{Keys, Secret, Size, Sizes};
use crate::sys::random::Random;
use crate::{Error, Result, SecretBytes};

const SET: MlDsa = MlDsa::MlDsa44;
const ML_DSA: &PureMlDsa = &PureMlDsa(SET);
const LATTICE_KEY_LEN: usize = 2528;
/// In an expanded key, tr follows rho and K.
const TR_START: usize = 64;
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
            short_tr: Shake256::of(&[lattice]).finish(SHORT_TR_LEN).to_vec(),
            lattice: external_mu::public(SET, lattice)?,
            ed25519: Ed25519.public(point)?,
        }))
    }

    fn generate(&'static self, random: &mut dyn Random) -> Result<Box<dyn Private>> {
        let lattice = ML_DSA.generate(random)?;
        Ok(Box::new(Signing::new(
            &*lattice,
            Ed25519.generate(random)?,
        )?))
    }

    fn private(&'static self, raw: &[u8]) -> Result<Box<dyn Private>> {
        let (packed, seed) = raw
            .split_at_checked(LATTICE_KEY_LEN)
            .ok_or(Error::INCONSISTENT_KEY)?;
        let (head, vectors) = (&packed[..TR_START], &packed[TR_START + SHORT_TR_LEN..]);
        let with_tr = |tr: &[u8]| SecretBytes::concat(&[head, tr, vectors]);

        // The full check needs the long tr, which needs the public key, which tr does not affect.
        let draft = with_tr(&[0; ml_dsa::TR_LEN]);
        ml_dsa::check_range(SET, &draft)?;
        let public = external_mu::private(SET, &draft)?.public_key();
        let tr = Shake256::of(&[&public]).finish(ml_dsa::TR_LEN);
        let lattice = ML_DSA.private_from_expanded(&with_tr(&tr))?;

        let key = Signing::new(&*lattice, Ed25519.private(seed)?)?;
        if !bool::from(key.packed.ct_eq(packed)) {
            return Err(Error::INCONSISTENT_KEY);
        }
        Ok(Box::new(key))
    }
}

fn mu(short_tr: &[u8], message: &[u8]) -> SecretBytes {
    Shake256::of(&[short_tr, message]).finish(MU_LEN)
}

struct Verifying {
    short_tr: Vec<u8>,
    lattice: Box<dyn external_mu::Public>,
    ed25519: Box<dyn Public>,
}

impl Public for Verifying {
    fn verifies(&self, message: &[u8], signature: &[u8], _: &[u8]) -> bool {
        signature
            .split_at_checked(SET.signature_len())
            .is_some_and(|(lattice, ed25519)| {
                self.lattice.verifies(&mu(&self.short_tr, message), lattice)
                    && self.ed25519.verifies(message, ed25519, b"")
            })
    }
}

struct Signing {
    /// The lattice key in Dilithium2's layout.
    packed: SecretBytes,
    lattice_public: Vec<u8>,
    lattice: Box<dyn external_mu::Private>,
    ed25519: Box<dyn Private>,
}

impl Signing {
    fn new(lattice: &dyn Private, ed25519: Box<dyn Private>) -> Result<Self> {
        let expanded = lattice.expanded()?.ok_or(FAULT)?;
        Ok(Self {
            packed: SecretBytes::concat(&[
                &expanded[..TR_START + SHORT_TR_LEN],
                &expanded[TR_START + ml_dsa::TR_LEN..],
            ]),
            lattice_public: lattice.public_raw(),
            lattice: external_mu::private(SET, &expanded)?,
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
        [&self.lattice_public[..], &self.ed25519.public_raw()].concat()
    }

    fn sign(&self, message: &[u8], _: &[u8], random: &mut dyn Random) -> Result<Vec<u8>> {
        let short_tr = &self.packed[TR_START..][..SHORT_TR_LEN];
        let mut signature = self.lattice.sign(&mu(short_tr, message), random)?;
        signature.extend(self.ed25519.sign(message, b"", random)?);
        Ok(signature)
    }
}
