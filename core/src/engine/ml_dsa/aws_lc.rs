//! AWS-LC's ML-DSA, through its C interface, since aws-lc-rs takes no ready-made mu.
//! `portable` has the same items.

#![allow(unsafe_code)]

use std::ffi::c_int;

use aws_lc_sys as ffi;

use super::mu::{self, Mu, Tr};
use crate::engine::FAULT;
use crate::engine::evp::{Handle, Operation};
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
        Self::new(set, import_private(set, seed).ok_or(FAULT)?)
    }

    /// AWS-LC recomputes t from s1 and s2, and compares t0 and tr.
    pub(crate) fn from_expanded(set: MlDsa, expanded: &[u8]) -> Result<Self> {
        // It tells a seed from an expanded key by the length alone.
        if expanded.len() != set.expanded_len() {
            return Err(Error::INCONSISTENT_KEY);
        }
        let handle = import_private(set, expanded);
        Self::new(set, handle.ok_or(Error::INCONSISTENT_KEY)?)
    }

    fn new(set: MlDsa, handle: Handle) -> Result<Self> {
        let public = handle.export_public(set.public_key_len()).ok_or(FAULT)?;
        let expanded = handle.export_private(set.expanded_len()).ok_or(FAULT)?;
        let tr = expanded[MlDsa::TR_START..].first_chunk().ok_or(FAULT)?;
        Ok(Self {
            set,
            handle,
            public,
            tr: *tr,
        })
    }

    pub(crate) fn expanded(&self) -> Result<SecretBytes> {
        self.handle
            .export_private(self.set.expanded_len())
            .ok_or(FAULT)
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
        let context = operation.as_ptr();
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
            handle: import_public(set, key).ok_or(FAULT)?,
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
        let (context, input, len) = (operation.as_ptr(), signature.as_ptr(), signature.len());
        // SAFETY: the context is live and ours alone, and each buffer has the length given for it.
        unsafe {
            ffi::EVP_PKEY_verify_init(context) == 1
                && ffi::EVP_PKEY_verify(context, input, len, mu.as_ptr(), mu.len()) == 1
        }
    }
}

fn import_private(set: MlDsa, key: &[u8]) -> Option<Handle> {
    let (bytes, len) = (key.as_ptr(), key.len());
    // SAFETY: it reads `len` bytes, and gives a new key or null.
    unsafe {
        Handle::own(ffi::EVP_PKEY_pqdsa_new_raw_private_key(
            nid(set),
            bytes,
            len,
        ))
    }
}

fn import_public(set: MlDsa, key: &[u8]) -> Option<Handle> {
    let (bytes, len) = (key.as_ptr(), key.len());
    // SAFETY: it reads `len` bytes, and gives a new key or null.
    unsafe { Handle::own(ffi::EVP_PKEY_pqdsa_new_raw_public_key(nid(set), bytes, len)) }
}

fn nid(set: MlDsa) -> c_int {
    match set {
        MlDsa::MlDsa44 => ffi::NID_MLDSA44,
        MlDsa::MlDsa65 => ffi::NID_MLDSA65,
        MlDsa::MlDsa87 => ffi::NID_MLDSA87,
    }
}
