//! Policies as values.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use super::attributes::Attributes;
use super::ciphertext::Ciphertext;
use super::formula::Formula;
use super::{MAX_POLICY_LEN, parser, printer};
use crate::sys::stack::{self, Depth};
use crate::{Error, ErrorKind, Result};

/// Who may decrypt: `label: value` conditions joined by `and`, `or`, `not` and parentheses.
///
/// A negated condition needs the label: a key without `tier` does not satisfy `not tier: dev`.
///
/// The printed form parses again to an equal policy, and holds no control characters. Two
/// policies are equal when they print alike.
#[derive(Clone)]
pub struct Policy {
    formula: Arc<Formula>,
    printed: Arc<str>,
}

impl Policy {
    /// Parses all of `text`. An error gives the column and the cause.
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > MAX_POLICY_LEN {
            return Err(ErrorKind::LimitExceeded.with(format!(
                "a policy has at most {MAX_POLICY_LEN} bytes of text"
            )));
        }
        let formula = stack::with_room(Depth::PARSER, || parser::parse(text))?;
        Ok(Self {
            printed: printer::print(&formula)?.into(),
            formula: Arc::new(formula),
        })
    }

    /// The policy that a ciphertext states. It is not authenticated until decryption succeeds.
    pub fn from_ciphertext(ciphertext: &[u8]) -> Result<Self> {
        // Going through the text undoes whatever numbering the writer gave to leaves and gates.
        Self::parse(&printer::print(&Ciphertext::inspect(ciphertext)?.formula)?)
    }

    /// Whether a key issued for these `(label, value)` pairs would satisfy the policy. Pairs that
    /// [`MasterKey::issue`](super::MasterKey::issue) would refuse are an error.
    pub fn is_satisfied_by<L: AsRef<[u8]>, V: AsRef<[u8]>>(
        &self,
        attributes: impl IntoIterator<Item = (L, V)>,
    ) -> Result<bool> {
        let attributes = Attributes::new(attributes)?;
        Ok(self
            .formula
            .select(|label| attributes.value_of(label))
            .is_some())
    }

    pub(super) fn formula(&self) -> &Formula {
        &self.formula
    }
}

impl FromStr for Policy {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.printed)
    }
}

impl fmt::Debug for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Policy").field(&self.printed).finish()
    }
}

impl PartialEq for Policy {
    fn eq(&self, other: &Self) -> bool {
        self.printed == other.printed
    }
}

impl Eq for Policy {}

impl Hash for Policy {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.printed.hash(state);
    }
}
