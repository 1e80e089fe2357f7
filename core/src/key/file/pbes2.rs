//! Encryption under a password: PKCS#8's EncryptedPrivateKeyInfo with PBES2 (RFC 8018).

use der::asn1::{AnyRef, OctetStringRef};
use der::{Decode, Encode};
use pkcs5::EncryptionScheme;
use pkcs5::pbes2::{Kdf, Parameters};

use super::malformed;
use crate::engine::FAULT;
use crate::sys::random::{System, draw};
use crate::{Error, ErrorKind, Result, SecretBytes};

const ITERATIONS: u32 = 600_000;
const MAX_ITERATIONS: u32 = 10_000_000;
/// Bounds 128 N r p: scrypt's memory when p is 1, and its work always.
const MAX_SCRYPT_BYTES: u128 = 256 << 20;
const BLOCK_LEN: usize = 16;

pub(crate) const WRONG_PASSWORD: Error = Error::fixed(
    ErrorKind::WrongPassword,
    "the password is wrong, or the encrypted data is damaged",
);

/// Uses PBKDF2-HMAC-SHA256 and AES-256-CBC, which every peer reads.
pub(crate) fn encrypt(plain: &[u8], password: &[u8]) -> Result<Vec<u8>> {
    if password.is_empty() {
        return Err(ErrorKind::InvalidInput.with("the password is empty"));
    }
    let (salt, iv) = (draw::<16>(&mut System)?, draw::<BLOCK_LEN>(&mut System)?);
    let parameters =
        Parameters::generate_pbkdf2_sha256_aes256cbc(ITERATIONS, &*salt, *iv).or(Err(FAULT))?;
    let mut buffer = SecretBytes::concat(&[plain, &[0; BLOCK_LEN]]);
    let encrypted = parameters
        .encrypt_in_place(password, buffer.as_mut_slice(), plain.len())
        .or(Err(FAULT))?;

    let scheme = EncryptionScheme::from(parameters).to_der().or(Err(FAULT))?;
    let data = OctetStringRef::new(encrypted)
        .and_then(|data| data.to_der())
        .or(Err(FAULT))?;
    let fields = [scheme, data].concat();
    AnyRef::new(der::Tag::Sequence, &fields)
        .and_then(|info| info.to_der())
        .or(Err(FAULT))
}

/// CBC has no integrity: a wrong password can give garbage here, so the caller checks the result.
pub(crate) fn decrypt(der: &[u8], password: Option<&[u8]>) -> Result<SecretBytes> {
    let damaged = || malformed("encrypted key");
    let fields = Vec::<AnyRef<'_>>::from_der(der).map_err(|_| damaged())?;
    let [scheme, data] = fields[..] else {
        return Err(damaged());
    };
    let data: &OctetStringRef = data.decode_as().map_err(|_| damaged())?;
    let scheme = scheme
        .to_der()
        .and_then(|der| EncryptionScheme::from_der(&der));
    let Ok(EncryptionScheme::Pbes2(parameters)) = scheme else {
        return Err(unsupported_scheme());
    };
    check_work(&parameters.kdf)?;
    let password = password.ok_or_else(|| {
        ErrorKind::PasswordRequired.with("the key is encrypted, and no password was given")
    })?;

    let mut buffer = SecretBytes::from(data.as_bytes().to_vec());
    match parameters.decrypt_in_place(password, buffer.as_mut_slice()) {
        Ok(plain) => Ok(plain.to_vec().into()),
        Err(pkcs5::Error::DecryptFailed | pkcs5::Error::EncryptFailed) => Err(WRONG_PASSWORD),
        Err(_) => Err(unsupported_scheme()),
    }
}

fn unsupported_scheme() -> Error {
    ErrorKind::Unsupported.with(
        "the key is not encrypted with a PBES2 scheme that we read; \
         convert it with `openssl pkcs8 -topk8 -v2 aes-256-cbc`",
    )
}

fn check_work(kdf: &Kdf) -> Result<()> {
    match kdf {
        Kdf::Pbkdf2(pbkdf2) => match pbkdf2.iteration_count {
            0 => Err(malformed("encrypted key")),
            1..=MAX_ITERATIONS => Ok(()),
            count => Err(ErrorKind::LimitExceeded.with(format!(
                "the key asks for {count} PBKDF2 iterations, and the limit is {MAX_ITERATIONS}"
            ))),
        },
        Kdf::Scrypt(scrypt) => {
            let (n, r, p) = (
                scrypt.cost_parameter,
                scrypt.block_size,
                scrypt.parallelization,
            );
            // The pkcs5 crate panics on a cost of zero.
            if n < 2 || !n.is_power_of_two() || r == 0 || p == 0 {
                return Err(malformed("encrypted key"));
            }
            if 128 * u128::from(n) * u128::from(r) * u128::from(p) > MAX_SCRYPT_BYTES {
                return Err(ErrorKind::LimitExceeded.with(format!(
                    "the key asks for scrypt with N = {n}, r = {r} and p = {p}, \
                     and the limit on 128 N r p is {} MiB",
                    MAX_SCRYPT_BYTES >> 20
                )));
            }
            Ok(())
        }
        _ => Err(unsupported_scheme()),
    }
}
