//! `OSSL_PARAM` lists: reading the host's, answering its requests, and building our own.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::marker::PhantomData;
use std::ptr;

use super::buffer;
use super::types::Opaque;
use crate::failure::{Failure, Reason, Result};

const INTEGER: c_uint = 1;
const UNSIGNED_INTEGER: c_uint = 2;
const UTF8_STRING: c_uint = 4;
const OCTET_STRING: c_uint = 5;
const UTF8_PTR: c_uint = 6;

/// `OSSL_PARAM`. Unless NULL, `data` is valid for `data_size` bytes throughout `'a`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Param<'a> {
    key: *const c_char,
    data_type: c_uint,
    data: *mut c_void,
    data_size: usize,
    return_size: usize,
    borrows: PhantomData<&'a [u8]>,
}

// SAFETY: nothing is written through a shared `Param`.
unsafe impl Sync for Param<'_> {}

impl<'a> Param<'a> {
    pub const END: Self = Self {
        key: ptr::null(),
        ..Self::new(c"", 0, ptr::null(), 0)
    };

    const fn new(key: &'static CStr, data_type: c_uint, data: *const c_void, size: usize) -> Self {
        Self {
            key: key.as_ptr(),
            data_type,
            data: data.cast_mut(),
            data_size: size,
            return_size: usize::MAX,
            borrows: PhantomData,
        }
    }

    pub const fn describe_int(key: &'static CStr) -> Self {
        Self::new(key, INTEGER, ptr::null(), size_of::<c_int>())
    }

    pub const fn describe_text(key: &'static CStr) -> Self {
        Self::new(key, UTF8_STRING, ptr::null(), 0)
    }

    pub const fn describe_text_pointer(key: &'static CStr) -> Self {
        Self::new(key, UTF8_PTR, ptr::null(), 0)
    }

    pub const fn describe_octets(key: &'static CStr) -> Self {
        Self::new(key, OCTET_STRING, ptr::null(), 0)
    }

    pub fn int(key: &'static CStr, value: &'a c_int) -> Self {
        Self::new(
            key,
            INTEGER,
            ptr::from_ref(value).cast(),
            size_of::<c_int>(),
        )
    }

    pub fn text(key: &'static CStr, value: &'a CStr) -> Self {
        Self::new(key, UTF8_STRING, value.as_ptr().cast(), value.count_bytes())
    }

    pub fn octets(key: &'static CStr, value: &'a [u8]) -> Self {
        Self::new(key, OCTET_STRING, value.as_ptr().cast(), value.len())
    }

    /// An object of ours, which the host passes on to another of our callbacks unread.
    pub fn reference<T>(key: &'static CStr, object: &'a T) -> Self {
        Self::new(
            key,
            OCTET_STRING,
            ptr::from_ref(object).cast(),
            size_of::<T>(),
        )
    }

    /// Asks the host to point `answer` at a string of its own.
    pub fn ask_text(key: &'static CStr, answer: &'a mut *const c_char) -> Self {
        Self::new(key, UTF8_PTR, ptr::from_mut(answer).cast(), 0)
    }

    pub fn name(&self) -> &'a [u8] {
        if self.key.is_null() {
            return &[];
        }
        // SAFETY: a key is a terminated string that lives as long as its list.
        unsafe { CStr::from_ptr(self.key) }.to_bytes()
    }

    pub fn is_null(&self) -> bool {
        self.data.is_null()
    }

    pub fn unsupported(&self, why: &str) -> Failure {
        let name = self.name().escape_ascii();
        Reason::Unsupported.with(format!("the parameter \"{name}\" {why}"))
    }

    fn malformed(&self) -> Failure {
        let name = self.name().escape_ascii();
        Reason::InvalidArgument.with(format!(
            "the parameter \"{name}\" has the wrong type or size"
        ))
    }

    fn data(&self, data_type: c_uint) -> Result<&'a [u8]> {
        if self.data_type != data_type {
            return Err(self.malformed());
        }
        // SAFETY: the invariant of `Param`.
        unsafe { buffer::input(self.data.cast(), self.data_size) }.map_err(|_| self.malformed())
    }

    pub fn get_octets(&self) -> Result<&'a [u8]> {
        self.data(OCTET_STRING)
    }

    /// Some callers count the terminator in the size, and some pass NULL for no text.
    pub fn get_text(&self) -> Result<&'a str> {
        let text = str::from_utf8(self.data(UTF8_STRING)?).map_err(|_| self.malformed())?;
        Ok(text.trim_end_matches('\0'))
    }

    /// A number that is not negative, of any width up to 64 bits.
    pub fn get_number(&self) -> Result<u64> {
        let signed = self.data_type == INTEGER;
        let bytes = self.data(if signed { INTEGER } else { UNSIGNED_INTEGER })?;
        if !(1..=8).contains(&bytes.len()) {
            return Err(self.malformed());
        }
        let push = |value: u64, byte: &u8| value << 8 | u64::from(*byte);
        let value = if cfg!(target_endian = "little") {
            bytes.iter().rev().fold(0, push)
        } else {
            bytes.iter().fold(0, push)
        };
        if signed && value >> (8 * bytes.len() - 1) != 0 {
            return Err(self.malformed());
        }
        Ok(value)
    }
}

/// A parameter that the host wants filled in.
pub struct Request<'a>(&'a mut Param<'a>);

impl<'a> Request<'a> {
    pub fn name(&self) -> &'a [u8] {
        self.0.name()
    }

    /// With a NULL buffer the host asks for the size alone.
    fn fill(&mut self, data_type: c_uint, bytes: &[u8]) -> Result<()> {
        if self.0.data_type != data_type {
            return Err(self.0.malformed());
        }
        self.0.return_size = bytes.len();
        if self.0.data.is_null() {
            return Ok(());
        }
        if self.0.data_size < bytes.len() {
            return Err(self.0.malformed());
        }
        // SAFETY: a request's buffer is the host's, writable for `data_size` bytes.
        unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), self.0.data.cast(), bytes.len()) };
        Ok(())
    }

    pub fn set_octets(&mut self, bytes: &[u8]) -> Result<()> {
        self.fill(OCTET_STRING, bytes)
    }

    pub fn set_number(&mut self, value: usize) -> Result<()> {
        let value = i32::try_from(value).map_err(|_| self.0.malformed())?;
        match (self.0.data_type, self.0.data_size) {
            (kind @ (INTEGER | UNSIGNED_INTEGER), 8) => {
                self.fill(kind, &i64::from(value).to_ne_bytes())
            }
            (kind @ (INTEGER | UNSIGNED_INTEGER), 0 | 4) => self.fill(kind, &value.to_ne_bytes()),
            _ => Err(self.0.malformed()),
        }
    }

    pub fn set_text(&mut self, text: &'static CStr) -> Result<()> {
        if self.0.data_type == UTF8_PTR {
            if !self.0.data.is_null() {
                // SAFETY: the buffer of this type is one writable pointer, whatever its size says.
                unsafe { self.0.data.cast::<*const c_char>().write(text.as_ptr()) };
            }
        } else if self.0.data_size > text.count_bytes() {
            self.fill(UTF8_STRING, text.to_bytes_with_nul())?;
        } else {
            self.fill(UTF8_STRING, text.to_bytes())?;
        }
        self.0.return_size = text.count_bytes();
        Ok(())
    }
}

/// A terminated list to read, or NULL.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Params<'a>(*const Param<'a>);

impl<'a> Params<'a> {
    pub const NONE: Self = Self(ptr::null());

    /// # Panics
    ///
    /// Unless `list` ends with [`Param::END`].
    pub const fn new(list: &'a [Param<'a>]) -> Self {
        assert!(matches!(list.last(), Some(last) if last.key.is_null()));
        Self(list.as_ptr())
    }
}

impl<'a> Iterator for Params<'a> {
    type Item = &'a Param<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        // SAFETY: the pointer is NULL or inside a terminated list, whose end is never passed.
        let param = unsafe { self.0.as_ref() }.filter(|param| !param.key.is_null())?;
        self.0 = self.0.wrapping_add(1);
        Some(param)
    }
}

/// A terminated list to fill in, or NULL.
#[repr(transparent)]
pub struct Requests<'a>(*mut Param<'a>);

impl<'a> Iterator for Requests<'a> {
    type Item = Request<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        // SAFETY: as for `Params`; the list is writable and each entry is handed out once.
        let param = unsafe { self.0.as_mut() }.filter(|param| !param.key.is_null())?;
        self.0 = self.0.wrapping_add(1);
        Some(Request(param))
    }
}

/// `OSSL_CALLBACK`: how the host receives a list from us.
pub type Callback = extern "C" fn(Params<'_>, Opaque) -> c_int;

#[cfg(test)]
mod tests {
    use super::*;

    fn over<'a>(data_type: c_uint, buffer: &'a mut [u8]) -> Param<'a> {
        Param::new(c"x", data_type, buffer.as_mut_ptr().cast(), buffer.len())
    }

    #[test]
    fn numbers_of_every_width_are_read_and_negative_ones_refused() {
        assert_eq!(over(INTEGER, &mut [1]).get_number().unwrap(), 1);
        assert_eq!(
            over(INTEGER, &mut 258i32.to_ne_bytes())
                .get_number()
                .unwrap(),
            258
        );
        assert_eq!(
            over(UNSIGNED_INTEGER, &mut [0xff]).get_number().unwrap(),
            255
        );
        assert!(
            over(INTEGER, &mut (-1i64).to_ne_bytes())
                .get_number()
                .is_err()
        );
        assert!(over(INTEGER, &mut [0; 9]).get_number().is_err());
        assert!(over(OCTET_STRING, &mut [0; 4]).get_number().is_err());
    }

    #[test]
    fn numbers_are_written_at_the_width_asked_for() {
        let mut wide = [0xff; 8];
        Request(&mut over(UNSIGNED_INTEGER, &mut wide))
            .set_number(7)
            .unwrap();
        assert_eq!(u64::from_ne_bytes(wide), 7);
        assert!(
            Request(&mut over(INTEGER, &mut [0; 2]))
                .set_number(7)
                .is_err()
        );
    }

    #[test]
    fn a_short_buffer_is_left_alone() {
        let mut short = [9; 2];
        assert!(
            Request(&mut over(OCTET_STRING, &mut short))
                .set_octets(b"abc")
                .is_err()
        );
        assert_eq!(short, [9; 2]);
    }

    #[test]
    fn text_is_terminated_where_there_is_room() {
        let (mut roomy, mut exact) = ([9; 4], [9; 2]);
        Request(&mut over(UTF8_STRING, &mut roomy))
            .set_text(c"ab")
            .unwrap();
        Request(&mut over(UTF8_STRING, &mut exact))
            .set_text(c"ab")
            .unwrap();
        assert_eq!((&roomy, &exact), (b"ab\0\x09", b"ab"));
    }
}
