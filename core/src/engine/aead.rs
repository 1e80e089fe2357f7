//! The AEADs of HPKE and the keyring. Both engines read one buffer and write another.

pub(crate) use backend::Key;

use crate::{Error, ErrorKind, Result};

pub(crate) const NONCE_LEN: usize = 12;
pub(crate) const TAG_LEN: usize = 16;

#[derive(Clone, Copy)]
pub(crate) enum Cipher {
    Aes128Gcm,
    Aes256Gcm,
    ChaCha20Poly1305,
}

impl Cipher {
    pub(crate) fn key_len(self) -> usize {
        match self {
            Self::Aes128Gcm => 16,
            Self::Aes256Gcm | Self::ChaCha20Poly1305 => 32,
        }
    }
}

impl Key {
    pub(crate) fn new(cipher: Cipher, key: &[u8]) -> Result<Self> {
        Self::expand(cipher, key).ok_or(ErrorKind::Internal.with("the AEAD refused its key"))
    }

    /// Writes the ciphertext and then the tag, which together must fill `out`.
    pub(crate) fn seal(
        &self,
        nonce: [u8; NONCE_LEN],
        plaintext: &[u8],
        aad: &[u8],
        out: &mut [u8],
    ) -> Result<()> {
        out.split_last_chunk_mut()
            .and_then(|(body, tag)| self.encrypt(nonce, plaintext, aad, body, tag))
            .ok_or_else(|| {
                out.fill(0);
                ErrorKind::Internal.with("the AEAD failed to encrypt")
            })
    }

    /// Writes the plaintext, which must fill `out`. On failure `out` is zero.
    pub(crate) fn open(
        &self,
        nonce: [u8; NONCE_LEN],
        ciphertext: &[u8],
        aad: &[u8],
        out: &mut [u8],
    ) -> Result<()> {
        ciphertext
            .split_last_chunk()
            .and_then(|(body, tag)| self.decrypt(nonce, body, tag, aad, out))
            .ok_or_else(|| {
                out.fill(0);
                Error::DECRYPTION_FAILED
            })
    }
}

#[cfg(feature = "aws-lc")]
mod backend {
    use aws_lc_rs::aead::{self, Aad, LessSafeKey, Nonce, UnboundKey};

    use super::{Cipher, NONCE_LEN, TAG_LEN};

    pub(crate) struct Key(LessSafeKey);

    impl Key {
        pub(super) fn expand(cipher: Cipher, key: &[u8]) -> Option<Self> {
            let algorithm = match cipher {
                Cipher::Aes128Gcm => &aead::AES_128_GCM,
                Cipher::Aes256Gcm => &aead::AES_256_GCM,
                Cipher::ChaCha20Poly1305 => &aead::CHACHA20_POLY1305,
            };
            let key = UnboundKey::new(algorithm, key).ok()?;
            Some(Self(LessSafeKey::new(key)))
        }

        pub(super) fn encrypt(
            &self,
            nonce: [u8; NONCE_LEN],
            plaintext: &[u8],
            aad: &[u8],
            out: &mut [u8],
            tag: &mut [u8; TAG_LEN],
        ) -> Option<()> {
            let nonce = Nonce::assume_unique_for_key(nonce);
            self.0
                .seal_out_of_place_scatter(nonce, Aad::from(aad), plaintext, out, &[], tag)
                .ok()
        }

        pub(super) fn decrypt(
            &self,
            nonce: [u8; NONCE_LEN],
            body: &[u8],
            tag: &[u8; TAG_LEN],
            aad: &[u8],
            out: &mut [u8],
        ) -> Option<()> {
            let nonce = Nonce::assume_unique_for_key(nonce);
            self.0
                .open_separate_gather(nonce, Aad::from(aad), body, tag, out)
                .ok()
        }
    }
}

#[cfg(not(feature = "aws-lc"))]
mod backend {
    use aes_gcm::aead::inout::InOutBuf;
    use aes_gcm::{AeadInOut, Aes128Gcm, Aes256Gcm, KeyInit};
    use chacha20poly1305::ChaCha20Poly1305;

    use super::{Cipher, NONCE_LEN, TAG_LEN};

    // Boxed, so that moving a context leaves no copy of the round keys behind.
    pub(crate) enum Key {
        Aes128(Box<Aes128Gcm>),
        Aes256(Box<Aes256Gcm>),
        ChaCha(Box<ChaCha20Poly1305>),
    }

    impl Key {
        pub(super) fn expand(cipher: Cipher, key: &[u8]) -> Option<Self> {
            fn boxed<A: KeyInit>(key: &[u8]) -> Option<Box<A>> {
                A::new_from_slice(key).ok().map(Box::new)
            }
            match cipher {
                Cipher::Aes128Gcm => boxed(key).map(Self::Aes128),
                Cipher::Aes256Gcm => boxed(key).map(Self::Aes256),
                Cipher::ChaCha20Poly1305 => boxed(key).map(Self::ChaCha),
            }
        }

        pub(super) fn encrypt(
            &self,
            nonce: [u8; NONCE_LEN],
            plaintext: &[u8],
            aad: &[u8],
            out: &mut [u8],
            tag: &mut [u8; TAG_LEN],
        ) -> Option<()> {
            let (nonce, buffer) = (&nonce.into(), InOutBuf::new(plaintext, out).ok()?);
            let made = match self {
                Self::Aes128(key) => key.encrypt_inout_detached(nonce, aad, buffer),
                Self::Aes256(key) => key.encrypt_inout_detached(nonce, aad, buffer),
                Self::ChaCha(key) => key.encrypt_inout_detached(nonce, aad, buffer),
            };
            *tag = made.ok()?.into();
            Some(())
        }

        pub(super) fn decrypt(
            &self,
            nonce: [u8; NONCE_LEN],
            body: &[u8],
            tag: &[u8; TAG_LEN],
            aad: &[u8],
            out: &mut [u8],
        ) -> Option<()> {
            let (nonce, buffer) = (&nonce.into(), InOutBuf::new(body, out).ok()?);
            match self {
                Self::Aes128(key) => key.decrypt_inout_detached(nonce, aad, buffer, tag.into()),
                Self::Aes256(key) => key.decrypt_inout_detached(nonce, aad, buffer, tag.into()),
                Self::ChaCha(key) => key.decrypt_inout_detached(nonce, aad, buffer, tag.into()),
            }
            .ok()
        }
    }
}
