//! Which algorithms a deployment uses, and which it still accepts.

mod rules;
#[cfg(test)]
mod tests;
mod text;

use std::fmt;
use std::sync::Arc;

use crate::{Algorithm, ErrorKind, Kind, Result};
use rules::{Rules, Section};

/// An immutable choice of algorithms, read from TOML or built from values.
///
/// ```
/// use pqhybrid::{Kind, Policy};
///
/// let policy = Policy::parse(r#"
///     [encryption]
///     use = "X-Wing"
///     accept = ["DHKEM-X25519"]  # decrypt only
/// "#)?;
/// assert_eq!(policy.algorithm(Kind::Kem).unwrap().name(), "X-Wing");
/// # Ok::<(), pqhybrid::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Policy(Arc<Rules>);

/// What a policy lets the keys of an algorithm do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Permission {
    /// Everything.
    Use,
    /// Verify and decrypt.
    Accept,
    /// Nothing.
    Refuse,
}

impl Permission {
    /// `use`, `accept` or `refuse`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Use => "use",
            Self::Accept => "accept",
            Self::Refuse => "refuse",
        }
    }
}

impl fmt::Display for Permission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Policy {
    /// The longest text that [`Self::parse`] reads.
    pub const MAX_LEN: usize = 64 << 10;

    /// Reads a policy. An unknown key or algorithm is an error that names its line.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self> {
        let text = text.as_ref();
        if text.len() > Self::MAX_LEN {
            return Err(ErrorKind::LimitExceeded
                .with(format!("a policy is at most {} bytes", Self::MAX_LEN)));
        }
        Ok(Self(Arc::new(text::read(text)?)))
    }

    /// The policy that uses these algorithms and still accepts those. An algorithm's kind is its
    /// role, and new keys get the first that is used for theirs.
    pub fn new(
        used: &[&'static Algorithm],
        accepted: &[&'static Algorithm],
        require_post_quantum: bool,
    ) -> Result<Self> {
        let invalid = |problem: String| ErrorKind::InvalidPolicy.with(problem);
        if used.is_empty() && accepted.is_empty() {
            return Err(invalid("a policy must use or accept an algorithm".into()));
        }
        let mut rules = Rules::new(require_post_quantum);
        for algorithm in used {
            rules
                .add_used(algorithm.kind(), algorithm)
                .map_err(invalid)?;
        }
        for algorithm in accepted {
            rules
                .add_accepted(algorithm.kind(), algorithm)
                .map_err(invalid)?;
        }
        Ok(Self(Arc::new(rules)))
    }

    /// The policy that allows nothing, to load a keyring only to list or store it.
    pub fn refuse_all() -> Self {
        Self(Arc::default())
    }

    /// Whether `require_post_quantum` is set.
    pub fn requires_post_quantum(&self) -> bool {
        self.0.require_post_quantum
    }

    /// The algorithms that may sign ([`Kind::Signature`]) or seal ([`Kind::Kem`]), as listed.
    pub fn used(&self, kind: Kind) -> &[&'static Algorithm] {
        self.section(kind).map_or(&[], |section| &section.used)
    }

    /// The algorithm that new keys get: the first of [`Self::used`].
    pub fn algorithm(&self, kind: Kind) -> Option<&'static Algorithm> {
        self.used(kind).first().copied()
    }

    /// The further algorithms that may verify or decrypt.
    pub fn accepted(&self, kind: Kind) -> &[&'static Algorithm] {
        self.section(kind).map_or(&[], |section| &section.accepted)
    }

    /// What keys of this algorithm may do.
    pub fn permission(&self, algorithm: &Algorithm) -> Permission {
        if self.used(algorithm.kind()).contains(&algorithm) {
            Permission::Use
        } else if self.accepted(algorithm.kind()).contains(&algorithm) {
            Permission::Accept
        } else {
            Permission::Refuse
        }
    }

    /// Why the policy does not let this algorithm do everything, for a message.
    pub(crate) fn objection(&self, algorithm: &Algorithm) -> String {
        if self.permission(algorithm) == Permission::Accept {
            let used = self.used(algorithm.kind()).iter().map(|used| used.name());
            let used = match used.collect::<Vec<_>>().join(" or ") {
                names if names.is_empty() => names,
                names => format!(", and uses {names}"),
            };
            format!("the policy only accepts {algorithm}{used}; `use` can list more than one")
        } else if self.requires_post_quantum() && !algorithm.is_post_quantum() {
            format!("the policy requires post-quantum algorithms, and {algorithm} is classical")
        } else {
            format!("the policy neither uses nor accepts {algorithm}")
        }
    }

    fn section(&self, kind: Kind) -> Option<&Section> {
        match kind {
            Kind::Signature => Some(&self.0.signature),
            Kind::Kem => Some(&self.0.encryption),
            _ => None,
        }
    }
}
