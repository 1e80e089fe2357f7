//! What differs between systems: where the present stack lies, and how to get a larger one.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(super) use unix::{SPARE_LEN, on_spare_stack, stack_bounds};
#[cfg(windows)]
pub(super) use windows::{SPARE_LEN, on_spare_stack, stack_bounds};
