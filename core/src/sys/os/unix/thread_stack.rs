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

#[cfg(target_os = "macos")]
pub(super) fn bounds() -> Range<usize> {
    // SAFETY: both calls only read facts about the calling thread.
    let (end, len) = unsafe {
        let thread = libc::pthread_self();
        (
            libc::pthread_get_stackaddr_np(thread).addr(),
            libc::pthread_get_stacksize_np(thread),
        )
    };
    end.saturating_sub(len)..end
}

/// Elsewhere we do not ask, so every operation runs on the spare stack.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub(super) fn bounds() -> Range<usize> {
    0..0
}
