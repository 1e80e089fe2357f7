//! The one wrapper around every operation. It finds room on the stack, since an overflow would
//! kill the host process, and afterwards wipes what an operation on a secret has left there.

use super::{os, registers};

/// Unoptimised code has much larger frames. The portable engine's move with every change to what the
/// compiler inlines, and it is not the one chosen for speed.
const SCALE: usize = match (cfg!(debug_assertions), cfg!(feature = "aws-lc")) {
    (true, _) => 4,
    (false, false) => 2,
    (false, true) => 1,
};
/// For a signal handler that interrupts us at our deepest.
const MARGIN: usize = 16 << 10;

/// How far down the stack an operation reaches in an optimised build, before [`SCALE`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Depth {
    bytes: usize,
    wipe: fn(),
}

impl Depth {
    /// One call of a cipher or a key derivation function.
    pub(crate) const CIPHER: Self = Self::kib::<12>();
    /// Reading or writing a file of keys, with its password function.
    pub(crate) const FILE: Self = Self::kib::<64>();
    /// Attribute-based encryption.
    pub(crate) const ABE: Self = Self::kib::<64>();
    /// A parser that recurses, at its limit of nesting.
    pub(crate) const PARSER: Self = Self::kib::<256>();

    pub(crate) const fn kib<const KIB: usize>() -> Self {
        const { assert!(3 * SCALE * (KIB << 10) <= os::SPARE_LEN) };
        Self {
            bytes: SCALE * (KIB << 10),
            wipe: wipe::<KIB>,
        }
    }

    /// Twice the figure, so that a compiler that needs more costs us a wipe and not a crash.
    fn room(self) -> usize {
        2 * self.bytes + MARGIN
    }

    #[cfg(test)]
    pub(crate) fn bytes(self) -> usize {
        self.bytes
    }
}

/// Runs an operation on public data: here if there is room, and on the spare stack if not.
pub(crate) fn with_room<T>(depth: Depth, operation: impl FnOnce() -> T) -> T {
    if has_room(depth) {
        return in_own_frame(operation);
    }
    let (mut operation, mut result) = (Some(operation), None);
    os::on_spare_stack(&mut || result = operation.take().map(in_own_frame));
    result.expect("the spare stack runs its operation")
}

/// Like [`with_room`], for an operation on a secret. Its result must keep secrets on the heap.
pub(crate) fn wiped<T>(depth: Depth, operation: impl FnOnce() -> T) -> T {
    with_room(depth, || {
        let _wipe = Wipe(depth);
        in_own_frame(operation)
    })
}

/// [`wiped`] for reading or writing a file of keys.
pub(crate) fn ensure<T>(operation: impl FnOnce() -> T) -> T {
    wiped(Depth::FILE, operation)
}

/// Inlined, the operation's frame would be reserved before the check, and lie above the wipe.
#[inline(never)]
fn in_own_frame<T>(operation: impl FnOnce() -> T) -> T {
    operation()
}

/// A coroutine's stack lies outside the bounds, and so never has room.
fn has_room(depth: Depth) -> bool {
    let bounds = os::stack_bounds();
    (bounds.start + depth.room()..bounds.end).contains(&psm::stack_pointer().addr())
}

/// Wipes when dropped, so a panic does too.
struct Wipe(Depth);

impl Drop for Wipe {
    #[inline(always)]
    fn drop(&mut self) {
        #[cfg(test)]
        if super::stack_gauge::is_measuring() {
            return;
        }
        registers::clear();
        (self.0.wipe)();
    }
}

/// What `zeroize::zeroize_stack` does, whose size cannot be computed from a constant parameter.
#[inline(never)]
fn wipe<const KIB: usize>() {
    let zeros = [[[0u8; 1 << 10]; KIB]; SCALE];
    zeroize::optimization_barrier(&zeros);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_a_small_thread(test: fn()) {
        let thread = std::thread::Builder::new().stack_size(64 << 10);
        thread.spawn(test).unwrap().join().unwrap();
    }

    /// More than a small thread has, even where the system rounds a thread up to a megabyte.
    const DEEP: Depth = Depth::kib::<{ 640 / SCALE }>();

    fn position() -> usize {
        wiped(DEEP, || psm::stack_pointer().addr())
    }

    #[test]
    fn every_level_runs_on_one_spare_stack() {
        on_a_small_thread(|| {
            let (outer, inner) = wiped(DEEP, || (psm::stack_pointer().addr(), position()));
            assert!(!os::stack_bounds().contains(&outer));
            assert!(outer.abs_diff(inner) < MARGIN);
        });
    }

    #[test]
    fn a_panic_comes_back_from_the_spare_stack() {
        on_a_small_thread(|| {
            let fail = || wiped(DEEP, || std::panic::resume_unwind(Box::new(())));
            assert!(std::panic::catch_unwind(fail).is_err());
            assert!(!os::stack_bounds().contains(&position()));
        });
    }
}
