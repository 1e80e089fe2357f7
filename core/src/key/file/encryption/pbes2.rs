//! PBES2 (RFC 8018): a key derivation, and a cipher.

use der::asn1::{AnyRef, ObjectIdentifier};
use der::{Encode, Tag, Tagged};

use super::{
    PASSWORD_REQUIRED, WRONG_PASSWORD, check_new_password, damaged, fields, identifier, iterations,
    octets, positive, salt, unsupported,
};
use crate::engine::password_kdf::{self, Hash};
use crate::engine::{FAULT, aead, cbc};
use crate::sys::random::{System, draw};
use crate::{ErrorKind, Result, SecretBytes};

pub(super) const OID: &str = "1.2.840.113549.1.5.13";
const PBKDF2: &str = "1.2.840.113549.1.5.12";
const SCRYPT: &str = "1.3.6.1.4.1.11591.4.11";
const HMAC_SHA256: &str = "1.2.840.113549.2.9";
const AES256_CBC: &str = "2.16.840.1.101.3.4.1.42";

const ITERATIONS: u32 = 600_000;
/// Bounds 128 N r p: scrypt's memory when p is 1, and its work always.
const MAX_SCRYPT_BYTES: u64 = 256 << 20;

/// An EncryptedPrivateKeyInfo with PBKDF2-HMAC-SHA256 and AES-256-CBC, which every peer reads.
pub(crate) fn encrypt(plain: &[u8], password: &[u8]) -> Result<Vec<u8>> {
    check_new_password(password)?;
    let (salt, iv) = (draw::<16>(&mut System)?, draw::<16>(&mut System)?);
    let key = password_kdf::pbkdf2(Hash::Sha256, password, &*salt, ITERATIONS, 32);
    let encrypted = cbc::encrypt_aes256(&key, &iv, plain)?;
    encode(&*salt, &*iv, &encrypted).or(Err(FAULT))
}

fn encode(salt: &[u8], iv: &[u8], encrypted: &[u8]) -> der::Result<Vec<u8>> {
    let octets = |bytes| AnyRef::new(Tag::OctetString, bytes)?.to_der();
    let sequence = |fields: &[Vec<u8>]| AnyRef::new(Tag::Sequence, &fields.concat())?.to_der();
    let identifier =
        |oid, parameters| sequence(&[ObjectIdentifier::new(oid)?.to_der()?, parameters]);

    let prf = identifier(HMAC_SHA256, AnyRef::NULL.to_der()?)?;
    let kdf = identifier(
        PBKDF2,
        sequence(&[octets(salt)?, ITERATIONS.to_der()?, prf])?,
    )?;
    let cipher = identifier(AES256_CBC, octets(iv)?)?;
    sequence(&[
        identifier(OID, sequence(&[kdf, cipher])?)?,
        octets(encrypted)?,
    ])
}

pub(super) fn decrypt(
    parameters: AnyRef<'_>,
    data: &[u8],
    password: Option<&[u8]>,
) -> Result<SecretBytes> {
    let [kdf, cipher] = fields(parameters)?[..] else {
        return Err(damaged());
    };
    let (kdf, cipher) = (Kdf::decode(kdf)?, Cipher::decode(cipher)?);
    let key_len = cipher.key_len();
    if kdf.key_len.is_some_and(|len| len != key_len) {
        return Err(damaged());
    }
    let key = kdf.derive(password.ok_or(PASSWORD_REQUIRED)?, key_len)?;
    match cipher {
        Cipher::Cbc(cipher, iv) => cipher.decrypt(&key, iv, data).ok_or(WRONG_PASSWORD),
        Cipher::Gcm(cipher, nonce) => {
            let mut plain = SecretBytes::zeroed(data.len().saturating_sub(aead::TAG_LEN));
            let opened = aead::Key::new(cipher, &key)?.open(nonce, data, &[], plain.as_mut_slice());
            opened.and(Ok(plain)).or(Err(WRONG_PASSWORD))
        }
    }
}

/// A key derivation whose work is within the limits.
pub(crate) struct Kdf<'a> {
    salt: &'a [u8],
    work: Work,
    pub(crate) key_len: Option<usize>,
}

enum Work {
    Pbkdf2 { hash: Hash, iterations: u32 },
    Scrypt { log_n: u8, r: u32, p: u32 },
}

impl<'a> Kdf<'a> {
    pub(crate) fn decode(field: AnyRef<'a>) -> Result<Self> {
        let (oid, parameters) = identifier(field)?;
        if oid != PBKDF2 && oid != SCRYPT {
            return Err(unsupported(&format!("the key derivation {oid}")));
        }
        let mut fields = fields(parameters)?;
        let prf = fields.pop_if(|last| oid == PBKDF2 && last.tag() == Tag::Sequence);
        let (work, key_len) = match (&*oid, &fields[..]) {
            (PBKDF2, [_, count, key_len @ ..]) => {
                let hash = prf.map_or(Ok(Hash::Sha1), hmac_hash)?;
                let iterations = iterations(*count)?;
                (Work::Pbkdf2 { hash, iterations }, key_len)
            }
            (SCRYPT, [_, n, r, p, key_len @ ..]) => (
                scrypt_work(positive(*n)?, positive(*r)?, positive(*p)?)?,
                key_len,
            ),
            _ => return Err(damaged()),
        };
        let key_len = match key_len {
            [] => None,
            [len] => Some(len.decode_as::<u8>().map_err(|_| damaged())?.into()),
            _ => return Err(damaged()),
        };
        let salt = salt(octets(fields[0])?)?;
        Ok(Self {
            salt,
            work,
            key_len,
        })
    }

    /// In iterations, or in steps of scrypt, which take about as long.
    pub(crate) fn cost(&self) -> u32 {
        match self.work {
            Work::Pbkdf2 { iterations, .. } => iterations,
            Work::Scrypt { log_n, r, p } => (r * p) << log_n,
        }
    }

    pub(crate) fn derive(&self, password: &[u8], len: usize) -> Result<SecretBytes> {
        match self.work {
            Work::Pbkdf2 { hash, iterations } => Ok(password_kdf::pbkdf2(
                hash, password, self.salt, iterations, len,
            )),
            Work::Scrypt { log_n, r, p } => {
                password_kdf::scrypt(password, self.salt, (log_n, r, p), len).ok_or_else(damaged)
            }
        }
    }
}

fn scrypt_work(n: u64, r: u64, p: u64) -> Result<Work> {
    if n < 2 || !n.is_power_of_two() {
        return Err(damaged());
    }
    if [n, r, p].into_iter().fold(128, u64::saturating_mul) > MAX_SCRYPT_BYTES {
        return Err(ErrorKind::LimitExceeded.with(format!(
            "the key asks for scrypt with N = {n}, r = {r} and p = {p}, \
             and the limit on 128 N r p is {} MiB",
            MAX_SCRYPT_BYTES >> 20
        )));
    }
    // The limit has made each of them small.
    let (log_n, r, p) = (n.ilog2() as u8, r as u32, p as u32);
    Ok(Work::Scrypt { log_n, r, p })
}

pub(crate) fn hmac_hash(field: AnyRef<'_>) -> Result<Hash> {
    match &*identifier(field)?.0 {
        "1.2.840.113549.2.6" => Ok(Hash::Md5),
        "1.2.840.113549.2.7" => Ok(Hash::Sha1),
        "1.2.840.113549.2.8" => Ok(Hash::Sha224),
        HMAC_SHA256 => Ok(Hash::Sha256),
        "1.2.840.113549.2.10" => Ok(Hash::Sha384),
        "1.2.840.113549.2.11" => Ok(Hash::Sha512),
        oid => Err(unsupported(&format!("the HMAC {oid}"))),
    }
}

enum Cipher<'a> {
    Cbc(cbc::Cipher, &'a [u8]),
    Gcm(aead::Cipher, [u8; aead::NONCE_LEN]),
}

impl<'a> Cipher<'a> {
    fn decode(field: AnyRef<'a>) -> Result<Self> {
        let (oid, parameters) = identifier(field)?;
        let cbc = |cipher: cbc::Cipher| match octets(parameters)? {
            iv if iv.len() == cipher.block_len() => Ok(Self::Cbc(cipher, iv)),
            _ => Err(damaged()),
        };
        let gcm = |cipher| match fields(parameters)?[..] {
            [nonce, tag_len] if tag_len.value() == [aead::TAG_LEN as u8] => Ok(Self::Gcm(
                cipher,
                octets(nonce)?.try_into().map_err(|_| damaged())?,
            )),
            _ => Err(unsupported("AES-GCM with a short tag")),
        };
        match &*oid {
            "2.16.840.1.101.3.4.1.2" => cbc(cbc::Cipher::Aes128),
            "2.16.840.1.101.3.4.1.22" => cbc(cbc::Cipher::Aes192),
            AES256_CBC => cbc(cbc::Cipher::Aes256),
            "1.2.840.113549.3.7" => cbc(cbc::Cipher::TripleDes),
            "1.3.14.3.2.7" => cbc(cbc::Cipher::Des),
            "2.16.840.1.101.3.4.1.6" => gcm(aead::Cipher::Aes128Gcm),
            "2.16.840.1.101.3.4.1.46" => gcm(aead::Cipher::Aes256Gcm),
            _ => Err(unsupported(&format!("the cipher {oid}"))),
        }
    }

    fn key_len(&self) -> usize {
        match self {
            Self::Cbc(cipher, _) => cipher.key_len(),
            Self::Gcm(cipher, _) => cipher.key_len(),
        }
    }
}
