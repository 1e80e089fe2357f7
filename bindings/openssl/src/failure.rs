//! What goes on OpenSSL's error queue.

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_uint};
use std::ptr;

use pqhybrid::ErrorKind;

pub type Result<T> = std::result::Result<T, Failure>;

/// The reason code of an entry. Programs can see these numbers, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    InvalidKey = 1,
    InvalidArgument = 2,
    Unsupported = 3,
    Configuration = 4,
    Io = 5,
    Internal = 6,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub reason: Reason,
    pub detail: Cow<'static, str>,
}

impl Reason {
    pub fn with(self, detail: impl Into<Cow<'static, str>>) -> Failure {
        Failure {
            reason: self,
            detail: detail.into(),
        }
    }
}

impl From<pqhybrid::Error> for Failure {
    fn from(error: pqhybrid::Error) -> Self {
        let reason = match error.kind() {
            ErrorKind::InvalidKey | ErrorKind::WrongKind => Reason::InvalidKey,
            ErrorKind::Unsupported => Reason::Unsupported,
            ErrorKind::Randomness | ErrorKind::Internal => Reason::Internal,
            _ => Reason::InvalidArgument,
        };
        reason.with(error.to_string())
    }
}

/// `OSSL_ITEM`.
#[repr(C)]
pub struct Item(c_uint, *const c_char);

// SAFETY: the pointer is to a string constant.
unsafe impl Sync for Item {}

const fn item(reason: Reason, text: &'static CStr) -> Item {
    Item(reason as c_uint, text.as_ptr())
}

pub static REASON_STRINGS: [Item; 7] = [
    item(Reason::InvalidKey, c"invalid key"),
    item(Reason::InvalidArgument, c"invalid argument"),
    item(Reason::Unsupported, c"not supported"),
    item(Reason::Configuration, c"bad configuration"),
    item(Reason::Io, c"input or output failed"),
    item(Reason::Internal, c"internal error"),
    Item(0, ptr::null()),
];
