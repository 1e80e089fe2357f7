//! Stretches a keyring's password.

use crate::{ErrorKind, Result, SecretBytes};

/// A 32-byte key from scrypt with N = 2^`log_n`, r = 8 and p = 1, which takes 2^`log_n` KiB.
pub(crate) fn derive(password: &[u8], salt: &[u8], log_n: u8) -> Result<SecretBytes> {
    let mut key = SecretBytes::zeroed(32);
    scrypt::Params::new(log_n, 8, 1)
        .ok()
        .and_then(|params| scrypt::scrypt(password, salt, &params, key.as_mut_slice()).ok())
        .ok_or(ErrorKind::Internal.with("scrypt refused its parameters"))?;
    Ok(key)
}
