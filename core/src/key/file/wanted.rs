//! What the caller says that a key is for. Many files fit more than one algorithm.

use crate::engine::FAULT;
use crate::{Algorithm, ErrorKind, Kind, Result};

#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    Any,
    Kind(Kind),
    Algorithm(&'static Algorithm),
}

impl Wanted {
    pub(super) fn kind(self) -> Option<Kind> {
        match self {
            Self::Any => None,
            Self::Kind(kind) => Some(kind),
            Self::Algorithm(algorithm) => Some(algorithm.kind()),
        }
    }

    /// The first that suits the caller, of the algorithms that a file allows.
    pub(super) fn choose(self, allowed: &[&str]) -> Result<&'static Algorithm> {
        let allowed = allowed.iter().map(|name| Algorithm::find(name));
        let allowed = allowed.collect::<Result<Vec<_>>>()?;
        let usual = *allowed.first().ok_or(FAULT)?;
        match self {
            Self::Any => Ok(usual),
            Self::Kind(kind) => {
                let of_kind = allowed.iter().find(|algorithm| algorithm.kind() == kind);
                of_kind.unwrap_or(&usual).require_kind(kind)
            }
            Self::Algorithm(wanted) if allowed.contains(&wanted) => Ok(wanted),
            Self::Algorithm(wanted) => Err(ErrorKind::WrongKind.with(format!(
                "this key is for {usual}, and cannot be read as {wanted}"
            ))),
        }
    }
}
