//! A host for unit tests. It records errors and reads from memory.

use std::cell::RefCell;
use std::ffi::{c_int, c_void};
use std::io::{Cursor, Read};
use std::{ptr, slice};

use super::upcalls::{Bio, Host};
use crate::abi::types::{Dispatch, Opaque, Text, dispatch};

thread_local! {
    static ERRORS: RefCell<Vec<(u32, Vec<u8>)>> = RefCell::default();
    static INPUT: RefCell<Cursor<Vec<u8>>> = RefCell::default();
}

extern "C" fn record(_: Opaque, reason: u32, format: Text<'_>, _: *mut c_void) {
    ERRORS.with_borrow_mut(|errors| errors.push((reason, format.bytes().to_vec())));
}

/// Gives a little at a time, as a pipe does.
unsafe extern "C" fn read(_: Bio, buffer: *mut u8, len: usize, count: &mut usize) -> c_int {
    // SAFETY: `Host::read_exact` passes a slice.
    let buffer = unsafe { slice::from_raw_parts_mut(buffer, len.min(1000)) };
    *count = INPUT.with_borrow_mut(|input| input.read(buffer)).unwrap();
    1
}

extern "C" fn ignore() {}

pub fn host() -> Host {
    let table = dispatch! {
        GET_PARAMS = 2 => ignore,
        NEW_ERROR = 5 => ignore,
        SET_ERROR_DEBUG = 6 => ignore,
        VSET_ERROR = 7 => record,
        OBJ_ADD_SIGID = 11 => ignore,
        OBJ_CREATE = 12 => ignore,
        BIO_READ_EX = 42 => read,
        BIO_WRITE_EX = 43 => ignore,
    };
    // SAFETY: the table is terminated, and the C ABI lets `ignore` ignore its arguments.
    unsafe { Host::new(Opaque::new(ptr::null()), table.as_ptr()) }.unwrap()
}

/// The reason and text of each error since the last call.
pub fn errors() -> Vec<(u32, Vec<u8>)> {
    ERRORS.take()
}

pub fn bio(contents: &[u8]) -> Bio {
    INPUT.set(Cursor::new(contents.to_vec()));
    Bio(Opaque::new(ptr::null()))
}
