//! Keccak-f[1600] (FIPS 202) on four states at once.
//!
//! With AVX-512 this is the `keccak` crate's. Without it, it is ours: on a Zen 3 the crate's AVX2
//! code takes up to twice as long, depending on where the stack happens to lie.

use keccak::{Backend, BackendClosure, Keccak, ParState1600, State1600};

use super::words::{WAYS, Words};

/// Word x + 5y of each state.
type Sliced = [Words; 25];

/// Algorithm 2 of FIPS 202: how far rho rotates each word.
const ROTATIONS: [usize; 25] = {
    let (mut rotations, mut x, mut y, mut t) = ([0; 25], 1, 0, 0);
    while t < 24 {
        rotations[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
        (x, y, t) = (y, (2 * x + 3 * y) % 5, t + 1);
    }
    rotations
};

/// Algorithms 5 and 6 of FIPS 202: a shift register gives seven bits of each round's constant.
static ROUND_CONSTANTS: [u64; 24] = {
    let (mut constants, mut register, mut t) = ([0; 24], 1u8, 0);
    while t < 7 * 24 {
        constants[t / 7] |= (register as u64 & 1) << ((1 << (t % 7)) - 1);
        (register, t) = ((register << 1) ^ ((register >> 7) * 0x71), t + 1);
    }
    constants
};

/// An array of five values, for each of which `$index` is a constant.
macro_rules! five {
    ($index:ident => $value:expr) => {
        five!($index => $value; 0 1 2 3 4)
    };
    ($index:ident => $value:expr; $($each:literal)*) => {
        [$({
            const $index: usize = $each;
            $value
        }),*]
    };
}

#[target_feature(enable = "avx2")]
pub(super) fn permute(states: &mut [State1600; WAYS]) {
    if is_x86_feature_detected!("avx512vl") {
        by_the_crate(states);
    } else {
        with_avx2(states);
    }
}

pub(super) fn by_the_crate(states: &mut [State1600]) {
    struct Permutation<'a>(&'a mut [State1600]);

    impl BackendClosure for Permutation<'_> {
        fn call_once<B: Backend>(self) {
            let (groups, rest) = ParState1600::<B>::slice_as_chunks_mut(self.0);
            groups.iter_mut().for_each(B::get_par_f1600());
            rest.iter_mut().for_each(B::get_f1600());
        }
    }

    Keccak::new().with_backend(Permutation(states));
}

#[target_feature(enable = "avx2")]
pub(super) fn with_avx2(states: &mut [State1600; WAYS]) {
    let mut buffers = [[Words::all(0); 25]; 2];
    let [mut from, mut to] = buffers.each_mut();
    Words::slice(states, from);
    let mut parities = five!(X => {
        let column = five!(Y => from[X + 5 * Y]);
        column[0].xor(column[1]).xor(column[2]).xor(column[3]).xor(column[4])
    });
    for &constant in &ROUND_CONSTANTS {
        parities = round(from, to, parities, constant);
        // Swapping the references keeps the states in memory, and the registers for one row.
        (from, to) = (to, from);
    }
    Words::unslice(from, states);
}

/// Takes the parities of the columns of `from`, and gives those of `to`.
#[inline]
#[target_feature(enable = "avx2")]
fn round(from: &Sliced, to: &mut Sliced, parities: [Words; 5], constant: u64) -> [Words; 5] {
    let theta = five!(X => parities[(X + 4) % 5].xor(parities[(X + 1) % 5].rotate_left(1)));
    let mut next = [Words::all(0); 5];
    five!(Y => {
        // Pi brings the word at (x + 3y, x) to (x, y).
        let row = five!(X => {
            const COLUMN: usize = (X + 3 * Y) % 5;
            from[COLUMN + 5 * X].xor(theta[COLUMN]).rotate_left(ROTATIONS[COLUMN + 5 * X])
        });
        five!(X => {
            let chi = row[X].xor(row[(X + 2) % 5].and_not(row[(X + 1) % 5]));
            let iota = if X + Y == 0 { chi.xor(Words::all(constant)) } else { chi };
            (to[X + 5 * Y], next[X]) = (iota, next[X].xor(iota));
        });
    });
    next
}
