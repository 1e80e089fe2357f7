//! The key derivation functions of HPKE's key schedule. Inputs come in parts, to save joining them.

use hkdf::{Hkdf, HkdfExtract};
use sha2::{Sha256, Sha384, Sha512};
use shake::digest::ExtendableOutput;
use shake::{Shake128, Shake256};
use zeroize::Zeroize;

use crate::{ErrorKind, Result, SecretBytes};

/// HKDF over one hash.
pub(crate) struct TwoStage {
    pub(crate) hash_len: usize,
    pub(crate) extract: fn(salt: &[u8], ikm: &[&[u8]]) -> SecretBytes,
    pub(crate) expand: Expand,
}

type Expand = fn(prk: &[u8], info: &[&[u8]], out: &mut [u8]) -> Result<()>;

/// An extendable-output function.
pub(crate) struct OneStage {
    pub(crate) hash_len: usize,
    pub(crate) derive: fn(input: &[&[u8]], out: &mut [u8]),
}

macro_rules! hkdf_over {
    ($hash:ty, $hash_len:literal) => {
        TwoStage {
            hash_len: $hash_len,
            extract: |salt, ikm| {
                let mut state = HkdfExtract::<$hash>::new(Some(salt));
                ikm.iter().for_each(|part| state.input_ikm(part));
                let (mut prk, _) = state.finalize();
                let kept = SecretBytes::concat(&[&prk]);
                prk.as_mut_slice().zeroize();
                kept
            },
            expand: |prk, info, out| {
                Hkdf::<$hash>::from_prk(prk)
                    .ok()
                    .and_then(|hkdf| hkdf.expand_multi_info(info, out).ok())
                    .ok_or(ErrorKind::Internal.with("HKDF refused a length"))
            },
        }
    };
}

pub(crate) const HKDF_SHA256: TwoStage = hkdf_over!(Sha256, 32);
pub(crate) const HKDF_SHA384: TwoStage = hkdf_over!(Sha384, 48);
pub(crate) const HKDF_SHA512: TwoStage = hkdf_over!(Sha512, 64);

pub(crate) const SHAKE128: OneStage = OneStage {
    hash_len: 32,
    derive: squeeze::<Shake128>,
};
pub(crate) const SHAKE256: OneStage = OneStage {
    hash_len: 64,
    derive: squeeze::<Shake256>,
};

fn squeeze<X: ExtendableOutput + Default>(input: &[&[u8]], out: &mut [u8]) {
    let mut state = X::default();
    input.iter().for_each(|part| state.update(part));
    state.finalize_xof_into(out);
}
