//! The pairing, and its target group.

use std::ptr;

use blst::{blst_fp, blst_fp12, blst_p1_affine, blst_p2_affine};
use subtle::{Choice, ConstantTimeEq};
use zeroize::DefaultIsZeroes;

use super::curve::Point;
use super::{Element, G1, G2, MaskedCopy, Scalar};

const COEFFICIENT_LEN: usize = 48;

/// An element of Gt. The default is 1.
#[derive(Clone, Copy, Default)]
pub(crate) struct Gt(blst_fp12);

impl DefaultIsZeroes for Gt {}

impl Gt {
    /// The product of `e(left[i], right[i])`, with one Miller loop and one final exponentiation.
    /// There is none if a point is the identity, for which blst's loop gives a wrong answer.
    pub(crate) fn pairing(left: &[G1], right: &[G2]) -> Option<Self> {
        assert!(!left.is_empty() && left.len() == right.len());
        if left.iter().any(G1::is_identity) || right.iter().any(G2::is_identity) {
            return None;
        }
        let (left, right) = (G1::to_affine(left), G2::to_affine(right));
        let left_list = [left.as_ptr().cast::<blst_p1_affine>(), ptr::null()];
        let right_list = [right.as_ptr().cast::<blst_p2_affine>(), ptr::null()];
        let mut miller = blst_fp12::default();
        // SAFETY: a null second pointer tells blst that the points follow the first one in memory.
        // Both arrays hold `left.len()` transparent wrappers of blst's types.
        unsafe {
            blst::blst_miller_loop_n(
                &mut miller,
                right_list.as_ptr(),
                left_list.as_ptr(),
                left.len(),
            );
        }
        Some(Self(miller.final_exp()))
    }

    /// The product of `bases[i] ^ exponents[i]`, in constant time. The bases must be public.
    pub(crate) fn power_product(bases: &[Self; 2], exponents: &[Scalar; 2]) -> Self {
        let tables = bases.each_ref().map(Self::small_powers);
        let nibbles = exponents.each_ref().map(Scalar::nibbles);
        let mut product = Self::default();
        for position in (0..nibbles[0].len()).rev() {
            for _ in 0..4 {
                product = product.square();
            }
            for (table, nibbles) in tables.iter().zip(&nibbles) {
                let mut factor = Self::default();
                for (index, entry) in (0..).zip(table) {
                    factor.copy_if(entry, nibbles[position].ct_eq(&index));
                }
                product.0 *= factor.0;
            }
        }
        product
    }

    /// The powers 0 to 15.
    fn small_powers(&self) -> Vec<Self> {
        std::iter::successors(Some(Self::default()), |power| Some(Self(power.0 * self.0)))
            .take(16)
            .collect()
    }

    fn square(&self) -> Self {
        let mut out = *self;
        // SAFETY: both pointers come from references to the expected type.
        unsafe { blst::blst_fp12_cyclotomic_sqr(&mut out.0, &self.0) };
        out
    }

    /// The twelve coefficients, lowest first.
    fn coefficients(&self) -> impl DoubleEndedIterator<Item = &blst_fp> {
        let pairs = self.0.fp6.iter().flat_map(|half| &half.fp2);
        pairs.flat_map(|pair| &pair.fp)
    }

    fn coefficients_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut blst_fp> {
        let pairs = self.0.fp6.iter_mut().flat_map(|half| &mut half.fp2);
        pairs.flat_map(|pair| &mut pair.fp)
    }
}

impl MaskedCopy for Gt {
    fn copy_if(&mut self, other: &Self, choice: Choice) {
        for (half, other) in self.0.fp6.iter_mut().zip(&other.0.fp6) {
            for (pair, other) in half.fp2.iter_mut().zip(&other.fp2) {
                pair.copy_if(other, choice);
            }
        }
    }
}

impl Element for Gt {
    const LEN: usize = 12 * COEFFICIENT_LEN;

    /// For public values only.
    fn decode(bytes: &[u8]) -> Option<Self> {
        let mut element = Self::default();
        let (chunks, _) = bytes.as_chunks::<COEFFICIENT_LEN>();
        for (coefficient, chunk) in element.coefficients_mut().rev().zip(chunks) {
            // SAFETY: `chunk` has the 48 bytes that blst reads.
            unsafe { blst::blst_fp_from_bendian(coefficient, chunk.as_ptr()) };
        }
        // blst reduces a coefficient that is too large; encoding again shows it.
        let mut canonical = Vec::with_capacity(Self::LEN);
        element.encode(&mut canonical);
        (canonical == bytes && element.0.in_group() && element.0 != Self::default().0)
            .then_some(element)
    }

    /// Highest coefficient first, which is not the order of `blst_bendian_from_fp12`.
    fn encode(&self, out: &mut Vec<u8>) {
        for coefficient in self.coefficients().rev() {
            let start = out.len();
            out.resize(start + COEFFICIENT_LEN, 0);
            // SAFETY: the tail of `out` has the 48 bytes that blst writes.
            unsafe { blst::blst_bendian_from_fp(out[start..].as_mut_ptr(), coefficient) };
        }
    }
}
