//! The host's buffers: a pointer and a length, in either direction.

use std::{ptr, slice};

use crate::failure::{Reason, Result};

/// The host's input. NULL is empty only with a length of 0: otherwise the caller has lost its
/// data, and must not get a signature on nothing.
///
/// # Safety
///
/// Unless NULL, `data` must be readable for `len` bytes throughout `'a`.
pub unsafe fn input<'a>(data: *const u8, len: usize) -> Result<&'a [u8]> {
    if len == 0 {
        return Ok(&[]);
    }
    // A negative `int` that was passed as a length ends up past `isize::MAX`.
    if data.is_null() || isize::try_from(len).is_err() {
        return Err(Reason::InvalidArgument.with(format!("there is no input of {len} bytes")));
    }
    // SAFETY: the caller's promise.
    Ok(unsafe { slice::from_raw_parts(data, len) })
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
