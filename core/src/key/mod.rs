//! The public key types. Each is an immutable handle, validated once when it is made.

mod exchange;
pub(crate) mod file;
mod private;
mod public;
mod role;
mod signing;

pub use exchange::{AgreementKey, AgreementPublicKey, DecapsulationKey, EncapsulationKey};
pub use private::PrivateKey;
pub use public::PublicKey;
pub use signing::{Signer, SigningKey, Verifier, VerifyingKey};

pub(crate) use crate::signature::stream::Prehash;
use crate::{Algorithm, Error, ErrorKind};

fn wrong_length(algorithm: &Algorithm, what: &str, wanted: usize, given: usize) -> Error {
    ErrorKind::InvalidKey.with(format!(
        "{algorithm} needs {what} of {wanted} bytes, and this has {given}"
    ))
}
