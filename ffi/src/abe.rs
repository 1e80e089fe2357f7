//! Attribute-based encryption: its keys and operations.

use std::ffi::c_char;

use pqhybrid::abe;

use crate::abe_policy::{AbePolicy, attributes};
use crate::boundary::{Buffer, Out, given, guard, guard_with, input, release};
use crate::bytes::Bytes;
use crate::status::Status;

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
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_abe_setup(
    public_key: *mut *mut AbePublicKey,
    master_key: *mut *mut AbeMasterKey,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (public_key, master_key) = unsafe { (Out::new(public_key), Out::new(master_key)) };
    guard(|| {
        let (public_key, master_key) = (public_key?, master_key?);
        let (public, master) = abe::setup()?;
        public_key.give(AbePublicKey(public));
        master_key.give(AbeMasterKey(master));
        Ok(())
    })
}

/// Issues a key with the attributes `labels[i]: values[i]`: two arrays of `count` C strings.
/// A label may appear once.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_abe_issue(
    key: Option<&AbeMasterKey>,
    labels: *const *const c_char,
    values: *const *const c_char,
    count: usize,
    out: *mut *mut AbeAttributeKey,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (attributes, out, detail) = unsafe {
        (
            attributes(labels, values, count),
            Out::new(out),
            Out::new(detail),
        )
    };
    guard_with(detail, || {
        out?.give(AbeAttributeKey(given(key)?.0.issue(attributes?)?));
        Ok(())
    })
}

/// Encrypts so that only keys whose attributes satisfy `policy` can decrypt.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_abe_encrypt(
    key: Option<&AbePublicKey>,
    policy: Option<&AbePolicy>,
    plaintext: *const u8,
    plaintext_len: usize,
    ct: *mut u8,
    ct_cap: usize,
    ct_len: *mut usize,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (plaintext, ct, detail) = unsafe {
        (
            input(plaintext, plaintext_len),
            Buffer::new(ct, ct_cap, ct_len),
            Out::new(detail),
        )
    };
    guard_with(detail, || {
        let (key, policy, plaintext) = (&given(key)?.0, &given(policy)?.0, plaintext?);
        ct?.fill(
            abe::ciphertext_len(policy, plaintext.len())?,
            &[plaintext],
            |out| key.encrypt_into(policy, plaintext, out),
        )
    })
}

/// Decrypts. A ciphertext that is malformed, forged or for other attributes is
/// PQH_ERR_DECRYPTION_FAILED. `ct_len` bytes of capacity are always enough.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_abe_decrypt(
    key: Option<&AbeAttributeKey>,
    ct: *const u8,
    ct_len: usize,
    plaintext: *mut u8,
    plaintext_cap: usize,
    plaintext_len: *mut usize,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (ct, plaintext) = unsafe {
        (
            input(ct, ct_len),
            Buffer::new(plaintext, plaintext_cap, plaintext_len),
        )
    };
    guard(|| {
        let (key, ct) = (&given(key)?.0, ct?);
        plaintext?.fill(abe::plaintext_len(ct)?, &[ct], |out| {
            key.decrypt_into(ct, out)
        })
    })
}

/// Whether the key's attributes satisfy the ciphertext's policy. Nothing is decrypted or
/// authenticated.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_abe_can_decrypt(
    key: Option<&AbeAttributeKey>,
    ct: *const u8,
    ct_len: usize,
    out: *mut bool,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (ct, out, detail) = unsafe { (input(ct, ct_len), Out::new(out), Out::new(detail)) };
    guard_with(detail, || {
        out?.set(given(key)?.0.can_decrypt(ct?)?);
        Ok(())
    })
}

/// Whether a stored ciphertext must be encrypted again, as a PQH_ABE_AUDIT_ value.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_abe_audit(
    key: Option<&AbeAttributeKey>,
    ct: *const u8,
    ct_len: usize,
    out: *mut u32,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (ct, out, detail) = unsafe { (input(ct, ct_len), Out::new(out), Out::new(detail)) };
    guard_with(detail, || {
        out?.set(match given(key)?.0.audit(ct?)? {
            abe::Audit::Weak => PQH_ABE_AUDIT_WEAK,
            abe::Audit::Sound => PQH_ABE_AUDIT_SOUND,
            _ => PQH_ABE_AUDIT_UNKNOWN,
        });
        Ok(())
    })
}

/// Reads and validates a public key.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_abe_public_key_parse(
    data: *const u8,
    data_len: usize,
    out: *mut *mut AbePublicKey,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (data, out, detail) = unsafe { (input(data, data_len), Out::new(out), Out::new(detail)) };
    guard_with(detail, || {
        out?.give(AbePublicKey(abe::PublicKey::from_bytes(data?)?));
        Ok(())
    })
}

/// Writes the public key.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_abe_public_key_export(
    key: Option<&AbePublicKey>,
    out: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let out = unsafe { Out::new(out) };
    guard(|| {
        out?.give(Bytes::copy_of(&given(key)?.0.to_bytes()));
        Ok(())
    })
}

/// Frees the public key.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_abe_public_key_free(key: Option<Box<AbePublicKey>>) {
    release(key);
}

/// Reads and validates a master key.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_abe_master_key_parse(
    data: *const u8,
    data_len: usize,
    out: *mut *mut AbeMasterKey,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (data, out, detail) = unsafe { (input(data, data_len), Out::new(out), Out::new(detail)) };
    guard_with(detail, || {
        out?.give(AbeMasterKey(abe::MasterKey::from_bytes(data?)?));
        Ok(())
    })
}

/// Writes the master key, unencrypted.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_abe_master_key_export(
    key: Option<&AbeMasterKey>,
    out: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let out = unsafe { Out::new(out) };
    guard(|| {
        out?.give(Bytes::copy_of(&given(key)?.0.to_bytes()));
        Ok(())
    })
}

/// Wipes and frees the master key.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_abe_master_key_free(key: Option<Box<AbeMasterKey>>) {
    release(key);
}

/// Reads and validates an attribute key.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_abe_attribute_key_parse(
    data: *const u8,
    data_len: usize,
    out: *mut *mut AbeAttributeKey,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (data, out, detail) = unsafe { (input(data, data_len), Out::new(out), Out::new(detail)) };
    guard_with(detail, || {
        out?.give(AbeAttributeKey(abe::AttributeKey::from_bytes(data?)?));
        Ok(())
    })
}

/// Writes the attribute key, unencrypted.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_abe_attribute_key_export(
    key: Option<&AbeAttributeKey>,
    out: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let out = unsafe { Out::new(out) };
    guard(|| {
        out?.give(Bytes::copy_of(&given(key)?.0.to_bytes()));
        Ok(())
    })
}

/// Wipes and frees the attribute key.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_abe_attribute_key_free(key: Option<Box<AbeAttributeKey>>) {
    release(key);
}
