//! The functions that libcrypto lends to a provider: settings, errors, OIDs and BIOs.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{mem, ptr};

use crate::abi::params::Param;
use crate::abi::types::{Dispatch, Opaque};
use crate::failure::{Failure, Reason, Result};

type Name = *const c_char;

/// An `OSSL_CORE_BIO`, as the host passes it to an encoder or decoder.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Bio(pub(super) Opaque);

#[derive(Clone, Copy)]
pub struct Host {
    handle: Opaque,
    get_params: unsafe extern "C" fn(Opaque, *mut Param<'_>) -> c_int,
    new_error: unsafe extern "C" fn(Opaque),
    set_error_debug: unsafe extern "C" fn(Opaque, Name, c_int, Name),
    vset_error: unsafe extern "C" fn(Opaque, u32, Name, *mut c_void),
    obj_add_sigid: unsafe extern "C" fn(Opaque, Name, Name, Name) -> c_int,
    obj_create: unsafe extern "C" fn(Opaque, Name, Name, Name) -> c_int,
    bio_read: unsafe extern "C" fn(Bio, *mut u8, usize, &mut usize) -> c_int,
    bio_write: unsafe extern "C" fn(Bio, *const u8, usize, &mut usize) -> c_int,
}

/// # Safety
///
/// `table` must be terminated, and `F` must be the type of the function numbered `id`.
unsafe fn upcall<F: Copy>(mut table: *const Dispatch, id: c_int) -> Option<F> {
    const { assert!(size_of::<F>() == size_of::<*const ()>()) };
    loop {
        // SAFETY: the terminator has not been passed.
        let entry = unsafe { table.as_ref() }.filter(|entry| entry.id != 0)?;
        if entry.id == id && !entry.function.is_null() {
            // SAFETY: the caller's promise about `F`.
            return Some(unsafe { mem::transmute_copy(&entry.function) });
        }
        table = table.wrapping_add(1);
    }
}

impl Host {
    /// `None` if the host lacks a function that every OpenSSL since 3.0 has.
    ///
    /// # Safety
    ///
    /// The arguments must be those of `OSSL_provider_init`.
    pub unsafe fn new(handle: Opaque, table: *const Dispatch) -> Option<Self> {
        // SAFETY: each field has the type that `<openssl/core_dispatch.h>` gives its number.
        unsafe {
            Some(Self {
                handle,
                get_params: upcall(table, 2)?,
                new_error: upcall(table, 5)?,
                set_error_debug: upcall(table, 6)?,
                vset_error: upcall(table, 7)?,
                obj_add_sigid: upcall(table, 11)?,
                obj_create: upcall(table, 12)?,
                bio_read: upcall(table, 42)?,
                bio_write: upcall(table, 43)?,
            })
        }
    }

    /// An address inside the host's code.
    pub fn address(&self) -> *const c_void {
        self.obj_create as *const c_void
    }

    /// Runs the body of a callback. A failure or a panic becomes an entry on the error queue.
    pub fn guard<T>(&self, body: impl FnOnce() -> Result<T>) -> Option<T> {
        catch_unwind(AssertUnwindSafe(body))
            .unwrap_or_else(|_| Err(Reason::Internal.with("the provider panicked")))
            .map_err(|failure| self.raise(&failure))
            .ok()
    }

    /// [`Host::guard`] for a callback that returns 1 on success.
    pub fn status(&self, body: impl FnOnce() -> Result<()>) -> c_int {
        self.guard(body).is_some().into()
    }

    /// [`Host::guard`] for a callback that may return 0 with nothing wrong.
    pub fn verdict(&self, body: impl FnOnce() -> Result<bool>) -> c_int {
        self.guard(body).unwrap_or(false).into()
    }

    /// [`Host::guard`] for a callback that returns a new object.
    pub fn object<T>(&self, body: impl FnOnce() -> Result<T>) -> Option<Box<T>> {
        self.guard(|| body().map(Box::new))
    }

    #[cold]
    fn raise(&self, failure: &Failure) {
        let format = CString::new(failure.detail.replace('%', "%%")).unwrap_or_default();
        // Stable Rust cannot make a `va_list`. Common ABIs pass one as a pointer, to at most this
        // much memory, and a format without conversions takes no argument from it.
        let mut no_arguments = [0u64; 4];
        // SAFETY: the strings are terminated, and the host copies what it keeps.
        unsafe {
            (self.new_error)(self.handle);
            (self.set_error_debug)(self.handle, c"pqhybrid".as_ptr(), 0, ptr::null());
            (self.vset_error)(
                self.handle,
                failure.reason as u32,
                format.as_ptr(),
                no_arguments.as_mut_ptr().cast(),
            );
        }
    }

    /// A value from the provider's section of the configuration, or one of the host's own.
    pub fn setting(&self, name: &'static CStr) -> Result<Option<String>> {
        let mut value = ptr::null();
        let mut request = [Param::ask_text(name, &mut value), Param::END];
        // SAFETY: the list is terminated, and its one buffer is writable.
        if unsafe { (self.get_params)(self.handle, request.as_mut_ptr()) } != 1 {
            return Err(Reason::Configuration.with(format!("OpenSSL would not tell {name:?}")));
        }
        // SAFETY: the host has pointed `value` at a terminated string, or left it NULL.
        let value = (!value.is_null()).then(|| unsafe { CStr::from_ptr(value) });
        Ok(value.map(|value| value.to_string_lossy().into_owned()))
    }

    /// Names an OID, unless the host knows it already.
    pub fn add_object(&self, oid: &CStr, name: &CStr) -> Result<()> {
        // SAFETY: the strings are terminated, and the host copies them.
        match unsafe { (self.obj_create)(self.handle, oid.as_ptr(), name.as_ptr(), name.as_ptr()) }
        {
            1 => Ok(()),
            _ => Err(Reason::Configuration.with(format!(
                "OpenSSL refused the OID of {name:?}; does an oid_section or another provider \
                 give that name another?"
            ))),
        }
    }

    /// Declares that `oid` names both a signature and its key, unless the host knows it already.
    pub fn add_signature(&self, oid: &CStr, digest: &CStr) -> Result<()> {
        // SAFETY: the strings are terminated, and the host does not keep them.
        match unsafe {
            (self.obj_add_sigid)(self.handle, oid.as_ptr(), digest.as_ptr(), oid.as_ptr())
        } {
            1 => Ok(()),
            _ => Err(Reason::Internal.with(format!("OpenSSL refused the signature {oid:?}"))),
        }
    }

    /// Fills `buffer`; false if the input ends first.
    pub fn read_exact(&self, bio: Bio, mut buffer: &mut [u8]) -> bool {
        while !buffer.is_empty() {
            let mut count = 0;
            // SAFETY: the buffer is writable for its length.
            let ok = unsafe { (self.bio_read)(bio, buffer.as_mut_ptr(), buffer.len(), &mut count) };
            if ok != 1 || count == 0 {
                return false;
            }
            buffer = &mut buffer[count..];
        }
        true
    }

    pub fn write_all(&self, bio: Bio, mut bytes: &[u8]) -> Result<()> {
        while !bytes.is_empty() {
            let mut count = 0;
            // SAFETY: the bytes are readable for their length.
            let ok = unsafe { (self.bio_write)(bio, bytes.as_ptr(), bytes.len(), &mut count) };
            if ok != 1 || count == 0 {
                return Err(Reason::Io.with("the key could not be written"));
            }
            bytes = &bytes[count..];
        }
        Ok(())
    }
}
