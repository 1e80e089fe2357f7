//! CIRCL's Ed25519-Dilithium2. Both halves sign the bare message, so either verifies alone.
//!
//! Dilithium2 (round 3.1) verifies like ML-DSA-44 once mu is known. Its tr is the first half of
//! ML-DSA's, and its mu has no context.

use subtle::ConstantTimeEq;

use super::classical::{self, Classical};
use super::ml_dsa;
use crate::engine::external_mu::{self, MU_LEN};
use crate::engine::hash::Shake256;
use crate::parameters::MlDsa;
use crate::sys::random::Random;
use crate::{Error, Result, SecretBytes};

pub(super) const SET: MlDsa = MlDsa::MlDsa44;
pub(super) const PRIVATE_KEY_LEN: usize = LATTICE_KEY_LEN + 32;
const LATTICE_KEY_LEN: usize = 2528;
/// In an expanded key, tr follows rho and K.
const TR_START: usize = 64;
const SHORT_TR_LEN: usize = 32;

fn mu(short_tr: &[u8], message: &[u8]) -> SecretBytes {
    Shake256::of(&[short_tr, message]).finish(MU_LEN)
}

pub(crate) struct Public {
    short_tr: Vec<u8>,
    lattice: Box<dyn external_mu::Public>,
    ed25519: classical::Public,
}

impl Public {
    pub(super) fn new(raw: &[u8]) -> Result<Self> {
        let (lattice, point) = raw.split_at(SET.public_key_len());
        Ok(Self {
            short_tr: Shake256::of(&[lattice]).finish(SHORT_TR_LEN).to_vec(),
            lattice: external_mu::public(SET, lattice)?,
            ed25519: classical::Public::new(Classical::Ed25519, point)?,
        })
    }

    pub(super) fn verifies(&self, message: &[u8], signature: &[u8]) -> bool {
        signature
            .split_at_checked(SET.signature_len())
            .is_some_and(|(lattice, ed25519)| {
                self.lattice.verifies(&mu(&self.short_tr, message), lattice)
                    && self.ed25519.verifies(message, ed25519)
            })
    }
}

pub(crate) struct Private {
    /// The lattice key in Dilithium2's layout.
    packed: SecretBytes,
    lattice_public: Vec<u8>,
    lattice: Box<dyn external_mu::Private>,
    ed25519: classical::Private,
}

impl Private {
    pub(super) fn generate(random: &mut dyn Random) -> Result<Self> {
        let lattice = ml_dsa::Private::generate(SET, random)?;
        Self::assemble(
            &lattice,
            classical::Private::generate(Classical::Ed25519, random)?,
        )
    }

    pub(super) fn new(raw: &[u8]) -> Result<Self> {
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
        let lattice = ml_dsa::Private::from_expanded(SET, &with_tr(&tr))?;

        let key = Self::assemble(&lattice, classical::Private::new(Classical::Ed25519, seed)?)?;
        if !bool::from(key.packed.ct_eq(packed)) {
            return Err(Error::INCONSISTENT_KEY);
        }
        Ok(key)
    }

    fn assemble(lattice: &ml_dsa::Private, ed25519: classical::Private) -> Result<Self> {
        let expanded = lattice.expanded()?;
        Ok(Self {
            packed: SecretBytes::concat(&[
                &expanded[..TR_START + SHORT_TR_LEN],
                &expanded[TR_START + ml_dsa::TR_LEN..],
            ]),
            lattice_public: lattice.public_raw().to_vec(),
            lattice: lattice.with_external_mu()?,
            ed25519,
        })
    }

    pub(super) fn raw(&self) -> SecretBytes {
        SecretBytes::concat(&[&self.packed, self.ed25519.raw()])
    }

    pub(super) fn public_raw(&self) -> Vec<u8> {
        [&self.lattice_public[..], &self.ed25519.public_raw()].concat()
    }

    pub(super) fn sign(&self, message: &[u8], random: &mut dyn Random) -> Result<Vec<u8>> {
        let short_tr = &self.packed[TR_START..][..SHORT_TR_LEN];
        let mut signature = self.lattice.sign(&mu(short_tr, message), random)?;
        signature.extend(self.ed25519.sign(message)?);
        Ok(signature)
    }
}
