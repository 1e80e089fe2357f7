//! Integers modulo the group order q.

use std::ops::{Add, Mul, Neg, Sub};

use blst::{blst_fr, blst_scalar};
use subtle::{Choice, ConstantTimeEq};
use zeroize::{DefaultIsZeroes, Zeroizing};

use super::{Element, Scale};

/// An integer modulo q. The default is zero.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scalar(blst_fr);

impl DefaultIsZeroes for Scalar {}

impl Scalar {
    pub(crate) fn one() -> Self {
        Self::reduce(&[1])
    }

    /// A big-endian integer of any length, reduced modulo q.
    pub(crate) fn reduce(bytes: &[u8]) -> Self {
        let mut integer = blst_scalar::default();
        // SAFETY: the pointer and the length describe `bytes`. The result only tells zero apart.
        unsafe { blst::blst_scalar_from_be_bytes(&mut integer, bytes.as_ptr(), bytes.len()) };
        Self::from_integer(&integer)
    }

    /// One round of rejection sampling. As in CIRCL, the 255 low bits of the big-endian `draw`
    /// are the Montgomery form of the result.
    pub(crate) fn from_draw(draw: &[u8; 32]) -> Option<Self> {
        let mut draw = Zeroizing::new(*draw);
        draw[0] &= 0x7f;
        let integer = below_order(&draw)?;
        let (limbs, _) = integer.b.as_chunks();
        let l = std::array::from_fn(|index| u64::from_le_bytes(limbs[index]));
        Some(Self(blst_fr { l }))
    }

    /// The multiplicative inverse, or zero for zero.
    pub(crate) fn inverse(&self) -> Self {
        let mut out = Self::default();
        // SAFETY: both pointers come from references to the expected type.
        unsafe { blst::blst_fr_inverse(&mut out.0, &self.0) };
        out
    }

    /// The 64 hexadecimal digits, least significant first.
    pub(super) fn nibbles(&self) -> Zeroizing<[u8; 64]> {
        let integer = self.to_integer();
        Zeroizing::new(std::array::from_fn(|index| {
            (integer.b[index / 2] >> (4 * (index % 2))) & 0xf
        }))
    }

    /// The little-endian integer, which wipes itself when dropped.
    pub(super) fn to_integer(self) -> blst_scalar {
        let mut integer = blst_scalar::default();
        // SAFETY: both pointers come from references to the expected types.
        unsafe { blst::blst_scalar_from_fr(&mut integer, &self.0) };
        integer
    }

    fn from_integer(integer: &blst_scalar) -> Self {
        let mut out = Self::default();
        // SAFETY: both pointers come from references to the expected types.
        unsafe { blst::blst_fr_from_scalar(&mut out.0, integer) };
        out
    }
}

fn below_order(big_endian: &[u8; 32]) -> Option<blst_scalar> {
    let mut integer = blst_scalar { b: *big_endian };
    integer.b.reverse();
    // SAFETY: the pointer comes from a reference to the expected type.
    unsafe { blst::blst_scalar_fr_check(&integer) }.then_some(integer)
}

impl Element for Scalar {
    const LEN: usize = 32;

    fn decode(bytes: &[u8]) -> Option<Self> {
        Some(Self::from_integer(&below_order(bytes.try_into().ok()?)?))
    }

    fn encode(&self, out: &mut Vec<u8>) {
        out.extend(self.to_integer().b.iter().rev());
    }
}

impl ConstantTimeEq for Scalar {
    fn ct_eq(&self, other: &Self) -> Choice {
        self.0.l.ct_eq(&other.0.l)
    }
}

impl PartialEq for Scalar {
    fn eq(&self, other: &Self) -> bool {
        self.ct_eq(other).into()
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $function:ident) => {
        impl $trait for Scalar {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                let mut out = Self::default();
                // SAFETY: all three pointers come from references to the expected type.
                unsafe { blst::$function(&mut out.0, &self.0, &other.0) };
                out
            }
        }
    };
}

operator!(Add, add, blst_fr_add);
operator!(Sub, sub, blst_fr_sub);
operator!(Mul, mul, blst_fr_mul);

impl Neg for Scalar {
    type Output = Self;

    fn neg(self) -> Self {
        Self::default() - self
    }
}

impl Scale for Scalar {
    type Output = Self;

    fn scale(&self, factor: &Scalar) -> Self {
        *self * *factor
    }
}
