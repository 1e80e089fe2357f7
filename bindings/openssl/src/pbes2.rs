//! Encrypted PKCS#8 (RFC 8018) under the cipher that the host names.
//!
//! The core writes AES-256 alone. OpenSSL's commands ask for others, and before 3.5 `req` asks for
//! triple DES unless it is told otherwise.

use der::asn1::{AnyRef, OctetStringRef};
use der::{Encode, Tag};
use pkcs5::pbes2::{EncryptionScheme, Parameters, Pbkdf2Params};
use zeroize::Zeroizing;

use crate::failure::{Reason, Result};

/// Of PBKDF2-HMAC-SHA256, as in the core's own files.
const ITERATIONS: u32 = 600_000;
const MAX_PADDING_LEN: usize = 16;

#[derive(Clone, Copy)]
pub enum Cipher {
    Aes128,
    Aes192,
    Aes256,
    TripleDes,
}

/// OpenSSL's names for each.
const CIPHERS: [(Cipher, [&str; 3]); 4] = [
    (
        Cipher::Aes128,
        ["AES-128-CBC", "AES128", "2.16.840.1.101.3.4.1.2"],
    ),
    (
        Cipher::Aes192,
        ["AES-192-CBC", "AES192", "2.16.840.1.101.3.4.1.22"],
    ),
    (
        Cipher::Aes256,
        ["AES-256-CBC", "AES256", "2.16.840.1.101.3.4.1.42"],
    ),
    (
        Cipher::TripleDes,
        ["DES-EDE3-CBC", "DES3", "1.2.840.113549.3.7"],
    ),
];

impl Cipher {
    pub fn find(name: &str) -> Result<Self> {
        let found = CIPHERS
            .iter()
            .find(|(_, names)| names.iter().any(|known| known.eq_ignore_ascii_case(name)));
        found.map(|(cipher, _)| *cipher).ok_or_else(|| {
            Reason::Unsupported.with(
                "keys are encrypted with AES-256-CBC, AES-192-CBC, AES-128-CBC or triple DES: \
                 use -aes256, or `openssl pkcs8 -topk8` for another cipher",
            )
        })
    }

    /// Turns a PrivateKeyInfo into an EncryptedPrivateKeyInfo.
    pub fn encrypt(self, key: &[u8], passphrase: &[u8]) -> Result<Vec<u8>> {
        if passphrase.is_empty() {
            return Err(Reason::InvalidArgument.with("the pass phrase is empty"));
        }
        let encryption = match self {
            Self::Aes128 => EncryptionScheme::Aes128Cbc { iv: random()? },
            Self::Aes192 => EncryptionScheme::Aes192Cbc { iv: random()? },
            Self::Aes256 => EncryptionScheme::Aes256Cbc { iv: random()? },
            Self::TripleDes => EncryptionScheme::DesEde3Cbc { iv: random()? },
        };
        seal(encryption, &random()?, key, passphrase)
            .ok_or_else(|| Reason::Internal.with("the key could not be encrypted"))
    }
}

fn random<const LEN: usize>() -> Result<[u8; LEN]> {
    let mut bytes = [0; LEN];
    getrandom::fill(&mut bytes).map_err(|error| Reason::Randomness.with(error.to_string()))?;
    Ok(bytes)
}

fn seal(
    encryption: EncryptionScheme,
    salt: &[u8; 16],
    key: &[u8],
    passphrase: &[u8],
) -> Option<Vec<u8>> {
    let kdf = Pbkdf2Params::hmac_sha256(ITERATIONS, salt).ok()?.into();
    let scheme = pkcs5::EncryptionScheme::from(Parameters { kdf, encryption });
    let mut buffer = Zeroizing::new([key, &[0; MAX_PADDING_LEN]].concat());
    let encrypted = scheme
        .encrypt_in_place(passphrase, &mut buffer, key.len())
        .ok()?;

    let mut fields = scheme.to_der().ok()?;
    OctetStringRef::new(encrypted)
        .ok()?
        .encode_to_vec(&mut fields)
        .ok()?;
    AnyRef::new(Tag::Sequence, &fields).ok()?.to_der().ok()
}
