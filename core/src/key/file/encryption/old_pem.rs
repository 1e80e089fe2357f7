//! OpenSSL's old encryption, announced by `Proc-Type` and `DEK-Info` inside a PEM block. Only read.

use super::{PASSWORD_REQUIRED, WRONG_PASSWORD, damaged, unsupported};
use crate::engine::cbc::Cipher;
use crate::engine::password_kdf;
use crate::error::quoted;
use crate::key::file::pem::{self, Block};
use crate::{Result, SecretBytes};

const SALT_LEN: usize = 8;
const MAX_NAME_LEN: usize = 20;

pub(crate) fn is_used(block: &Block<'_>) -> bool {
    let first = pem::words(block.body).next().unwrap_or_default();
    // No base64 character is a dash, so every secret stops at the first comparison.
    first.get(4) == Some(&b'-') && first[..4].eq_ignore_ascii_case(b"Proc")
}

/// CBC has no integrity: a wrong password can give garbage here, so the caller checks the result.
pub(crate) fn decrypt(block: &Block<'_>, password: Option<&[u8]>) -> Result<SecretBytes> {
    let parts = pem::words(block.body).flat_map(|word| word.split(|byte| b":,".contains(byte)));
    let parts: Vec<&[u8]> = parts.filter(|part| !part.is_empty()).collect();
    let [_, b"4", _, header, name, iv, ref base64 @ ..] = parts[..] else {
        return Err(damaged());
    };
    if !header.eq_ignore_ascii_case(b"DEK-Info") || name.len() > MAX_NAME_LEN {
        return Err(damaged());
    }
    let cipher = match &*String::from_utf8_lossy(name).to_ascii_uppercase() {
        "AES-128-CBC" => Cipher::Aes128,
        "AES-192-CBC" => Cipher::Aes192,
        "AES-256-CBC" => Cipher::Aes256,
        "DES-EDE3-CBC" => Cipher::TripleDes,
        "DES-EDE-CBC" => Cipher::TwoKeyTripleDes,
        "DES-CBC" => Cipher::Des,
        name => return Err(unsupported(&format!("the cipher {}", quoted(name)))),
    };
    let iv = unhex(iv).filter(|iv| iv.len() == cipher.block_len());
    let (iv, data) = iv
        .zip(pem::decode_base64(&base64.concat()))
        .ok_or_else(damaged)?;
    let password = password.ok_or(PASSWORD_REQUIRED)?;
    let key = password_kdf::old_pem(password, &iv[..SALT_LEN], cipher.key_len());
    cipher.decrypt(&key, &iv, &data).ok_or(WRONG_PASSWORD)
}

fn unhex(text: &[u8]) -> Option<Vec<u8>> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let byte = |pair: &[u8]| u8::try_from(16 * digit(&pair[0])? + digit(pair.get(1)?)?).ok();
    text.chunks(2).map(byte).collect()
}
