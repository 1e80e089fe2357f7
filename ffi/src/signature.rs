//! Signatures on a message that is all in memory.

use pqhybrid::{SigningKey, VerifyingKey, ecdsa};
use pqhybrid_export::export;

use crate::algorithm::{Alg, size};
use crate::boundary::Buffer;
use crate::keys::{PrivateKey, PublicKey};
use crate::status::Result;

/// Signs `msg` under the context `ctx`, of at most 255 bytes. A non-empty context is an error
/// unless pqh_alg_takes_context; it is never dropped. `sig_cap` must be at least
/// pqh_alg_max_signature_len, though a signature with ECDSA or RSA in it can be shorter.
#[export(since = "1.0")]
fn pqh_sign(key: &PrivateKey, msg: &[u8], ctx: &[u8], sig: Buffer) -> Result<()> {
    let key: SigningKey = key.role()?;
    sig.require(size(key.algorithm().max_signature_len())?)?;
    sig.copy(&key.sign(msg, ctx)?)
}

/// Returns PQH_OK, which is 0, only for a valid signature. Compare with PQH_OK: other errors than
/// PQH_ERR_INVALID_SIGNATURE also mean that nothing was verified.
#[export(since = "1.0")]
fn pqh_verify(key: &PublicKey, msg: &[u8], ctx: &[u8], sig: &[u8]) -> Result<()> {
    Ok(key.role::<VerifyingKey>()?.verify(msg, sig, ctx)?)
}

/// Signs a digest: with ECDSA one of 32, 48 or 64 bytes, and with RSA one from SHA-256. pqh_verify
/// accepts the signature only if you used the hash in the algorithm's name.
#[export(since = "1.0")]
fn pqh_sign_digest(key: &PrivateKey, digest: &[u8], sig: Buffer) -> Result<()> {
    let key: SigningKey = key.role()?;
    sig.require(size(key.algorithm().max_signature_len())?)?;
    sig.copy(&key.sign_digest(digest)?)
}

/// Verifies an ECDSA or RSA signature on a digest. Compute the digest yourself: anyone can make an
/// ECDSA signature that is valid for some digest.
#[export(since = "1.0")]
fn pqh_verify_digest(key: &PublicKey, digest: &[u8], sig: &[u8]) -> Result<()> {
    Ok(key.role::<VerifyingKey>()?.verify_digest(digest, sig)?)
}

/// Converts an ECDSA signature from DER, which this library uses, to the fixed-width r and s of
/// IEEE P1363, JOSE and WebCrypto.
#[export(since = "1.0")]
fn pqh_ecdsa_der_to_p1363(alg: &Alg, sig: &[u8], out: Buffer) -> Result<()> {
    out.copy(&ecdsa::der_to_p1363(alg.core, sig)?)
}

/// Converts an ECDSA signature from IEEE P1363 to DER.
#[export(since = "1.0")]
fn pqh_ecdsa_p1363_to_der(alg: &Alg, sig: &[u8], out: Buffer) -> Result<()> {
    out.copy(&ecdsa::p1363_to_der(alg.core, sig)?)
}
