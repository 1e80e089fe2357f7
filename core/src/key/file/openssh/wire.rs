//! SSH's strings and numbers (RFC 4251).

use crate::key::file::malformed;
use crate::{Error, Result, SecretBytes};

pub(super) fn damaged() -> Error {
    malformed("OpenSSH key")
}

/// The unread part of a structure.
pub(super) struct Reader<'a>(pub(super) &'a [u8]);

impl<'a> Reader<'a> {
    pub(super) fn u32(&mut self) -> Result<u32> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or_else(damaged)?;
        self.0 = rest;
        Ok(u32::from_be_bytes(*bytes))
    }

    /// A string, or the bytes of a number.
    pub(super) fn string(&mut self) -> Result<&'a [u8]> {
        let len = usize::try_from(self.u32()?).map_err(|_| damaged())?;
        self.0.split_off(..len).ok_or_else(damaged)
    }

    pub(super) fn strings<const N: usize>(&mut self) -> Result<[&'a [u8]; N]> {
        let mut strings = [&[][..]; N];
        for string in &mut strings {
            *string = self.string()?;
        }
        Ok(strings)
    }

    pub(super) fn finish(self) -> Result<()> {
        if self.0.is_empty() {
            Ok(())
        } else {
            Err(damaged())
        }
    }
}

/// Each of `strings` after its length, in one allocation. No key comes near 4 GiB.
pub(super) fn strings(strings: &[&[u8]]) -> SecretBytes {
    let mut bytes = Vec::with_capacity(strings.iter().map(|string| 4 + string.len()).sum());
    for string in strings {
        bytes.extend((string.len() as u32).to_be_bytes());
        bytes.extend(*string);
    }
    bytes.into()
}

/// The string that holds an unsigned number. As with DER, its length depends on the top bits.
pub(super) fn number(bytes: &[u8]) -> SecretBytes {
    let bytes = &bytes[bytes.iter().take_while(|&&byte| byte == 0).count()..];
    let sign_len = bytes.first().map_or(0, |top| usize::from(top >> 7));
    SecretBytes::concat(&[&[0][..sign_len], bytes])
}
