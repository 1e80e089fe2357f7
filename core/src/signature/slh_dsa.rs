//! SLH-DSA (FIPS 205), in its pure, hedged form.

use subtle::ConstantTimeEq;

use crate::engine::slh_dsa as engine;
use crate::parameters::SlhDsa;
use crate::sys::random::Random;
use crate::{Error, Result, SecretBytes};

pub(crate) struct Public {
    set: SlhDsa,
    raw: Vec<u8>,
}

impl Public {
    /// Every string of the right length is a public key.
    pub(super) fn new(set: SlhDsa, raw: &[u8]) -> Self {
        let raw = raw.to_vec();
        Self { set, raw }
    }

    pub(super) fn verifies(&self, message: &[u8], signature: &[u8], context: &[u8]) -> bool {
        engine::verifies(self.set, &self.raw, message, signature, context)
    }
}

pub(crate) struct Private {
    set: SlhDsa,
    /// Two secret seeds, the public seed and the root, of n bytes each.
    raw: SecretBytes,
}

impl Private {
    pub(super) fn generate(set: SlhDsa, random: &mut dyn Random) -> Result<Self> {
        let raw = engine::private_key(set, &SecretBytes::random(3 * set.n(), random)?);
        Ok(Self { set, raw })
    }

    /// Recomputes the root, since a key with a wrong one makes signatures that nobody accepts.
    pub(super) fn new(set: SlhDsa, raw: &[u8]) -> Result<Self> {
        let seeds = raw.get(..3 * set.n()).ok_or(Error::INCONSISTENT_KEY)?;
        let derived = engine::private_key(set, seeds);
        if !bool::from(derived.ct_eq(raw)) {
            return Err(Error::INCONSISTENT_KEY);
        }
        Ok(Self { set, raw: derived })
    }

    pub(super) fn raw(&self) -> &SecretBytes {
        &self.raw
    }

    pub(super) fn public_raw(&self) -> &[u8] {
        &self.raw[2 * self.set.n()..]
    }

    pub(super) fn sign(
        &self,
        message: &[u8],
        context: &[u8],
        random: &mut dyn Random,
    ) -> Result<Vec<u8>> {
        let hedge = SecretBytes::random(self.set.n(), random)?;
        engine::sign(self.set, &self.raw, message, context, &hedge)
    }
}
