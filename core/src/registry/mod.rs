//! Algorithms as values: what each is called, and what it can do.

mod lookup;
mod rows;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use crate::error::quoted;
use crate::parameters::Curve;
use crate::{Error, ErrorKind, Result, kem, signature};

/// The job that an algorithm does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Key encapsulation.
    Kem,
    /// Digital signatures.
    Signature,
    /// Diffie-Hellman key agreement.
    Agreement,
}

impl Kind {
    /// `kem`, `signature` or `agreement`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Kem => "kem",
            Self::Signature => "signature",
            Self::Agreement => "agreement",
        }
    }

    fn in_a_sentence(self) -> &'static str {
        match self {
            Self::Kem => "a KEM",
            Self::Signature => "a signature",
            Self::Agreement => "a key agreement",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        [Self::Kem, Self::Signature, Self::Agreement]
            .into_iter()
            .find(|kind| kind.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                ErrorKind::InvalidInput.with(format!(
                    "unknown kind {}: the kinds are kem, signature and agreement",
                    quoted(name)
                ))
            })
    }
}

/// How settled an algorithm's specification is. Its bytes here never change either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// A published FIPS or RFC.
    Standard,
    /// An Internet-Draft.
    Draft,
    /// Superseded; for talking to systems that have not moved yet.
    Legacy,
}

impl Status {
    /// `standard`, `draft` or `legacy`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Draft => "draft",
            Self::Legacy => "legacy",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The construction behind a name.
#[derive(Clone, Copy)]
pub(crate) enum Scheme {
    Kem(kem::Scheme),
    Signature(signature::Scheme),
    Agreement(Curve),
}

/// One row of the registry. Sizes are in bytes.
pub struct Algorithm {
    name: &'static str,
    aliases: &'static [&'static str],
    status: Status,
    oid: Option<&'static str>,
    tls_code_point: Option<u16>,
    hpke_id: Option<u16>,
    pub(crate) scheme: Scheme,
}

impl Algorithm {
    /// Every algorithm, grouped by kind.
    pub fn all() -> &'static [Self] {
        rows::ROWS
    }

    /// The algorithm with this name, alias or dotted OID, in any letter case.
    pub fn find(name: &str) -> Result<&'static Self> {
        lookup::find(name)
    }

    /// The name, which means the same bytes for ever.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Other spellings that [`find`](Self::find) takes.
    pub fn aliases(&self) -> &'static [&'static str] {
        self.aliases
    }

    /// The job that it does.
    pub fn kind(&self) -> Kind {
        match self.scheme {
            Scheme::Kem(_) => Kind::Kem,
            Scheme::Signature(_) => Kind::Signature,
            Scheme::Agreement(_) => Kind::Agreement,
        }
    }

    /// How settled its specification is.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The dotted OID: of the signature for ECDSA, of the curve for ECDH, and otherwise of the key.
    pub fn oid(&self) -> Option<&'static str> {
        self.oid
    }

    /// The TLS group or signature scheme.
    pub fn tls_code_point(&self) -> Option<u16> {
        self.tls_code_point
    }

    /// The KEM identifier in HPKE.
    pub fn hpke_id(&self) -> Option<u16> {
        self.hpke_id
    }

    /// The NIST security category, 1 to 5, of the post-quantum part.
    pub fn nist_category(&self) -> Option<u8> {
        match self.scheme {
            Scheme::Kem(scheme) => scheme.nist_category(),
            Scheme::Signature(scheme) => scheme.nist_category(),
            Scheme::Agreement(_) => None,
        }
    }

    /// Whether it is designed to withstand a quantum computer. Hybrids are.
    pub fn is_post_quantum(&self) -> bool {
        self.nist_category().is_some()
    }

    /// Whether it joins a post-quantum algorithm and a classical one.
    pub fn is_hybrid(&self) -> bool {
        match self.scheme {
            Scheme::Kem(scheme) => scheme.is_hybrid(),
            Scheme::Signature(scheme) => scheme.is_hybrid(),
            Scheme::Agreement(_) => false,
        }
    }

    /// Whether its secret is safe only inside a TLS 1.3 key schedule. Such keys have no files.
    pub fn is_tls_only(&self) -> bool {
        matches!(self.scheme, Scheme::Kem(scheme) if scheme.is_tls_only())
    }

    /// Whether its signatures can be bound to a context of up to 255 bytes.
    pub fn takes_context(&self) -> bool {
        matches!(self.scheme, Scheme::Signature(scheme) if scheme.takes_context())
    }

    /// Whether it can sign and verify a message that arrives in pieces.
    pub fn can_stream(&self) -> bool {
        matches!(self.scheme, Scheme::Signature(scheme) if scheme.can_stream())
    }

    /// The size of a raw public key.
    pub fn public_key_len(&self) -> usize {
        match self.scheme {
            Scheme::Kem(scheme) => scheme.public_key_len(),
            Scheme::Signature(scheme) => scheme.public_key_len(),
            Scheme::Agreement(curve) => curve.point_len(),
        }
    }

    /// The size of a raw private key. TLS-only algorithms have none.
    pub fn private_key_len(&self) -> Option<usize> {
        match self.scheme {
            Scheme::Kem(scheme) => scheme.private_key_len(),
            Scheme::Signature(scheme) => Some(scheme.private_key_len()),
            Scheme::Agreement(curve) => Some(curve.scalar_len()),
        }
    }

    /// The size of the long form of an ML-KEM or ML-DSA private key.
    pub fn expanded_private_key_len(&self) -> Option<usize> {
        match self.scheme {
            Scheme::Kem(kem::Scheme::MlKem(set)) => Some(set.expanded_len()),
            Scheme::Signature(signature::Scheme::MlDsa(set)) => Some(set.expanded_len()),
            _ => None,
        }
    }

    /// The size of the longest signature. Only ECDSA's, also inside a composite, vary.
    pub fn max_signature_len(&self) -> Option<usize> {
        match self.scheme {
            Scheme::Signature(scheme) => Some(scheme.max_signature_len()),
            _ => None,
        }
    }

    /// The size of a KEM's ciphertext.
    pub fn ciphertext_len(&self) -> Option<usize> {
        match self.scheme {
            Scheme::Kem(scheme) => Some(scheme.ciphertext_len()),
            _ => None,
        }
    }

    /// The size of the secret that a KEM or a key agreement yields.
    pub fn shared_secret_len(&self) -> Option<usize> {
        match self.scheme {
            Scheme::Kem(scheme) => Some(scheme.shared_secret_len()),
            Scheme::Signature(_) => None,
            Scheme::Agreement(curve) => Some(curve.scalar_len()),
        }
    }

    /// Whether it is what we advise for its job: encryption, signing or TLS key exchange.
    pub fn is_recommended(&self) -> bool {
        ["X-Wing", "MLDSA65-Ed25519-SHA512"].contains(&self.name)
            || (self.is_tls_only() && self.status != Status::Legacy)
    }

    /// Whether an operation takes only microseconds, too little to release a lock for.
    pub fn is_quick(&self) -> bool {
        matches!(self.scheme, Scheme::Kem(kem::Scheme::MlKem(_)))
    }

    /// Whether the OpenSSL provider offers it without being asked.
    pub fn is_provider_default(&self) -> bool {
        self.is_post_quantum()
            && self.status != Status::Legacy
            && (self.tls_code_point.is_some()
                || (self.kind() == Kind::Signature && self.is_hybrid())
                || self.is_recommended())
    }

    pub(crate) fn admits_signature(&self, signature: &[u8]) -> bool {
        self.max_signature_len() == Some(signature.len())
    }

    pub(crate) fn require_kind(&'static self, wanted: Kind) -> Result<&'static Self> {
        if self.kind() == wanted {
            return Ok(self);
        }
        Err(ErrorKind::WrongKind.with(format!(
            "{self} is {} algorithm, but {} key is needed here",
            self.kind().in_a_sentence(),
            wanted.in_a_sentence()
        )))
    }

    pub(crate) fn refuse_tls_only(&self, what: &str) -> Result<()> {
        if !self.is_tls_only() {
            return Ok(());
        }
        Err(ErrorKind::Unsupported.with(format!(
            "{self} is only for TLS handshakes and has no {what}; for keys that you keep, use X-Wing"
        )))
    }
}

impl PartialEq for Algorithm {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Algorithm {}

impl Hash for Algorithm {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
