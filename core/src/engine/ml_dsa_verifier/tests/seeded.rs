//! Seeded signatures in bulk, good and altered.
//!
//! An altered signature is refused by right and wrong arithmetic alike, so only good ones test the
//! arithmetic. Signing is slow. Under a key whose t1 is zero, though, any z and hints can be
//! completed with the hash that our verifier computes, and then the engines must accept them.

use super::super::lanes::{Lanes, N};
use super::super::set::Set;
use super::super::{Verifier, encoding};
use super::{Judges, SETS, model};
use crate::engine::ml_dsa::{mu, portable};
use crate::parameters::MlDsa;
use crate::testing::Seeded;

/// In each round, under a new key.
const SIGNED: usize = 5;
/// In each round, under the same rho and a t1 of zero.
const COMPLETED: usize = 5;
/// Of each of those.
const ALTERED: usize = 9;
const ROUND: usize = (SIGNED + COMPLETED) * (1 + ALTERED);
/// The sets in turn: half the rounds for each gamma2, and fewest for the set that costs most.
const TURNS: [usize; 6] = [0, 1, 0, 2, 0, 1];

#[derive(Debug, Default)]
struct Counts {
    signed: usize,
    completed: usize,
    /// Altered, and refused for their encoding or the size of z.
    malformed: usize,
    /// Altered, and refused only by the final comparison.
    mismatched: usize,
}

/// Moves, repeats or drops a hint, or changes any one byte, the length, or the size of z.
fn alter(set: &Set, signature: &[u8], random: &mut Seeded) -> Vec<u8> {
    let mut altered = signature.to_vec();
    let ends = signature.len() - set.k;
    let positions = ends - set.omega;
    let hint = positions + random.below(usize::from(signature[ends + set.k - 1]).max(1));
    let change = 1 + random.below(255) as u8;
    match random.below(10) {
        0 => altered[random.below(set.c_tilde_len)] ^= 1 << random.below(8),
        1 => altered[random.below(signature.len())] ^= 1 << random.below(8),
        2 | 3 => altered[positions + random.below(set.omega)] ^= change,
        4 => altered[ends + random.below(set.k)] ^= 1 << random.below(8),
        5 => altered.swap(hint, hint + 1),
        kind @ (6 | 7) => {
            let step = if kind == 6 {
                altered.copy_within(hint..ends - 1, hint + 1);
                1
            } else {
                altered.copy_within(hint + 1..ends, hint);
                altered[ends - 1] = 0;
                -1
            };
            let later = altered[ends..].iter_mut();
            for end in later.filter(|end| usize::from(**end) > hint - positions) {
                *end = end.wrapping_add_signed(step);
            }
        }
        8 => {
            let at = set.c_tilde_len + random.below(positions - set.c_tilde_len - 4);
            altered[at..at + 4].fill([0, 0xFF][random.below(2)]);
        }
        _ if change.is_multiple_of(8) => altered.resize(random.below(signature.len() + 9), 0),
        _ => altered[positions + random.below(set.omega + set.k)] = change % 4,
    }
    if altered == signature {
        return alter(set, signature, random);
    }
    altered
}

/// A random short z and random hints, under the hash that our verifier expects of them.
fn complete(ours: &Verifier, mu: &mu::Mu, random: &mut Seeded) -> Vec<u8> {
    let set = ours.set;
    let most = i64::from(set.gamma1 - set.beta) - 1;
    let mut z = vec![[0; N]; set.l];
    let noise = random.bytes(4 * N * set.l);
    for (z, bytes) in z.as_flattened_mut().iter_mut().zip(noise.as_chunks().0) {
        *z = i64::from(u32::from_le_bytes(*bytes)) % (2 * most + 1) - most;
    }
    let (mut hints, count) = (vec![Vec::new(); set.k], random.below(set.omega + 1));
    for &[row, position] in random.bytes(2 * count).as_chunks().0 {
        hints[usize::from(row) % set.k].push(position);
    }
    for row in &mut hints {
        row.sort_unstable();
        row.dedup();
    }
    let mut signature = model::encode(set, &vec![0; set.c_tilde_len], &z, &hints);
    let parts = encoding::Signature::split(set, &signature).unwrap();
    // SAFETY: a verifier exists only on a processor that has AVX2.
    let c_tilde = unsafe { ours.expected_c_tilde(&|_| *mu, &parts) }.unwrap();
    signature[..set.c_tilde_len].copy_from_slice(&c_tilde[..set.c_tilde_len]);
    signature
}

fn is_well_formed(ours: &Verifier, signature: &[u8]) -> bool {
    encoding::Signature::split(ours.set, signature).is_some_and(|parts| {
        // SAFETY: a verifier exists only on a processor that has AVX2.
        unsafe { encoding::decode_short_z(ours.set, parts.z, &mut [Lanes::ZERO; N]) }
    })
}

fn round(set: MlDsa, random: &mut Seeded, counts: &mut Counts) {
    let private = portable::Private::from_seed(set, &random.bytes(32).try_into().unwrap()).unwrap();
    let mut without_t1 = private.public_key().to_vec();
    without_t1[32..].fill(0);
    let [real, open] = [private.public_key(), &without_t1].map(|key| Judges::new(set, key));

    for index in 0..SIGNED + COMPLETED {
        let len = random.below(200);
        let message = random.bytes(len);
        let judges = if index < SIGNED { &real } else { &open };
        let (ours, mu) = (
            judges.ours.as_ref().unwrap(),
            mu::of(&judges.tr, b"", &message),
        );
        let signature = if index < SIGNED {
            counts.signed += 1;
            private.sign(&message, b"", random).unwrap()
        } else {
            counts.completed += 1;
            complete(ours, &mu, random)
        };
        assert!(judges.verdict(&message, &signature));
        for _ in 0..ALTERED {
            let altered = alter(ours.set, &signature, random);
            assert!(!judges.verdict(&message, &altered));
            if is_well_formed(ours, &altered) {
                counts.mismatched += 1;
            } else {
                counts.malformed += 1;
            }
        }
    }
}

/// Each round has a seed of its own, so a failure can be run again alone.
fn run(rounds: std::ops::Range<usize>) -> Counts {
    let mut counts = Counts::default();
    for number in rounds {
        let mut random = Seeded::new(format!("verifier {number}").as_bytes());
        let attempt = || round(SETS[TURNS[number % TURNS.len()]], &mut random, &mut counts);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(attempt));
        assert!(outcome.is_ok(), "round {number} failed");
    }
    counts
}

#[test]
fn a_few_thousand() {
    if is_x86_feature_detected!("avx2") {
        let counts = run(0..30);
        assert!(
            counts.malformed > 500 && counts.mismatched > 500,
            "{counts:?}"
        );
    }
}

/// `PQHYBRID_SIGNATURES` says how many, and `PQHYBRID_FIRST_SIGNATURE` where to start.
#[test]
#[ignore = "tests/hardening/test_verifier.py runs it"]
fn slow_as_many_as_asked() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let first = setting("PQHYBRID_FIRST_SIGNATURE", 0) / ROUND;
    let counts = run(first..first + setting("PQHYBRID_SIGNATURES", ROUND).div_ceil(ROUND));
    println!("{counts:?}");
}
