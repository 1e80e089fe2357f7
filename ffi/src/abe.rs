//! Attribute-based encryption: its keys and operations.

use pqhybrid::abe;
use pqhybrid_export::export;

use crate::abe_policy::AbePolicy;
use crate::boundary::{Attributes, Buffer, Out, release};
use crate::bytes::Bytes;
use crate::status::Result;

/// This key cannot tell whether the ciphertext is weak.
pub const PQH_ABE_AUDIT_UNKNOWN: u32 = 0;
/// Keys that do not satisfy the ciphertext's policy can open it. Encrypt the data again.
pub const PQH_ABE_AUDIT_WEAK: u32 = 1;
/// The ciphertext does not have that flaw, and this key decrypts it.
pub const PQH_ABE_AUDIT_SOUND: u32 = 2;

/// The attribute-based encryption (ABE) key that encrypts under any policy.
pub struct AbePublicKey(abe::PublicKey);

/// The ABE key that issues attribute keys. Whoever holds it can decrypt everything.
pub struct AbeMasterKey(abe::MasterKey);

/// An ABE key that decrypts the ciphertexts whose policy its attributes satisfy.
pub struct AbeAttributeKey(abe::AttributeKey);

/// Makes the two keys of a new ABE system. Keys and ciphertexts have the bytes of CIRCL's tkn20.
/// This scheme is NOT post-quantum.
#[export(since = "1.0")]
fn pqh_abe_setup(
    public_key: Out<*mut AbePublicKey>,
    master_key: Out<*mut AbeMasterKey>,
) -> Result<()> {
    let (public, master) = abe::setup()?;
    public_key.give(AbePublicKey(public));
    master_key.give(AbeMasterKey(master));
    Ok(())
}

/// Issues a key with the attributes `labels[i]: values[i]`: two arrays of `count` C strings.
/// A label may appear once.
#[export(since = "1.0", detail)]
fn pqh_abe_issue(key: &AbeMasterKey, attributes: Attributes) -> Result<AbeAttributeKey> {
    Ok(AbeAttributeKey(key.0.issue(attributes)?))
}

/// Encrypts so that only keys whose attributes satisfy `policy` can decrypt.
#[export(since = "1.0", detail)]
fn pqh_abe_encrypt(
    key: &AbePublicKey,
    policy: &AbePolicy,
    plaintext: &[u8],
    ct: Buffer,
) -> Result<()> {
    let needed = abe::ciphertext_len(&policy.0, plaintext.len())?;
    ct.fill(needed, &[plaintext], |out| {
        key.0.encrypt_into(&policy.0, plaintext, out)
    })
}

/// Decrypts. A ciphertext that is malformed, forged or for other attributes is
/// PQH_ERR_DECRYPTION_FAILED. `ct_len` bytes of capacity are always enough.
#[export(since = "1.0")]
fn pqh_abe_decrypt(key: &AbeAttributeKey, ct: &[u8], plaintext: Buffer) -> Result<()> {
    plaintext.fill(abe::plaintext_len(ct)?, &[ct], |out| {
        key.0.decrypt_into(ct, out)
    })
}

/// Whether the key's attributes satisfy the ciphertext's policy. Nothing is decrypted or
/// authenticated.
#[export(since = "1.0", detail)]
fn pqh_abe_can_decrypt(key: &AbeAttributeKey, ct: &[u8]) -> Result<bool> {
    Ok(key.0.can_decrypt(ct)?)
}

/// Whether a stored ciphertext must be encrypted again, as a PQH_ABE_AUDIT_ value.
#[export(since = "1.0", detail)]
fn pqh_abe_audit(key: &AbeAttributeKey, ct: &[u8]) -> Result<u32> {
    Ok(match key.0.audit(ct)? {
        abe::Audit::Weak => PQH_ABE_AUDIT_WEAK,
        abe::Audit::Sound => PQH_ABE_AUDIT_SOUND,
        _ => PQH_ABE_AUDIT_UNKNOWN,
    })
}

/// Reads and validates a public key.
#[export(since = "1.0", detail)]
fn pqh_abe_public_key_parse(data: &[u8]) -> Result<AbePublicKey> {
    Ok(AbePublicKey(abe::PublicKey::from_bytes(data)?))
}

/// Writes the public key.
#[export(since = "1.0")]
fn pqh_abe_public_key_export(key: &AbePublicKey) -> Result<Bytes> {
    Ok(Bytes::copy_of(&key.0.to_bytes()))
}

/// Frees the public key.
#[export(since = "1.0")]
fn pqh_abe_public_key_free(key: Option<Box<AbePublicKey>>) {
    release(key);
}

/// Reads and validates a master key.
#[export(since = "1.0", detail)]
fn pqh_abe_master_key_parse(data: &[u8]) -> Result<AbeMasterKey> {
    Ok(AbeMasterKey(abe::MasterKey::from_bytes(data)?))
}

/// Writes the master key, unencrypted.
#[export(since = "1.0")]
fn pqh_abe_master_key_export(key: &AbeMasterKey) -> Result<Bytes> {
    Ok(Bytes::copy_of(&key.0.to_bytes()))
}

/// Wipes and frees the master key.
#[export(since = "1.0")]
fn pqh_abe_master_key_free(key: Option<Box<AbeMasterKey>>) {
    release(key);
}

/// Reads and validates an attribute key.
#[export(since = "1.0", detail)]
fn pqh_abe_attribute_key_parse(data: &[u8]) -> Result<AbeAttributeKey> {
    Ok(AbeAttributeKey(abe::AttributeKey::from_bytes(data)?))
}

/// Writes the attribute key, unencrypted.
#[export(since = "1.0")]
fn pqh_abe_attribute_key_export(key: &AbeAttributeKey) -> Result<Bytes> {
    Ok(Bytes::copy_of(&key.0.to_bytes()))
}

/// Wipes and frees the attribute key.
#[export(since = "1.0")]
fn pqh_abe_attribute_key_free(key: Option<Box<AbeAttributeKey>>) {
    release(key);
}
