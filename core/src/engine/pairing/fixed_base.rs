//! A point that is multiplied often, and earns a table of its multiples.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};
use zeroize::Zeroizing;

use super::curve::Point;
use super::{Scalar, Scale};

/// A scalar has this many digits in base 16, each from -7 to 8.
const DIGITS: usize = 64;
const ROW_LEN: usize = 8;
/// A table costs about what this many multiplications save, so a key used once builds none.
const USES_BEFORE_TABLE: usize = 16;

/// A point whose multiplication becomes over twice as fast once it has been used a few times.
/// The point may be secret: it and its table are wiped when dropped.
pub(crate) struct FixedBase<P: Point> {
    point: Zeroizing<P>,
    uses: AtomicUsize,
    /// Row i holds 1 to 8 times 16^i times the point.
    table: OnceLock<Zeroizing<Vec<P::Affine>>>,
}

impl<P: Point> FixedBase<P> {
    pub(crate) fn new(point: P) -> Self {
        Self {
            point: Zeroizing::new(point),
            uses: AtomicUsize::new(0),
            table: OnceLock::new(),
        }
    }

    /// Exactly one caller builds the table and none waits for it, so that a child forked
    /// meanwhile cannot hang.
    fn table(&self) -> Option<&[P::Affine]> {
        if self.table.get().is_none()
            && self.uses.fetch_add(1, Ordering::Relaxed) == USES_BEFORE_TABLE
        {
            self.table.get_or_init(|| multiples(*self.point));
        }
        self.table.get().map(|table| table.as_slice())
    }
}

fn multiples<P: Point>(mut unit: P) -> Zeroizing<Vec<P::Affine>> {
    let mut points = Zeroizing::new(Vec::with_capacity(DIGITS * ROW_LEN));
    for _ in 0..DIGITS {
        let mut multiple = P::default();
        for _ in 0..ROW_LEN {
            multiple = multiple + unit;
            points.push(multiple);
        }
        unit = multiple + multiple;
    }
    P::to_affine(&points)
}

impl<P: Point> Scale for FixedBase<P> {
    type Output = P;

    fn scale(&self, factor: &Scalar) -> P {
        let Some(table) = self.table() else {
            return self.point.scale(factor);
        };
        let mut sum = P::default();
        // A scalar's top nibble is at most 7, so the last digit leaves no carry.
        let mut carry = 0;
        for (row, nibble) in table.chunks_exact(ROW_LEN).zip(factor.nibbles().iter()) {
            let digit = nibble.wrapping_add(carry);
            carry = digit.wrapping_add(7) >> 4;
            let negative = Choice::from(carry);
            let magnitude = u8::conditional_select(&digit, &16u8.wrapping_sub(digit), negative);
            let mut term = P::Affine::default();
            for (index, entry) in (1..).zip(row) {
                P::copy_if(&mut term, entry, magnitude.ct_eq(&index));
            }
            sum.accumulate(&term, negative);
        }
        sum
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Element, G1, G2};
    use super::*;
    use crate::testing::Seeded;

    fn agrees_with_plain_multiplication<P: Point + Element>(point: P) {
        let encoded = |point: P| {
            let mut bytes = Vec::new();
            point.encode(&mut bytes);
            bytes
        };
        let mut random = Seeded::new(b"fixed base");
        let mut factors = vec![Scalar::default(), Scalar::one(), -Scalar::one()];
        factors.extend((1..16).map(|nibble| Scalar::reduce(&[nibble * 0x11; 31])));
        factors.extend((0..20).map(|_| Scalar::reduce(&random.bytes(64))));

        let base = FixedBase::new(point);
        for _ in 0..USES_BEFORE_TABLE {
            assert!(base.table().is_none());
        }
        assert!(base.table().is_some());
        for factor in &factors {
            assert_eq!(encoded(base.scale(factor)), encoded(point.scale(factor)));
        }
    }

    #[test]
    fn tables_agree_with_plain_multiplication() {
        agrees_with_plain_multiplication(G1::generator());
        agrees_with_plain_multiplication(G2::generator());
    }
}
