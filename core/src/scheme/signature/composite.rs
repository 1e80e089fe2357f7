//! Composite ML-DSA. Both halves sign one labelled string, so neither can be lifted out.

use super::prehash::Prehash;
use super::{Private, Public, Signature};
use crate::engine::hash;
use crate::parameters::Sha2;
use crate::scheme::keys::{Keys, Secret, Size, Sizes, join_components};
use crate::sys::random::Random;
use crate::{Result, SecretBytes};

const PREFIX: &[u8] = b"CompositeAlgorithmSignatures2025";

pub(crate) struct Composite {
    /// Takes a context, and has sizes that never vary.
    pub(crate) post_quantum: &'static dyn Signature,
    pub(crate) classical: &'static dyn Signature,
    pub(crate) prehash: Sha2,
    pub(crate) label: &'static [u8],
}

impl Composite {
    /// M', the string that both halves sign.
    fn representative(&self, digest: &[u8], context: &[u8]) -> Vec<u8> {
        [PREFIX, self.label, &[context.len() as u8], context, digest].concat()
    }
}

impl Signature for Composite {
    fn signature_len(&self) -> Size {
        self.post_quantum.signature_len() + self.classical.signature_len()
    }
}

impl Keys<dyn Public, dyn Private> for Composite {
    fn sizes(&self) -> Sizes {
        self.post_quantum.sizes().beside(self.classical.sizes())
    }

    fn public(&'static self, raw: &[u8]) -> Result<Box<dyn Public>> {
        let (post_quantum, classical) = self.post_quantum.sizes().split_public(raw)?;
        Ok(Box::new(Halves {
            scheme: self,
            post_quantum: self.post_quantum.public(post_quantum)?,
            classical: self.classical.public(classical)?,
        }))
    }

    fn generate(&'static self, random: &mut dyn Random) -> Result<Box<dyn Private>> {
        Ok(Box::new(Halves {
            scheme: self,
            post_quantum: self.post_quantum.generate(random)?,
            classical: self.classical.generate(random)?,
        }))
    }

    fn private(&'static self, raw: &[u8]) -> Result<Box<dyn Private>> {
        let (post_quantum, classical) = self.post_quantum.sizes().split_component(raw)?;
        Ok(Box::new(Halves {
            scheme: self,
            classical: self.classical.private_from_component(classical)?,
            post_quantum: self.post_quantum.private_from_component(post_quantum)?,
        }))
    }
}

struct Halves<Key: ?Sized> {
    scheme: &'static Composite,
    post_quantum: Box<Key>,
    classical: Box<Key>,
}

impl Public for Halves<dyn Public> {
    fn verifies(&self, message: &[u8], signature: &[u8], context: &[u8]) -> bool {
        self.verifies_digest(
            &hash::sha2(self.scheme.prehash, message),
            signature,
            context,
        )
    }

    fn prehash(&self, _: &[u8]) -> Option<Prehash> {
        Some(Prehash::sha2(self.scheme.prehash))
    }

    fn verifies_digest(&self, digest: &[u8], signature: &[u8], context: &[u8]) -> bool {
        let first_len = self.scheme.post_quantum.signature_len().max();
        let Some((post_quantum, classical)) = signature.split_at_checked(first_len) else {
            return false;
        };
        let signed = self.scheme.representative(digest, context);
        self.post_quantum
            .verifies(&signed, post_quantum, self.scheme.label)
            && self.classical.verifies(&signed, classical, b"")
    }
}

impl Secret for Halves<dyn Private> {
    fn raw(&self) -> Result<Option<SecretBytes>> {
        join_components(&*self.post_quantum, &*self.classical)
    }
}

impl Private for Halves<dyn Private> {
    fn public_raw(&self) -> Vec<u8> {
        [self.post_quantum.public_raw(), self.classical.public_raw()].concat()
    }

    fn sign(&self, message: &[u8], context: &[u8], random: &mut dyn Random) -> Result<Vec<u8>> {
        self.sign_digest(&hash::sha2(self.scheme.prehash, message), context, random)
    }

    fn sign_digest(
        &self,
        digest: &[u8],
        context: &[u8],
        random: &mut dyn Random,
    ) -> Result<Vec<u8>> {
        let signed = self.scheme.representative(digest, context);
        let mut signature = self.post_quantum.sign(&signed, self.scheme.label, random)?;
        signature.extend(self.classical.sign(&signed, b"", random)?);
        Ok(signature)
    }
}
