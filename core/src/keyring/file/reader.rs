//! Takes a stored structure apart, without reading past its end.

use crate::keyring::record::damaged;
use crate::{Error, ErrorKind, Result};

/// The unread part of a stored structure.
pub(super) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// Starts after the magic, which must be the given one, and returns the version that follows.
    pub(super) fn open(data: &'a [u8], magic: &[u8; 4]) -> Result<(Self, u8)> {
        let mut reader = Self(data);
        if reader.array()? != *magic {
            return Err(damaged("its content does not match its label"));
        }
        let [version] = reader.array()?;
        Ok((reader, version))
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N)?);
        Ok(array)
    }

    /// Bytes that follow their length, which itself takes `N` bytes.
    pub(super) fn field<const N: usize>(&mut self) -> Result<&'a [u8]> {
        let digits = self.array::<N>()?.map(usize::from);
        self.take(digits.into_iter().fold(0, |len, digit| len << 8 | digit))
    }

    pub(super) fn rest(self) -> &'a [u8] {
        self.0
    }

    fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        let taken = self.0.split_off(..len);
        taken.ok_or_else(|| damaged("it is cut short"))
    }
}

pub(super) fn unknown_version(version: u8) -> Error {
    ErrorKind::Unsupported.with(format!(
        "the keyring has version {version}, which needs a later release of pqhybrid"
    ))
}
