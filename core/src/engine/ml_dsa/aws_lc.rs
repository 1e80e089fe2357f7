//! AWS-LC's ML-DSA, through its C interface, since aws-lc-rs takes no ready-made mu.
//! `portable` has the same items.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::ptr::{NonNull, null_mut};

use aws_lc_sys as ffi;

use super::mu::{self, Mu, Tr};
use crate::engine::FAULT;
use crate::parameters::MlDsa;
use crate::sys::random::Random;
use crate::{Error, Result, SecretBytes};

pub(crate) struct Private {
    set: MlDsa,
    handle: Handle,
    public: Vec<u8>,
    tr: Tr,
}

impl Private {
    pub(crate) fn from_seed(set: MlDsa, seed: &[u8; MlDsa::SEED_LEN]) -> Result<Self> {
        Self::new(set, Handle::private(set, seed).ok_or(FAULT)?)
    }

    /// AWS-LC recomputes t from s1 and s2, and compares t0 and tr.
    pub(crate) fn from_expanded(set: MlDsa, expanded: &[u8]) -> Result<Self> {
        // It tells a seed from an expanded key by the length alone.
        if expanded.len() != set.expanded_len() {
            return Err(Error::INCONSISTENT_KEY);
        }
        let handle = Handle::private(set, expanded);
        Self::new(set, handle.ok_or(Error::INCONSISTENT_KEY)?)
    }

    fn new(set: MlDsa, handle: Handle) -> Result<Self> {
        let public = handle.export_public(set)?;
        let expanded = handle.export_private(set)?;
        let tr = expanded[MlDsa::TR_START..].first_chunk().ok_or(FAULT)?;
        Ok(Self {
            set,
            handle,
            public,
            tr: *tr,
        })
    }

    pub(crate) fn expanded(&self) -> Result<SecretBytes> {
        self.handle.export_private(self.set)
    }

    pub(crate) fn public_key(&self) -> &[u8] {
        &self.public
    }

    pub(crate) fn sign(
        &self,
        message: &[u8],
        context: &[u8],
        random: &mut dyn Random,
    ) -> Result<Vec<u8>> {
        self.sign_mu(&mu::of(&self.tr, context, message), random)
    }

    /// AWS-LC hedges with its own generator.
    pub(crate) fn sign_mu(&self, mu: &Mu, _: &mut dyn Random) -> Result<Vec<u8>> {
        let operation = Operation::on(&self.handle).ok_or(FAULT)?;
        let context = operation.0.as_ptr();
        let mut len = self.set.signature_len();
        let mut signature = vec![0; len];
        let output = signature.as_mut_ptr();
        // SAFETY: the context is live and ours alone, and each buffer has the length given for it.
        let is_signed = unsafe {
            ffi::EVP_PKEY_sign_init(context) == 1
                && ffi::EVP_PKEY_sign(context, output, &mut len, mu.as_ptr(), mu.len()) == 1
        };
        let is_whole = is_signed && len == signature.len();
        is_whole.then_some(signature).ok_or(FAULT)
    }
}

pub(crate) struct Public {
    handle: Handle,
    key: Vec<u8>,
}

impl Public {
    pub(crate) fn new(set: MlDsa, key: &[u8]) -> Result<Self> {
        Ok(Self {
            handle: Handle::public(set, key).ok_or(FAULT)?,
            key: key.to_vec(),
        })
    }

    pub(crate) fn key(&self) -> &[u8] {
        &self.key
    }

    pub(crate) fn verifies(&self, message: &[u8], signature: &[u8], context: &[u8]) -> bool {
        self.verifies_mu(&mu::of(&mu::tr(&self.key), context, message), signature)
    }

    pub(crate) fn verifies_mu(&self, mu: &Mu, signature: &[u8]) -> bool {
        let Some(operation) = Operation::on(&self.handle) else {
            return false;
        };
        let (context, input, len) = (operation.0.as_ptr(), signature.as_ptr(), signature.len());
        // SAFETY: the context is live and ours alone, and each buffer has the length given for it.
        unsafe {
            ffi::EVP_PKEY_verify_init(context) == 1
                && ffi::EVP_PKEY_verify(context, input, len, mu.as_ptr(), mu.len()) == 1
        }
    }
}

/// Our reference to a key. AWS-LC wipes the key when it frees it.
struct Handle(NonNull<ffi::EVP_PKEY>);

// SAFETY: AWS-LC counts references atomically, and ties no key to a thread.
unsafe impl Send for Handle {}
// SAFETY: threads may share a key that nobody changes, and nothing here changes one.
unsafe impl Sync for Handle {}

impl Handle {
    fn private(set: MlDsa, key: &[u8]) -> Option<Self> {
        // SAFETY: it reads `key.len()` bytes, and gives a new key or null.
        let new =
            unsafe { ffi::EVP_PKEY_pqdsa_new_raw_private_key(nid(set), key.as_ptr(), key.len()) };
        NonNull::new(new).map(Self)
    }

    fn public(set: MlDsa, key: &[u8]) -> Option<Self> {
        // SAFETY: it reads `key.len()` bytes, and gives a new key or null.
        let new =
            unsafe { ffi::EVP_PKEY_pqdsa_new_raw_public_key(nid(set), key.as_ptr(), key.len()) };
        NonNull::new(new).map(Self)
    }

    fn export_private(&self, set: MlDsa) -> Result<SecretBytes> {
        let mut len = set.expanded_len();
        let mut key = SecretBytes::zeroed(len);
        let output = key.as_mut_slice().as_mut_ptr();
        // SAFETY: the key is live, and at most `len` bytes are written.
        let status =
            unsafe { ffi::EVP_PKEY_get_raw_private_key(self.0.as_ptr(), output, &mut len) };
        (status == 1 && len == key.len())
            .then_some(key)
            .ok_or(FAULT)
    }

    fn export_public(&self, set: MlDsa) -> Result<Vec<u8>> {
        let mut len = set.public_key_len();
        let mut key = vec![0; len];
        let output = key.as_mut_ptr();
        // SAFETY: the key is live, and at most `len` bytes are written.
        let status = unsafe { ffi::EVP_PKEY_get_raw_public_key(self.0.as_ptr(), output, &mut len) };
        (status == 1 && len == key.len())
            .then_some(key)
            .ok_or(FAULT)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: the reference is ours, and is given up once.
        unsafe { ffi::EVP_PKEY_free(self.0.as_ptr()) }
    }
}

/// The context of one signature or verification. It holds its own reference to the key.
struct Operation(NonNull<ffi::EVP_PKEY_CTX>);

impl Operation {
    fn on(key: &Handle) -> Option<Self> {
        // SAFETY: the key is live, and null asks for no hardware engine.
        NonNull::new(unsafe { ffi::EVP_PKEY_CTX_new(key.0.as_ptr(), null_mut()) }).map(Self)
    }
}

impl Drop for Operation {
    fn drop(&mut self) {
        // SAFETY: the context is ours, and is freed once.
        unsafe { ffi::EVP_PKEY_CTX_free(self.0.as_ptr()) }
    }
}

fn nid(set: MlDsa) -> c_int {
    match set {
        MlDsa::MlDsa44 => ffi::NID_MLDSA44,
        MlDsa::MlDsa65 => ffi::NID_MLDSA65,
        MlDsa::MlDsa87 => ffi::NID_MLDSA87,
    }
}
