//! A password from a file or a variable, and the unseen bytes that may have come with it.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{Password, not_empty};
use crate::failure::{Failure, Result};
use crate::ledger::Role;
use crate::{input, text};

const MAX_FILE_LEN: usize = 64 << 10;
const UTF8_MARK: &[u8] = "\u{feff}".as_bytes();

pub struct Stored {
    password: Password,
    quirk: Option<Quirk>,
}

/// Why a stored password may not be the one that its owner sees.
#[derive(Clone, Copy)]
enum Quirk {
    Utf16,
    StartsWithMark,
    EndsInCr,
    EndsInLf,
    /// Harmless, unless another program read the same file and kept the CR.
    CrLeftOut,
}

impl Quirk {
    fn of(password: &[u8]) -> Option<Self> {
        if is_utf16(password) {
            Some(Self::Utf16)
        } else if password.starts_with(UTF8_MARK) {
            Some(Self::StartsWithMark)
        } else if password.ends_with(b"\r") || password.ends_with(b"\r\n") {
            Some(Self::EndsInCr)
        } else {
            password.ends_with(b"\n").then_some(Self::EndsInLf)
        }
    }

    fn describe(self) -> &'static str {
        match self {
            Self::Utf16 => "the password is stored as UTF-16, not as UTF-8",
            Self::StartsWithMark => "the password starts with a byte-order mark",
            Self::EndsInCr => "the password ends in a carriage return (CR)",
            Self::EndsInLf => "the password ends in a line break",
            Self::CrLeftOut => {
                "the password file's line ends in a carriage return (CR), which was left out"
            }
        }
    }
}

impl Stored {
    pub fn read(file: &Option<PathBuf>, variable: &Option<OsString>) -> Result<Option<Self>> {
        if let Some(path) = file {
            let text = input::read_needed(path, MAX_FILE_LEN, Role::Password)?;
            return Ok(Some(Self::first_line(&text)));
        }
        let Some(name) = variable else {
            return Ok(None);
        };
        // The name is not repeated: a slip such as `--password-env $PASSWORD` makes it the password.
        let value = std::env::var_os(name).ok_or_else(|| {
            Failure::usage("the environment variable named for the password is not set")
        })?;
        let password = Password::new(value.into_encoded_bytes());
        let quirk = Quirk::of(&password);
        Ok(Some(Self { password, quirk }))
    }

    fn first_line(file: &[u8]) -> Self {
        let text = file.strip_prefix(UTF8_MARK).unwrap_or(file);
        let line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let without_cr = line.strip_suffix(b"\r");
        let password = Password::new(without_cr.unwrap_or(line).to_vec());
        let quirk = is_utf16(file)
            .then_some(Quirk::Utf16)
            .or(Quirk::of(&password))
            .or(without_cr.map(|_| Quirk::CrLeftOut));
        Self { password, quirk }
    }

    /// The bytes as they are, since something may be locked with them, and what to say if they fail.
    pub fn for_opening(self) -> (Password, Option<&'static str>) {
        (self.password, self.quirk.map(Quirk::describe))
    }

    pub fn for_setting(self) -> Result<Password> {
        let untypable = |quirk: Quirk| {
            format!(
                "{}, so typing it would never open the result",
                quirk.describe()
            )
        };
        match self.quirk {
            None | Some(Quirk::CrLeftOut) => {}
            // Secret stores often keep one, and hand the same bytes back every time.
            Some(quirk @ Quirk::EndsInLf) => text::warn(&untypable(quirk)),
            Some(quirk) => {
                let cure = "save the password alone, as plain UTF-8";
                return Err(Failure::usage(untypable(quirk)).with_hint(Some(cure)));
            }
        }
        not_empty(self.password)
    }
}

/// By its mark, its last line break or its many zeros. One zero is not enough: a file of random
/// bytes is a password too.
fn is_utf16(text: &[u8]) -> bool {
    let zeros = text.iter().filter(|&&byte| byte == 0).count();
    matches!(
        text,
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [.., b'\n', 0] | [.., 0, b'\n']
    ) || 4 * zeros > text.len()
}
