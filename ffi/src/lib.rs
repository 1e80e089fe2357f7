//! The C interface. An export's doc comment is its entry in `include/pqhybrid.h`.
//!
//! Every export has one shape: an `unsafe` block turns its raw pointers into checked values, which
//! also clears its outputs, and the rest runs as safe code inside [`boundary::guard`]. The "pointer
//! rules" that those blocks rely on open the header; they are in `header/preamble.h`.

mod boundary;

// The header lists the functions in the order of these modules.
mod status;

mod bytes;

mod algorithm;

mod keys;

mod exchange;
mod signature;
mod stream;

#[cfg(feature = "wip-agility")]
mod hpke;

#[cfg(feature = "wip-agility")]
mod policy;

#[cfg(feature = "wip-agility")]
mod keyring;
#[cfg(feature = "wip-agility")]
mod keyring_use;

#[cfg(feature = "wip-abe")]
mod abe;
#[cfg(feature = "wip-abe")]
mod abe_policy;
