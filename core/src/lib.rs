//! Hybrid post-quantum cryptography, with the algorithm chosen by name at run time.

#![deny(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "wip-abe")]
pub mod abe;
mod engine;
mod error;
mod random;
mod secret;
#[cfg(test)]
mod testing;

pub use error::{Error, ErrorKind, Result};
pub use secret::SecretBytes;
