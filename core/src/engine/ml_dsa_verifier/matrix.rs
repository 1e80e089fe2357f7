//! The expanded public key: the transforms of A and, as one more column, of -t1 2^d.

use super::lanes::{Lanes, N, Polynomials, Wide, within};
use super::ntt::{self, FORWARD_BOUND};
use super::set::{D, Q, Set};
use super::{encoding, sampling};

/// A sum has at most seven terms from A, whose entries are below q, and one from t1. About 198 q^2.
const SUM_BOUND: i64 = (7 * Q as i64 + FORWARD_BOUND as i64) * FORWARD_BOUND as i64;
/// -1/q modulo 2^32.
const MINUS_Q_INVERSE: i32 = -58_728_449;

const _: () = assert!(Q.wrapping_mul(MINUS_Q_INVERSE) == -1);
const _: () = assert!((SUM_BOUND >> 32) + 1 + Q as i64 / 2 < Q as i64);

/// The l + 1 columns, one after another, each with its rows in the lanes.
pub(super) struct Matrix(Vec<Lanes>);

impl Matrix {
    /// `key` has the length of the set's public keys.
    #[target_feature(enable = "avx2")]
    pub(super) fn expand(set: &Set, key: &[u8]) -> Self {
        let mut columns = vec![Lanes::ZERO; (set.l + 1) * N];
        let (a, t1) = columns.as_chunks_mut().0.split_at_mut(set.l);
        let t1 = &mut t1[0];

        let rho = encoding::decode_key(key, t1);
        sampling::expand_a(rho, set.k, a);
        debug_assert!(within(a.as_flattened(), 0..Q));

        // t1 is at most 1023, and 1023 2^d is q - 1.
        for value in t1.iter_mut() {
            *value = Lanes::ZERO.sub(value.shift_left(D));
        }
        ntt::forward(t1);
        Self(columns)
    }

    /// Replaces `vector`, as [`ntt::forward`] gave it, by this matrix times it, divided by 2^32
    /// modulo q. The results are below q in magnitude.
    #[target_feature(enable = "avx2")]
    pub(super) fn multiply(&self, vector: &mut Polynomials) {
        debug_assert!(within(vector, 1 - FORWARD_BOUND..FORWARD_BOUND));
        let columns: &[Polynomials] = self.0.as_chunks().0;
        for (i, entries) in vector.iter_mut().enumerate() {
            let mut sum = Wide::zero();
            for (column, &entry) in columns.iter().zip(&entries.0) {
                sum = sum.add(column[i].mul_wide(entry));
            }
            *entries = montgomery_reduce(sum);
        }
    }
}

/// sum / 2^32 modulo q. Adding the multiple of q that clears the low half makes the division exact.
/// That multiple is at most 2^31 q, so the result is at most `SUM_BOUND` / 2^32 + q/2, about 0.89q.
#[inline]
#[target_feature(enable = "avx2")]
fn montgomery_reduce(sum: Wide) -> Lanes {
    debug_assert!(sum.is_within(1 - SUM_BOUND..SUM_BOUND));
    let multiple = sum.low_halves_times(MINUS_Q_INVERSE).low_halves_times(Q);
    sum.add(multiple).high_halves()
}
