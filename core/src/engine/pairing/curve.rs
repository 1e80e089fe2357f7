//! The groups G1 and G2.

use std::ops::{Add, Neg};
use std::ptr;

use blst::{BLST_ERROR, blst_p1, blst_p1_affine, blst_p2, blst_p2_affine};
use subtle::Choice;
use zeroize::{DefaultIsZeroes, Zeroizing};

use super::{Element, MaskedCopy, Scalar, Scale};

const SCALAR_BITS: usize = 255;
/// The bits of an encoding's first byte that mean compressed, identity and sign.
const FLAGS: u8 = 0xe0;

/// What tables of multiples need of a group. Nothing here branches on a value.
pub(crate) trait Point: DefaultIsZeroes + Add<Output = Self> + Scale<Output = Self> {
    /// The compact form. Its default is the identity.
    type Affine: DefaultIsZeroes;

    /// Converts all `points` with one inversion.
    fn to_affine(points: &[Self]) -> Zeroizing<Vec<Self::Affine>>;

    fn copy_if(entry: &mut Self::Affine, other: &Self::Affine, choice: Choice);

    /// Adds `term`, or subtracts it if `negative`.
    fn accumulate(&mut self, term: &Self::Affine, negative: Choice);
}

macro_rules! group {
    (
        $(#[$doc:meta])*
        $name:ident($raw:ident), $affine_name:ident($affine:ident), $len:literal,
        $generator:ident, $add:ident, $add_affine:ident, $negate:ident, $negate_field:ident,
        $multiply:ident, $is_identity:ident, $to_affine:ident, $from_affine:ident,
        $in_group:ident, $serialize:ident, $deserialize:ident,
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default)]
        #[repr(transparent)]
        pub(crate) struct $name($raw);

        #[derive(Clone, Copy, Default)]
        #[repr(transparent)]
        pub(crate) struct $affine_name($affine);

        impl DefaultIsZeroes for $name {}
        impl DefaultIsZeroes for $affine_name {}

        impl $name {
            pub(crate) fn generator() -> Self {
                // SAFETY: blst returns a pointer to a constant.
                Self(unsafe { *blst::$generator() })
            }

            pub(super) fn is_identity(&self) -> bool {
                // SAFETY: the pointer comes from a reference to the expected type.
                unsafe { blst::$is_identity(&self.0) }
            }
        }

        impl Add for $name {
            type Output = Self;

            fn add(self, other: Self) -> Self {
                let mut out = Self::default();
                // SAFETY: all three pointers come from references to the expected type.
                unsafe { blst::$add(&mut out.0, &self.0, &other.0) };
                out
            }
        }

        impl Neg for $name {
            type Output = Self;

            fn neg(mut self) -> Self {
                // SAFETY: the pointer comes from a reference to the expected type.
                unsafe { blst::$negate(&mut self.0, true) };
                self
            }
        }

        impl Scale for $name {
            type Output = Self;

            fn scale(&self, factor: &Scalar) -> Self {
                let integer = factor.to_integer();
                let mut out = Self::default();
                // SAFETY: the points are references, and `integer` holds more than SCALAR_BITS bits.
                unsafe { blst::$multiply(&mut out.0, &self.0, integer.b.as_ptr(), SCALAR_BITS) };
                out
            }
        }

        impl Point for $name {
            type Affine = $affine_name;

            fn to_affine(points: &[Self]) -> Zeroizing<Vec<$affine_name>> {
                let mut out = Zeroizing::new(vec![$affine_name::default(); points.len()]);
                let list = [points.as_ptr().cast::<$raw>(), ptr::null()];
                // SAFETY: a null second pointer tells blst that the points follow the first one in
                // memory. Both arrays hold `points.len()` transparent wrappers of blst's types.
                unsafe { blst::$to_affine(out.as_mut_ptr().cast(), list.as_ptr(), points.len()) };
                out
            }

            #[inline]
            fn copy_if(entry: &mut $affine_name, other: &$affine_name, choice: Choice) {
                entry.0.x.copy_if(&other.0.x, choice);
                entry.0.y.copy_if(&other.0.y, choice);
            }

            fn accumulate(&mut self, term: &$affine_name, negative: Choice) {
                let (mut signed, mut minus_y) = (term.0, term.0.y);
                // SAFETY: both pointers come from references to the expected type.
                unsafe { blst::$negate_field(&mut minus_y, &term.0.y, true) };
                signed.y.copy_if(&minus_y, negative);
                let sum = self.0;
                // SAFETY: all three pointers come from references to the expected types.
                unsafe { blst::$add_affine(&mut self.0, &sum, &signed) };
            }
        }

        impl Element for $name {
            const LEN: usize = $len;

            fn decode(bytes: &[u8]) -> Option<Self> {
                // blst would also take the compressed form and the identity.
                if bytes.len() != $len || bytes[0] & FLAGS != 0 {
                    return None;
                }
                let mut affine = $affine::default();
                // SAFETY: `bytes` has the length of an uncompressed point, as checked above.
                let status = unsafe { blst::$deserialize(&mut affine, bytes.as_ptr()) };
                // SAFETY: the pointer comes from a reference to the expected type.
                if status != BLST_ERROR::BLST_SUCCESS || !unsafe { blst::$in_group(&affine) } {
                    return None;
                }
                let mut point = Self::default();
                // SAFETY: both pointers come from references to the expected types.
                unsafe { blst::$from_affine(&mut point.0, &affine) };
                // blst counts (0, 0) as on the curve, and reads it as the identity.
                (!point.is_identity()).then_some(point)
            }

            fn encode(&self, out: &mut Vec<u8>) {
                let start = out.len();
                out.resize(start + $len, 0);
                // SAFETY: the tail of `out` has the length of an uncompressed point.
                unsafe { blst::$serialize(out[start..].as_mut_ptr(), &self.0) };
            }
        }
    };
}

group! {
    /// A point of G1. The default is the identity.
    G1(blst_p1), G1Affine(blst_p1_affine), 96,
    blst_p1_generator, blst_p1_add_or_double, blst_p1_add_or_double_affine, blst_p1_cneg, blst_fp_cneg,
    blst_p1_mult, blst_p1_is_inf, blst_p1s_to_affine, blst_p1_from_affine,
    blst_p1_affine_in_g1, blst_p1_serialize, blst_p1_deserialize,
}

group! {
    /// A point of G2. The default is the identity.
    G2(blst_p2), G2Affine(blst_p2_affine), 192,
    blst_p2_generator, blst_p2_add_or_double, blst_p2_add_or_double_affine, blst_p2_cneg, blst_fp2_cneg,
    blst_p2_mult, blst_p2_is_inf, blst_p2s_to_affine, blst_p2_from_affine,
    blst_p2_affine_in_g2, blst_p2_serialize, blst_p2_deserialize,
}

impl G1 {
    /// The suite `BLS12381G1_XMD:SHA-256_SSWU_RO_` of RFC 9380.
    pub(crate) fn hash(message: &[u8], domain: &[u8]) -> Self {
        let mut out = Self::default();
        // SAFETY: each pointer and length describes a slice; the augmentation is empty.
        unsafe {
            blst::blst_hash_to_g1(
                &mut out.0,
                message.as_ptr(),
                message.len(),
                domain.as_ptr(),
                domain.len(),
                ptr::null(),
                0,
            );
        }
        out
    }
}
