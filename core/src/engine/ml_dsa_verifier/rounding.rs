//! From w to w1: the high bits of every coefficient, then the few that a hint corrects.

use super::encoding::Hints;
use super::lanes::{Lanes, Polynomials, within};
use super::set::{Q, Set};

/// Algorithm 40, UseHint, on every coefficient. Takes values in [0, q), and gives them in [0, m).
#[target_feature(enable = "avx2")]
pub(super) fn use_hints(set: &Set, hints: &Hints, w: &Polynomials, w1: &mut Polynomials) {
    debug_assert!(within(w, 0..Q));
    high_bits(set, w, w1);
    let m = set.m();
    for (row, positions) in hints.iter().enumerate() {
        for &position in *positions {
            let r = w[usize::from(position)].0[row];
            let r1 = &mut w1[usize::from(position)].0[row];
            // Where r1 has wrapped to 0, this is r itself, and the true r0 is r - q: negative.
            let r0 = r - *r1 * 2 * set.gamma2;
            let step = if 0 < r0 && r0 <= set.gamma2 { 1 } else { m - 1 };
            *r1 = (*r1 + step) % m;
        }
    }
    debug_assert!(within(w1, 0..m));
}

/// Algorithm 37, HighBits.
///
/// Decompose takes r0 in (-gamma2, gamma2], so r1 is x / (2 gamma2) rounded down, where
/// x = r + gamma2 - 1. Its special case is that this gives m, which becomes 0.
///
/// The reciprocal times 2 gamma2 exceeds 2^48 by less than 2^19, and x < 2^24. Their product is
/// below 2^48, so the excess never reaches the next integer, and the quotient is exact.
#[target_feature(enable = "avx2")]
fn high_bits(set: &Set, w: &Polynomials, w1: &mut Polynomials) {
    let reciprocal = (1u64 << 48).div_ceil(2 * set.gamma2 as u64);
    debug_assert!(reciprocal < 1 << 31);
    let m = set.m();
    for (r, r1) in w.iter().zip(w1) {
        let x = r.add(Lanes::all(set.gamma2 - 1));
        let quotient = x.mul_wide(reciprocal as i32).high_halves().shift_right(16);
        debug_assert!(within(&[x], 0..1 << 24) && within(&[quotient], 0..m + 1));
        *r1 = quotient.reduce_once(m);
    }
}
