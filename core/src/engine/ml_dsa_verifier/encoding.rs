//! The bytes of a key, of a signature and of w1. Every refusal but the final comparison is here.

use super::lanes::{LANES, Lanes, N, Polynomials, extremes, transpose_squares, within};
use super::set::{D, Q, Set, bit_length};

pub(super) const RHO_LEN: usize = 32;
const T1_BITS: usize = bit_length(Q - 1) - D;

/// For each row, the positions of its hints, in ascending order.
pub(super) type Hints<'a> = [&'a [u8]; LANES];

/// Algorithm 23, pkDecode, for what follows rho. Gives values in [0, 1024).
#[target_feature(enable = "avx2")]
pub(super) fn decode_t1(key: &[u8], t1: &mut Polynomials) {
    unpack(&key[RHO_LEN..], T1_BITS, t1);
}

pub(super) struct Signature<'a> {
    pub(super) c_tilde: &'a [u8],
    /// Still packed.
    pub(super) z: &'a [u8],
    pub(super) hints: Hints<'a>,
}

impl<'a> Signature<'a> {
    /// Algorithm 27, sigDecode. `None` if the length is wrong or the hints are malformed.
    pub(super) fn split(set: &Set, signature: &'a [u8]) -> Option<Self> {
        let (c_tilde, rest) = signature.split_at_checked(set.c_tilde_len)?;
        let (z, rest) = rest.split_at_checked(set.l * set.z_bits() * N / 8)?;
        let (positions, ends) = rest.split_at_checked(set.omega)?;
        if ends.len() != set.k {
            return None;
        }
        let hints = decode_hints(positions, ends)?;
        Some(Self { c_tilde, z, hints })
    }
}

/// Algorithm 21, HintBitUnpack. Its checks leave each set of hints exactly one encoding.
fn decode_hints<'a>(positions: &'a [u8], ends: &[u8]) -> Option<Hints<'a>> {
    let (mut hints, mut start) = (Hints::default(), 0);
    for (row, &end) in hints.iter_mut().zip(ends) {
        let end = usize::from(end);
        if end < start || end > positions.len() {
            return None;
        }
        *row = &positions[start..end];
        if !row.is_sorted_by(|earlier, later| earlier < later) {
            return None;
        }
        start = end;
    }
    let padding = &positions[start..];
    padding.iter().all(|&byte| byte == 0).then_some(hints)
}

/// Algorithm 19, BitUnpack, which gives values in (-gamma1, gamma1].
/// Says whether all of z is below gamma1 - beta in magnitude.
#[must_use]
#[target_feature(enable = "avx2")]
pub(super) fn decode_short_z(set: &Set, packed: &[u8], z: &mut Polynomials) -> bool {
    unpack(packed, set.z_bits(), z);
    for value in z.iter_mut() {
        *value = Lanes::all(set.gamma1).sub(*value);
    }
    debug_assert!(within(z, 1 - set.gamma1..set.gamma1 + 1));
    let ((least, greatest), bound) = (extremes(z), set.gamma1 - set.beta);
    (0..set.l).all(|lane| -bound < least.0[lane] && greatest.0[lane] < bound)
}

/// Algorithm 18, SimpleBitUnpack, on up to eight polynomials of at most 20 bits a coefficient.
/// Gives values in [0, 2^bits), and zeros in the lanes left over.
#[target_feature(enable = "avx2")]
fn unpack(packed: &[u8], bits: usize, values: &mut Polynomials) {
    // A packed polynomial is `bits` pieces of 32 bytes. The last coefficient looks one word further.
    let mut words = [Lanes::ZERO; 20 * LANES + 1];
    for (lane, polynomial) in packed.as_chunks().0.chunks(bits).enumerate() {
        for (piece, bytes) in polynomial.iter().enumerate() {
            words[piece * LANES + lane] = Lanes::from_bytes(*bytes);
        }
    }
    // Now each lane is one polynomial's string of bits.
    transpose_squares(&mut words[..bits * LANES]);
    let mask = Lanes::all((1 << bits) - 1);
    for (i, value) in values.iter_mut().enumerate() {
        let (word, shift) = (i * bits / 32, i * bits % 32);
        let low = words[word].shift_right(shift);
        *value = low.or(words[word + 1].shift_left(32 - shift)).and(mask);
    }
}

/// Algorithm 28, w1Encode, which hands `write` one row at a time. Takes values in [0, m).
#[target_feature(enable = "avx2")]
pub(super) fn encode_w1(set: &Set, w1: &Polynomials, mut write: impl FnMut(&[u8])) {
    const MOST_BITS: usize = 6;

    let bits = set.w1_bits();
    debug_assert!(within(w1, 0..1 << bits));
    // The reverse of `unpack`.
    let mut words = [Lanes::ZERO; MOST_BITS * LANES + 1];
    for (i, value) in w1.iter().enumerate() {
        let (word, shift) = (i * bits / 32, i * bits % 32);
        words[word] = words[word].or(value.shift_left(shift));
        words[word + 1] = value.shift_right(32 - shift);
    }
    transpose_squares(&mut words[..bits * LANES]);
    let row = &mut [[0; 32]; MOST_BITS][..bits];
    for lane in 0..set.k {
        for (piece, bytes) in row.iter_mut().enumerate() {
            *bytes = words[piece * LANES + lane].to_bytes();
        }
        write(row.as_flattened());
    }
}
