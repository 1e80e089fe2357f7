//! The callbacks, in one file for each of OpenSSL's `provider-*(7)` pages.

pub mod base;
pub mod decoder;
pub mod encoder;
pub mod kem;
mod keygen;
pub mod keymgmt;
mod message;
pub mod signature;
pub mod slots;
mod tls;
