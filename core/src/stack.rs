//! Room on the stack. An overflow would kill the host process, and cannot be caught.

/// More than any operation needs, unoptimised builds aside.
const NEEDED: usize = 512 * 1024;
const REPLACEMENT: usize = 4 * NEEDED;

/// Runs `operation` here if there is room, and on a larger stack if not.
pub(crate) fn ensure<T>(operation: impl FnOnce() -> T) -> T {
    // Inlined, the operation's frame would be reserved before the check.
    #[inline(never)]
    fn run<T>(operation: impl FnOnce() -> T) -> T {
        operation()
    }
    stacker::maybe_grow(NEEDED, REPLACEMENT, || run(operation))
}
