//! A second stack, for when the caller's is too small. A thread maps it once and keeps it.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Address space: only the pages that an operation touches take memory.
pub(super) const LEN: usize = 8 << 20;
/// A whole number of pages, of any size in use.
const GUARD_LEN: usize = 64 << 10;

thread_local!(static KEPT: Cell<Option<Mapping>> = const { Cell::new(None) });

/// The guard, and above it the stack.
struct Mapping(*mut libc::c_void);

impl Mapping {
    fn new() -> Self {
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: a new anonymous mapping overlaps nothing.
        let start =
            unsafe { libc::mmap(std::ptr::null_mut(), GUARD_LEN + LEN, access, flags, -1, 0) };
        assert!(start != libc::MAP_FAILED, "there is no memory for a stack");
        let mapping = Self(start);
        // SAFETY: the guard is the start of our own mapping, which nothing uses yet.
        let guarded = unsafe { libc::mprotect(start, GUARD_LEN, libc::PROT_NONE) };
        assert!(guarded == 0, "there is no memory for a stack");
        // A huge page would make the few kilobytes that we touch cost two megabytes.
        #[cfg(target_os = "linux")]
        // SAFETY: this is advice on our own mapping, and changes none of its contents.
        unsafe {
            libc::madvise(start, GUARD_LEN + LEN, libc::MADV_NOHUGEPAGE)
        };
        mapping
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: `run` owns the mapping for as long as anything runs on it.
        unsafe { libc::munmap(self.0, GUARD_LEN + LEN) };
    }
}

/// Runs `operation` on the spare stack, and tells it where that lies.
pub(super) fn run(operation: &mut dyn FnMut(Range<usize>)) {
    // A thread that is ending has lost what it kept, and maps a stack for this call alone.
    let kept = KEPT.try_with(Cell::take).ok().flatten();
    let mapping = kept.unwrap_or_else(Mapping::new);
    let start = mapping.0.cast::<u8>().wrapping_add(GUARD_LEN);
    let guarded = || {
        catch_unwind(AssertUnwindSafe(|| {
            operation(start.addr()..start.addr() + LEN)
        }))
    };
    // SAFETY: the memory is aligned to a page, is ours alone and outlives the call, and the
    // closure does not unwind.
    let outcome = unsafe { psm::on_stack(start, LEN, guarded) };
    KEPT.try_with(|kept| kept.set(Some(mapping))).ok();
    outcome.unwrap_or_else(|panic| resume_unwind(panic));
}
