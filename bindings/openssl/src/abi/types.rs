//! Dispatch tables, and the small values that callbacks take.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::marker::PhantomData;
use std::ptr;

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
/// [`Dispatch`] must be in scope.
macro_rules! dispatch {
    ($($name:ident = $id:literal => $function:expr,)*) => {
        [
            $(Dispatch { id: $id, function: $function as *const () },)*
            Dispatch::END,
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

pub fn c_string(text: impl Into<Vec<u8>>) -> Result<CString> {
    CString::new(text).map_err(|_| Reason::Internal.with("a name holds a NUL"))
}

/// The `free` of every object that we hand out.
pub extern "C" fn free<T>(object: Option<Box<T>>) {
    drop(object);
}
