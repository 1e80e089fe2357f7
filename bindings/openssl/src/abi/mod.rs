//! The types of `<openssl/core.h>`, and the rules of the boundary.
//!
//! Only libcrypto calls the `extern "C"` functions of this crate, so their signatures spell out
//! what the `provider-*(7)` pages promise:
//!
//! - An object of ours goes out as a `Box`, comes back as a reference, and is freed as a `Box`.
//!   libcrypto changes an object from one thread at a time, hence `&mut`.
//! - A pointer that may be NULL is an `Option`, or a transparent wrapper that checks.
//! - Every object keeps its provider loaded, so `&'static Provider` outlives whatever holds it.
//! - A callback that allocates, calls the core or can fail runs inside `Host::guard`, which turns
//!   failures and panics into entries on the error queue.
//!
//! The numbers in dispatch tables are those of `<openssl/core_dispatch.h>`. None has changed
//! between 3.0 and 4.0, and a host skips the ones that it does not know.

pub mod algorithms;
pub mod buffer;
pub mod params;
pub mod types;
