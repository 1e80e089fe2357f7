//! Key files: PEM, SPKI, PKCS#8, SEC1 and password encryption.

pub(crate) mod ec_private_key;
mod identifier;
pub(crate) mod key_file;
mod methods;
pub(crate) mod pbes2;
pub(crate) mod pem;
pub(crate) mod pkcs8;
pub(crate) mod spki;

use der::Encode;

use crate::engine::FAULT;
use crate::{Error, ErrorKind, Result, SecretBytes};

/// The `der` crate's errors can quote the bytes they met, so none of them is passed on.
fn malformed(what: &str) -> Error {
    ErrorKind::InvalidKey.with(format!("the {what} is damaged or cut short"))
}

/// Encodes into one allocation of the final size, so that growth leaves no copy behind.
fn secret_der(value: &impl Encode) -> Result<SecretBytes> {
    let len = value
        .encoded_len()
        .and_then(usize::try_from)
        .or(Err(FAULT))?;
    let mut der = SecretBytes::zeroed(len);
    value.encode_to_slice(der.as_mut_slice()).or(Err(FAULT))?;
    Ok(der)
}
