//! The modulus check of FIPS 203, section 7.2, on a public key.
//!
//! libcrux's check decodes the key and encodes it again, which adds 3% to a key's first use.

const Q: u64 = 3329;
/// The lowest bit of every other one of four 12-bit coefficients.
const ALTERNATE: u64 = 1 | 1 << 24;

/// Whether each 12-bit coefficient is below q. `packed` is a whole number of polynomials.
pub(super) fn is_reduced(packed: &[u8]) -> bool {
    // A sum carries into the gap above its coefficient exactly if that is q or more.
    let sums = |word: u64| (word & (0xFFF * ALTERNATE)) + (0x1000 - Q) * ALTERNATE;
    let (fours, rest) = packed.as_chunks::<6>();
    let all = fours.iter().fold(0, |all, four| {
        let mut bytes = [0; 8];
        bytes[..6].copy_from_slice(four);
        let word = u64::from_le_bytes(bytes);
        all | sums(word) | sums(word >> 12)
    });
    rest.is_empty() && all & (0x1000 * ALTERNATE) == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_in_every_place_beside_the_lowest_and_the_highest() {
        for (place, neighbour) in (0..4).flat_map(|place| [(place, 0), (place, Q - 1)]) {
            for value in 0..0x1000 {
                let coefficient = |index| if index == place { value } else { neighbour };
                let word: u64 = (0..4).map(|index| coefficient(index) << (12 * index)).sum();
                assert_eq!(is_reduced(&word.to_le_bytes()[..6]), value < 3329);
            }
        }
    }
}
