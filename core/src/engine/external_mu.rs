//! RustCrypto's ML-DSA, for the portable engine: it takes a ready-made message hash, mu.

use ml_dsa::{ExpandedSigningKey, MlDsa44, MlDsa65, MlDsa87, MlDsaParams, Signature, VerifyingKey};

use super::FAULT;
use crate::Result;
use crate::parameters::MlDsa;
use crate::sys::random::{Random, draw};

pub(crate) trait Private: Send + Sync {
    fn sign(&self, mu: &[u8], random: &mut dyn Random) -> Result<Vec<u8>>;
}

pub(crate) trait Public: Send + Sync {
    fn verifies(&self, mu: &[u8], signature: &[u8]) -> bool;
}

/// Validates nothing: s1 and s2 must be known to be in range.
pub(crate) fn private(set: MlDsa, expanded: &[u8]) -> Result<Box<dyn Private>> {
    fn of<P: MlDsaParams + 'static>(expanded: &[u8]) -> Result<Box<dyn Private>>
    where
        ExpandedSigningKey<P>: Send + Sync,
    {
        let bytes = expanded.try_into().or(Err(FAULT))?;
        #[allow(
            deprecated,
            reason = "keys without a seed exist, and callers check them"
        )]
        Ok(Box::new(ExpandedSigningKey::<P>::from_expanded(bytes)))
    }
    match set {
        MlDsa::MlDsa44 => of::<MlDsa44>(expanded),
        MlDsa::MlDsa65 => of::<MlDsa65>(expanded),
        MlDsa::MlDsa87 => of::<MlDsa87>(expanded),
    }
}

pub(crate) fn public(set: MlDsa, key: &[u8]) -> Result<Box<dyn Public>> {
    fn of<P: MlDsaParams + 'static>(key: &[u8]) -> Result<Box<dyn Public>>
    where
        VerifyingKey<P>: Send + Sync,
    {
        let bytes = key.try_into().or(Err(FAULT))?;
        Ok(Box::new(VerifyingKey::<P>::decode(bytes)))
    }
    match set {
        MlDsa::MlDsa44 => of::<MlDsa44>(key),
        MlDsa::MlDsa65 => of::<MlDsa65>(key),
        MlDsa::MlDsa87 => of::<MlDsa87>(key),
    }
}

impl<P: MlDsaParams> Private for ExpandedSigningKey<P>
where
    Self: Send + Sync,
{
    fn sign(&self, mu: &[u8], random: &mut dyn Random) -> Result<Vec<u8>> {
        let hedge = draw::<32>(random)?;
        let mu = mu.try_into().or(Err(FAULT))?;
        let signature = self.sign_mu_randomized(mu, &mut Drawn(&*hedge));
        Ok(signature.or(Err(FAULT))?.encode().to_vec())
    }
}

impl<P: MlDsaParams> Public for VerifyingKey<P>
where
    Self: Send + Sync,
{
    fn verifies(&self, mu: &[u8], signature: &[u8]) -> bool {
        match (mu.try_into(), Signature::try_from(signature)) {
            (Ok(mu), Ok(signature)) => self.verify_mu(mu, &signature),
            _ => false,
        }
    }
}

/// Random bytes already drawn, as the generator that the crate asks for. It fails when spent.
struct Drawn<'a>(&'a [u8]);

impl rand_core::TryRng for Drawn<'_> {
    type Error = crate::Error;

    fn try_next_u32(&mut self) -> Result<u32> {
        Err(FAULT)
    }

    fn try_next_u64(&mut self) -> Result<u64> {
        Err(FAULT)
    }

    fn try_fill_bytes(&mut self, buffer: &mut [u8]) -> Result<()> {
        buffer.copy_from_slice(self.0.split_off(..buffer.len()).ok_or(FAULT)?);
        Ok(())
    }
}

impl rand_core::TryCryptoRng for Drawn<'_> {}
