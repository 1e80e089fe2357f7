//! A few freed blocks, kept for the next request of their size.
//!
//! musl gives a page back to the kernel when its last block is freed, and only three blocks the
//! size of an ML-KEM key fit on one. Mapping a page costs as much as making the key.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

const SMALLEST: usize = 512;
const STEP: usize = 256;
const SIZES: usize = 31;
const EACH: usize = 4;
/// What `malloc` gives every block.
const ALIGN: usize = 16;

/// `System`, with at most 527 KiB of spares. It takes no lock, so `fork` cannot strand one.
pub(crate) struct Spares([[AtomicPtr<u8>; EACH]; SIZES]);

impl Spares {
    pub(crate) const fn new() -> Self {
        Self([const { [const { AtomicPtr::new(null_mut()) }; EACH] }; SIZES])
    }

    /// The places for blocks that can serve `wanted`, and the layout that those have.
    fn shelf(&self, wanted: Layout) -> (&[AtomicPtr<u8>], Layout) {
        let find = || {
            let index = wanted.size().checked_sub(SMALLEST)?.div_ceil(STEP);
            let places = self.0.get(index).filter(|_| wanted.align() <= ALIGN)?;
            let layout = Layout::from_size_align(SMALLEST + index * STEP, ALIGN).ok()?;
            Some((&places[..], layout))
        };
        find().unwrap_or((&[], wanted))
    }
}

// SAFETY: `shelf` always gives the same answer for a layout, at least as large and as aligned, and
// blocks come from `System` and return to it with that answer. A swap hands a spare to one caller.
unsafe impl GlobalAlloc for Spares {
    unsafe fn alloc(&self, wanted: Layout) -> *mut u8 {
        let (places, layout) = self.shelf(wanted);
        let mut spares = places
            .iter()
            .map(|place| place.swap(null_mut(), Ordering::Acquire));
        let spare = spares.find(|block| !block.is_null());
        // SAFETY: the layout is no smaller than the caller's, which is not empty.
        spare.unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    unsafe fn dealloc(&self, block: *mut u8, wanted: Layout) {
        let (places, layout) = self.shelf(wanted);
        let takes = |place: &AtomicPtr<u8>| {
            place
                .compare_exchange(null_mut(), block, Ordering::Release, Ordering::Relaxed)
                .is_ok()
        };
        if !places.iter().any(takes) {
            // SAFETY: `alloc` had this block from `System`, with this layout.
            unsafe { System.dealloc(block, layout) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(size: usize, align: usize) -> Layout {
        Layout::from_size_align(size, align).unwrap()
    }

    #[test]
    fn a_shelf_holds_one_layout_that_serves_every_request_for_it() {
        let spares = Spares::new();
        let mut seen = std::collections::HashMap::new();
        for wanted in (1..9000).flat_map(|size| [1, 16, 32].map(|align| layout(size, align))) {
            let (places, given) = spares.shelf(wanted);
            assert!(given.size() >= wanted.size() && given.align() >= wanted.align());
            let is_kept = (512..=8192).contains(&wanted.size()) && wanted.align() <= 16;
            assert_eq!(!places.is_empty(), is_kept);
            if is_kept {
                assert_eq!(*seen.entry(places.as_ptr()).or_insert(given), given);
            }
        }
        let most: usize = seen.values().map(|layout| EACH * layout.size()).sum();
        assert_eq!(most, 527 * 1024);
    }

    #[test]
    fn a_freed_block_is_given_out_once() {
        let (spares, key) = (Spares::new(), layout(1184, 1));
        // SAFETY: each block is freed once, with the layout that it was asked for.
        unsafe {
            let freed = [(); EACH + 1].map(|()| spares.alloc(key));
            freed.iter().for_each(|&block| spares.dealloc(block, key));
            let again = [(); EACH + 1].map(|()| spares.alloc(key));
            assert_eq!(again[..EACH], freed[..EACH]);
            assert!(!again[..EACH].contains(&again[EACH]));
            again.iter().for_each(|&block| spares.dealloc(block, key));
        }
    }
}
