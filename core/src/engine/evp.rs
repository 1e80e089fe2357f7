//! Owners for the two objects of AWS-LC's C interface, which we use where aws-lc-rs lacks a call.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::ptr::{NonNull, null_mut};

use aws_lc_sys as ffi;

use crate::SecretBytes;

/// Our reference to a key. AWS-LC wipes the key when it frees it.
pub(super) struct Handle(NonNull<ffi::EVP_PKEY>);

// SAFETY: AWS-LC counts references atomically, and ties no key to a thread.
unsafe impl Send for Handle {}
// SAFETY: threads may share a key that nobody changes, and nothing changes one that has a handle.
unsafe impl Sync for Handle {}

impl Handle {
    /// # Safety
    /// `key` is null, or a reference that the caller gives up.
    pub(super) unsafe fn own(key: *mut ffi::EVP_PKEY) -> Option<Self> {
        NonNull::new(key).map(Self)
    }

    /// The private key, if it has exactly `len` bytes.
    pub(super) fn export_private(&self, mut len: usize) -> Option<SecretBytes> {
        let mut key = SecretBytes::zeroed(len);
        let output = key.as_mut_slice().as_mut_ptr();
        // SAFETY: the key is live, and at most `len` bytes are written.
        let status =
            unsafe { ffi::EVP_PKEY_get_raw_private_key(self.0.as_ptr(), output, &mut len) };
        (status == 1 && len == key.len()).then_some(key)
    }

    /// The public key, if it has exactly `len` bytes.
    pub(super) fn export_public(&self, mut len: usize) -> Option<Vec<u8>> {
        let mut key = vec![0; len];
        let output = key.as_mut_ptr();
        // SAFETY: the key is live, and at most `len` bytes are written.
        let status = unsafe { ffi::EVP_PKEY_get_raw_public_key(self.0.as_ptr(), output, &mut len) };
        (status == 1 && len == key.len()).then_some(key)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: the reference is ours, and is given up once.
        unsafe { ffi::EVP_PKEY_free(self.0.as_ptr()) }
    }
}

/// The context of one operation. It holds its own reference to the key.
pub(super) struct Operation(NonNull<ffi::EVP_PKEY_CTX>);

impl Operation {
    pub(super) fn on(key: &Handle) -> Option<Self> {
        // SAFETY: the key is live, and null asks for no hardware engine.
        NonNull::new(unsafe { ffi::EVP_PKEY_CTX_new(key.0.as_ptr(), null_mut()) }).map(Self)
    }

    /// For making a key of an `EVP_PKEY_*` type.
    pub(super) fn of_type(id: c_int) -> Option<Self> {
        // SAFETY: an unknown type gives null, and null asks for no hardware engine.
        NonNull::new(unsafe { ffi::EVP_PKEY_CTX_new_id(id, null_mut()) }).map(Self)
    }

    pub(super) fn as_ptr(&self) -> *mut ffi::EVP_PKEY_CTX {
        self.0.as_ptr()
    }
}

impl Drop for Operation {
    fn drop(&mut self) {
        // SAFETY: the context is ours, and is freed once.
        unsafe { ffi::EVP_PKEY_CTX_free(self.0.as_ptr()) }
    }
}
