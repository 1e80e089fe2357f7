//! What is drawn from a hash: the matrix A, and the challenge c.

use keccak::{Backend, BackendClosure, Keccak, ParState1600, State1600};
use shake::Shake256;
use shake::digest::{ExtendableOutput, Update, XofReader};

use super::lanes::{LANES, Lanes, N, Polynomials, transpose_squares};
use super::set::Q;

/// The 64-bit words in a block of SHAKE128.
const RATE: usize = 21;

/// Algorithm 29, SampleInBall: tau coefficients are 1 or -1, and the others 0.
pub(super) fn sample_in_ball(tau: usize, c_tilde: &[u8]) -> [i8; N] {
    let mut stream = Shake256::default().chain(c_tilde).finalize_xof();
    let (mut block, mut used) = ([0; 136], 8);
    stream.read(&mut block);
    let mut signs = u64::from_le_bytes(block.as_chunks().0[0]);

    let (mut c, mut i) = ([0; N], N - tau);
    while i < N {
        if used == block.len() {
            stream.read(&mut block);
            used = 0;
        }
        let j = usize::from(block[used]);
        used += 1;
        if j <= i {
            c[i] = c[j];
            c[j] = 1 - 2 * (signs & 1) as i8;
            signs >>= 1;
            i += 1;
        }
    }
    c
}

/// Algorithm 32, ExpandA: fills the first `rows` lanes of zeroed columns with values in [0, q).
#[target_feature(enable = "avx2")]
pub(super) fn expand_a(rho: &[u8], rows: usize, columns: &mut [Polynomials]) {
    struct Expansion<'a>(&'a [u8], usize, &'a mut [Polynomials]);

    impl BackendClosure for Expansion<'_> {
        fn call_once<B: Backend>(self) {
            // SAFETY: only the enclosing function can name this type, and it needs AVX2 too.
            unsafe { expand_with::<B>(self.0, self.1, self.2) }
        }
    }

    Keccak::new().with_backend(Expansion(rho, rows, columns));
}

/// Runs as many streams of SHAKE128 at once as the processor's permutation takes.
#[target_feature(enable = "avx2")]
fn expand_with<B: Backend>(rho: &[u8], rows: usize, columns: &mut [Polynomials]) {
    let permute = B::get_par_f1600();
    let mut states = ParState1600::<B>::default();
    let mut entries = vec![Entry::EMPTY; states.len()];
    let count = rows * columns.len();
    for first in (0..count).step_by(states.len()) {
        entries.truncate(count - first);
        for ((index, entry), state) in (first..).zip(&mut entries).zip(&mut states) {
            *state = absorb(rho, index / rows, index % rows);
            entry.filled = 0;
        }
        while entries.iter().any(|entry| entry.filled < N) {
            permute(&mut states);
            for (entry, state) in entries.iter_mut().zip(&states) {
                entry.take(state);
            }
        }
        for (index, entry) in (first..).zip(&entries) {
            let squares = columns[index / rows].as_chunks_mut::<LANES>().0;
            for (square, eight) in squares.iter_mut().zip(entry.values.as_chunks().0) {
                square[index % rows] = Lanes(*eight);
            }
        }
    }
    transpose_squares(columns.as_flattened_mut());
}

/// SHAKE128's state with its one block of input: rho, the column, the row, and the padding.
fn absorb(rho: &[u8], column: usize, row: usize) -> State1600 {
    let mut state = State1600::default();
    for (word, bytes) in state.iter_mut().zip(rho.as_chunks().0) {
        *word = u64::from_le_bytes(*bytes);
    }
    state[4] = u64::from_le_bytes([column as u8, row as u8, 0x1F, 0, 0, 0, 0, 0]);
    state[RATE - 1] = 0x80 << 56;
    state
}

/// One polynomial of A while Algorithm 30, RejNTTPoly, fills it.
#[derive(Clone)]
struct Entry {
    /// The last eight candidates may overshoot.
    values: [i32; N + LANES],
    filled: usize,
}

impl Entry {
    const EMPTY: Self = Self {
        values: [0; N + LANES],
        filled: 0,
    };

    /// Takes what it still needs from one block of output. Three words hold eight candidates.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn take(&mut self, state: &State1600) {
        let mut filled = self.filled;
        for word in (0..RATE).step_by(3) {
            if filled >= N {
                break;
            }
            let mut bytes = [0; 32];
            for (bytes, word) in bytes.as_chunks_mut().0.iter_mut().zip(&state[word..]) {
                *bytes = word.to_le_bytes();
            }
            // Algorithm 14, CoeffFromThreeBytes. It refuses about one in a thousand.
            let candidates = Lanes::from_bytes(bytes).spread_triples();
            let candidates = candidates.and(Lanes::all(0x7F_FFFF));
            if candidates.are_all_below(Q) {
                self.values[filled..filled + LANES].copy_from_slice(&candidates.0);
                filled += LANES;
            } else {
                for candidate in candidates.0.into_iter().filter(|&candidate| candidate < Q) {
                    self.values[filled] = candidate;
                    filled += 1;
                }
            }
        }
        self.filled = filled;
    }
}
