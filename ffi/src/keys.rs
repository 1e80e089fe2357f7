//! Keys of every role: making, reading and writing them.

use crate::algorithm::{Alg, kind_of};
use crate::boundary::{Buffer, Out, given, guard, guard_with, input, optional, release};
use crate::bytes::Bytes;
use crate::status::{Failure, PQH_ERR_UNSUPPORTED, Result, Status};

/// The algorithm's own bytes. For most private keys that is the seed or the scalar.
pub const PQH_FORMAT_RAW: u32 = 1;
/// PKCS#8 for a private key, SubjectPublicKeyInfo for a public one.
pub const PQH_FORMAT_DER: u32 = 2;
/// The same as text.
pub const PQH_FORMAT_PEM: u32 = 3;

const UNKNOWN_FORMAT: Failure = Failure::invalid_input("the format is not a PQH_FORMAT_ value");

/// A private key of any kind. It is immutable, and was validated when it was made.
pub struct PrivateKey(pub(crate) pqhybrid::PrivateKey);

/// A public key of any kind. It is immutable, and was validated when it was made.
pub struct PublicKey(pub(crate) pqhybrid::PublicKey);

impl PrivateKey {
    /// The key as the core's type for one role, which refuses a key of another.
    pub(crate) fn role<R>(&self) -> Result<R>
    where
        R: TryFrom<pqhybrid::PrivateKey, Error = pqhybrid::Error>,
    {
        Ok(R::try_from(self.0.clone())?)
    }
}

impl PublicKey {
    /// The key as the core's type for one role, which refuses a key of another.
    pub(crate) fn role<R>(&self) -> Result<R>
    where
        R: TryFrom<pqhybrid::PublicKey, Error = pqhybrid::Error>,
    {
        Ok(R::try_from(self.0.clone())?)
    }
}

/// Makes a key from the system's random generator.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_private_key_generate(
    alg: Option<&Alg>,
    out: *mut *mut PrivateKey,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let out = unsafe { Out::new(out) };
    guard(|| {
        out?.give(PrivateKey(pqhybrid::PrivateKey::generate(
            given(alg)?.core,
        )?));
        Ok(())
    })
}

/// Reads a private key in PQH_FORMAT_RAW.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_private_key_from_raw(
    alg: Option<&Alg>,
    raw: *const u8,
    raw_len: usize,
    out: *mut *mut PrivateKey,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (raw, out, detail) = unsafe { (input(raw, raw_len), Out::new(out), Out::new(detail)) };
    guard_with(detail, || {
        out?.give(PrivateKey(pqhybrid::PrivateKey::from_raw(
            given(alg)?.core,
            raw?,
        )?));
        Ok(())
    })
}

/// Reads PKCS#8 or SEC1, as DER or PEM. `kind` is the PQH_KIND_ that you need: a key of another
/// kind is refused, and a P-256 file does not say whether it is for ECDSA or ECDH.
/// `password` is NULL for none; any other pointer with length 0 is the empty password. A password
/// for a file that is not encrypted is refused.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_private_key_parse(
    kind: u32,
    data: *const u8,
    data_len: usize,
    password: *const u8,
    password_len: usize,
    out: *mut *mut PrivateKey,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (data, password, out, detail) = unsafe {
        (
            input(data, data_len),
            optional(password, password_len),
            Out::new(out),
            Out::new(detail),
        )
    };
    guard_with(detail, || {
        out?.give(PrivateKey(pqhybrid::PrivateKey::parse(
            kind_of(kind)?,
            data?,
            password?,
        )?));
        Ok(())
    })
}

/// Writes the key, unencrypted, in a PQH_FORMAT_. PQH_ERR_UNSUPPORTED means that the key has no
/// such form: a TLS-only key has none, and a key that came without its seed has no raw one.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_private_key_export(
    key: Option<&PrivateKey>,
    format: u32,
    out: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let out = unsafe { Out::new(out) };
    guard(|| {
        let (key, out) = (&given(key)?.0, out?);
        let bytes = match format {
            PQH_FORMAT_RAW => key.to_raw()?,
            PQH_FORMAT_DER => key.to_der()?,
            PQH_FORMAT_PEM => key.to_pem()?,
            _ => return Err(UNKNOWN_FORMAT),
        };
        out.give(Bytes::copy_of(&bytes));
        Ok(())
    })
}

/// Writes encrypted PKCS#8 in PQH_FORMAT_DER or PQH_FORMAT_PEM. An empty password is refused.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_private_key_export_encrypted(
    key: Option<&PrivateKey>,
    format: u32,
    password: *const u8,
    password_len: usize,
    out: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (password, out) = unsafe { (input(password, password_len), Out::new(out)) };
    guard(|| {
        let (key, password, out) = (&given(key)?.0, password?, out?);
        let bytes = match format {
            PQH_FORMAT_RAW => {
                return Err(Failure::new(
                    PQH_ERR_UNSUPPORTED,
                    "raw keys have no password",
                ));
            }
            PQH_FORMAT_DER => key.to_encrypted_der(password)?,
            PQH_FORMAT_PEM => key.to_encrypted_pem(password)?.into_bytes(),
            _ => return Err(UNKNOWN_FORMAT),
        };
        out.give(Bytes::copy_of(&bytes));
        Ok(())
    })
}

/// The key's public half.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_private_key_public(
    key: Option<&PrivateKey>,
    out: *mut *mut PublicKey,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let out = unsafe { Out::new(out) };
    guard(|| {
        out?.give(PublicKey(given(key)?.0.public_key()));
        Ok(())
    })
}

/// The key's algorithm.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_private_key_alg(key: Option<&PrivateKey>) -> Option<&'static Alg> {
    Alg::of(key?.0.algorithm())
}

/// Frees the handle. The secret is wiped once no signer or keyring holds the key.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_private_key_free(key: Option<Box<PrivateKey>>) {
    release(key);
}

/// Reads a public key in PQH_FORMAT_RAW.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_public_key_from_raw(
    alg: Option<&Alg>,
    raw: *const u8,
    raw_len: usize,
    out: *mut *mut PublicKey,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (raw, out, detail) = unsafe { (input(raw, raw_len), Out::new(out), Out::new(detail)) };
    guard_with(detail, || {
        out?.give(PublicKey(pqhybrid::PublicKey::from_raw(
            given(alg)?.core,
            raw?,
        )?));
        Ok(())
    })
}

/// Reads a SubjectPublicKeyInfo, or the key of a certificate, as DER or PEM. The certificate is
/// not verified. `kind` is as for pqh_private_key_parse.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_public_key_parse(
    kind: u32,
    data: *const u8,
    data_len: usize,
    out: *mut *mut PublicKey,
    detail: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let (data, out, detail) = unsafe { (input(data, data_len), Out::new(out), Out::new(detail)) };
    guard_with(detail, || {
        out?.give(PublicKey(pqhybrid::PublicKey::parse(
            kind_of(kind)?,
            data?,
        )?));
        Ok(())
    })
}

/// Writes the key in a PQH_FORMAT_. A TLS-only key has only the raw form.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_public_key_export(
    key: Option<&PublicKey>,
    format: u32,
    out: *mut *mut Bytes,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let out = unsafe { Out::new(out) };
    guard(|| {
        let key = &given(key)?.0;
        out?.give(match format {
            PQH_FORMAT_RAW => Bytes::copy_of(key.as_raw()),
            PQH_FORMAT_DER => Bytes::copy_of(&key.to_der()?),
            PQH_FORMAT_PEM => Bytes::copy_of(key.to_pem()?.as_bytes()),
            _ => return Err(UNKNOWN_FORMAT),
        });
        Ok(())
    })
}

/// SHA-256 of the key's SubjectPublicKeyInfo, as in certificate pinning.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqh_public_key_fingerprint(
    key: Option<&PublicKey>,
    out: *mut u8,
    out_cap: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the caller keeps the pointer rules.
    let out = unsafe { Buffer::new(out, out_cap, out_len) };
    guard(|| out?.copy(&given(key)?.0.fingerprint()?))
}

/// The key's algorithm. A key file chooses it, so check it where only some are acceptable.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_public_key_alg(key: Option<&PublicKey>) -> Option<&'static Alg> {
    Alg::of(key?.0.algorithm())
}

/// Frees the handle.
#[unsafe(no_mangle)]
pub extern "C" fn pqh_public_key_free(key: Option<Box<PublicKey>>) {
    release(key);
}
