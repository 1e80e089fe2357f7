//! The number-theoretic transform, on eight polynomials at once.

use super::lanes::{Lanes, N, Polynomials, within};
use super::set::Q;

/// What [`forward`] gives is less than this in magnitude.
pub(super) const FORWARD_BOUND: i32 = Q + 8 * PRODUCT_BOUND;
/// What [`Constant::times`] gives is less than this in magnitude: 5q/4, rounded up.
const PRODUCT_BOUND: i32 = Q + Q / 4 + 1;

/// A factor modulo q, prepared for Shoup's multiplication.
#[derive(Clone, Copy)]
struct Constant {
    /// Between -q/2 and q/2.
    value: i32,
    /// value 2^32 / q, to the nearest integer. It fits, since |value| / q < 1/2.
    ratio: i32,
}

impl Constant {
    const fn new(value: i64) -> Self {
        let q = Q as i64;
        let value = (value + q / 2).rem_euclid(q) - q / 2;
        Self {
            value: value as i32,
            ratio: ((value << 32) + q / 2).div_euclid(q) as i32,
        }
    }

    /// A number in [-q/4, 5q/4] that is x value modulo q, for any x.
    ///
    /// The ratio is off by at most 1/2 and |x| <= 2^31, so x ratio / 2^32 is within 1/4 of
    /// x value / q, and rounding it down takes off less than 1 more. The two products below wrap,
    /// but their true difference fits in 32 bits, so it comes out exact.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn times(self, x: Lanes) -> Lanes {
        let quotient = x.mul_wide(self.ratio).high_halves();
        let product = x.mul_low(Lanes::all(self.value));
        let product = product.sub(quotient.mul_low(Lanes::all(Q)));
        debug_assert!(within(&[product], -Q / 4..PRODUCT_BOUND));
        product
    }
}

/// Entry m is 1753^BitRev8(m), as in Appendix B.
static ZETAS: [Constant; N] = {
    let mut zetas = [Constant::new(0); N];
    let (mut exponent, mut power) = (0, 1);
    while exponent < N {
        zetas[(exponent as u8).reverse_bits() as usize] = Constant::new(power);
        (exponent, power) = (exponent + 1, power * 1753 % Q as i64);
    }
    zetas
};

/// Algorithm 41, NTT. Takes magnitudes below q, and gives them below [`FORWARD_BOUND`], about 11q.
#[target_feature(enable = "avx2")]
pub(super) fn forward(w: &mut Polynomials) {
    debug_assert!(within(w, 1 - Q..Q));
    forward_layer::<128>(w);
    forward_layer::<64>(w);
    forward_layer::<32>(w);
    forward_layer::<16>(w);
    forward_layer::<8>(w);
    forward_layer::<4>(w);
    forward_layer::<2>(w);
    forward_layer::<1>(w);
}

/// Adds one product to each magnitude.
#[inline]
#[target_feature(enable = "avx2")]
fn forward_layer<const LEN: usize>(w: &mut Polynomials) {
    let blocks = N / (2 * LEN);
    for block in 0..blocks {
        let (zeta, start) = (ZETAS[blocks + block], 2 * LEN * block);
        for j in start..start + LEN {
            let t = zeta.times(w[j + LEN]);
            (w[j], w[j + LEN]) = (w[j].add(t), w[j].sub(t));
        }
    }
    let bound = Q + (blocks.ilog2() as i32 + 1) * PRODUCT_BOUND;
    debug_assert!(within(w, 1 - bound..bound));
}

/// Algorithm 42, the inverse NTT, times 2^32 to undo the division in the matrix product.
/// Takes magnitudes below q, and gives values in [0, q).
#[target_feature(enable = "avx2")]
pub(super) fn inverse(w: &mut Polynomials) {
    const SCALE: Constant = Constant::new((1 << 32) / N as i64);

    debug_assert!(within(w, 1 - Q..Q));
    inverse_layer::<1>(w);
    inverse_layer::<2>(w);
    inverse_layer::<4>(w);
    inverse_layer::<8>(w);
    inverse_layer::<16>(w);
    inverse_layer::<32>(w);
    inverse_layer::<64>(w);
    inverse_layer::<128>(w);
    for value in w.iter_mut() {
        // In [3q/4, 9q/4], then in [0, 2q), then in [0, q).
        let positive = SCALE.times(*value).add(Lanes::all(Q));
        *value = positive.reduce_once(2 * Q).reduce_once(Q);
    }
    debug_assert!(within(w, 0..Q));
}

/// Takes magnitudes below LEN q to below 2 LEN q. The last bound, 256q, is just under 2^31.
#[inline]
#[target_feature(enable = "avx2")]
fn inverse_layer<const LEN: usize>(w: &mut Polynomials) {
    let blocks = N / (2 * LEN);
    for block in 0..blocks {
        let (zeta, start) = (ZETAS[2 * blocks - 1 - block], 2 * LEN * block);
        for j in start..start + LEN {
            // The standard multiplies the opposite difference by -zeta.
            (w[j], w[j + LEN]) = (w[j].add(w[j + LEN]), zeta.times(w[j + LEN].sub(w[j])));
        }
    }
    // An overflow here would not compile.
    let bound = const { 2 * LEN as i32 * Q };
    debug_assert!(within(w, 1 - bound..bound));
}
