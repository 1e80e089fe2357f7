//! The check that bytes have a length that their algorithm allows.

use crate::scheme::keys::Size;
use crate::{Algorithm, ErrorKind, Result};

/// `what` names the form, as in "a raw public key".
pub(super) fn require(algorithm: &Algorithm, what: &str, wanted: Size, given: &[u8]) -> Result<()> {
    if wanted.admits(given.len()) {
        return Ok(());
    }
    Err(ErrorKind::InvalidKey.with(format!(
        "{algorithm} needs {what} of {wanted}, and this has {}",
        given.len()
    )))
}
