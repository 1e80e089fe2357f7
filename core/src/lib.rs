//! Hybrid post-quantum cryptography, with the algorithm chosen by name at run time.

#![deny(unsafe_code)]
#![warn(missing_docs)]

pub mod abe;
mod agreement;
mod algorithm;
pub mod ecdsa;
mod encoding;
mod engine;
mod error;
pub mod hpke;
mod kem;
mod key;
mod keyring;
#[cfg(doctest)]
mod manual;
mod policy;
mod random;
mod secret;
mod signature;
mod stack;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

pub use algorithm::{Algorithm, Kind, Status};
pub use encoding::key_file::MAX_KEY_FILE_LEN;
pub use error::{Error, ErrorKind, Result};
pub use key::{
    AgreementKey, AgreementPublicKey, DecapsulationKey, EncapsulationKey, PrivateKey, PublicKey,
    Signer, SigningKey, Verifier, VerifyingKey,
};
pub use keyring::{KeyState, Keyring, KeyringEntry};
pub use policy::{Permission, Policy};
pub use secret::SecretBytes;

/// The engine in this build: `aws-lc`, or `portable` without the default features.
pub const ENGINE: &str = engine::NAME;
