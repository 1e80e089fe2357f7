//! RSA from RustCrypto, whose temporary numbers on the heap are freed without being wiped.

use rsa::traits::{PrivateKeyParts, PublicKeyParts};
use rsa::{BoxedUint, PrivateKey, Pss, PublicKey};
use sha2::Sha256;

use crate::engine::{FAULT, rsa_crt};
use crate::parameters::RsaPadding;
use crate::sys::random::Random;
use crate::{Error, Result, SecretBytes};

/// The n, e, d, p and q of a new key of 3072 bits.
pub(crate) fn generate(random: &mut dyn Random) -> Result<[SecretBytes; 5]> {
    let key = drawing(random, |random| PrivateKey::new(random, 3072))?;
    let [p, q] = key.primes() else {
        return Err(FAULT);
    };
    let numbers: [&BoxedUint; 5] = [key.n(), key.e(), key.d(), p, q];
    Ok(numbers.map(|number| number.to_be_bytes().into_vec().into()))
}

/// DER has already made the length public.
fn number(bytes: &[u8]) -> BoxedUint {
    BoxedUint::from_be_slice_vartime(bytes)
}

pub(crate) struct Public(RsaPadding, PublicKey);

impl Public {
    pub(crate) fn new(padding: RsaPadding, n: &[u8], e: &[u8]) -> Result<Self> {
        Ok(Self(
            padding,
            PublicKey::new(number(n), number(e)).or(Err(FAULT))?,
        ))
    }

    pub(crate) fn verifies(&self, digest: &[u8], signature: &[u8]) -> bool {
        let Self(padding, key) = self;
        if *padding == RsaPadding::Pkcs15 {
            return key
                .pkcs1v15_verify_prehash::<Sha256>(digest, signature)
                .is_ok();
        }
        let longest = (key.n().bit_width() as usize - 1).div_ceil(8) - digest.len() - 2;
        [digest.len(), longest].into_iter().any(|salt_len| {
            key.verify(Pss::<Sha256>::new_with_salt(salt_len), digest, signature)
                .is_ok()
        })
    }
}

pub(crate) struct Private(RsaPadding, PrivateKey);

impl Private {
    /// Takes the numbers in PKCS#1's order. `None` if they do not agree.
    pub(crate) fn new(
        padding: RsaPadding,
        [n, e, d, p, q, dp, dq, qinv]: [&[u8]; 8],
    ) -> Option<Self> {
        // The crate ignores these three, but they are written out again.
        if !rsa_crt::are_right([dp, dq, qinv], d, p, q) {
            return None;
        }
        let import = |make: fn(_, _, _, _) -> rsa::Result<PrivateKey>| {
            make(number(n), number(e), number(d), vec![number(p), number(q)]).ok()
        };
        let key = import(PrivateKey::from_components)
            .or_else(|| import(PrivateKey::from_components_with_wide_primes))?;
        Some(Self(padding, key))
    }

    pub(crate) fn sign(&self, digest: &[u8], random: &mut dyn Random) -> Result<Vec<u8>> {
        drawing(random, |random| match self.0 {
            RsaPadding::Pkcs15 => self
                .1
                .pkcs1v15_sign_prehash_with_rng::<Sha256, _>(random, digest),
            RsaPadding::Pss => self
                .1
                .pss_sign_prehash_with_rng::<Sha256, _>(random, digest),
        })
    }
}

/// Runs `operation` with our generator, whose own error is the one returned if it fails.
pub(super) fn drawing<T>(
    random: &mut dyn Random,
    operation: impl FnOnce(&mut Generator<'_>) -> rsa::Result<T>,
) -> Result<T> {
    let mut generator = Generator {
        random,
        error: FAULT,
    };
    operation(&mut generator).or(Err(generator.error))
}

pub(super) struct Generator<'a> {
    random: &'a mut dyn Random,
    error: Error,
}

impl rand_core::TryRng for Generator<'_> {
    type Error = Error;

    fn try_next_u32(&mut self) -> Result<u32> {
        rand_core::utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64> {
        rand_core::utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, buffer: &mut [u8]) -> Result<()> {
        self.random
            .fill(buffer)
            .inspect_err(|error| self.error = error.clone())
    }
}

impl rand_core::TryCryptoRng for Generator<'_> {}
