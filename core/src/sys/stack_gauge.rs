//! Lets tests see what a call leaves on the stack. The thread needs [`THREAD_LEN`] bytes.

#![allow(unsafe_code)]

use std::hint::black_box;
use std::sync::LazyLock;

pub(crate) const THREAD_LEN: usize = 32 << 20;
const PAINT: u64 = 0xA5A5_A5A5_A5A5_A5A5;
const WORDS: usize = (4 << 20) / 8;

/// With this variable set nothing is wiped, so the tests fail and say what each operation needs.
pub(crate) fn is_measuring() -> bool {
    static IS_SET: LazyLock<bool> =
        LazyLock::new(|| std::env::var_os("PQHYBRID_MEASURE_STACK").is_some());
    *IS_SET
}

#[inline(never)]
fn paint() -> usize {
    let area = [PAINT; WORDS];
    black_box(&area).as_ptr().expose_provenance()
}

#[inline(never)]
fn call(operation: &mut dyn FnMut()) {
    operation();
    black_box(());
}

/// The depth in bytes of each word that `operation` wrote and did not wipe, deepest first.
pub(crate) fn leftovers(mut operation: impl FnMut()) -> Vec<usize> {
    let mut depths = Vec::with_capacity(WORDS);
    let area = std::ptr::with_exposed_provenance::<u64>(paint());
    call(&mut operation);
    for index in 0..WORDS {
        // SAFETY: the area is part of this thread's stack, which stays mapped, and `paint` has
        // written all of it.
        let word = unsafe { area.add(index).read_volatile() };
        if word != PAINT && word != 0 {
            depths.push(8 * (WORDS - index));
        }
    }
    depths
}
