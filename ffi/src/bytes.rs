//! Bytes whose length the library decides.

use std::ptr;

use pqhybrid::SecretBytes;
use pqhybrid_export::export;

use crate::boundary::release;

/// Bytes from the library: an exported key, or the text of a `detail`.
pub struct Bytes(SecretBytes);

impl Bytes {
    pub(crate) fn copy_of(bytes: &[u8]) -> Self {
        Self([bytes, b"\0"].concat().into())
    }
}

/// The bytes, valid until they are freed. A NUL follows them, so text can be used as a C string.
#[export(since = "1.0")]
fn pqh_bytes_data(bytes: Option<&Bytes>) -> *const u8 {
    bytes.map_or(ptr::null(), |bytes| bytes.0.as_ptr())
}

/// How many bytes there are, without that NUL.
#[export(since = "1.0")]
fn pqh_bytes_len(bytes: Option<&Bytes>) -> usize {
    bytes.map_or(0, |bytes| bytes.0.len() - 1)
}

/// Wipes and frees the bytes.
#[export(since = "1.0")]
fn pqh_bytes_free(bytes: Option<Box<Bytes>>) {
    release(bytes);
}
