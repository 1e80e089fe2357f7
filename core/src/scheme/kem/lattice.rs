//! ML-KEM (FIPS 203) and Kyber, with the checks that the engine leaves to its caller.

use subtle::ConstantTimeEq;

use super::{Kem, Private, Public};
use crate::engine::lattice_kem;
use crate::parameters::LatticeKem;
use crate::scheme::keys::{Keys, Secret, Seed, Size, Sizes};
use crate::sys::random::{Random, System, draw};
use crate::{Error, ErrorKind, Result, SecretBytes};

pub(crate) struct Lattice(pub(crate) LatticeKem);

impl Kem for Lattice {
    fn ciphertext_len(&self) -> usize {
        self.0.ciphertext_len()
    }

    fn secret_len(&self) -> usize {
        LatticeKem::SECRET_LEN
    }
}

impl Keys<dyn Public, dyn Private> for Lattice {
    fn sizes(&self) -> Sizes {
        Sizes {
            expanded: Some(Size::Exactly(self.0.expanded_len())),
            ..Sizes::exactly(self.0.public_key_len(), LatticeKem::SEED_LEN)
        }
    }

    fn public(&'static self, raw: &[u8]) -> Result<Box<dyn Public>> {
        let key = lattice_kem::public(self.0, raw).ok_or_else(|| {
            ErrorKind::InvalidKey.with("the lattice public key has a coefficient out of range")
        })?;
        Ok(Box::new(Recipient(key)))
    }

    fn generate(&'static self, random: &mut dyn Random) -> Result<Box<dyn Private>> {
        self.private(&*draw::<{ LatticeKem::SEED_LEN }>(random)?)
    }

    fn private(&'static self, seed: &[u8]) -> Result<Box<dyn Private>> {
        let array = seed
            .try_into()
            .map_err(|_| ErrorKind::InvalidKey.with("an ML-KEM seed is 64 bytes"))?;
        Ok(Box::new(Key {
            engine: lattice_kem::from_seed(self.0, array)?,
            seed: Seed::new(seed),
        }))
    }

    fn private_from_expanded(&'static self, expanded: &[u8]) -> Result<Box<dyn Private>> {
        let set = self.0;
        let public = self.public(&expanded[set.vector_len()..][..set.public_key_len()])?;
        let engine = lattice_kem::from_expanded(set, expanded).ok_or(Error::INCONSISTENT_KEY)?;

        // The stored hash covers only the public key. A changed secret vector shows in use, and
        // a coefficient that is not reduced shows in the encoding.
        let mut ciphertext = Vec::new();
        let secret = public.encapsulate(&mut System, &mut ciphertext)?;
        let works = secret.ct_eq(&*engine.decapsulate(&ciphertext)?);
        let is_canonical = engine.expanded()?.ct_eq(expanded);
        if !bool::from(works & is_canonical) {
            return Err(Error::INCONSISTENT_KEY);
        }
        let seed = Seed::absent();
        Ok(Box::new(Key { seed, engine }))
    }
}

struct Recipient(Box<dyn lattice_kem::Public>);

impl Public for Recipient {
    fn encapsulate(&self, random: &mut dyn Random, output: &mut Vec<u8>) -> Result<SecretBytes> {
        Ok(self.0.encapsulate(&*draw(random)?, output)?.to_vec().into())
    }
}

struct Key {
    seed: Seed,
    engine: Box<dyn lattice_kem::Private>,
}

impl Secret for Key {
    fn raw(&self) -> Result<Option<SecretBytes>> {
        Ok(self.seed.get())
    }

    fn expanded(&self) -> Result<Option<SecretBytes>> {
        self.engine.expanded().map(Some)
    }
}

impl Private for Key {
    fn append_public(&self, output: &mut Vec<u8>) {
        self.engine.append_public(output);
    }

    fn public(&self) -> Result<Box<dyn Public>> {
        Ok(Box::new(Recipient(self.engine.public())))
    }

    fn decapsulate(&self, ciphertext: &[u8]) -> Result<SecretBytes> {
        Ok(self.engine.decapsulate(ciphertext)?.to_vec().into())
    }
}
