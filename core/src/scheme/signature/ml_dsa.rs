//! ML-DSA (FIPS 204), in its pure, hedged form.

use super::prehash::Prehash;
use super::{Private, Public, Signature};
use crate::engine::{FAULT, ml_dsa as engine};
use crate::parameters::MlDsa;
use crate::scheme::keys::{Keys, Secret, Seed, Size, Sizes};
use crate::sys::random::{Random, draw};
use crate::{Error, ErrorKind, Result, SecretBytes};

pub(crate) struct PureMlDsa(pub(crate) MlDsa);

impl Signature for PureMlDsa {
    fn signature_len(&self) -> Size {
        Size::Exactly(self.0.signature_len())
    }
}

impl Keys<dyn Public, dyn Private> for PureMlDsa {
    fn sizes(&self) -> Sizes {
        Sizes {
            expanded: Some(Size::Exactly(self.0.expanded_len())),
            ..Sizes::exactly(self.0.public_key_len(), MlDsa::SEED_LEN)
        }
    }

    /// Every string of the right length is a public key.
    fn public(&'static self, raw: &[u8]) -> Result<Box<dyn Public>> {
        Ok(Box::new(Verifying(engine::Public::new(self.0, raw)?)))
    }

    fn generate(&'static self, random: &mut dyn Random) -> Result<Box<dyn Private>> {
        self.private(&*draw::<{ MlDsa::SEED_LEN }>(random)?)
    }

    fn private(&'static self, seed: &[u8]) -> Result<Box<dyn Private>> {
        let array = seed
            .try_into()
            .map_err(|_| ErrorKind::InvalidKey.with("an ML-DSA seed is 32 bytes"))?;
        Ok(Box::new(Signing {
            engine: engine::Private::from_seed(self.0, array)?,
            seed: Seed::new(seed),
        }))
    }

    fn private_from_expanded(&'static self, expanded: &[u8]) -> Result<Box<dyn Private>> {
        check_range(self.0, expanded)?;
        Ok(Box::new(Signing {
            engine: engine::Private::from_expanded(self.0, expanded)?,
            seed: Seed::absent(),
        }))
    }
}

struct Verifying(engine::Public);

impl Public for Verifying {
    fn verifies(&self, message: &[u8], signature: &[u8], context: &[u8]) -> bool {
        self.0.verifies(message, signature, context)
    }

    fn prehash(&self, context: &[u8]) -> Option<Prehash> {
        Some(Prehash::Mu(Box::new(self.0.begin(context))))
    }

    fn verifies_digest(&self, mu: &[u8], signature: &[u8], _: &[u8]) -> bool {
        mu.try_into()
            .is_ok_and(|mu| self.0.verifies_mu(mu, signature))
    }
}

struct Signing {
    seed: Seed,
    engine: engine::Private,
}

impl Secret for Signing {
    fn raw(&self) -> Result<Option<SecretBytes>> {
        Ok(self.seed.get())
    }

    fn expanded(&self) -> Result<Option<SecretBytes>> {
        self.engine.expanded().map(Some)
    }
}

impl Private for Signing {
    fn public_raw(&self) -> Vec<u8> {
        self.engine.public_key().to_vec()
    }

    fn sign(&self, message: &[u8], context: &[u8], random: &mut dyn Random) -> Result<Vec<u8>> {
        self.engine.sign(message, context, random)
    }

    fn sign_digest(&self, mu: &[u8], _: &[u8], random: &mut dyn Random) -> Result<Vec<u8>> {
        self.engine.sign_mu(mu.try_into().or(Err(FAULT))?, random)
    }
}

/// Refuses an expanded key whose s1 or s2 has a coefficient outside -eta..=eta.
pub(super) fn check_range(set: MlDsa, expanded: &[u8]) -> Result<()> {
    if out_of_range(set, &expanded[set.secret_vectors()]) == 0 {
        Ok(())
    } else {
        Err(Error::INCONSISTENT_KEY)
    }
}

/// 1 if any packed coefficient is above 2 eta, and 0 if none is. Takes no branch on them.
pub(crate) fn out_of_range(set: MlDsa, packed: &[u8]) -> u32 {
    let limit = 2 * set.eta();
    let width = limit.ilog2() + 1;
    let mut borrows = 0;
    // Eight coefficients of `width` bits fill `width` bytes.
    for group in packed.chunks_exact(width as usize) {
        let bits = group
            .iter()
            .rev()
            .fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        for index in 0..8 {
            borrows |= limit.wrapping_sub(bits >> (index * width) & ((1 << width) - 1));
        }
    }
    borrows >> 31
}
