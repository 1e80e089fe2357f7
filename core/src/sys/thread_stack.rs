//! The size of the calling thread's own stack.

#![allow(unsafe_code)]

/// Zero if the system will not say.
#[cfg(target_os = "linux")]
pub(crate) fn size() -> usize {
    let mut attributes = std::mem::MaybeUninit::uninit();
    let mut size = 0;
    // SAFETY: the attributes are read and destroyed only after the first call has initialised them.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
            libc::pthread_attr_getstacksize(attributes.as_ptr(), &mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
        }
    }
    size
}

/// Elsewhere we do not ask, and so cannot tell a coroutine's stack from the thread's.
#[cfg(not(target_os = "linux"))]
pub(crate) fn size() -> usize {
    usize::MAX
}
