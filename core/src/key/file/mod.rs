//! Key files: PEM, SPKI, PKCS#8, SEC1 and password encryption.

mod identifier;
pub(crate) mod key_file;
mod methods;
pub(crate) mod pbes2;
pub(crate) mod pem;
pub(crate) mod pkcs8;
pub(crate) mod spki;

use crate::scheme::asn1::{malformed, secret_der};
