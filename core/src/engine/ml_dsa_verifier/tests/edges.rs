//! The cases that random signatures never reach.
//!
//! Under a key whose t1 is zero, w is A z whatever c is, so any z and any hints can be completed
//! to a signature whose hash matches. Such a signature stands or falls by the one check in question.

use shake::Shake256;
use shake::digest::{ExtendableOutput, Update, XofReader};

use super::super::lanes::{Lanes, N};
use super::super::set::Set;
use super::super::{ntt, rounding, sampling};
use super::model::{self, Polynomial, Q};
use super::{Judges, SETS};
use crate::engine::ml_dsa::mu;
use crate::parameters::MlDsa;
use crate::testing::Seeded;

const MESSAGE: &[u8] = b"message";

struct Forger {
    set: &'static Set,
    a: Vec<Vec<Polynomial>>,
    judges: Judges,
}

impl Forger {
    /// Every byte of the key's t1 is `t1`.
    fn new(set: MlDsa, rho: [u8; 32], t1: u8) -> Self {
        let mut key = rho.to_vec();
        key.resize(set.public_key_len(), t1);
        Self {
            set: Set::of(set),
            a: model::matrix(Set::of(set), &rho),
            judges: Judges::new(set, &key),
        }
    }

    fn for_each_set() -> [Self; 3] {
        SETS.map(|set| Self::new(set, [1; 32], 0))
    }

    fn bound(&self) -> i64 {
        (self.set.gamma1 - self.set.beta).into()
    }

    /// Zero but for one coefficient.
    fn z_with(&self, polynomial: usize, position: usize, value: i64) -> Vec<Polynomial> {
        let mut z = vec![[0; N]; self.set.l];
        z[polynomial][position] = value;
        z
    }

    fn hints_in(&self, row: usize, positions: &[u8]) -> Vec<Vec<u8>> {
        let mut hints = vec![Vec::new(); self.set.k];
        hints[row] = positions.to_vec();
        hints
    }

    fn w(&self, z: &[Polynomial]) -> Vec<Polynomial> {
        self.a.iter().map(|row| model::product(row, z)).collect()
    }

    fn forge(&self, z: &[Polynomial], hints: &[Vec<u8>]) -> Vec<u8> {
        let mu = mu::of(&self.judges.tr, b"", MESSAGE);
        let c_tilde = model::c_tilde(self.set, &mu, &self.w(z), hints);
        model::encode(self.set, &c_tilde, z, hints)
    }

    fn with_hints(&self, hints: &[Vec<u8>]) -> Vec<u8> {
        self.forge(&self.z_with(0, 0, 12345), hints)
    }

    fn without_hints(&self, z: &[Polynomial]) -> Vec<u8> {
        self.forge(z, &self.hints_in(0, &[]))
    }

    /// A short z, zero but for two coefficients, for which one coefficient of w is `target`.
    fn z_reaching(&self, row: usize, position: usize, target: i64) -> Vec<Polynomial> {
        let (a, b) = (self.a[row][0][position], self.a[row][1][position]);
        let inverse = model::power(b, Q - 2);
        let pairs = (1..).map(|u| (u, (target - a * u).rem_euclid(Q) * inverse % Q));
        let (u, v) = { pairs }.find(|&(_, v)| v < self.bound()).unwrap();
        let mut z = self.z_with(0, 0, u);
        z[1][0] = v;
        assert_eq!(self.w(&z)[row][position], target);
        z
    }

    #[track_caller]
    fn accepts(&self, signature: &[u8]) -> bool {
        let verdict = self.judges.verdict(MESSAGE, signature);
        let mu = mu::of(&self.judges.tr, b"", MESSAGE);
        let from_mu = self.judges.portable.verifies_mu(&mu, signature);
        assert_eq!(from_mu, verdict, "RustCrypto");
        verdict
    }
}

#[test]
fn z_at_its_bound_in_each_sign_and_polynomial() {
    for forger in Forger::for_each_set() {
        let (bound, gamma1) = (forger.bound(), i64::from(forger.set.gamma1));
        for polynomial in 0..forger.set.l {
            for position in [0, 37 * polynomial + 1, N - 1] {
                let accepts = |value| {
                    let z = forger.z_with(polynomial, position, value);
                    forger.accepts(&forger.without_hints(&z))
                };
                assert_eq!([bound - 1, 1 - bound].map(accepts), [true; 2]);
                assert_eq!([bound, -bound, gamma1, 1 - gamma1].map(accepts), [false; 4]);
            }
        }
    }
}

#[test]
fn z_all_zero_and_as_large_as_it_may_be() {
    for forger in Forger::for_each_set() {
        let most = forger.bound() - 1;
        for pair in [[0, 0], [most, most], [-most, -most], [most, -most]] {
            let z = vec![std::array::from_fn(|i| pair[i % 2]); forger.set.l];
            assert!(forger.accepts(&forger.without_hints(&z)));
        }
    }
}

#[test]
fn hints_that_are_unordered_or_repeated() {
    for forger in Forger::for_each_set() {
        for row in 0..forger.set.k {
            let accepts = |row_hints: &[u8]| {
                forger.accepts(&forger.with_hints(&forger.hints_in(row, row_hints)))
            };
            assert!(accepts(&[0]) && accepts(&[255]) && accepts(&[0, 1, 127, 128, 255]));
            for malformed in [&[1, 0][..], &[0, 9, 8], &[255, 0], &[0, 0], &[3, 255, 255]] {
                assert!(!accepts(malformed));
            }

            // A verifier that applied a hint each time it was named would compute this hash.
            let z = forger.z_with(0, 0, 0);
            let (twice, once) = (forger.hints_in(row, &[5, 5]), forger.hints_in(row, &[5]));
            let (mut w, mu) = (forger.w(&z), mu::of(&forger.judges.tr, b"", MESSAGE));
            w[row][5] = Q - 1 - 2 * i64::from(forger.set.gamma2);
            let c_tilde = model::c_tilde(forger.set, &mu, &w, &once);
            assert!(!forger.accepts(&model::encode(forger.set, &c_tilde, &z, &twice)));
        }
        // The order starts again with each row.
        assert!(forger.accepts(&forger.with_hints(&vec![vec![7, 9]; forger.set.k])));
    }
}

#[test]
fn as_many_hints_as_allowed_and_more() {
    for forger in Forger::for_each_set() {
        let &Set { k, omega, .. } = forger.set;
        for row in 0..k {
            let positions: Vec<u8> = (0..omega as u8).collect();
            let mut signature = forger.with_hints(&forger.hints_in(row, &positions));
            assert!(forger.accepts(&signature));
            let ends = signature.len() - k;
            for end in [omega + 1, omega + k, omega + k + 1, 255] {
                signature[ends + row..].fill(end as u8);
                assert!(!forger.accepts(&signature));
            }
        }
        // Here the first count would pass for one more position, in order, and the hash matches.
        let positions: Vec<u8> = (0..omega as u8).chain([omega as u8 + 1]).collect();
        assert!(!forger.accepts(&forger.with_hints(&forger.hints_in(0, &positions))));
    }
}

#[test]
fn counts_of_hints_that_go_down() {
    for forger in Forger::for_each_set() {
        let k = forger.set.k;
        for row in 1..k {
            // With the hint at position 0, what a lower count leaves over looks like padding.
            let good = forger.with_hints(&forger.hints_in(row - 1, &[0]));
            assert!(forger.accepts(&good));
            let at = good.len() - k + row;
            for lowered in [at..at + 1, at..good.len()] {
                let mut signature = good.clone();
                signature[lowered].fill(0);
                assert!(!forger.accepts(&signature));
            }
        }
    }
}

#[test]
fn padding_after_the_hints_that_is_not_zero() {
    for forger in Forger::for_each_set() {
        let &Set { k, omega, .. } = forger.set;
        for positions in [&[][..], &[4, 5]] {
            let good = forger.with_hints(&forger.hints_in(k - 1, positions));
            assert!(forger.accepts(&good));
            for index in positions.len()..omega {
                let mut signature = good.clone();
                signature[good.len() - k - omega + index] = 1 << (index % 8);
                assert!(!forger.accepts(&signature));
            }
        }
    }
}

#[test]
fn w_at_each_edge_of_decompose_with_and_without_a_hint() {
    for forger in Forger::for_each_set() {
        let gamma2 = i64::from(forger.set.gamma2);
        // Where r0 changes sign and where r1 steps: first at the bottom, then at the wrap-around.
        let edges = [
            0,
            gamma2,
            2 * gamma2,
            Q - 1 - 2 * gamma2,
            Q - 1 - gamma2,
            Q - 1,
        ];
        let targets = edges.iter().flat_map(|edge| [edge - 1, *edge, edge + 1]);
        for (index, target) in targets.enumerate() {
            let (row, position) = (index % forger.set.k, 15 * index);
            let z = forger.z_reaching(row, position, target.rem_euclid(Q));
            let plain = forger.without_hints(&z);
            let hinted = forger.forge(&z, &forger.hints_in(row, &[position as u8]));
            assert!(forger.accepts(&plain) && forger.accepts(&hinted));
            let (hash, rest) = (..forger.set.c_tilde_len, forger.set.c_tilde_len..);
            assert!(!forger.accepts(&[&plain[hash], &hinted[rest]].concat()));
        }
    }
}

#[test]
fn every_value_of_w_rounds_as_the_standard_says() {
    if !is_x86_feature_detected!("avx2") {
        return;
    }
    let everywhere: Vec<u8> = (0..=u8::MAX).collect();
    // The third set has the gamma2 of the second.
    for set in [MlDsa::MlDsa44, MlDsa::MlDsa65].map(Set::of) {
        for start in (0..Q).step_by(8 * N) {
            let value = |i: usize, lane: usize| (start + (8 * i + lane) as i64) % Q;
            let w = std::array::from_fn(|i| Lanes(std::array::from_fn(|j| value(i, j) as i32)));
            for (hint, positions) in [(false, &[][..]), (true, &everywhere)] {
                let mut w1 = [Lanes::ZERO; N];
                // SAFETY: the processor has AVX2.
                unsafe { rounding::use_hints(set, &[positions; 8], &w, &mut w1) };
                for (r, r1) in w.iter().zip(&w1) {
                    assert_eq!(
                        r.0.map(|r| model::use_hint(set, hint, r.into()) as i32),
                        r1.0
                    );
                }
            }
        }
    }
}

/// Equal values make every sum as large as it can be. They are the transform of a constant.
#[test]
fn the_inverse_transform_of_its_largest_inputs() {
    if !is_x86_feature_detected!("avx2") {
        return;
    }
    let values = [Q - 1, 1 - Q, Q - 2, 2 - Q, Q / 2, -Q / 2, 1, 0];
    let mut w = [Lanes(values.map(|value| value as i32)); N];
    // SAFETY: the processor has AVX2.
    unsafe { ntt::inverse(&mut w) };
    assert_eq!(
        w[0].0,
        values.map(|value| (value << 32).rem_euclid(Q) as i32)
    );
    assert!(w[1..].iter().all(|lanes| lanes.0 == [0; 8]));
}

/// Halves of opposite sign make the last difference as large as it can be, and equal ones the sum.
#[test]
fn large_inputs_come_back_from_the_inverse_transform() {
    if !is_x86_feature_detected!("avx2") {
        return;
    }
    for size in Q - 500..Q {
        let value = |i: usize, lane: usize| [size, -size][lane >> (i / 128) & 1];
        let mut w = std::array::from_fn(|i| Lanes(std::array::from_fn(|j| value(i, j) as i32)));
        // SAFETY: the processor has AVX2.
        unsafe {
            ntt::inverse(&mut w);
            ntt::forward(&mut w);
        }
        for (i, lanes) in w.iter().enumerate() {
            for (lane, &back) in lanes.0.iter().enumerate() {
                assert_eq!((i64::from(back) - (value(i, lane) << 32)) % Q, 0);
            }
        }
    }
}

/// All of t1 2^d is then q - 1. So c moves w by at most tau, and seldom changes its high bits.
#[test]
fn t1_all_ones() {
    for set in SETS {
        let forger = Forger::new(set, [2; 32], 0xFF);
        let (gamma2, tau) = (i64::from(forger.set.gamma2), forger.set.tau as i64);
        let is_steady = |r: &i64| (r % (2 * gamma2) - gamma2).abs() > tau;
        let candidates = (1..).map(|value| forger.z_with(0, 0, value));
        let steady = candidates.filter(|z| forger.w(z).as_flattened().iter().all(is_steady));
        for z in steady.take(3) {
            assert!(forger.accepts(&forger.without_hints(&z)));
        }
        // With z zero, w is c times t1 alone, and the hints show its sign.
        let z = forger.z_with(0, 0, 0);
        assert!(forger.accepts(&forger.without_hints(&z)));
        let verdicts: Vec<_> = (0..40)
            .map(|position| forger.accepts(&forger.forge(&z, &forger.hints_in(1, &[position]))))
            .collect();
        assert!(verdicts.contains(&true) && verdicts.contains(&false));
    }
}

#[test]
fn a_matrix_whose_stream_holds_q_and_the_numbers_beside_it() {
    // The second has q - 1 among the same eight candidates as one that is refused.
    for (wanted, counter) in [
        (Q - 1, 16089),
        (Q - 1, 3330438),
        (Q, 156971),
        (Q + 1, 135788),
    ] {
        let mut rho = [0; 32];
        rho[..4].copy_from_slice(&u32::to_le_bytes(counter));
        assert!(
            model::candidates(&rho, 0, 0)
                .take(N)
                .any(|value| value == wanted)
        );
        for forger in SETS.map(|set| Forger::new(set, rho, 0)) {
            assert!(forger.accepts(&forger.with_hints(&forger.hints_in(0, &[]))));
        }
    }
}

/// A real c all but never needs a second block of the hash. A larger tau always does.
#[test]
fn a_challenge_that_draws_to_the_end_of_a_block() {
    let mut random = Seeded::new(b"challenge");
    for _ in 0..50 {
        let (tau, seed) = (140, random.bytes(32));
        let mut stream = Shake256::default().chain(&seed).finalize_xof();
        let mut bytes = std::iter::repeat_with(|| {
            let mut byte = [0];
            stream.read(&mut byte);
            usize::from(byte[0])
        });
        let signs: Vec<_> = bytes.by_ref().take(8).collect();
        let mut c = [0; N];
        for (count, i) in (N - tau..N).enumerate() {
            let j = bytes.find(|&j| j <= i).unwrap();
            let sign = signs
                .get(count / 8)
                .map_or(0, |byte| byte >> (count % 8) & 1);
            c[i] = c[j];
            c[j] = [1, -1][sign];
        }
        assert_eq!(sampling::sample_in_ball(tau, &seed), c);
    }
}

#[test]
fn every_byte_of_the_hash_and_the_length_count() {
    for forger in Forger::for_each_set() {
        let good = forger.with_hints(&forger.hints_in(0, &[]));
        assert!(forger.accepts(&good));
        for index in 0..forger.set.c_tilde_len {
            let mut signature = good.clone();
            signature[index] ^= 1 << (index % 8);
            assert!(!forger.accepts(&signature));
        }
        for len in (0..good.len() + 10).filter(|&len| len != good.len()) {
            let mut signature = good.clone();
            signature.resize(len, 0);
            assert!(!forger.accepts(&signature));
        }
    }
}

#[test]
fn only_a_second_use_keeps_the_matrix() {
    let forger = Forger::new(MlDsa::MlDsa44, [1; 32], 0);
    let Some(ours) = &forger.judges.ours else {
        return;
    };
    let signature = forger.with_hints(&forger.hints_in(0, &[]));
    assert!(!forger.accepts(b"") && !ours.matrix.is_kept());
    assert!(forger.accepts(&signature) && !ours.matrix.is_kept());
    assert!(forger.accepts(&signature) && ours.matrix.is_kept());
    assert!(forger.accepts(&signature));
}
