//! Keys under a password. One scheme is written; the others are only read.

pub(super) mod info;
pub(super) mod old_pem;
pub(super) mod pbes1;
pub(super) mod pbes2;

use der::asn1::{AnyRef, ObjectIdentifier, OctetStringRef, UintRef};

use super::malformed;
use crate::{Error, ErrorKind, Result};

const MAX_ITERATIONS: u32 = 10_000_000;
const MAX_SALT_LEN: usize = 1024;

pub(super) const WRONG_PASSWORD: Error = Error::fixed(
    ErrorKind::WrongPassword,
    "the password is wrong, or the encrypted data is damaged",
);
pub(super) const PASSWORD_REQUIRED: Error = Error::fixed(
    ErrorKind::PasswordRequired,
    "the key is encrypted, and no password was given",
);

pub(super) fn check_new_password(password: &[u8]) -> Result<()> {
    if password.is_empty() {
        return Err(ErrorKind::InvalidInput.with("the password is empty"));
    }
    Ok(())
}

fn damaged() -> Error {
    malformed("encrypted key")
}

pub(super) fn unsupported(scheme: &str) -> Error {
    ErrorKind::Unsupported.with(format!(
        "the key is protected with {scheme}, which is not supported; \
         encrypt it again with `openssl pkcs8 -topk8 -v2 aes-256-cbc`"
    ))
}

pub(super) fn fields(sequence: AnyRef<'_>) -> Result<Vec<AnyRef<'_>>> {
    sequence.decode_as().map_err(|_| damaged())
}

pub(super) fn octets(field: AnyRef<'_>) -> Result<&[u8]> {
    let octets: &OctetStringRef = field.decode_as().map_err(|_| damaged())?;
    Ok(octets.as_bytes())
}

/// The dotted OID of an AlgorithmIdentifier, and its parameters or NULL.
pub(super) fn identifier(field: AnyRef<'_>) -> Result<(String, AnyRef<'_>)> {
    let (oid, parameters) = match fields(field)?[..] {
        [oid] => (oid, AnyRef::NULL),
        [oid, parameters] => (oid, parameters),
        _ => return Err(damaged()),
    };
    let oid: ObjectIdentifier = oid.decode_as().map_err(|_| damaged())?;
    Ok((oid.to_string(), parameters))
}

/// A number above zero. One that is too large for the type becomes the largest.
fn positive(field: AnyRef<'_>) -> Result<u64> {
    let number: UintRef<'_> = field.decode_as().map_err(|_| damaged())?;
    let append = |value: u64, byte: &u8| value.saturating_mul(256).saturating_add((*byte).into());
    match number.as_bytes().iter().fold(0, append) {
        0 => Err(damaged()),
        value => Ok(value),
    }
}

pub(super) fn iterations(field: AnyRef<'_>) -> Result<u32> {
    let count = positive(field)?;
    let allowed = u32::try_from(count).ok().filter(|&n| n <= MAX_ITERATIONS);
    allowed.ok_or_else(|| {
        ErrorKind::LimitExceeded.with(format!(
            "the key asks for {count} iterations on its password, and the limit is {MAX_ITERATIONS}"
        ))
    })
}

pub(super) fn salt(bytes: &[u8]) -> Result<&[u8]> {
    if bytes.len() > MAX_SALT_LEN {
        return Err(ErrorKind::LimitExceeded.with(format!(
            "the key has a salt of {} bytes, and the limit is {MAX_SALT_LEN}",
            bytes.len()
        )));
    }
    Ok(bytes)
}
