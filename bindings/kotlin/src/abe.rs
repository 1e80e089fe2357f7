//! Attribute-based decryption.

use crate::error::Result;

/// A key that opens every ciphertext whose policy its attributes satisfy. Thread-safe.
#[derive(uniffi::Object)]
pub struct AttributeKey(pqhybrid::abe::AttributeKey);

#[uniffi::export]
impl AttributeKey {
    /// Reads a key that a master key issued.
    #[uniffi::constructor]
    pub fn from_bytes(data: Vec<u8>) -> Result<Self> {
        Ok(Self(pqhybrid::abe::AttributeKey::from_bytes(&data)?))
    }

    /// The plaintext. Every failure is `DecryptionFailed`.
    pub fn decrypt(&self, ciphertext: Vec<u8>) -> Result<Vec<u8>> {
        Ok(self.0.decrypt(&ciphertext)?.to_vec())
    }

    /// Whether the attributes satisfy the ciphertext's policy. This authenticates nothing.
    pub fn can_decrypt(&self, ciphertext: Vec<u8>) -> Result<bool> {
        Ok(self.0.can_decrypt(&ciphertext)?)
    }
}
