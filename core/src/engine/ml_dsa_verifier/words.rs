//! The same 64-bit word of four Keccak states, side by side. All of the hash's intrinsics.

use std::arch::x86_64::*;
use std::mem::transmute;

use keccak::State1600;

/// The states that are permuted at once.
pub(super) const WAYS: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Words(__m256i);

impl Words {
    #[inline(always)]
    fn from_array(words: [u64; WAYS]) -> Self {
        // SAFETY: both types are 32 bytes, and any bits are valid in either.
        unsafe { transmute(words) }
    }

    #[inline(always)]
    fn to_array(self) -> [u64; WAYS] {
        // SAFETY: both types are 32 bytes, and any bits are valid in either.
        unsafe { transmute(self) }
    }

    #[inline(always)]
    pub(super) fn all(word: u64) -> Self {
        Self::from_array([word; WAYS])
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn xor(self, other: Self) -> Self {
        Self(_mm256_xor_si256(self.0, other.0))
    }

    /// Clears the bits that `other` has.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn and_not(self, other: Self) -> Self {
        Self(_mm256_andnot_si256(other.0, self.0))
    }

    /// By fewer than 64 bits. A shift by 64 gives zero.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn rotate_left(self, bits: usize) -> Self {
        let left = _mm256_sllv_epi64(self.0, Self::all(bits as u64).0);
        let right = _mm256_srlv_epi64(self.0, Self::all(64 - bits as u64).0);
        Self(_mm256_or_si256(left, right))
    }

    /// Gives `sliced[i]` word i of each state.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn slice(states: &[State1600; WAYS], sliced: &mut [Self; 25]) {
        for (index, square) in sliced.as_chunks_mut().0.iter_mut().enumerate() {
            let four = |way: usize| Self::from_array(states[way].as_chunks().0[index]);
            *square = transpose([four(0), four(1), four(2), four(3)]);
        }
        sliced[24] = Self::from_array([0, 1, 2, 3].map(|way| states[way][24]));
    }

    /// The reverse of [`Self::slice`].
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn unslice(sliced: &[Self; 25], states: &mut [State1600; WAYS]) {
        for (index, &square) in sliced.as_chunks().0.iter().enumerate() {
            for (state, four) in states.iter_mut().zip(transpose(square)) {
                state.as_chunks_mut().0[index] = four.to_array();
            }
        }
        for (state, last) in states.iter_mut().zip(sliced[24].to_array()) {
            state[24] = last;
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn transpose([Words(a), Words(b), Words(c), Words(d)]: [Words; WAYS]) -> [Words; WAYS] {
    let (ab_even, ab_odd) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
    let (cd_even, cd_odd) = (_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
    [
        Words(_mm256_permute2x128_si256::<0x20>(ab_even, cd_even)),
        Words(_mm256_permute2x128_si256::<0x20>(ab_odd, cd_odd)),
        Words(_mm256_permute2x128_si256::<0x31>(ab_even, cd_even)),
        Words(_mm256_permute2x128_si256::<0x31>(ab_odd, cd_odd)),
    ]
}
