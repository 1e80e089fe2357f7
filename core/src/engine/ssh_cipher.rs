//! The ciphers of OpenSSH's private key files.

use ssh_cipher::Cipher as Inner;

use super::FAULT;
use crate::{Result, SecretBytes};

#[derive(Clone, Copy)]
pub(crate) struct Cipher(Inner);

impl Cipher {
    /// What `ssh-keygen` uses unless told otherwise.
    pub(crate) const USUAL: Self = Self(Inner::Aes256Ctr);

    pub(crate) fn find(name: &[u8]) -> Option<Self> {
        use Inner::*;
        let ctr_and_cbc = [
            Aes128Ctr, Aes192Ctr, Aes256Ctr, Aes128Cbc, Aes192Cbc, Aes256Cbc,
        ];
        let others = [Aes128Gcm, Aes256Gcm, ChaCha20Poly1305, TdesCbc];
        let mut all = ctr_and_cbc.into_iter().chain(others).map(Self);
        all.find(|cipher| cipher.name().as_bytes() == name)
    }

    pub(crate) fn name(self) -> &'static str {
        self.0.as_str()
    }

    pub(crate) fn block_len(self) -> usize {
        self.0.block_size()
    }

    pub(crate) fn tag_len(self) -> usize {
        if self.0.has_tag() { 16 } else { 0 }
    }

    /// The size of what the password is stretched to: the key, then the IV.
    pub(crate) fn secret_len(self) -> usize {
        // The length of the output changes every byte of it, so the unused second key counts.
        match self.0 {
            Inner::ChaCha20Poly1305 => 64,
            cipher => cipher.key_and_iv_size().map_or(0, |(key, iv)| key + iv),
        }
    }

    fn key_and_iv(self, secret: &[u8]) -> Option<(&[u8], &[u8])> {
        let (key, iv) = secret.split_at_checked(self.0.key_and_iv_size()?.0)?;
        match self.0 {
            Inner::ChaCha20Poly1305 => Some((key, &[0; 8])),
            _ => Some((key, iv)),
        }
    }

    /// Nothing if the tag is wrong. A cipher without a tag gives bytes for any key.
    pub(crate) fn decrypt(
        self,
        secret: &[u8],
        ciphertext: &[u8],
        tag: &[u8],
    ) -> Option<SecretBytes> {
        let (key, iv) = self.key_and_iv(secret)?;
        let mut buffer = SecretBytes::from(ciphertext.to_vec());
        let tag = tag.try_into().ok();
        self.0.decrypt(key, iv, buffer.as_mut_slice(), tag).ok()?;
        Some(buffer)
    }
}

/// Encrypts whole blocks with [`Cipher::USUAL`].
pub(crate) fn encrypt(secret: &[u8], buffer: &mut [u8]) -> Result<()> {
    let (key, iv) = Cipher::USUAL.key_and_iv(secret).ok_or(FAULT)?;
    Cipher::USUAL.0.encrypt(key, iv, buffer).or(Err(FAULT))?;
    Ok(())
}
