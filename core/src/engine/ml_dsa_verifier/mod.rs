//! Our own verifier for ML-DSA (FIPS 204), for processors with AVX2.
//!
//! Every input is public, so it branches and indexes freely: **never give it a secret**.
//!
//! Each polynomial has its own 32-bit lane, so a vector holds one coefficient of eight
//! polynomials and the NTT needs no shuffles. With -t1 2^d as one more column of the matrix, and c
//! as one more entry of z, all of A z - c t1 2^d is one product. No set has more than eight rows
//! or columns. Lanes beyond those hold values within the same bounds, and are never read out.
//! The matrix alone keeps each polynomial in one piece, as it is drawn.
//!
//! "Algorithm" numbers are those of FIPS 204. Debug builds assert each bound that a comment states.

#![allow(unsafe_code)]

mod encoding;
mod expansion;
mod lanes;
mod matrix;
mod ntt;
mod permutation;
mod rounding;
mod sampling;
mod set;
#[cfg(all(test, feature = "aws-lc"))]
mod tests;
mod words;

use shake::Shake256;
use shake::digest::{ExtendableOutput, Update};

use super::kept::Kept;
use crate::parameters::MlDsa;
use encoding::Signature;
use lanes::{Lanes, N, Polynomials};
use matrix::Matrix;
use set::{Mu, Set, Tr};

pub(super) struct Verifier {
    set: &'static Set,
    key: Vec<u8>,
    /// 20, 36 or 64 KiB, which a key that is used once does not hold on to.
    matrix: Kept<Matrix, 2>,
}

impl Verifier {
    /// `None` if the processor lacks AVX2, or the key has the wrong length. Expands nothing.
    pub(super) fn new(set: MlDsa, key: &[u8]) -> Option<Self> {
        (is_x86_feature_detected!("avx2") && key.len() == set.public_key_len()).then(|| Self {
            set: Set::of(set),
            key: key.to_vec(),
            matrix: Kept::new(),
        })
    }

    pub(super) fn key(&self) -> &[u8] {
        &self.key
    }

    /// Algorithm 8, ML-DSA.Verify_internal, where `mu` hashes the message under tr.
    pub(super) fn verifies(&self, mu: &dyn Fn(&Tr) -> Mu, signature: &[u8]) -> bool {
        let Some(signature) = Signature::split(self.set, signature) else {
            return false;
        };
        // SAFETY: `new` makes a verifier only on a processor that has AVX2.
        let expected = unsafe { self.expected_c_tilde(mu, &signature) };
        expected.is_some_and(|expected| expected[..self.set.c_tilde_len] == *signature.c_tilde)
    }

    /// The hash of mu and w1, as long as the longest c tilde. `None` if z is too large.
    #[target_feature(enable = "avx2")]
    fn expected_c_tilde(&self, mu: &dyn Fn(&Tr) -> Mu, signature: &Signature) -> Option<[u8; 64]> {
        let set = self.set;
        // c joins z, in the lane after its last polynomial.
        let mut z: Polynomials = [Lanes::ZERO; N];
        if !encoding::decode_short_z(set, signature.z, &mut z) {
            return None;
        }
        let c = sampling::sample_in_ball(set.tau, signature.c_tilde);
        for (lanes, c) in z.iter_mut().zip(c) {
            lanes.0[set.l] = c.into();
        }

        ntt::forward(&mut z);
        let mut w: Polynomials = [Lanes::ZERO; N];
        let tr = self.matrix.with(
            || Matrix::expand(set, &self.key),
            |matrix| {
                matrix.multiply(&mut z, &mut w);
                matrix.tr
            },
        );
        ntt::inverse(&mut w);

        // z is spent, and its room is used again.
        let w1 = &mut z;
        rounding::use_hints(set, &signature.hints, &w, w1);
        let mut hash = Shake256::default().chain(mu(&tr));
        encoding::encode_w1(set, w1, |bytes| hash.update(bytes));
        let mut expected = [0; 64];
        hash.finalize_xof_into(&mut expected);
        Some(expected)
    }
}
