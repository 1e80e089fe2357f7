//! ML-KEM and Kyber. The portable engine has only libcrux; the default one adds AWS-LC.

#[cfg(feature = "aws-lc")]
mod aws_lc;
#[cfg(feature = "aws-lc")]
mod first_use;
mod keys;
pub(super) mod libcrux;
mod range;

pub(crate) use keys::{Private, Public};

use crate::Result;
use crate::parameters::LatticeKem;

pub(crate) fn from_seed(
    set: LatticeKem,
    seed: &[u8; LatticeKem::SEED_LEN],
) -> Result<Box<dyn Private>> {
    #[cfg(feature = "aws-lc")]
    if let Some(set) = aws_lc::Set::of(set) {
        return Ok(Box::new(first_use::Key::new(set, seed)?));
    }
    Ok((libcrux::constructors(set).from_seed)(seed))
}

/// Checks the length and the stored hash of the public key, and nothing else.
pub(crate) fn from_expanded(set: LatticeKem, bytes: &[u8]) -> Option<Box<dyn Private>> {
    (libcrux::constructors(set).from_expanded)(bytes)
}

/// `None` for a wrong length, or a coefficient that is out of range.
pub(crate) fn public(set: LatticeKem, bytes: &[u8]) -> Option<Box<dyn Public>> {
    if bytes.len() != set.public_key_len() || !range::is_reduced(&bytes[..set.vector_len()]) {
        return None;
    }
    #[cfg(feature = "aws-lc")]
    if let Some(set) = aws_lc::Set::of(set) {
        return Some(Box::new(first_use::Recipient::new(set, bytes.into())));
    }
    (libcrux::constructors(set).public)(bytes)
}
