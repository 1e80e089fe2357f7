//! Where random bytes come from.

use zeroize::Zeroizing;

use crate::{ErrorKind, Result};

/// A source of random bytes. Outside tests there is only [`System`].
pub(crate) trait Random {
    /// Fills all of `buffer`, or fails.
    fn fill(&mut self, buffer: &mut [u8]) -> Result<()>;
}

/// The operating system's generator. It is asked on every draw, so a fork repeats nothing.
pub(crate) struct System;

impl Random for System {
    fn fill(&mut self, buffer: &mut [u8]) -> Result<()> {
        getrandom::fill(buffer).map_err(|cause| {
            ErrorKind::Randomness.with(format!("the system's random generator failed: {cause}"))
        })
    }
}

/// `N` random bytes that are wiped when dropped.
pub(crate) fn draw<const N: usize>(random: &mut dyn Random) -> Result<Zeroizing<[u8; N]>> {
    let mut bytes = Zeroizing::new([0; N]);
    random.fill(&mut *bytes)?;
    Ok(bytes)
}
