//! PKCS#8's EncryptedPrivateKeyInfo: a scheme, and the bytes that it encrypted.

use der::Decode;
use der::asn1::AnyRef;

use super::{damaged, fields, identifier, iterations, octets, pbes1, pbes2};
use crate::{Result, SecretBytes};

/// CBC has no integrity: a wrong password can give garbage here, so the caller checks the result.
pub(crate) fn decrypt(der: &[u8], password: Option<&[u8]>) -> Result<SecretBytes> {
    match Vec::<AnyRef<'_>>::from_der(der).map_err(|_| damaged())?[..] {
        [scheme, data] => decrypt_with(scheme, octets(data)?, password),
        _ => Err(damaged()),
    }
}

pub(crate) fn decrypt_with(
    scheme: AnyRef<'_>,
    data: &[u8],
    password: Option<&[u8]>,
) -> Result<SecretBytes> {
    match identifier(scheme)? {
        (oid, parameters) if oid == pbes2::OID => pbes2::decrypt(parameters, data, password),
        (oid, parameters) => pbes1::decrypt(&oid, parameters, data, password),
    }
}

/// The iterations that a scheme asks for. It is nothing if the scheme will be refused.
pub(crate) fn cost(scheme: AnyRef<'_>) -> Option<u32> {
    let (oid, parameters) = identifier(scheme).ok()?;
    match fields(parameters).ok()?[..] {
        [kdf, _] if oid == pbes2::OID => Some(pbes2::Kdf::decode(kdf).ok()?.cost()),
        [_, count] => iterations(count).ok(),
        _ => None,
    }
}
