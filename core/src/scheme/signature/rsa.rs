//! RSA signatures with SHA-256 (RFC 8017), for the keys that a migration starts from.

use super::prehash::Prehash;
use super::{Private, Public, Signature};
use crate::engine::{hash, rsa as engine};
use crate::parameters::{RSA_BITS, RsaPadding, Sha2};
use crate::scheme::keys::{Keys, Secret, Size, Sizes};
use crate::scheme::rsa_key::{
    MAX_PRIVATE_LEN, MAX_PUBLIC_LEN, PrivateParts, PublicParts, complete,
};
use crate::sys::random::Random;
use crate::{Error, ErrorKind, Result, SecretBytes};

const HASH: Sha2 = Sha2::Sha256;

pub(crate) struct Rsa(pub(crate) RsaPadding);

impl Signature for Rsa {
    fn signature_len(&self) -> Size {
        Size::AtMost(RSA_BITS.end() / 8)
    }

    fn fit_digest(&self, digest: &[u8]) -> Option<Result<Vec<u8>>> {
        Some(match digest.len() {
            32 => Ok(digest.to_vec()),
            len => Err(ErrorKind::InvalidInput.with(format!(
                "RSA signs a SHA-256 digest, of 32 bytes, and this has {len}"
            ))),
        })
    }
}

impl Keys<dyn Public, dyn Private> for Rsa {
    fn sizes(&self) -> Sizes {
        let private = Some(Size::AtMost(MAX_PRIVATE_LEN));
        Sizes {
            public: Size::AtMost(MAX_PUBLIC_LEN),
            private,
            expanded: None,
            component: private,
        }
    }

    fn public(&'static self, raw: &[u8]) -> Result<Box<dyn Public>> {
        let PublicParts { n, e } = PublicParts::decode(raw)?;
        Ok(Box::new(Verifying {
            signature_len: n.len(),
            engine: engine::Public::new(self.0, n, e)?,
        }))
    }

    fn generate(&'static self, random: &mut dyn Random) -> Result<Box<dyn Private>> {
        let [n, e, d, p, q] = engine::generate(random)?;
        self.private(&complete(&n, &e, &d, &p, &q)?)
    }

    fn private(&'static self, raw: &[u8]) -> Result<Box<dyn Private>> {
        let parts = PrivateParts::decode(raw)?;
        let PrivateParts {
            n,
            e,
            d,
            p,
            q,
            dp,
            dq,
            qinv,
        } = parts;
        let engine = engine::Private::new(self.0, [n, e, d, p, q, dp, dq, qinv]);
        Ok(Box::new(Signing {
            engine: engine.ok_or(Error::INCONSISTENT_KEY)?,
            public: parts.public().encode()?,
            raw: raw.to_vec().into(),
        }))
    }
}

struct Verifying {
    signature_len: usize,
    engine: engine::Public,
}

impl Public for Verifying {
    fn verifies(&self, message: &[u8], signature: &[u8], _: &[u8]) -> bool {
        self.verifies_digest(&hash::sha2(HASH, message), signature, b"")
    }

    fn prehash(&self, _: &[u8]) -> Option<Prehash> {
        Some(Prehash::sha2(HASH))
    }

    fn verifies_digest(&self, digest: &[u8], signature: &[u8], _: &[u8]) -> bool {
        signature.len() == self.signature_len && self.engine.verifies(digest, signature)
    }
}

struct Signing {
    raw: SecretBytes,
    public: Vec<u8>,
    engine: engine::Private,
}

impl Secret for Signing {
    fn raw(&self) -> Result<Option<SecretBytes>> {
        Ok(Some(self.raw.clone()))
    }
}

impl Private for Signing {
    fn public_raw(&self) -> Vec<u8> {
        self.public.clone()
    }

    fn sign(&self, message: &[u8], _: &[u8], random: &mut dyn Random) -> Result<Vec<u8>> {
        self.engine.sign(&hash::sha2(HASH, message), random)
    }

    fn sign_digest(&self, digest: &[u8], _: &[u8], random: &mut dyn Random) -> Result<Vec<u8>> {
        self.engine.sign(digest, random)
    }
}
