//! The types of `<openssl/core.h>`, and the rules of the boundary.
//!
//! Only libcrypto calls the `extern "C"` functions of this crate, so their signatures spell out
//! what the `provider-*(7)` pages promise:
//!
//! - An object of ours goes out as a `Box`, comes back as a reference, and is freed as a `Box`.
//!   libcrypto changes an object from one thread at a time, hence `&mut`.
//! - A pointer that may be NULL is an `Option`, or a transparent wrapper that checks.
//! - Every object keeps its provider loaded, so `&'static Provider` outlives whatever holds it.
//! - A callback that allocates, calls the core or can fail runs inside [`Host::guard`], which turns
//!   failures and panics into entries on the error queue.
//!
//! The numbers in dispatch tables are those of `<openssl/core_dispatch.h>`. None has changed
//! between 3.0 and 4.0, and a host skips the ones that it does not know.
//!
//! [`Host::guard`]: crate::host::Host::guard

use std::ffi::{CStr, c_char, c_int, c_void};
use std::marker::PhantomData;
use std::{ptr, slice};

use crate::failure::{Reason, Result};

/// `OSSL_DISPATCH`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Dispatch {
    pub id: c_int,
    pub function: *const (),
}

// SAFETY: the pointer is to code.
unsafe impl Sync for Dispatch {}

impl Dispatch {
    pub const END: Self = Self {
        id: 0,
        function: ptr::null(),
    };
}

/// A terminated dispatch table. Each entry is `NAME = id => function`; the name is for the reader.
macro_rules! dispatch {
    ($($name:ident = $id:literal => $function:expr,)*) => {
        [
            $($crate::abi::Dispatch { id: $id, function: $function as *const () },)*
            $crate::abi::Dispatch::END,
        ]
    };
}
pub(crate) use dispatch;

/// One of the host's objects. We only ever hand it back.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Opaque(*const c_void);

impl Opaque {
    pub fn new(pointer: *const c_void) -> Self {
        Self(pointer)
    }
}

/// A C string from the host, or NULL.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text<'a>(*const c_char, PhantomData<&'a CStr>);

impl<'a> Text<'a> {
    /// The bytes before the terminator; none for NULL.
    pub fn bytes(self) -> &'a [u8] {
        if self.0.is_null() {
            return &[];
        }
        // SAFETY: only the host makes a `Text`, from a terminated string that outlives the call.
        unsafe { CStr::from_ptr(self.0) }.to_bytes()
    }
}

/// The `OSSL_KEYMGMT_SELECT_*` bits: which parts of a key a call is about.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Selection(c_int);

impl Selection {
    pub fn private(self) -> bool {
        self.0 & 0x01 != 0
    }

    pub fn public(self) -> bool {
        self.0 & 0x02 != 0
    }

    /// Either half, as opposed to domain parameters alone, of which our keys have none.
    pub fn key_material(self) -> bool {
        self.private() || self.public()
    }

    /// A decoder is asked with no bits set when any kind of object will do.
    pub fn anything(self) -> bool {
        self.0 == 0
    }

    pub const KEY_PAIR: Self = Self(0x03);
}

/// The host's input buffer; NULL is empty.
///
/// # Safety
///
/// Unless NULL, `data` must be readable for `len` bytes throughout `'a`.
pub unsafe fn input<'a>(data: *const u8, len: usize) -> &'a [u8] {
    if data.is_null() {
        return &[];
    }
    // SAFETY: the caller's promise.
    unsafe { slice::from_raw_parts(data, len) }
}

/// The host's output buffer, which may be uninitialised, and the place for the length written.
pub struct Output<'a> {
    data: *mut u8,
    capacity: usize,
    len: Option<&'a mut usize>,
}

impl<'a> Output<'a> {
    /// # Safety
    ///
    /// Unless NULL, `data` must be writable for `capacity` bytes throughout `'a`.
    pub unsafe fn new(data: *mut u8, capacity: usize, len: Option<&'a mut usize>) -> Self {
        Self {
            data,
            capacity,
            len,
        }
    }

    /// A NULL buffer asks for the size alone.
    pub fn is_size_query(&self) -> bool {
        self.data.is_null()
    }

    pub fn report(self, size: usize) {
        if let Some(len) = self.len {
            *len = size;
        }
    }

    pub fn require(&self, size: usize) -> Result<()> {
        if self.data.is_null() || self.capacity < size {
            return Err(Reason::InvalidArgument.with(format!("the output needs {size} bytes")));
        }
        Ok(())
    }

    pub fn write(self, bytes: &[u8]) -> Result<()> {
        self.require(bytes.len())?;
        // SAFETY: the buffer is writable for `capacity` bytes, which is enough, and is not ours.
        unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), self.data, bytes.len()) };
        self.report(bytes.len());
        Ok(())
    }
}

/// The `free` of every object that we hand out.
pub extern "C" fn free<T>(object: Option<Box<T>>) {
    drop(object);
}
