//! A public key of any role.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::wrong_length;
use crate::engine::wiped::Wiped;
use crate::registry::Scheme;
use crate::sys::stack;
use crate::{Algorithm, Result, agreement, kem, signature};

/// A public key whose role is known only at run time. Convert it with `try_into` to use it.
#[derive(Clone)]
pub struct PublicKey(Arc<Wiped<Inner>>);

struct Inner {
    algorithm: &'static Algorithm,
    raw: Vec<u8>,
    state: State,
}

pub(super) enum State {
    Kem(kem::Public),
    Signature(signature::Public),
    Agreement(agreement::Public),
}

impl PublicKey {
    /// Imports the algorithm's own encoding, as it appears inside an SPKI or a TLS key share.
    pub fn from_raw(algorithm: &'static Algorithm, raw: &[u8]) -> Result<Self> {
        let wanted = algorithm.public_key_len();
        if raw.len() != wanted {
            return Err(wrong_length(
                algorithm,
                "a raw public key",
                wanted,
                raw.len(),
            ));
        }
        stack::ensure(|| {
            let state = match algorithm.scheme {
                Scheme::Kem(scheme) => State::Kem(kem::Public::new(scheme, raw)?),
                Scheme::Signature(scheme) => State::Signature(signature::Public::new(scheme, raw)?),
                Scheme::Agreement(curve) => State::Agreement(agreement::Public::new(curve, raw)?),
            };
            Ok(Self::new(algorithm, raw.to_vec(), state))
        })
    }

    pub(super) fn new(algorithm: &'static Algorithm, raw: Vec<u8>, state: State) -> Self {
        Self(Arc::new(Wiped::new(Inner {
            algorithm,
            raw,
            state,
        })))
    }

    pub(super) fn state(&self) -> &State {
        &self.0.state
    }

    /// The key's algorithm.
    pub fn algorithm(&self) -> &'static Algorithm {
        self.0.algorithm
    }

    /// The bytes that [`from_raw`](Self::from_raw) takes.
    pub fn as_raw(&self) -> &[u8] {
        &self.0.raw
    }
}

impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        self.algorithm() == other.algorithm() && self.as_raw() == other.as_raw()
    }
}

impl Eq for PublicKey {}

impl Hash for PublicKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.algorithm(), self.as_raw()).hash(state);
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublicKey({})", self.algorithm())
    }
}
