//! SLH-DSA (FIPS 205), in its pure, hedged form.

use super::{Private, Public, Signature};
use crate::engine::slh_dsa as engine;
use crate::parameters::SlhDsa;
use crate::scheme::keys::{Keys, Secret, Size, Sizes};
use crate::sys::random::Random;
use crate::{Error, Result, SecretBytes};

pub(crate) struct PureSlhDsa(pub(crate) SlhDsa);

impl Signature for PureSlhDsa {
    fn signature_len(&self) -> Size {
        Size::Exactly(self.0.signature_len())
    }
}

impl Keys<dyn Public, dyn Private> for PureSlhDsa {
    fn sizes(&self) -> Sizes {
        Sizes::exactly(2 * self.0.n(), 4 * self.0.n())
    }

    /// Every string of the right length is a public key.
    fn public(&'static self, raw: &[u8]) -> Result<Box<dyn Public>> {
        Ok(Box::new(Verifying(self.0, raw.to_vec())))
    }

    fn generate(&'static self, random: &mut dyn Random) -> Result<Box<dyn Private>> {
        let seeds = SecretBytes::random(3 * self.0.n(), random)?;
        Ok(Box::new(Signing(
            self.0,
            engine::private_key(self.0, &seeds),
        )))
    }

    /// Recomputes the root, since a key with a wrong one makes signatures that nobody accepts.
    fn private(&'static self, raw: &[u8]) -> Result<Box<dyn Private>> {
        let seeds = raw.get(..3 * self.0.n()).ok_or(Error::INCONSISTENT_KEY)?;
        let derived = engine::private_key(self.0, seeds);
        if derived != raw.to_vec().into() {
            return Err(Error::INCONSISTENT_KEY);
        }
        Ok(Box::new(Signing(self.0, derived)))
    }
}

struct Verifying(SlhDsa, Vec<u8>);

impl Public for Verifying {
    fn verifies(&self, message: &[u8], signature: &[u8], context: &[u8]) -> bool {
        engine::verifies(self.0, &self.1, message, signature, context)
    }
}

/// The bytes are two secret seeds, the public seed and the root, of n bytes each.
struct Signing(SlhDsa, SecretBytes);

impl Secret for Signing {
    fn raw(&self) -> Result<Option<SecretBytes>> {
        Ok(Some(self.1.clone()))
    }
}

impl Private for Signing {
    fn public_raw(&self) -> Vec<u8> {
        self.1[2 * self.0.n()..].to_vec()
    }

    fn sign(&self, message: &[u8], context: &[u8], random: &mut dyn Random) -> Result<Vec<u8>> {
        let hedge = SecretBytes::random(self.0.n(), random)?;
        engine::sign(self.0, &self.1, message, context, &hedge)
    }
}
