//! A second stack, for when the caller's is too small.
//!
//! Between calls a stack waits in its thread's slot. It belongs to the process, so a short-lived
//! thread maps nothing, and no code of ours has to run when a thread ends.

#![allow(unsafe_code)]

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

/// Address space: only the pages that an operation touches take memory.
pub(super) const LEN: usize = 8 << 20;
/// A whole number of pages, of any size in use.
const GUARD_LEN: usize = 64 << 10;

/// With more calls than this at one instant, the others map a stack and unmap it again.
const SLOT_COUNT: usize = 256;

/// Null, or a mapping that the slot owns. Each has its own cache line.
#[repr(align(64))]
struct Slot(AtomicPtr<libc::c_void>);

static SLOTS: [Slot; SLOT_COUNT] = [const { Slot(AtomicPtr::new(null_mut())) }; SLOT_COUNT];

/// Every slot, beginning with this thread's own.
fn slots() -> impl Iterator<Item = &'static AtomicPtr<libc::c_void>> {
    static THREADS: AtomicUsize = AtomicUsize::new(0);
    thread_local!(static OWN: usize = THREADS.fetch_add(1, Ordering::Relaxed) % SLOT_COUNT);
    let (before, from_own) = SLOTS.split_at(OWN.with(|own| *own));
    from_own.iter().chain(before).map(|slot| &slot.0)
}

/// The guard, and above it the stack.
struct Mapping(*mut libc::c_void);

impl Mapping {
    fn take() -> Self {
        slots()
            .filter(|slot| !slot.load(Ordering::Relaxed).is_null())
            .map(|slot| slot.swap(null_mut(), Ordering::Acquire))
            .find(|start| !start.is_null())
            .map_or_else(Self::new, Self)
    }

    fn put_back(self) {
        let fill = |slot: &AtomicPtr<_>| {
            slot.compare_exchange(null_mut(), self.0, Ordering::Release, Ordering::Relaxed)
        };
        if slots().any(|slot| fill(slot).is_ok()) {
            std::mem::forget(self);
        }
    }

    fn new() -> Self {
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: a new anonymous mapping overlaps nothing.
        let start = unsafe { libc::mmap(null_mut(), GUARD_LEN + LEN, access, flags, -1, 0) };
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
    let mapping = Mapping::take();
    let start = mapping.0.cast::<u8>().wrapping_add(GUARD_LEN);
    let guarded = || {
        catch_unwind(AssertUnwindSafe(|| {
            operation(start.addr()..start.addr() + LEN)
        }))
    };
    // SAFETY: the memory is aligned to a page, is ours alone and outlives the call, and the
    // closure does not unwind.
    let outcome = unsafe { psm::on_stack(start, LEN, guarded) };
    mapping.put_back();
    outcome.unwrap_or_else(|panic| resume_unwind(panic));
}
