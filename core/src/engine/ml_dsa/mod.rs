//! ML-DSA (FIPS 204). The engine signs. Our own verifier verifies on processors that it supports,
//! and the engine on the others.

#[cfg(feature = "aws-lc")]
pub(super) mod aws_lc;
pub(crate) mod mu;
#[cfg(any(test, not(feature = "aws-lc")))]
pub(super) mod portable;

#[cfg(feature = "aws-lc")]
use aws_lc as engine;
#[cfg(not(feature = "aws-lc"))]
use portable as engine;

use super::hash::Shake256;
use super::kept::Kept;
#[cfg(target_arch = "x86_64")]
use super::ml_dsa_verifier::Verifier;
use crate::Result;
use crate::parameters::MlDsa;
use mu::{Mu, Tr};

pub(crate) type Private = engine::Private;

/// Nothing is hashed or expanded until the key is used.
pub(crate) struct Public {
    checker: Checker,
    /// For a caller that makes mu itself.
    tr: Kept<Tr, 1>,
}

enum Checker {
    #[cfg(target_arch = "x86_64")]
    Ours(Verifier),
    Engine(engine::Public),
}

impl Checker {
    fn new(set: MlDsa, key: &[u8]) -> Result<Self> {
        #[cfg(target_arch = "x86_64")]
        if let Some(verifier) = Verifier::new(set, key) {
            return Ok(Self::Ours(verifier));
        }
        engine::Public::new(set, key).map(Self::Engine)
    }

    fn key(&self) -> &[u8] {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Ours(verifier) => verifier.key(),
            Self::Engine(engine) => engine.key(),
        }
    }
}

impl Public {
    pub(crate) fn new(set: MlDsa, key: &[u8]) -> Result<Self> {
        Ok(Self {
            checker: Checker::new(set, key)?,
            tr: Kept::new(),
        })
    }

    /// What `new` gives on a processor without AVX2.
    #[cfg(all(test, feature = "aws-lc"))]
    pub(super) fn on_the_engine(set: MlDsa, key: &[u8]) -> Result<Self> {
        Ok(Self {
            checker: Checker::Engine(engine::Public::new(set, key)?),
            tr: Kept::new(),
        })
    }

    pub(crate) fn tr(&self) -> Tr {
        self.tr.with(|| mu::tr(self.checker.key()), |tr| *tr)
    }

    /// The hash that gives mu once it has absorbed the message.
    pub(crate) fn begin(&self, context: &[u8]) -> Shake256 {
        mu::begin(&self.tr(), context)
    }

    pub(crate) fn verifies(&self, message: &[u8], signature: &[u8], context: &[u8]) -> bool {
        match &self.checker {
            #[cfg(target_arch = "x86_64")]
            Checker::Ours(verifier) => {
                verifier.verifies(&|tr| mu::of(tr, context, message), signature)
            }
            Checker::Engine(engine) => engine.verifies(message, signature, context),
        }
    }

    pub(crate) fn verifies_mu(&self, mu: &Mu, signature: &[u8]) -> bool {
        match &self.checker {
            #[cfg(target_arch = "x86_64")]
            Checker::Ours(verifier) => verifier.verifies(&|_| *mu, signature),
            Checker::Engine(engine) => engine.verifies_mu(mu, signature),
        }
    }
}
