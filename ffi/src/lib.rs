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

mod hpke;

mod policy;

mod keyring;
mod keyring_use;

mod abe;
mod abe_policy;
