//! The schemes before PBES2: PBES1 (RFC 8018) and those of PKCS#12 (RFC 7292). Only read.

use der::asn1::AnyRef;

use super::{
    PASSWORD_REQUIRED, WRONG_PASSWORD, damaged, fields, iterations, octets, salt, unsupported,
};
use crate::engine::cbc::Cipher;
use crate::engine::password_kdf::{self, Hash, Purpose};
use crate::{Result, SecretBytes};

enum Kdf {
    Pbkdf1(Hash),
    Pkcs12,
}

pub(super) fn decrypt(
    oid: &str,
    parameters: AnyRef<'_>,
    data: &[u8],
    password: Option<&[u8]>,
) -> Result<SecretBytes> {
    let (kdf, cipher) = match oid {
        "1.2.840.113549.1.5.3" => (Kdf::Pbkdf1(Hash::Md5), Cipher::Des),
        "1.2.840.113549.1.5.6" => (Kdf::Pbkdf1(Hash::Md5), Cipher::Rc2With64Bits),
        "1.2.840.113549.1.5.10" => (Kdf::Pbkdf1(Hash::Sha1), Cipher::Des),
        "1.2.840.113549.1.5.11" => (Kdf::Pbkdf1(Hash::Sha1), Cipher::Rc2With64Bits),
        "1.2.840.113549.1.12.1.3" => (Kdf::Pkcs12, Cipher::TripleDes),
        "1.2.840.113549.1.12.1.4" => (Kdf::Pkcs12, Cipher::TwoKeyTripleDes),
        "1.2.840.113549.1.12.1.5" => (Kdf::Pkcs12, Cipher::Rc2With128Bits),
        "1.2.840.113549.1.12.1.6" => (Kdf::Pkcs12, Cipher::Rc2With40Bits),
        "1.2.840.113549.1.12.1.1" | "1.2.840.113549.1.12.1.2" => return Err(unsupported("RC4")),
        _ => return Err(unsupported(&format!("the scheme {oid}"))),
    };
    let [salt_field, count] = fields(parameters)?[..] else {
        return Err(damaged());
    };
    let (salt, count) = (salt(octets(salt_field)?)?, iterations(count)?);
    let password = password.ok_or(PASSWORD_REQUIRED)?;
    let plain = match kdf {
        Kdf::Pbkdf1(hash) => {
            let secret = hash.iterate(&[password, salt], count);
            cipher.decrypt(&secret[..8], &secret[8..16], data)
        }
        Kdf::Pkcs12 => wide_spellings(password).iter().find_map(|password| {
            let derive = |purpose, len| {
                password_kdf::pkcs12(Hash::Sha1, purpose, password, salt, count, len)
            };
            let key = derive(Purpose::Key, cipher.key_len());
            let plain = cipher.decrypt(&key, &derive(Purpose::Iv, cipher.block_len()), data)?;
            // One wrong spelling in 256 gives good padding. Both a key and a safe are sequences.
            plain.starts_with(&[0x30]).then_some(plain)
        }),
    };
    plain.ok_or(WRONG_PASSWORD)
}

/// The password as PKCS#12 wants it: in UTF-16, with a terminator. Writers disagree in two cases.
pub(crate) fn wide_spellings(password: &[u8]) -> Vec<SecretBytes> {
    let wide = |units: &mut dyn Iterator<Item = u16>| {
        // Sized once, so that growth leaves no copy behind.
        let mut bytes = Vec::with_capacity(2 * password.len() + 2);
        bytes.extend(units.chain([0]).flat_map(u16::to_be_bytes));
        SecretBytes::from(bytes)
    };
    let byte_by_byte = wide(&mut password.iter().copied().map(u16::from));
    match str::from_utf8(password) {
        Ok("") => vec![byte_by_byte, SecretBytes::zeroed(0)],
        // OpenSSL before 1.1 took each byte of UTF-8 for a character.
        Ok(text) if !text.is_ascii() => vec![wide(&mut text.encode_utf16()), byte_by_byte],
        _ => vec![byte_by_byte],
    }
}
