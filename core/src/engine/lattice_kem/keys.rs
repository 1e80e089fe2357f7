//! What a key can do, whichever library holds it.

use zeroize::Zeroizing;

use crate::parameters::LatticeKem;
use crate::{Result, SecretBytes};

pub(crate) type SharedSecret = Zeroizing<[u8; LatticeKem::SECRET_LEN]>;

pub(crate) trait Public: Send + Sync {
    /// Appends the ciphertext to `output`.
    fn encapsulate(&self, randomness: &[u8; 32], output: &mut Vec<u8>) -> Result<SharedSecret>;
}

pub(crate) trait Private: Send + Sync {
    /// A wrong ciphertext of the right length yields an unrelated secret.
    fn decapsulate(&self, ciphertext: &[u8]) -> Result<SharedSecret>;
    /// Appends the public key's bytes to `output`.
    fn append_public(&self, output: &mut Vec<u8>);
    fn public(&self) -> Box<dyn Public>;
    fn expanded(&self) -> Result<SecretBytes>;
}
