//! Diffie-Hellman key agreement.

use crate::algorithm::Algorithm;
use crate::error::Result;
use crate::key_files::key_pair;

key_pair! {
    /// The private key of a Diffie-Hellman algorithm. Immutable and thread-safe.
    AgreementKey,
    /// The public key of a Diffie-Hellman algorithm. Immutable and thread-safe.
    AgreementPublicKey
}

#[uniffi::export]
impl AgreementKey {
    /// The raw shared secret. Pass it through a key derivation function before use.
    pub fn agree(&self, peer: &AgreementPublicKey) -> Result<Vec<u8>> {
        Ok(self.0.agree(&peer.0)?.to_vec())
    }
}
