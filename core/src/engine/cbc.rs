//! The block ciphers of encrypted key files, in CBC mode with PKCS#7 padding.
//!
//! Only AES-256 encrypts. The others are here to open old files.

use cbc::cipher::block_padding::Pkcs7;
use cbc::cipher::{BlockCipherDecrypt, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit, KeyInit};

use super::FAULT;
use crate::{Result, SecretBytes};

#[derive(Clone, Copy)]
pub(crate) enum Cipher {
    Aes128,
    Aes192,
    Aes256,
    Des,
    TwoKeyTripleDes,
    TripleDes,
    Rc2With40Bits,
    Rc2With64Bits,
    Rc2With128Bits,
}

impl Cipher {
    pub(crate) fn key_len(self) -> usize {
        match self {
            Self::Rc2With40Bits => 5,
            Self::Des | Self::Rc2With64Bits => 8,
            Self::Aes128 | Self::TwoKeyTripleDes | Self::Rc2With128Bits => 16,
            Self::Aes192 | Self::TripleDes => 24,
            Self::Aes256 => 32,
        }
    }

    /// Also the size of the IV.
    pub(crate) fn block_len(self) -> usize {
        match self {
            Self::Aes128 | Self::Aes192 | Self::Aes256 => 16,
            _ => 8,
        }
    }

    /// Nothing if the padding is wrong. CBC has no integrity, so a wrong key may still give bytes.
    pub(crate) fn decrypt(self, key: &[u8], iv: &[u8], ciphertext: &[u8]) -> Option<SecretBytes> {
        let decrypt = match self {
            Self::Aes128 => decrypt::<aes::Aes128Dec>,
            Self::Aes192 => decrypt::<aes::Aes192Dec>,
            Self::Aes256 => decrypt::<aes::Aes256Dec>,
            Self::Des => decrypt::<des::Des>,
            Self::TwoKeyTripleDes => decrypt::<des::TdesEde2>,
            Self::TripleDes => decrypt::<des::TdesEde3>,
            Self::Rc2With40Bits | Self::Rc2With64Bits | Self::Rc2With128Bits => decrypt::<rc2::Rc2>,
        };
        decrypt(key, iv, ciphertext)
    }
}

fn decrypt<C: BlockCipherDecrypt + KeyInit>(
    key: &[u8],
    iv: &[u8],
    ciphertext: &[u8],
) -> Option<SecretBytes> {
    let mode = cbc::Decryptor::inner_iv_slice_init(C::new_from_slice(key).ok()?, iv).ok()?;
    let mut buffer = SecretBytes::from(ciphertext.to_vec());
    let plain = mode.decrypt_padded::<Pkcs7>(buffer.as_mut_slice()).ok()?;
    Some(plain.to_vec().into())
}

pub(crate) fn encrypt_aes256(key: &[u8], iv: &[u8; 16], plain: &[u8]) -> Result<Vec<u8>> {
    let cipher = aes::Aes256Enc::new_from_slice(key).or(Err(FAULT))?;
    let mut buffer = SecretBytes::concat(&[plain, &[0; 16]]);
    cbc::Encryptor::inner_iv_init(cipher, iv.into())
        .encrypt_padded::<Pkcs7>(buffer.as_mut_slice(), plain.len())
        .map(<[u8]>::to_vec)
        .or(Err(FAULT))
}
