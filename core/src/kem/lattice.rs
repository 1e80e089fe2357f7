//! ML-KEM (FIPS 203) and Kyber keys, with the checks that the engine leaves to its caller.

use subtle::ConstantTimeEq;

use crate::engine::lattice_kem::{self, SharedSecret, constructors};
use crate::parameters::LatticeKem;
use crate::sys::random::{Random, System, draw};
use crate::{Error, ErrorKind, Result, SecretBytes};

pub(crate) struct Public(Box<dyn lattice_kem::Public>);

impl Public {
    pub(super) fn new(set: LatticeKem, raw: &[u8]) -> Result<Self> {
        (constructors(set).public)(raw).map(Self).ok_or_else(|| {
            ErrorKind::InvalidKey.with("the lattice public key has a coefficient out of range")
        })
    }

    /// Appends the ciphertext to `output`.
    pub(super) fn encapsulate(
        &self,
        random: &mut dyn Random,
        output: &mut Vec<u8>,
    ) -> Result<SharedSecret> {
        Ok(self.0.encapsulate(&*draw(random)?, output))
    }
}

pub(crate) struct Private {
    seed: Option<SecretBytes>,
    engine: Box<dyn lattice_kem::Private>,
}

impl Private {
    pub(super) fn generate(set: LatticeKem, random: &mut dyn Random) -> Result<Self> {
        Self::from_seed(set, &*draw::<{ LatticeKem::SEED_LEN }>(random)?)
    }

    pub(super) fn from_seed(set: LatticeKem, seed: &[u8]) -> Result<Self> {
        let array = seed
            .try_into()
            .map_err(|_| ErrorKind::InvalidKey.with("an ML-KEM seed is 64 bytes"))?;
        Ok(Self {
            engine: (constructors(set).from_seed)(array),
            seed: Some(seed.to_vec().into()),
        })
    }

    /// `expanded` has the right length.
    pub(super) fn from_expanded(set: LatticeKem, expanded: &[u8]) -> Result<Self> {
        let public = Public::new(set, &expanded[set.vector_len()..][..set.public_key_len()])?;
        let engine = (constructors(set).from_expanded)(expanded).ok_or(Error::INCONSISTENT_KEY)?;
        let key = Self { seed: None, engine };

        // The stored hash covers only the public key. A changed secret vector shows in use, and
        // a coefficient that is not reduced shows in the encoding.
        let mut ciphertext = Vec::new();
        let secret = public.encapsulate(&mut System, &mut ciphertext)?;
        let works = secret.ct_eq(&*key.decapsulate(&ciphertext)?);
        let is_canonical = key.expanded().ct_eq(expanded);
        if bool::from(works & is_canonical) {
            Ok(key)
        } else {
            Err(Error::INCONSISTENT_KEY)
        }
    }

    pub(super) fn seed(&self) -> Option<&SecretBytes> {
        self.seed.as_ref()
    }

    pub(super) fn expanded(&self) -> SecretBytes {
        self.engine.expanded()
    }

    /// Appends the public key's bytes to `output`.
    pub(super) fn public(&self, output: &mut Vec<u8>) -> Public {
        Public(self.engine.public(output))
    }

    pub(super) fn decapsulate(&self, ciphertext: &[u8]) -> Result<SharedSecret> {
        self.engine.decapsulate(ciphertext)
    }
}
