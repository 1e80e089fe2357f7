//! Key encapsulation.

use crate::algorithm::Algorithm;
use crate::error::Result;
use crate::key_files::key_pair;

key_pair! {
    /// The private key of a key encapsulation mechanism (KEM). Immutable and thread-safe.
    DecapsulationKey,
    /// The public key of a key encapsulation mechanism (KEM). Immutable and thread-safe.
    EncapsulationKey
}

#[uniffi::export]
impl DecapsulationKey {
    /// The shared secret. A damaged ciphertext usually gives an unrelated secret, not an error.
    pub fn decapsulate(&self, ciphertext: Vec<u8>) -> Result<Vec<u8>> {
        Ok(self.0.decapsulate(&ciphertext)?.to_vec())
    }
}

#[uniffi::export]
impl EncapsulationKey {
    /// A fresh secret, and the ciphertext from which the private key recovers it.
    pub fn encapsulate(&self) -> Result<Encapsulation> {
        let (shared_secret, ciphertext) = self.0.encapsulate()?;
        Ok(Encapsulation {
            shared_secret: shared_secret.to_vec(),
            ciphertext,
        })
    }
}

/// Keep the secret, and send the ciphertext.
#[derive(uniffi::Record)]
// A data class would print the secret.
#[uniffi::export(Display)]
pub struct Encapsulation {
    shared_secret: Vec<u8>,
    ciphertext: Vec<u8>,
}

impl std::fmt::Display for Encapsulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Encapsulation({} bytes of ciphertext)",
            self.ciphertext.len()
        )
    }
}
