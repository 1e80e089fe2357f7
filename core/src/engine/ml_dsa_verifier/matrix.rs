//! The expanded public key: the transforms of A and, as one more column, of -t1 2^d; and tr.

use super::lanes::{LANES, Lanes, N, Polynomial, Polynomials, Wide, transpose_squares, within};
use super::ntt::{self, FORWARD_BOUND};
use super::set::{D, Q, Set, Tr};
use super::{encoding, expansion};

/// A sum has at most seven terms from A, whose entries are below q, and one from t1. About 198 q^2.
const SUM_BOUND: i64 = (7 * Q as i64 + FORWARD_BOUND as i64) * FORWARD_BOUND as i64;
/// -1/q modulo 2^32.
const MINUS_Q_INVERSE: i32 = -58_728_449;

const _: () = assert!(Q.wrapping_mul(MINUS_Q_INVERSE) == -1);
const _: () = assert!((SUM_BOUND >> 32) + 1 + Q as i64 / 2 < Q as i64);

pub(super) struct Matrix {
    /// The l + 1 columns, one after another.
    entries: Vec<Polynomial>,
    rows: usize,
    pub(super) tr: Tr,
}

impl Matrix {
    /// `key` has the length of the set's public keys.
    #[target_feature(enable = "avx2")]
    pub(super) fn expand(set: &Set, key: &[u8]) -> Self {
        let rows = set.k;
        let mut entries = vec![Polynomial([0; N]); rows * (set.l + 1)];
        let (a, last_column) = entries.split_at_mut(rows * set.l);
        let tr = expansion::expand_a_and_hash(key, rows, a);
        debug_assert!(
            a.iter()
                .flat_map(|entry| &entry.0)
                .all(|value| (0..Q).contains(value))
        );

        let mut t1 = [Lanes::ZERO; N];
        encoding::decode_t1(key, &mut t1);
        // t1 is at most 1023, and 1023 2^d is q - 1.
        for value in &mut t1 {
            *value = Lanes::ZERO.sub(value.shift_left(D));
        }
        ntt::forward(&mut t1);
        transpose_squares(&mut t1);
        for (row, entry) in last_column.iter_mut().enumerate() {
            let eights = entry.0.as_chunks_mut().0.iter_mut();
            for (eight, square) in eights.zip(t1.as_chunks::<LANES>().0) {
                *eight = square[row].0;
            }
        }
        Self { entries, rows, tr }
    }

    /// Fills the first k lanes of a zeroed `product` with this matrix times `vector`, divided by
    /// 2^32 modulo q. They are below q in magnitude. Takes `vector` as [`ntt::forward`] gave it,
    /// and spoils it.
    #[target_feature(enable = "avx2")]
    pub(super) fn multiply(&self, vector: &mut Polynomials, product: &mut Polynomials) {
        /// As many sums as the registers hold.
        const AT_ONCE: usize = 4;

        debug_assert!(within(vector, 1 - FORWARD_BOUND..FORWARD_BOUND));
        // Vector j of square s is now coefficients 8s to 8s + 7 of polynomial j.
        transpose_squares(vector);
        for row in 0..self.rows {
            for first in (0..N / LANES).step_by(AT_ONCE) {
                let mut sums = [Wide::zero(); AT_ONCE];
                for (column, entries) in self.entries.chunks_exact(self.rows).enumerate() {
                    for (square, sum) in (first..).zip(&mut sums) {
                        let eight = Lanes(entries[row].0.as_chunks().0[square]);
                        *sum = sum.add(eight.mul_wide_each(vector[LANES * square + column]));
                    }
                }
                for (square, sum) in (first..).zip(sums) {
                    product[LANES * square + row] = montgomery_reduce(sum);
                }
            }
        }
        transpose_squares(product);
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
