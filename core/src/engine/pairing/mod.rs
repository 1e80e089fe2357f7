//! The primitives of attribute-based encryption: BLS12-381 from blst, and BLAKE2.
//!
//! Every value of these types is a member of its group: decoding checks it, and the operations
//! keep it so. blst's multiplications rely on that.

#![allow(unsafe_code)]

pub(crate) mod blake2;
mod curve;
mod fixed_base;
mod scalar;
mod target;

use std::ops::Add;

use blst::{blst_fp, blst_fp2};
use subtle::{Choice, ConditionallySelectable};

pub(crate) use curve::{G1, G2};
pub(crate) use fixed_base::FixedBase;
pub(crate) use scalar::Scalar;
pub(crate) use target::Gt;

/// A value with an encoding of fixed length.
pub(crate) trait Element: Copy + Default {
    const LEN: usize;

    /// Accepts only the canonical encoding of a member of the group, and no group's identity.
    fn decode(bytes: &[u8]) -> Option<Self>;

    /// Appends `LEN` bytes.
    fn encode(&self, out: &mut Vec<u8>);
}

/// Multiplication by a scalar, in constant time.
pub(crate) trait Scale {
    /// Its default is zero.
    type Output: Copy + Default + Add<Output = Self::Output>;

    fn scale(&self, factor: &Scalar) -> Self::Output;
}

/// Copying under a mask, for table look-ups whose index is secret.
trait MaskedCopy {
    fn copy_if(&mut self, other: &Self, choice: Choice);
}

impl MaskedCopy for blst_fp {
    #[inline]
    fn copy_if(&mut self, other: &Self, choice: Choice) {
        for (limb, other) in self.l.iter_mut().zip(&other.l) {
            limb.conditional_assign(other, choice);
        }
    }
}

impl MaskedCopy for blst_fp2 {
    #[inline]
    fn copy_if(&mut self, other: &Self, choice: Choice) {
        self.fp[0].copy_if(&other.fp[0], choice);
        self.fp[1].copy_if(&other.fp[1], choice);
    }
}
