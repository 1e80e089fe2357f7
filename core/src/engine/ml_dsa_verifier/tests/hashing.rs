//! Our Keccak and the sponges around it, against the `keccak` and `shake` crates.

use keccak::{Keccak, State1600};

use super::super::lanes::{N, Polynomial};
use super::super::words::WAYS;
use super::super::{expansion, permutation};
use super::model::{self, Q};
use crate::engine::ml_dsa::mu;
use crate::testing::Seeded;

#[test]
fn each_permutation_of_four_states_is_that_of_each_state() {
    if !is_x86_feature_detected!("avx2") {
        return;
    }
    let one_bit = |bit: usize| {
        let mut states = [State1600::default(); WAYS];
        states.as_flattened_mut()[bit / 64] = 1 << (bit % 64);
        states
    };
    let starts = (0..WAYS * 1600).map(one_bit);
    for mut expected in starts.chain([[[u64::MAX; 25]; WAYS]]) {
        // The second time, the states are as good as random.
        for _ in 0..2 {
            let [mut ours, mut theirs, mut chosen] = [expected; 3];
            Keccak::new().with_f1600(|permute| expected.iter_mut().for_each(permute));
            permutation::by_the_crate(&mut theirs);
            // SAFETY: the processor has AVX2.
            unsafe {
                permutation::with_avx2(&mut ours);
                permutation::permute(&mut chosen);
            }
            assert_eq!([ours, theirs, chosen], [expected; 3]);
        }
    }
}

/// The jobs then end in every order, and the padding falls in every word of a block.
#[test]
fn keys_of_any_length_beside_matrices_of_any_size() {
    if !is_x86_feature_detected!("avx2") {
        return;
    }
    let mut random = Seeded::new(b"expansion");
    for words in 4..340 {
        let (key, rows) = (random.bytes(8 * words), 1 + random.below(8));
        let mut a = vec![Polynomial([0; N]); rows * random.below(8)];
        // SAFETY: the processor has AVX2.
        let tr = unsafe { expansion::expand_a_and_hash(&key, rows, &mut a) };
        assert_eq!(tr, mu::tr(&key));
        for (index, entry) in a.iter().enumerate() {
            let candidates = model::candidates(&key[..32], index % rows, index / rows);
            let accepted = candidates.filter(|&value| value < Q);
            assert!(accepted.take(N).eq(entry.0.map(i64::from)));
        }
    }
}
