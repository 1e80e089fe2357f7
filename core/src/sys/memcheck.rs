//! Lets tests tell valgrind's memcheck which memory is secret. It then reports each branch or
//! address that depends on it. Outside valgrind these calls do nothing.

#![allow(unsafe_code)]

use std::arch::asm;

const MAKE_UNDEFINED: usize = 0x4d43_0001;
const MAKE_DEFINED: usize = 0x4d43_0002;

pub(crate) fn mark_secret<T: ?Sized>(value: &mut T) {
    request(MAKE_UNDEFINED, value);
}

pub(crate) fn mark_public<T: ?Sized>(value: &mut T) {
    request(MAKE_DEFINED, value);
}

fn request<T: ?Sized>(code: usize, value: &mut T) {
    let len = size_of_val(value);
    let address = std::ptr::from_mut(value).expose_provenance();
    let arguments = [code, address, len, 0, 0, 0];
    // SAFETY: valgrind's request sequence turns rdi by 128 bits in all and swaps rbx with itself.
    // Only the flags change, and under valgrind the answer in rdx.
    unsafe {
        asm!(
            "rol rdi, 3",
            "rol rdi, 13",
            "rol rdi, 61",
            "rol rdi, 51",
            "xchg rbx, rbx",
            in("rax") arguments.as_ptr(),
            inout("rdx") 0usize => _,
            options(nostack),
        );
    }
}
