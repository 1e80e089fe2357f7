//! A private key of any role.

use std::fmt;
use std::sync::Arc;

use super::{PublicKey, public, wrong_length};
use crate::engine::wiped::Wiped;
use crate::registry::Scheme;
use crate::sys::random::{Random, System};
use crate::sys::stack;
use crate::{Algorithm, Error, ErrorKind, Result, SecretBytes, agreement, kem, signature};

/// A private key whose role is known only at run time. Convert it with `try_into` to use it.
///
/// Clones share one key, which is wiped when the last is dropped.
#[derive(Clone)]
pub struct PrivateKey(Arc<Wiped<Inner>>);

struct Inner {
    public: PublicKey,
    state: State,
}

pub(super) enum State {
    Kem(kem::Private),
    Signature(signature::Private),
    Agreement(agreement::Private),
}

impl PrivateKey {
    /// Makes a new key from the system's randomness.
    pub fn generate(algorithm: &'static Algorithm) -> Result<Self> {
        Self::generate_with(algorithm, &mut System)
    }

    pub(crate) fn generate_with(
        algorithm: &'static Algorithm,
        random: &mut dyn Random,
    ) -> Result<Self> {
        Self::build(algorithm, || match algorithm.scheme {
            Scheme::Kem(scheme) => kem::Private::generate(scheme, random).map(State::Kem),
            Scheme::Signature(scheme) => {
                signature::Private::generate(scheme, random).map(State::Signature)
            }
            Scheme::Agreement(curve) => {
                agreement::Private::generate(curve, random).map(State::Agreement)
            }
        })
    }

    /// Imports a seed (ML-KEM, ML-DSA, X-Wing, Ed25519), a scalar (X25519, P-256, P-384) or the
    /// specification's own layout (composites, SLH-DSA, Ed25519-Dilithium2).
    pub fn from_raw(algorithm: &'static Algorithm, raw: &[u8]) -> Result<Self> {
        algorithm.refuse_tls_only("raw private key")?;
        match algorithm.private_key_len() {
            Some(wanted) if raw.len() != wanted => Err(wrong_length(
                algorithm,
                "a raw private key",
                wanted,
                raw.len(),
            )),
            _ => Self::from_file_contents(algorithm, raw),
        }
    }

    /// Like `from_raw` with no check of the total length, since a composite from elsewhere may
    /// hold optional fields. Each scheme checks its own parts.
    pub(crate) fn from_file_contents(algorithm: &'static Algorithm, raw: &[u8]) -> Result<Self> {
        Self::build(algorithm, || match algorithm.scheme {
            Scheme::Kem(scheme) => kem::Private::new(scheme, raw).map(State::Kem),
            Scheme::Signature(scheme) => signature::Private::new(scheme, raw).map(State::Signature),
            Scheme::Agreement(curve) => agreement::Private::new(curve, raw).map(State::Agreement),
        })
    }

    /// Imports the long form of an ML-KEM or ML-DSA key, as FIPS 203 and 204 encode it.
    pub fn from_expanded(algorithm: &'static Algorithm, expanded: &[u8]) -> Result<Self> {
        let require_len = |wanted| {
            if expanded.len() == wanted {
                return Ok(());
            }
            Err(wrong_length(
                algorithm,
                "an expanded key",
                wanted,
                expanded.len(),
            ))
        };
        Self::build(algorithm, || match algorithm.scheme {
            Scheme::Kem(kem::Scheme::MlKem(set)) => {
                require_len(set.expanded_len())?;
                kem::Private::from_expanded(set, expanded).map(State::Kem)
            }
            Scheme::Signature(signature::Scheme::MlDsa(set)) => {
                require_len(set.expanded_len())?;
                signature::Private::from_expanded(set, expanded).map(State::Signature)
            }
            _ => Err(no_expanded_form(algorithm)),
        })
    }

    fn build(algorithm: &'static Algorithm, make: impl FnOnce() -> Result<State>) -> Result<Self> {
        stack::ensure(|| Self::with_public_key(algorithm, make()?))
    }

    fn with_public_key(algorithm: &'static Algorithm, state: State) -> Result<Self> {
        let public = match &state {
            State::Kem(key) => {
                let (public, raw) = key.public()?;
                PublicKey::new(algorithm, raw, public::State::Kem(public))
            }
            State::Signature(key) => PublicKey::from_raw(algorithm, &key.public_raw())?,
            State::Agreement(key) => PublicKey::from_raw(algorithm, key.point())?,
        };
        Ok(Self(Arc::new(Wiped::new(Inner { public, state }))))
    }

    pub(super) fn state(&self) -> &State {
        &self.0.state
    }

    /// The key's algorithm.
    pub fn algorithm(&self) -> &'static Algorithm {
        self.0.public.algorithm()
    }

    /// The matching public key. It holds nothing secret, and costs nothing to get.
    pub fn public_key(&self) -> PublicKey {
        self.0.public.clone()
    }

    /// The raw form, unless the key is TLS-only or came without its seed.
    pub(crate) fn raw(&self) -> Result<Option<SecretBytes>> {
        match self.state() {
            State::Kem(key) => key.raw(),
            State::Signature(key) => key.raw(),
            State::Agreement(key) => Ok(Some(key.scalar().clone())),
        }
    }

    /// The bytes that [`from_raw`](Self::from_raw) takes. A key that came without its seed has none.
    pub fn to_raw(&self) -> Result<SecretBytes> {
        self.algorithm().refuse_tls_only("raw private key")?;
        self.raw()?.ok_or_else(|| {
            ErrorKind::Unsupported.with(
                "this key came without its seed, so it has no raw form; export it as DER or PEM",
            )
        })
    }

    /// The bytes that [`from_expanded`](Self::from_expanded) takes.
    pub fn to_expanded(&self) -> Result<SecretBytes> {
        let expanded = stack::ensure(|| match self.state() {
            State::Kem(key) => Ok(key.expanded()),
            State::Signature(key) => key.expanded(),
            State::Agreement(_) => Ok(None),
        });
        expanded?.ok_or_else(|| no_expanded_form(self.algorithm()))
    }
}

fn no_expanded_form(algorithm: &Algorithm) -> Error {
    ErrorKind::Unsupported.with(format!(
        "only ML-KEM and ML-DSA keys have an expanded form, and not {algorithm}"
    ))
}

impl fmt::Debug for PrivateKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PrivateKey({}, redacted)", self.algorithm())
    }
}
