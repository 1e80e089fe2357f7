//! AWS-LC's ML-KEM, through its C interface, since aws-lc-rs takes no seed and no randomness.
//! None of these calls reaches AWS-LC's own generator, which aborts when it fails.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::ptr::null_mut;

use aws_lc_sys as ffi;

use super::keys::SharedSecret;
use crate::engine::evp::{Handle, Operation};
use crate::parameters::LatticeKem;

/// A parameter set that AWS-LC has.
#[derive(Clone, Copy)]
pub(super) struct Set {
    pub(super) parameters: LatticeKem,
    nid: c_int,
}

impl Set {
    pub(super) fn of(parameters: LatticeKem) -> Option<Self> {
        let nid = match parameters {
            LatticeKem::MlKem512 => ffi::NID_MLKEM512,
            LatticeKem::MlKem768 => ffi::NID_MLKEM768,
            LatticeKem::MlKem1024 => ffi::NID_MLKEM1024,
            LatticeKem::Kyber512 | LatticeKem::Kyber768 => return None,
        };
        Some(Self { parameters, nid })
    }
}

pub(super) fn generate(set: Set, seed: &[u8; LatticeKem::SEED_LEN]) -> Option<Handle> {
    let operation = Operation::of_type(ffi::EVP_PKEY_KEM)?;
    let (context, mut key, mut len) = (operation.as_ptr(), null_mut(), seed.len());
    // SAFETY: the context is live and ours alone, the seed has the length given for it, and `key`
    // is left null or receives a new reference.
    unsafe {
        let is_made = ffi::EVP_PKEY_CTX_kem_set_params(context, set.nid) == 1
            && ffi::EVP_PKEY_keygen_init(context) == 1
            && ffi::EVP_PKEY_keygen_deterministic(context, &mut key, seed.as_ptr(), &mut len) == 1;
        Handle::own(key).filter(|_| is_made)
    }
}

/// Appends the ciphertext to `output`.
pub(super) fn encapsulate(
    set: Set,
    public: &[u8],
    randomness: &[u8; 32],
    output: &mut Vec<u8>,
) -> Option<SharedSecret> {
    // SAFETY: it reads `public.len()` bytes, and gives a new key or null.
    let key = unsafe {
        let new = ffi::EVP_PKEY_kem_new_raw_public_key(set.nid, public.as_ptr(), public.len());
        Handle::own(new)
    }?;
    let operation = Operation::on(&key)?;
    let start = output.len();
    output.resize(start + set.parameters.ciphertext_len(), 0);
    let (ciphertext, mut secret) = (&mut output[start..], SharedSecret::default());
    let (mut ciphertext_len, mut secret_len) = (ciphertext.len(), secret.len());
    // SAFETY: the context is live and ours alone, and each buffer has the length given for it.
    let status = unsafe {
        ffi::EVP_PKEY_encapsulate_deterministic(
            operation.as_ptr(),
            ciphertext.as_mut_ptr(),
            &mut ciphertext_len,
            secret.as_mut_ptr(),
            &mut secret_len,
            randomness.as_ptr(),
            &mut randomness.len(),
        )
    };
    let is_whole = ciphertext_len == ciphertext.len() && secret_len == secret.len();
    (status == 1 && is_whole).then_some(secret)
}

pub(super) fn decapsulate(key: &Handle, ciphertext: &[u8]) -> Option<SharedSecret> {
    let operation = Operation::on(key)?;
    let mut secret = SharedSecret::default();
    let mut secret_len = secret.len();
    // SAFETY: the context is live and ours alone, and each buffer has the length given for it.
    let status = unsafe {
        ffi::EVP_PKEY_decapsulate(
            operation.as_ptr(),
            secret.as_mut_ptr(),
            &mut secret_len,
            ciphertext.as_ptr(),
            ciphertext.len(),
        )
    };
    (status == 1 && secret_len == secret.len()).then_some(secret)
}
