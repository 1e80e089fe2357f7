//! Signing and sealing with a keyring, under its policy.

use pqhybrid_export::export;

use crate::algorithm::size;
use crate::boundary::{Buffer, Index};
use crate::keyring::Keyring;
use crate::keys::PrivateKey;
use crate::status::Result;

/// Signs with the primary key. The signature is an ordinary one, which pqh_verify accepts.
#[export(since = "1.0", detail)]
fn pqh_keyring_sign(ring: &Keyring, msg: &[u8], ctx: &[u8], sig: Buffer) -> Result<()> {
    sig.require(size(ring.0.signing_key()?.algorithm().max_signature_len())?)?;
    sig.copy(&ring.0.sign(msg, ctx)?)
}

/// Returns PQH_OK only if a key that the policy allows made the signature. `index` may be NULL;
/// otherwise it receives that key's index, or SIZE_MAX after a failure. As in pqh_verify, the
/// context comes before the signature.
#[export(since = "1.0", detail)]
fn pqh_keyring_verify(
    ring: &Keyring,
    msg: &[u8],
    ctx: &[u8],
    sig: &[u8],
    index: Index,
) -> Result<()> {
    index.set(ring.index_of(ring.0.verify(msg, sig, ctx)?)?);
    Ok(())
}

/// As pqh_keyring_verify, but tries only the key with this fingerprint, which may have come with the
/// message. It is PQH_ERR_KEY_NOT_FOUND if no signing key of the ring has it.
#[export(since = "1.1", detail)]
fn pqh_keyring_verify_by(
    ring: &Keyring,
    fingerprint: &[u8],
    msg: &[u8],
    ctx: &[u8],
    sig: &[u8],
    index: Index,
) -> Result<()> {
    index.set(ring.index_of(ring.0.verify_by(fingerprint, msg, sig, ctx)?)?);
    Ok(())
}

/// The primary signing key, if the policy lets it sign; for pqh_signer_new.
#[export(since = "1.0", detail)]
fn pqh_keyring_signing_key(ring: &Keyring) -> Result<PrivateKey> {
    Ok(PrivateKey(ring.0.signing_key()?.into()))
}

/// Encrypts to the primary key. `aad` is authenticated and not stored.
#[export(since = "1.0", detail)]
fn pqh_keyring_seal(ring: &Keyring, plaintext: &[u8], aad: &[u8], sealed: Buffer) -> Result<()> {
    let needed = ring.0.sealed_len(plaintext.len())?;
    sealed.fill(needed, &[plaintext, aad], |out| {
        ring.0.seal_into(plaintext, aad, out)
    })
}

/// Decrypts with the key that `sealed` names. `sealed_len` bytes of capacity are always enough.
#[export(since = "1.0", detail)]
fn pqh_keyring_open(ring: &Keyring, sealed: &[u8], aad: &[u8], plaintext: Buffer) -> Result<()> {
    plaintext.fill(ring.0.opened_len(sealed)?, &[sealed, aad], |out| {
        ring.0.open_into(sealed, aad, out)
    })
}

/// Seals the same plaintext again, to the primary key. The result can be longer than `sealed`.
#[export(since = "1.0", detail)]
fn pqh_keyring_rewrap(ring: &Keyring, sealed: &[u8], aad: &[u8], out: Buffer) -> Result<()> {
    out.fill(ring.0.rewrapped_len(sealed)?, &[sealed, aad], |out| {
        ring.0.rewrap_into(sealed, aad, out)
    })
}

/// The fingerprint of the key that `sealed` names. Only opening it shows that this is true.
#[export(since = "1.0", detail)]
fn pqh_keyring_sealed_fingerprint(sealed: &[u8], out: Buffer) -> Result<()> {
    out.copy(&pqhybrid::Keyring::sealed_fingerprint(sealed)?)
}
