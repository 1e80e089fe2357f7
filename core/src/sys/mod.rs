//! All that depends on the operating system: the stack, randomness and secret memory.

#[cfg(all(test, target_arch = "x86_64"))]
pub(crate) mod memcheck;
mod os;
pub(crate) mod random;
mod registers;
pub(crate) mod secret;
pub(crate) mod stack;
#[cfg(test)]
pub(crate) mod stack_gauge;
