//! A public key of any role.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::wrong_length;
use crate::algorithm::Scheme;
use crate::algorithm::parameters::Sha2;
use crate::encoding::{key_file, pem, spki};
use crate::engine::{FAULT, hash, wiped::Wiped};
use crate::{Algorithm, Kind, Result, agreement, kem, signature, stack};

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

    /// Reads an SPKI, or the key of a certificate, in DER or PEM. The certificate is not checked.
    pub fn parse(kind: Kind, data: &[u8]) -> Result<Self> {
        key_file::read_public(Some(kind), data)
    }

    /// Like [`parse`](Self::parse), taking P-256 and P-384 keys as ECDSA and X25519 as agreement.
    pub fn parse_any(data: &[u8]) -> Result<Self> {
        key_file::read_public(None, data)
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

    /// The SPKI in DER. TLS-only keys have none.
    pub fn to_der(&self) -> Result<Vec<u8>> {
        spki::encode(self)
    }

    /// The SPKI in PEM.
    pub fn to_pem(&self) -> Result<String> {
        pem::encode_public("PUBLIC KEY", &self.to_der()?)
    }

    /// SHA-256 of the SPKI, as in certificate pinning.
    pub fn fingerprint(&self) -> Result<[u8; 32]> {
        hash::sha2(Sha2::Sha256, &self.to_der()?)
            .try_into()
            .or(Err(FAULT))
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
