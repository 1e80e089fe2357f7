//! Where the calling thread's own stack lies.

#![allow(unsafe_code)]

use std::ops::Range;

/// Empty if the system will not say.
#[cfg(target_os = "linux")]
pub(super) fn bounds() -> Range<usize> {
    let mut attributes = std::mem::MaybeUninit::uninit();
    let (mut start, mut len) = (std::ptr::null_mut(), 0);
    // SAFETY: the attributes are read and destroyed only after the first call has initialised them.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
            libc::pthread_attr_getstack(attributes.as_ptr(), &mut start, &mut len);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
        }
    }
    start.addr()..start.addr() + len
}

/// Elsewhere we do not ask, so every operation runs on the spare stack.
#[cfg(not(target_os = "linux"))]
pub(super) fn bounds() -> Range<usize> {
    0..0
}
