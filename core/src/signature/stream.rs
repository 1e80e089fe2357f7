//! Signatures in two steps, for algorithms that hash the message once: first the digest, then the key.

use super::{Private, Public, classical, ml_dsa};
use crate::Result;
use crate::engine::hash::{Hasher, Shake256};
use crate::engine::{FAULT, external_mu};
use crate::sys::random::Random;

/// The hash of the message so far.
#[derive(Clone)]
pub(crate) enum Prehash {
    Sha2(Box<Hasher>),
    Mu(Box<Shake256>),
}

impl Prehash {
    /// `None` for an algorithm that reads the message twice.
    pub(crate) fn begin(key: &Public, raw_key: &[u8], context: &[u8]) -> Option<Self> {
        let sha2 = |hash| Self::Sha2(Box::new(Hasher::new(hash)));
        match key {
            Public::Classical(classical::Public::Ecdsa(key)) => Some(sha2(key.curve.hash())),
            Public::Composite(key) => Some(sha2(key.prehash())),
            Public::MlDsa(_) => Some(Self::Mu(Box::new(ml_dsa::begin_mu(raw_key, context)))),
            _ => None,
        }
    }

    /// Whether two fresh hashes give the same digest for every message.
    pub(crate) fn is_interchangeable_with(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Sha2(a), Self::Sha2(b)) if std::mem::discriminant(&**a) == std::mem::discriminant(&**b))
    }

    pub(crate) fn update(&mut self, chunk: &[u8]) {
        match self {
            Self::Sha2(hash) => hash.update(chunk),
            Self::Mu(hash) => hash.update(chunk),
        }
    }

    pub(crate) fn finish(self) -> Vec<u8> {
        match self {
            Self::Sha2(hash) => hash.finish(),
            Self::Mu(hash) => hash.finish(external_mu::MU_LEN).to_vec(),
        }
    }
}

pub(crate) fn sign(
    key: &Private,
    digest: &[u8],
    context: &[u8],
    random: &mut dyn Random,
) -> Result<Vec<u8>> {
    match key {
        Private::Classical(classical::Private::Ecdsa { engine, .. }) => engine.sign(digest),
        Private::Composite(key) => key.sign(digest, context, random),
        Private::MlDsa(key) => key.with_external_mu()?.sign(digest, random),
        _ => Err(FAULT),
    }
}

pub(crate) fn verifies(
    key: &Public,
    raw_key: &[u8],
    digest: &[u8],
    signature: &[u8],
    context: &[u8],
) -> bool {
    match key {
        Public::Classical(classical::Public::Ecdsa(key)) => key.verifies_digest(digest, signature),
        Public::Composite(key) => key.verifies(digest, signature, context),
        Public::MlDsa(key) => {
            external_mu::public(key.set, raw_key).is_ok_and(|key| key.verifies(digest, signature))
        }
        _ => false,
    }
}
