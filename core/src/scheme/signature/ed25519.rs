//! Ed25519 (RFC 8032), without a context.

use super::{Private, Public, Signature};
use crate::engine::{self, ed25519_strict};
use crate::scheme::keys::{Keys, Secret, Size, Sizes};
use crate::sys::random::{Random, draw};
use crate::{ErrorKind, Result, SecretBytes};

pub(super) const KEY_LEN: usize = 32;

pub(crate) struct Ed25519;

impl Signature for Ed25519 {
    fn signature_len(&self) -> Size {
        Size::Exactly(64)
    }
}

impl Keys<dyn Public, dyn Private> for Ed25519 {
    fn sizes(&self) -> Sizes {
        Sizes::exactly(KEY_LEN, KEY_LEN)
    }

    fn public(&'static self, raw: &[u8]) -> Result<Box<dyn Public>> {
        let key = ed25519_strict::Public::new(raw).ok_or_else(|| {
            ErrorKind::InvalidKey.with("the Ed25519 public key is off the curve or of small order")
        })?;
        Ok(Box::new(Verifying(key)))
    }

    fn generate(&'static self, random: &mut dyn Random) -> Result<Box<dyn Private>> {
        self.private(&*draw::<KEY_LEN>(random)?)
    }

    fn private(&'static self, raw: &[u8]) -> Result<Box<dyn Private>> {
        let seed = raw
            .try_into()
            .map_err(|_| ErrorKind::InvalidKey.with("an Ed25519 private key is 32 bytes"))?;
        Ok(Box::new(Signing {
            engine: engine::Ed25519Private::new(seed)?,
            seed: raw.to_vec().into(),
        }))
    }
}

struct Verifying(ed25519_strict::Public);

impl Public for Verifying {
    fn verifies(&self, message: &[u8], signature: &[u8], _: &[u8]) -> bool {
        self.0.verifies(message, signature)
    }
}

struct Signing {
    seed: SecretBytes,
    engine: engine::Ed25519Private,
}

impl Secret for Signing {
    fn raw(&self) -> Result<Option<SecretBytes>> {
        Ok(Some(self.seed.clone()))
    }
}

impl Private for Signing {
    fn public_raw(&self) -> Vec<u8> {
        self.engine.public_point()
    }

    fn sign(&self, message: &[u8], _: &[u8], _: &mut dyn Random) -> Result<Vec<u8>> {
        self.engine.sign(message)
    }
}
