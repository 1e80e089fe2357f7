//! The `OSSL_ALGORITHM` lists that tell the host what we implement.

use std::ffi::{CStr, CString, c_char, c_int};
use std::ptr;

use super::types::Dispatch;

/// The `OSSL_OP_*` numbers.
#[derive(Clone, Copy)]
pub enum Operation {
    KeyManagement = 10,
    Signature = 12,
    Kem = 14,
    Encoder = 20,
    Decoder = 21,
}

/// `OSSL_ALGORITHM`.
#[repr(C)]
pub struct Implementation {
    names: *const c_char,
    properties: *const c_char,
    functions: *const Dispatch,
    description: *const c_char,
}

impl Implementation {
    const END: Self = Self {
        names: ptr::null(),
        properties: ptr::null(),
        functions: ptr::null(),
        description: ptr::null(),
    };
}

/// The terminated lists by operation, and the heap memory that they point into.
#[derive(Default)]
pub struct Lists {
    lists: Vec<(c_int, Vec<Implementation>)>,
    memory: Vec<(CString, Vec<Dispatch>)>,
}

impl Lists {
    /// `names` are separated by colons, and `functions` is terminated.
    pub fn add(
        &mut self,
        operation: Operation,
        names: &CStr,
        properties: &'static CStr,
        functions: Vec<Dispatch>,
    ) {
        let (names, functions) = self.memory.push_mut((names.to_owned(), functions));
        let implementation = Implementation {
            names: names.as_ptr(),
            properties: properties.as_ptr(),
            functions: functions.as_ptr(),
            description: ptr::null(),
        };
        let operation = operation as c_int;
        match self.lists.iter_mut().find(|(id, _)| *id == operation) {
            Some((_, list)) => list.insert(list.len() - 1, implementation),
            None => self
                .lists
                .push((operation, vec![implementation, Implementation::END])),
        }
    }

    /// The list for an operation, or NULL.
    pub fn of(&self, operation: c_int) -> *const Implementation {
        let found = self.lists.iter().find(|(id, _)| *id == operation);
        found.map_or(ptr::null(), |(_, list)| list.as_ptr())
    }
}
