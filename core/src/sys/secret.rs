//! Bytes that are wiped when dropped.

use std::fmt;
use std::ops::Deref;

use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use super::random::Random;
use super::registers;
use crate::Result;

/// Secret bytes: wiped when dropped, hidden from `Debug` and compared in constant time.
#[derive(Clone)]
pub struct SecretBytes(Zeroizing<Vec<u8>>);

impl SecretBytes {
    pub(crate) fn zeroed(len: usize) -> Self {
        vec![0; len].into()
    }

    pub(crate) fn random(len: usize, random: &mut dyn Random) -> Result<Self> {
        let mut bytes = Self::zeroed(len);
        random.fill(bytes.as_mut_slice())?;
        Ok(bytes)
    }

    /// Joins `parts` in one allocation, so that growth leaves no copy behind.
    pub(crate) fn concat(parts: &[&[u8]]) -> Self {
        parts.concat().into()
    }

    pub(crate) fn as_mut_slice(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

impl Drop for SecretBytes {
    /// Copying the bytes out, as every binding does, has left them in the vector registers.
    fn drop(&mut self) {
        registers::clear();
    }
}

impl From<Vec<u8>> for SecretBytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Zeroizing::new(bytes))
    }
}

impl Deref for SecretBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for SecretBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl PartialEq for SecretBytes {
    fn eq(&self, other: &Self) -> bool {
        self.0.ct_eq(&other.0).into()
    }
}

impl Eq for SecretBytes {}

impl fmt::Debug for SecretBytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SecretBytes({} bytes)", self.0.len())
    }
}
