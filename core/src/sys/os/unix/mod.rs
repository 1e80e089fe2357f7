//! The system knows only a thread's own stack, so we remember when we have left it.

mod spare_stack;
mod thread_stack;

use std::cell::Cell;
use std::ops::Range;

pub(in crate::sys) const SPARE_LEN: usize = spare_stack::LEN;

thread_local! {
    static BOUNDS: Cell<Option<(usize, usize)>> = const { Cell::new(None) };
}

/// The spare stack while we are on it, and otherwise the thread's, even inside a coroutine.
pub(in crate::sys) fn stack_bounds() -> Range<usize> {
    let (start, end) = BOUNDS.get().unwrap_or_else(|| {
        let bounds = thread_stack::bounds();
        BOUNDS.set(Some((bounds.start, bounds.end)));
        (bounds.start, bounds.end)
    });
    start..end
}

pub(in crate::sys) fn on_spare_stack(operation: &mut dyn FnMut()) {
    spare_stack::run(&mut |bounds| {
        let _restore = Restore(BOUNDS.replace(Some((bounds.start, bounds.end))));
        operation();
    });
}

struct Restore(Option<(usize, usize)>);

impl Drop for Restore {
    fn drop(&mut self) {
        BOUNDS.set(self.0);
    }
}
