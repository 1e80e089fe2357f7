//! The interface from which uniffi generates Kotlin. Doc comments here become its KDoc.
//!
//! Integers are signed, because Java cannot call a method that has Kotlin's unsigned types.

mod abe;
mod agreement;
mod algorithm;
mod entry;
mod error;
mod hpke;
mod kem;
mod key_files;
mod keyring;
mod policy;
mod signature;
mod stream;

use pqhybrid_allocator as _;

uniffi::setup_scaffolding!("pqhybrid");
