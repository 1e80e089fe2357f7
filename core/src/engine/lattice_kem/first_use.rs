//! ML-KEM keys that begin on AWS-LC and move to libcrux when they are used again.
//!
//! AWS-LC expands a key's matrix faster, but on every call; libcrux can keep it. A TLS handshake
//! uses each key once.

use std::sync::Arc;

use zeroize::Zeroizing;

use super::aws_lc::{self, Set};
use super::keys::{Private, Public, SharedSecret};
use super::libcrux::constructors;
use crate::engine::FAULT;
use crate::engine::evp::Handle;
use crate::engine::kept::Kept;
use crate::parameters::LatticeKem;
use crate::{Result, SecretBytes};

const KEPT_FROM_USE: usize = 2;

pub(super) struct Recipient {
    set: Set,
    bytes: Arc<[u8]>,
    unpacked: Kept<Option<Box<dyn Public>>, KEPT_FROM_USE>,
}

impl Recipient {
    /// `bytes` have been checked.
    pub(super) fn new(set: Set, bytes: Arc<[u8]>) -> Self {
        Self {
            set,
            bytes,
            unpacked: Kept::new(),
        }
    }
}

impl Public for Recipient {
    fn encapsulate(&self, randomness: &[u8; 32], output: &mut Vec<u8>) -> Result<SharedSecret> {
        let unpack = || (constructors(self.set.parameters).public)(&self.bytes);
        match self.unpacked.get(unpack) {
            Some(key) => key.as_ref().ok_or(FAULT)?.encapsulate(randomness, output),
            None => aws_lc::encapsulate(self.set, &self.bytes, randomness, output).ok_or(FAULT),
        }
    }
}

pub(super) struct Key {
    set: Set,
    /// libcrux makes a key from its seed faster than it unpacks one.
    seed: Zeroizing<[u8; LatticeKem::SEED_LEN]>,
    handle: Handle,
    public: Arc<[u8]>,
    unpacked: Kept<Box<dyn Private>, KEPT_FROM_USE>,
}

impl Key {
    pub(super) fn new(set: Set, seed: &[u8; LatticeKem::SEED_LEN]) -> Result<Self> {
        let handle = aws_lc::generate(set, seed).ok_or(FAULT)?;
        let public = handle.export_public(set.parameters.public_key_len());
        Ok(Self {
            set,
            seed: Zeroizing::new(*seed),
            handle,
            public: public.ok_or(FAULT)?.into(),
            unpacked: Kept::new(),
        })
    }
}

impl Private for Key {
    fn decapsulate(&self, ciphertext: &[u8]) -> Result<SharedSecret> {
        let unpack = || (constructors(self.set.parameters).from_seed)(&self.seed);
        match self.unpacked.get(unpack) {
            Some(key) => key.decapsulate(ciphertext),
            None => aws_lc::decapsulate(&self.handle, ciphertext).ok_or(FAULT),
        }
    }

    fn append_public(&self, output: &mut Vec<u8>) {
        output.extend_from_slice(&self.public);
    }

    fn public(&self) -> Box<dyn Public> {
        Box::new(Recipient::new(self.set, self.public.clone()))
    }

    fn expanded(&self) -> Result<SecretBytes> {
        let len = self.set.parameters.expanded_len();
        self.handle.export_private(len).ok_or(FAULT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_key_that_is_used_again_is_unpacked() {
        let set = Set::of(LatticeKem::MlKem768).unwrap();
        let key = Key::new(set, &[1; 64]).unwrap();
        let recipient = Recipient::new(set, key.public.clone());
        for is_unpacked in [false, true, true] {
            let mut ciphertext = Vec::new();
            let secret = recipient.encapsulate(&[2; 32], &mut ciphertext).unwrap();
            assert_eq!(key.decapsulate(&ciphertext).unwrap(), secret);
            assert_eq!(recipient.unpacked.is_kept(), is_unpacked);
            assert_eq!(key.unpacked.is_kept(), is_unpacked);
        }
    }
}
