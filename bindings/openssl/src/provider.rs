//! The state of one load of the module. Every callback can reach it, and none changes it.

use pqhybrid::Algorithm;

use crate::abi::algorithms::Lists;
use crate::failure::Failure;
use crate::host::release::Release;
use crate::host::upcalls::Host;

pub struct Provider {
    pub host: Host,
    pub release: Release,
    pub offers: Vec<Offer>,
    /// The user's numbers for TLS signatures, in order of preference.
    pub private_signatures: Vec<(&'static Algorithm, u16)>,
    pub key_files: bool,
    pub lists: Lists,
    /// Why the provider cannot work. OpenSSL would hide a failed load and go on with classical
    /// groups, so we load all the same, offer nothing, and fail every TLS context with this.
    pub refusal: Option<Failure>,
}

/// An algorithm that is on.
pub struct Offer {
    pub algorithm: &'static Algorithm,
    /// Never empty. The first is one that the host has for the OID, if there is an OID.
    pub names: Vec<String>,
}

impl Provider {
    pub fn empty(host: Host) -> Self {
        Self {
            host,
            release: Release::default(),
            offers: Vec::new(),
            private_signatures: Vec::new(),
            key_files: true,
            lists: Lists::default(),
            refusal: None,
        }
    }
}
