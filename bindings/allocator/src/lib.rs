//! Wipes every block that a package frees, once the package names this crate. The host program's
//! own allocator is not affected.
//!
//! It is for secrets that only the allocator sees: the buffers through which uniffi copies keys and
//! passwords, and the temporary numbers of the portable engine's RSA. On musl it also keeps
//! a few wiped blocks, for speed.

#[cfg(any(target_env = "musl", test))]
mod spares;

use std::alloc::{GlobalAlloc, Layout};

#[cfg(target_env = "musl")]
static HEAP: spares::Spares = spares::Spares::new();
#[cfg(not(target_env = "musl"))]
static HEAP: std::alloc::System = std::alloc::System;

struct Wiping;

#[global_allocator]
static ALLOCATOR: Wiping = Wiping;

// SAFETY: every block comes from `HEAP` and returns to it with the same layout. The provided
// `realloc` goes through these two methods, so it wipes the old block too.
unsafe impl GlobalAlloc for Wiping {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller upholds the same contract.
        unsafe { HEAP.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller owns `layout.size()` bytes at `block`, which `alloc` returned, and
        // they are initialised before the slice is made.
        unsafe {
            block.write_bytes(0, layout.size());
            zeroize::optimization_barrier(std::slice::from_raw_parts(block, layout.size()));
            HEAP.dealloc(block, layout);
        }
    }
}
