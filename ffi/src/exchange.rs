//! Shared secrets, by key encapsulation or by Diffie-Hellman.

use pqhybrid::{AgreementKey, DecapsulationKey, EncapsulationKey};
use pqhybrid_export::export;

use crate::algorithm::size;
use crate::boundary::Buffer;
use crate::keys::{PrivateKey, PublicKey};
use crate::status::Result;

/// Makes a shared secret, and the ciphertext that gives the same secret to the key's owner.
/// If either buffer is too small, both lengths are set to what is needed.
#[export(since = "1.0")]
fn pqh_encapsulate(key: &PublicKey, secret: Buffer, ct: Buffer) -> Result<()> {
    let key: EncapsulationKey = key.role()?;
    Buffer::require_both([
        (&secret, size(key.algorithm().shared_secret_len())?),
        (&ct, size(key.algorithm().ciphertext_len())?),
    ])?;
    let (shared_secret, ciphertext) = key.encapsulate()?;
    ct.copy(&ciphertext)?;
    secret.copy(&shared_secret)
}

/// Recovers the shared secret. PQH_OK does not mean that the ciphertext was genuine: a damaged one
/// of the right length usually gives a different secret and no error.
#[export(since = "1.0")]
fn pqh_decapsulate(key: &PrivateKey, ct: &[u8], secret: Buffer) -> Result<()> {
    let key: DecapsulationKey = key.role()?;
    secret.require(size(key.algorithm().shared_secret_len())?)?;
    secret.copy(&key.decapsulate(ct)?)
}

/// Diffie-Hellman with a peer's key of the same algorithm. The result is not uniformly random:
/// pass it through a key derivation function.
#[export(since = "1.0")]
fn pqh_agree(key: &PrivateKey, peer: &PublicKey, secret: Buffer) -> Result<()> {
    let (key, peer) = (key.role::<AgreementKey>()?, peer.role()?);
    secret.require(size(key.algorithm().shared_secret_len())?)?;
    secret.copy(&key.agree(&peer)?)
}
