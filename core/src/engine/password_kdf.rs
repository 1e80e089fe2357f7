//! The ways in which key files turn a password into a key. Callers bound the work.

use pbkdf2::hmac::digest::common::BlockSizeUser;
use pbkdf2::hmac::{Hmac, KeyInit, Mac};
use sha2::Digest;

use super::FAULT;
use crate::{Result, SecretBytes};

#[derive(Clone, Copy)]
pub(crate) enum Hash {
    Md5,
    Sha1,
    Sha224,
    Sha256,
    Sha384,
    Sha512,
}

macro_rules! with_hash {
    ($hash:expr, $name:ident => $body:expr) => {
        with_hash!($hash, $name => $body;
            Md5 md5::Md5, Sha1 sha1::Sha1, Sha224 sha2::Sha224,
            Sha256 sha2::Sha256, Sha384 sha2::Sha384, Sha512 sha2::Sha512)
    };
    ($hash:expr, $name:ident => $body:expr; $($variant:ident $type:ty),*) => {
        match $hash {
            $(Hash::$variant => {
                type $name = $type;
                $body
            })*
        }
    };
}

impl Hash {
    pub(crate) fn output_len(self) -> usize {
        with_hash!(self, H => <H as Digest>::output_size())
    }

    fn block_len(self) -> usize {
        with_hash!(self, H => H::block_size())
    }

    /// Hashes `parts`, and then the result, `count` times in all. This is PBKDF1.
    pub(crate) fn iterate(self, parts: &[&[u8]], count: u32) -> SecretBytes {
        with_hash!(self, H => {
            let mut digest = parts.iter().fold(H::new(), H::chain_update).finalize();
            for _ in 1..count {
                digest = H::digest(digest);
            }
            digest.to_vec().into()
        })
    }

    pub(crate) fn hmac(self, key: &[u8], message: &[u8]) -> Result<SecretBytes> {
        with_hash!(self, H => {
            let mac = Hmac::<H>::new_from_slice(key).or(Err(FAULT))?;
            Ok(mac.chain_update(message).finalize().as_bytes().to_vec().into())
        })
    }
}

pub(crate) fn pbkdf2(
    hash: Hash,
    password: &[u8],
    salt: &[u8],
    iterations: u32,
    len: usize,
) -> SecretBytes {
    let mut key = SecretBytes::zeroed(len);
    with_hash!(hash, H => pbkdf2::pbkdf2_hmac::<H>(password, salt, iterations, key.as_mut_slice()));
    key
}

pub(crate) fn scrypt(
    password: &[u8],
    salt: &[u8],
    (log_n, r, p): (u8, u32, u32),
    len: usize,
) -> Option<SecretBytes> {
    let mut key = SecretBytes::zeroed(len);
    let parameters = scrypt::Params::new(log_n, r, p).ok()?;
    scrypt::scrypt(password, salt, &parameters, key.as_mut_slice()).ok()?;
    Some(key)
}

/// OpenSSH's. Neither the password nor the salt may be empty.
pub(crate) fn bcrypt(password: &[u8], salt: &[u8], rounds: u32, len: usize) -> Result<SecretBytes> {
    let mut key = SecretBytes::zeroed(len);
    let mut memory = SecretBytes::zeroed(len.next_multiple_of(32));
    let (output, memory) = (key.as_mut_slice(), memory.as_mut_slice());
    bcrypt_pbkdf::bcrypt_pbkdf_with_memory(password, salt, rounds, output, memory)
        .or(Err(FAULT))?;
    Ok(key)
}

/// That of OpenSSL's old PEM encryption, for up to 32 bytes.
pub(crate) fn old_pem(password: &[u8], salt: &[u8], len: usize) -> SecretBytes {
    let first = Hash::Md5.iterate(&[password, salt], 1);
    let second = Hash::Md5.iterate(&[&first, password, salt], 1);
    SecretBytes::concat(&[&first, &second])[..len]
        .to_vec()
        .into()
}

/// What PKCS#12's function is asked for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Key = 1,
    Iv = 2,
    Mac = 3,
}

/// That of RFC 7292, appendix B. The password is already in UTF-16, with its terminator.
pub(crate) fn pkcs12(
    hash: Hash,
    purpose: Purpose,
    password: &[u8],
    salt: &[u8],
    iterations: u32,
    len: usize,
) -> SecretBytes {
    let block_len = hash.block_len();
    let fill_blocks = |bytes: &[u8]| {
        let mut filled = SecretBytes::zeroed(bytes.len().next_multiple_of(block_len));
        for (to, from) in filled.as_mut_slice().iter_mut().zip(bytes.iter().cycle()) {
            *to = *from;
        }
        filled
    };
    let prefix = vec![purpose as u8; block_len];
    let mut input = SecretBytes::concat(&[&fill_blocks(salt), &fill_blocks(password)]);
    let mut key = SecretBytes::zeroed(len);
    for part in key.as_mut_slice().chunks_mut(hash.output_len()) {
        let digest = hash.iterate(&[&prefix, &input], iterations);
        part.copy_from_slice(&digest[..part.len()]);
        let step = fill_blocks(&digest);
        for block in input.as_mut_slice().chunks_mut(block_len) {
            let mut carry = 1;
            for (byte, addend) in block.iter_mut().zip(step.iter()).rev() {
                let sum = u16::from(*byte) + u16::from(*addend) + u16::from(carry);
                [carry, *byte] = sum.to_be_bytes();
            }
        }
    }
    key
}
