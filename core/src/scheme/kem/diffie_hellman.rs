//! A KEM made of a key agreement: the ciphertext is a fresh public key.

use super::{Kem, Private, Public};
use crate::engine::hash;
use crate::parameters::Sha2;
use crate::scheme::agreement::{self, Agreement};
use crate::scheme::keys::{Keys, Secret, Sizes};
use crate::sys::random::Random;
use crate::{ErrorKind, Result, SecretBytes};

pub(crate) struct DhKem(pub(crate) &'static dyn Agreement, pub(crate) Derivation);

/// How the agreed value becomes the secret.
pub(crate) enum Derivation {
    /// Unchanged. Only for half of a hybrid, which binds it to the ciphertext.
    Bare,
    /// DHKEM, from RFC 9180 section 4.1.
    Hpke { id: u16, hash: Sha2 },
}

impl Derivation {
    pub(crate) fn derive(
        &self,
        agreed: SecretBytes,
        share: &[u8],
        recipient: &[u8],
    ) -> Result<SecretBytes> {
        let Self::Hpke { id, hash } = *self else {
            return Ok(agreed);
        };
        let (id, len) = (id.to_be_bytes(), (hash.digest_len() as u16).to_be_bytes());
        hash::hkdf(
            hash,
            &[b"HPKE-v1KEM", &id, b"eae_prk", &agreed],
            &[&len, b"HPKE-v1KEM", &id, b"shared_secret", share, recipient],
        )
    }
}

impl Kem for DhKem {
    fn ciphertext_len(&self) -> usize {
        self.0.sizes().public.max()
    }

    fn secret_len(&self) -> usize {
        match self.1 {
            Derivation::Bare => self.0.secret_len(),
            Derivation::Hpke { hash, .. } => hash.digest_len(),
        }
    }
}

impl Keys<dyn Public, dyn Private> for DhKem {
    fn sizes(&self) -> Sizes {
        self.0.sizes()
    }

    fn public(&'static self, raw: &[u8]) -> Result<Box<dyn Public>> {
        Ok(Box::new(Recipient {
            scheme: self,
            key: self.0.public(raw)?,
            raw: raw.to_vec(),
        }))
    }

    fn generate(&'static self, random: &mut dyn Random) -> Result<Box<dyn Private>> {
        Ok(Box::new(Key(self, self.0.generate(random)?)))
    }

    fn private(&'static self, raw: &[u8]) -> Result<Box<dyn Private>> {
        Ok(Box::new(Key(self, self.0.private(raw)?)))
    }

    fn private_from_component(&'static self, component: &[u8]) -> Result<Box<dyn Private>> {
        Ok(Box::new(Key(
            self,
            self.0.private_from_component(component)?,
        )))
    }
}

struct Recipient {
    scheme: &'static DhKem,
    key: Box<dyn agreement::Public>,
    raw: Vec<u8>,
}

impl Public for Recipient {
    fn encapsulate(&self, random: &mut dyn Random, output: &mut Vec<u8>) -> Result<SecretBytes> {
        let DhKem(group, derivation) = self.scheme;
        let ephemeral = group.generate(random)?;
        let share = ephemeral.public_raw();
        output.extend_from_slice(share);
        derivation.derive(ephemeral.agree(&*self.key)?, share, &self.raw)
    }
}

struct Key(&'static DhKem, Box<dyn agreement::Private>);

impl Secret for Key {
    fn raw(&self) -> Result<Option<SecretBytes>> {
        self.1.raw()
    }

    fn component(&self) -> Result<Option<SecretBytes>> {
        self.1.component()
    }
}

impl Private for Key {
    fn append_public(&self, output: &mut Vec<u8>) {
        output.extend_from_slice(self.1.public_raw());
    }

    fn public(&self) -> Result<Box<dyn Public>> {
        self.0.public(self.1.public_raw())
    }

    fn decapsulate(&self, share: &[u8]) -> Result<SecretBytes> {
        let Self(DhKem(group, derivation), key) = self;
        let agreed = group.public(share).and_then(|peer| key.agree(&*peer));
        let agreed = agreed.map_err(|error| match error.kind() {
            ErrorKind::InvalidKey => {
                ErrorKind::InvalidInput.with("the ciphertext holds an invalid curve point")
            }
            _ => error,
        })?;
        derivation.derive(agreed, share, key.public_raw())
    }
}
