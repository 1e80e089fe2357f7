//! FIPS 204 as slowly and plainly as it is written, to build signatures that no signer would make.
//! It shares no arithmetic with the verifier. A fault here would make the engines refuse its work.

use shake::Shake128;
use shake::digest::{ExtendableOutput, Update, XofReader};

use super::super::set::Set;
use crate::engine::hash::Shake256;

pub(super) const Q: i64 = 8_380_417;
pub(super) type Polynomial = [i64; 256];

pub(super) fn power(base: i64, exponent: i64) -> i64 {
    match exponent {
        0 => 1,
        _ if exponent % 2 == 0 => power(base * base % Q, exponent / 2),
        _ => base * power(base, exponent - 1) % Q,
    }
}

/// The numbers that RejNTTPoly looks at for one entry of A.
pub(super) fn candidates(rho: &[u8], row: usize, column: usize) -> impl Iterator<Item = i64> {
    let seed = Shake128::default().chain(rho);
    let mut stream = seed.chain([column as u8, row as u8]).finalize_xof();
    std::iter::repeat_with(move || {
        let mut bytes = [0; 8];
        stream.read(&mut bytes[..3]);
        i64::from_le_bytes(bytes) % (1 << 23)
    })
}

/// An entry of A. Its transform is its values at the roots of x^256 + 1, so this interpolates.
fn entry(rho: &[u8], row: usize, column: usize) -> Polynomial {
    let values = candidates(rho, row, column).filter(|&value| value < Q);
    let mut entry = [0; 256];
    for (i, value) in (0..=u8::MAX).zip(values) {
        let inverse_root = power(1753, 512 - (2 * i64::from(i.reverse_bits()) + 1));
        let mut term = value * power(256, Q - 2) % Q;
        for coefficient in &mut entry {
            *coefficient = (*coefficient + term) % Q;
            term = term * inverse_root % Q;
        }
    }
    entry
}

pub(super) fn matrix(set: &Set, rho: &[u8]) -> Vec<Vec<Polynomial>> {
    let row = |row| (0..set.l).map(|column| entry(rho, row, column)).collect();
    (0..set.k).map(row).collect()
}

/// A row of A times z, modulo q and x^256 + 1.
pub(super) fn product(row: &[Polynomial], z: &[Polynomial]) -> Polynomial {
    let mut sum = [0; 512];
    for (a, z) in row.iter().zip(z) {
        for (shift, &z) in z.iter().enumerate().filter(|&(_, &z)| z != 0) {
            for (sum, a) in sum[shift..].iter_mut().zip(a) {
                *sum += a * z;
            }
        }
    }
    std::array::from_fn(|i| (sum[i] - sum[i + 256]).rem_euclid(Q))
}

fn decompose(set: &Set, r: i64) -> (i64, i64) {
    let gamma2 = i64::from(set.gamma2);
    let mut r0 = r % (2 * gamma2);
    if r0 > gamma2 {
        r0 -= 2 * gamma2;
    }
    if r - r0 == Q - 1 {
        (0, r0 - 1)
    } else {
        ((r - r0) / (2 * gamma2), r0)
    }
}

pub(super) fn use_hint(set: &Set, hint: bool, r: i64) -> i64 {
    let m = (Q - 1) / (2 * i64::from(set.gamma2));
    match decompose(set, r) {
        (r1, r0) if hint && r0 > 0 => (r1 + 1) % m,
        (r1, _) if hint => (r1 + m - 1) % m,
        (r1, _) => r1,
    }
}

pub(super) fn pack(values: impl IntoIterator<Item = i64>, width: usize) -> Vec<u8> {
    let (mut bytes, mut pending, mut count) = (Vec::new(), 0, 0);
    for value in values {
        assert!((0..1 << width).contains(&value));
        (pending, count) = (pending | value << count, count + width);
        while count >= 8 {
            bytes.push(pending as u8);
            (pending, count) = (pending >> 8, count - 8);
        }
    }
    bytes
}

/// The c tilde under which a verifier that computes `w` accepts.
pub(super) fn c_tilde(set: &Set, mu: &[u8], w: &[Polynomial], hints: &[Vec<u8>]) -> Vec<u8> {
    let w1 = w.iter().zip(hints).flat_map(|(w, hints)| {
        (0..=u8::MAX).map(move |i| use_hint(set, hints.contains(&i), w[usize::from(i)]))
    });
    let hash = Shake256::of(&[mu, &pack(w1, set.w1_bits())]);
    hash.finish(set.c_tilde_len).to_vec()
}

/// Writes the hints as they are given, in order or not.
pub(super) fn encode(set: &Set, c_tilde: &[u8], z: &[Polynomial], hints: &[Vec<u8>]) -> Vec<u8> {
    let z = z.as_flattened().iter().map(|z| i64::from(set.gamma1) - z);
    let (mut positions, mut ends) = (Vec::new(), Vec::new());
    for row in hints {
        positions.extend(row);
        ends.push(positions.len() as u8);
    }
    positions.resize(set.omega, 0);
    [c_tilde, &pack(z, set.z_bits()), &positions, &ends].concat()
}
