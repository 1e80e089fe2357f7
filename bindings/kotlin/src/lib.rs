//! The interface from which uniffi generates Kotlin. Doc comments here become its KDoc.
//!
//! Integers are signed, because Java cannot call a method that has Kotlin's unsigned types.

mod abe;
mod algorithm;
mod allocator;
mod error;
mod kem;
mod key_files;
mod signature;

uniffi::setup_scaffolding!("pqhybrid");
