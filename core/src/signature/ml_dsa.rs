//! ML-DSA (FIPS 204), in its pure, hedged form.

use crate::engine::{self, external_mu, hash::Shake256};
use crate::parameters::MlDsa;
use crate::sys::random::{Random, draw};
use crate::{Error, ErrorKind, Result, SecretBytes};

/// The size of tr, the hash of the public key.
pub(super) const TR_LEN: usize = 64;

pub(crate) struct Public {
    pub(super) set: MlDsa,
    engine: engine::MlDsaPublic,
}

impl Public {
    /// Every string of the right length is a public key.
    pub(super) fn new(set: MlDsa, raw: &[u8]) -> Result<Self> {
        let engine = engine::MlDsaPublic::new(set, raw)?;
        Ok(Self { set, engine })
    }

    pub(super) fn verifies(&self, message: &[u8], signature: &[u8], context: &[u8]) -> bool {
        signature.len() == self.set.signature_len()
            && self.engine.verifies(message, signature, context)
    }
}

/// The hash that becomes mu once it has absorbed the message.
pub(super) fn begin_mu(public_key: &[u8], context: &[u8]) -> Shake256 {
    let tr = Shake256::of(&[public_key]).finish(TR_LEN);
    Shake256::of(&[&tr, &[0, context.len() as u8], context])
}

pub(crate) struct Private {
    set: MlDsa,
    seed: Option<SecretBytes>,
    engine: engine::MlDsaPrivate,
}

impl Private {
    pub(super) fn generate(set: MlDsa, random: &mut dyn Random) -> Result<Self> {
        Self::from_seed(set, &*draw::<{ MlDsa::SEED_LEN }>(random)?)
    }

    pub(super) fn from_seed(set: MlDsa, seed: &[u8]) -> Result<Self> {
        let array = seed
            .try_into()
            .map_err(|_| ErrorKind::InvalidKey.with("an ML-DSA seed is 32 bytes"))?;
        Ok(Self {
            set,
            engine: engine::MlDsaPrivate::from_seed(set, array)?,
            seed: Some(seed.to_vec().into()),
        })
    }

    /// `expanded` has the right length.
    pub(super) fn from_expanded(set: MlDsa, expanded: &[u8]) -> Result<Self> {
        check_range(set, expanded)?;
        Ok(Self {
            set,
            seed: None,
            engine: engine::MlDsaPrivate::from_expanded(set, expanded)?,
        })
    }

    pub(super) fn seed(&self) -> Option<&SecretBytes> {
        self.seed.as_ref()
    }

    pub(super) fn expanded(&self) -> Result<SecretBytes> {
        self.engine.expanded()
    }

    pub(super) fn public_raw(&self) -> &[u8] {
        self.engine.public_key()
    }

    pub(super) fn sign(
        &self,
        message: &[u8],
        context: &[u8],
        random: &mut dyn Random,
    ) -> Result<Vec<u8>> {
        self.engine.sign(message, context, random)
    }

    pub(super) fn with_external_mu(&self) -> Result<Box<dyn external_mu::Private>> {
        external_mu::private(self.set, &self.expanded()?)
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
