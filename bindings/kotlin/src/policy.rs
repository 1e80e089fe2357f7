//! The algorithm policy.

use pqhybrid::Kind;

use crate::algorithm::Algorithm;
use crate::error::Result;

/// Which algorithms a keyring uses, and which it still accepts. Immutable and thread-safe.
#[derive(uniffi::Object)]
pub struct Policy(pub(crate) pqhybrid::Policy);

#[uniffi::export]
impl Policy {
    /// Those in `used` may sign and seal, and new keys get the first of each role. Those in
    /// `accepted` only verify and open. With `requirePostQuantum`, naming a classical algorithm
    /// throws `InvalidPolicy`.
    #[uniffi::constructor(default(used = [], accepted = [], require_post_quantum))]
    pub fn new(
        used: Vec<String>,
        accepted: Vec<String>,
        require_post_quantum: bool,
    ) -> Result<Self> {
        let policy = pqhybrid::Policy::new(&find(&used)?, &find(&accepted)?, require_post_quantum)?;
        Ok(Self(policy))
    }

    /// Reads a policy file, which is TOML. `InvalidPolicy` gives the line and the cause.
    #[uniffi::constructor]
    pub fn parse(text: Vec<u8>) -> Result<Self> {
        Ok(Self(pqhybrid::Policy::parse(text)?))
    }

    /// Whether `require_post_quantum` is set.
    pub fn requires_post_quantum(&self) -> bool {
        self.0.requires_post_quantum()
    }

    /// The algorithm that new keys get, for the role `signature` or `encryption`.
    pub fn algorithm(&self, kind: &str) -> Result<Option<Algorithm>> {
        Ok(self.0.algorithm(role(kind)?).map(Into::into))
    }

    /// The algorithms that may sign or seal, in order, for the role `signature` or `encryption`.
    pub fn used(&self, kind: &str) -> Result<Vec<Algorithm>> {
        let used = self.0.used(role(kind)?);
        Ok(used.iter().copied().map(Into::into).collect())
    }

    /// The algorithms that only verify or open, for the role `signature` or `encryption`.
    pub fn accepted(&self, kind: &str) -> Result<Vec<Algorithm>> {
        let accepted = self.0.accepted(role(kind)?);
        Ok(accepted.iter().copied().map(Into::into).collect())
    }

    /// What keys of this algorithm may do: `use`, `accept` or `refuse`.
    pub fn permission(&self, name: &str) -> Result<String> {
        let algorithm = pqhybrid::Algorithm::find(name)?;
        Ok(self.0.permission(algorithm).name().into())
    }
}

/// A keyring's role: a kind, or `encryption` as a policy file has it.
pub fn role(name: &str) -> pqhybrid::Result<Kind> {
    if name.eq_ignore_ascii_case("encryption") {
        return Ok(Kind::Kem);
    }
    name.parse()
}

fn find(names: &[String]) -> pqhybrid::Result<Vec<&'static pqhybrid::Algorithm>> {
    let found = names.iter().map(|name| pqhybrid::Algorithm::find(name));
    found.collect()
}
