//! Eight 32-bit integers side by side. All of the arithmetic's intrinsics are here.

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::Range;

pub(super) const LANES: usize = 8;
/// The coefficients of a polynomial.
pub(super) const N: usize = 256;

/// Eight polynomials: `polynomials[i].0[j]` is coefficient i of polynomial j.
pub(super) type Polynomials = [Lanes; N];

/// One polynomial, with its coefficients side by side.
#[derive(Clone)]
#[repr(align(32))]
pub(super) struct Polynomial(pub(super) [i32; N]);

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Lanes(pub(super) [i32; LANES]);

macro_rules! lane_by_lane {
    ($($(#[$doc:meta])* $name:ident = $intrinsic:ident;)*) => {$(
        $(#[$doc])*
        #[inline]
        #[target_feature(enable = "avx2")]
        pub(super) fn $name(self, other: Self) -> Self {
            Self::from_vector($intrinsic(self.vector(), other.vector()))
        }
    )*};
}

impl Lanes {
    pub(super) const ZERO: Self = Self([0; LANES]);

    #[inline(always)]
    fn vector(self) -> __m256i {
        // SAFETY: both types are 32 bytes, and any bits are valid in either.
        unsafe { transmute(self) }
    }

    #[inline(always)]
    fn from_vector(vector: __m256i) -> Self {
        // SAFETY: both types are 32 bytes, and any bits are valid in either.
        unsafe { transmute(vector) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn all(value: i32) -> Self {
        Self::from_vector(_mm256_set1_epi32(value))
    }

    /// Eight little-endian words.
    #[inline(always)]
    pub(super) fn from_bytes(bytes: [u8; 32]) -> Self {
        // SAFETY: both types are 32 bytes, and any bits are valid in either.
        unsafe { transmute(bytes) }
    }

    #[inline(always)]
    pub(super) fn to_bytes(self) -> [u8; 32] {
        // SAFETY: both types are 32 bytes, and any bits are valid in either.
        unsafe { transmute(self) }
    }

    /// The eight little-endian numbers of three bytes with which these lanes begin.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn spread_triples(self) -> Self {
        // Bytes move only within a half, so each half first gets its twelve. Index -1 gives zero.
        let words = _mm256_setr_epi32(0, 1, 2, 0, 3, 4, 5, 0);
        let bytes = _mm_setr_epi8(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1);
        let halves = _mm256_permutevar8x32_epi32(self.vector(), words);
        let bytes = _mm256_broadcastsi128_si256(bytes);
        Self::from_vector(_mm256_shuffle_epi8(halves, bytes))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn are_all_below(self, bound: i32) -> bool {
        _mm256_movemask_epi8(_mm256_cmpgt_epi32(_mm256_set1_epi32(bound), self.vector())) == -1
    }

    lane_by_lane! {
        /// Wraps.
        add = _mm256_add_epi32;
        /// Wraps.
        sub = _mm256_sub_epi32;
        /// The product modulo 2^32.
        mul_low = _mm256_mullo_epi32;
        and = _mm256_and_si256;
        or = _mm256_or_si256;
        min = _mm256_min_epi32;
        max = _mm256_max_epi32;
        /// Takes a negative value for a large one.
        min_unsigned = _mm256_min_epu32;
    }

    /// A shift by 32 gives zero.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn shift_left(self, bits: usize) -> Self {
        let bits = _mm256_set1_epi32(bits as i32);
        Self::from_vector(_mm256_sllv_epi32(self.vector(), bits))
    }

    /// Fills with zeros. A shift by 32 gives zero.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn shift_right(self, bits: usize) -> Self {
        let bits = _mm256_set1_epi32(bits as i32);
        Self::from_vector(_mm256_srlv_epi32(self.vector(), bits))
    }

    /// The exact product.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn mul_wide(self, factor: i32) -> Wide {
        self.widen().low_halves_times(factor)
    }

    /// The exact products, lane by lane.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn mul_wide_each(self, other: Self) -> Wide {
        let ([a, b], [c, d]) = (self.widen().0, other.widen().0);
        Wide([_mm256_mul_epi32(a, c), _mm256_mul_epi32(b, d)])
    }

    /// Puts each lane in the low half of a value whose high half means nothing.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn widen(self) -> Wide {
        let odd = _mm256_shuffle_epi32::<ODD_LANES>(self.vector());
        Wide([self.vector(), odd])
    }

    /// Takes [0, 2 modulus) to [0, modulus).
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn reduce_once(self, modulus: i32) -> Self {
        self.min_unsigned(self.sub(Self::all(modulus)))
    }
}

/// The shuffle that copies each odd lane over the even lane below it.
const ODD_LANES: i32 = 0b11_11_01_01;

/// Eight 64-bit integers: those of the even lanes, then those of the odd.
#[derive(Clone, Copy)]
pub(super) struct Wide([__m256i; 2]);

impl Wide {
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn zero() -> Self {
        Self([_mm256_setzero_si256(); 2])
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn add(self, other: Self) -> Self {
        let ([a, b], [c, d]) = (self.0, other.0);
        Self([_mm256_add_epi64(a, c), _mm256_add_epi64(b, d)])
    }

    /// The exact product of `factor` and each value's low 32 bits, read as a signed number.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn low_halves_times(self, factor: i32) -> Self {
        let ([even, odd], by) = (self.0, _mm256_set1_epi32(factor));
        Self([_mm256_mul_epi32(even, by), _mm256_mul_epi32(odd, by)])
    }

    /// Each value divided by 2^32, rounded down.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn high_halves(self) -> Lanes {
        let [even, odd] = self.0;
        let even = _mm256_shuffle_epi32::<ODD_LANES>(even);
        Lanes::from_vector(_mm256_blend_epi32::<0b1010_1010>(even, odd))
    }

    /// For assertions.
    pub(super) fn is_within(self, range: Range<i64>) -> bool {
        // SAFETY: both types are 64 bytes, and any bits are valid in either.
        let values: [i64; LANES] = unsafe { transmute(self.0) };
        values.iter().all(|value| range.contains(value))
    }
}

/// Transposes each square of eight vectors. If vector 8g + j held words 8g to 8g + 7 of string j,
/// vector i then holds word i of every string; and the other way round.
#[target_feature(enable = "avx2")]
pub(super) fn transpose_squares(values: &mut [Lanes]) {
    debug_assert!(values.len().is_multiple_of(LANES));
    for square in values.as_chunks_mut::<LANES>().0 {
        let mut quarters = [[_mm256_setzero_si256(); 4]; 2];
        for (quarter, &[a, b, c, d]) in quarters.iter_mut().zip(square.as_chunks().0) {
            let (a, b, c, d) = (a.vector(), b.vector(), c.vector(), d.vector());
            let (ab_low, ab_high) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
            let (cd_low, cd_high) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
            // Entry i has lane i of these four vectors, then lane i + 4 of them.
            *quarter = [
                _mm256_unpacklo_epi64(ab_low, cd_low),
                _mm256_unpackhi_epi64(ab_low, cd_low),
                _mm256_unpacklo_epi64(ab_high, cd_high),
                _mm256_unpackhi_epi64(ab_high, cd_high),
            ];
        }
        for i in 0..4 {
            let (upper, lower) = (quarters[0][i], quarters[1][i]);
            square[i] = Lanes::from_vector(_mm256_permute2x128_si256::<0x20>(upper, lower));
            square[i + 4] = Lanes::from_vector(_mm256_permute2x128_si256::<0x31>(upper, lower));
        }
    }
}

/// The least and the greatest value in each lane.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn extremes(values: &[Lanes]) -> (Lanes, Lanes) {
    let (mut least, mut greatest) = (Lanes::all(i32::MAX), Lanes::all(i32::MIN));
    for &value in values {
        (least, greatest) = (least.min(value), greatest.max(value));
    }
    (least, greatest)
}

/// For assertions.
#[target_feature(enable = "avx2")]
pub(super) fn within(values: &[Lanes], range: Range<i32>) -> bool {
    let (least, greatest) = extremes(values);
    (0..LANES).all(|lane| range.start <= least.0[lane] && greatest.0[lane] < range.end)
}
