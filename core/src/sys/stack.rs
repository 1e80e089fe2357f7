//! Room on the stack. An overflow would kill the host process, and cannot be caught.

use super::thread_stack;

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
    if has_room() {
        run(operation)
    } else {
        stacker::grow(REPLACEMENT, || run(operation))
    }
}

/// `stacker` measures down to the end of the thread's stack. From a coroutine's stack, mapped
/// higher up, that distance looks like room; but it is then more than the whole stack's size.
fn has_room() -> bool {
    thread_local!(static SIZE: usize = thread_stack::size());
    stacker::remaining_stack()
        .is_some_and(|left| (NEEDED..=SIZE.with(|size| *size)).contains(&left))
}
