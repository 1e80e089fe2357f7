//! The public key types. Each is an immutable handle, validated once when it is made.

mod exchange;
pub(crate) mod file;
mod length;
mod private;
mod public;
mod role;
mod signing;

pub use exchange::{AgreementKey, AgreementPublicKey, DecapsulationKey, EncapsulationKey};
pub use private::PrivateKey;
pub use public::PublicKey;
pub use signing::{Signer, SigningKey, Verifier, VerifyingKey};

pub(crate) use crate::scheme::signature::prehash::Prehash;
