//! All that depends on the operating system: the stack, randomness and secret memory.

#[cfg(all(test, target_arch = "x86_64"))]
pub(crate) mod memcheck;
pub(crate) mod random;
pub(crate) mod secret;
pub(crate) mod stack;
mod thread_stack;
