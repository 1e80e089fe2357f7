//! The first step of a signature on a message that arrives in pieces.

use crate::engine::hash::{Hasher, Shake256};
use crate::parameters::{MlDsa, Sha2};

/// The hash of the message so far.
#[derive(Clone)]
pub(crate) enum Prehash {
    /// Of the message alone.
    Sha2(Sha2, Box<Hasher>),
    /// ML-DSA's, which begins with the key and the context.
    Mu(Box<Shake256>),
}

impl Prehash {
    pub(super) fn sha2(hash: Sha2) -> Self {
        Self::Sha2(hash, Box::new(Hasher::new(hash)))
    }

    /// Whether two fresh hashes give the same digest for every message.
    pub(crate) fn is_interchangeable_with(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Sha2(ours, _), Self::Sha2(theirs, _)) if ours == theirs)
    }

    pub(crate) fn update(&mut self, chunk: &[u8]) {
        match self {
            Self::Sha2(_, hash) => hash.update(chunk),
            Self::Mu(hash) => hash.update(chunk),
        }
    }

    pub(crate) fn finish(self) -> Vec<u8> {
        match self {
            Self::Sha2(_, hash) => hash.finish(),
            Self::Mu(hash) => hash.finish(MlDsa::MU_LEN).to_vec(),
        }
    }
}
