//! All the hashing that depends on the key alone: the matrix A, and tr.
//!
//! The permutation takes four states for little more than the price of one. Each entry of A is a
//! stream of its own, but tr is one long chain, so it takes a place beside the entries.

use std::iter::once;

use keccak::State1600;

use super::encoding::RHO_LEN;
use super::lanes::{LANES, Lanes, Polynomial};
use super::permutation;
use super::set::{Q, Tr};
use super::words::WAYS;

/// The 64-bit words in a block of SHAKE128, and in one of SHAKE256.
const RATE_128: usize = 21;
const RATE_256: usize = 17;
/// SHAKE's padding begins with this byte, and ends with the last bit of the block.
const FIRST_PADDING: u64 = 0x1F;
const LAST_PADDING: u64 = 1 << 63;

/// Algorithm 32, ExpandA, which fills `a` column by column with values in [0, q). Gives tr.
///
/// Each of the four states goes on to the next job when it is done.
#[target_feature(enable = "avx2")]
pub(super) fn expand_a_and_hash(key: &[u8], rows: usize, a: &mut [Polynomial]) -> Tr {
    let mut tr = [0; size_of::<Tr>()];
    let entries = a.iter_mut().enumerate().map(|(index, entry)| {
        let state = begin_entry(&key[..RHO_LEN], index / rows, index % rows);
        (state, Job::Entry(&mut entry.0))
    });
    let mut state = State1600::default();
    let unhashed = absorb(&mut state, key);
    let mut waiting = once((state, Job::Hash(unhashed))).chain(entries);

    let (mut states, mut jobs) = ([State1600::default(); WAYS], [const { None }; WAYS]);
    loop {
        for (job, state) in jobs.iter_mut().zip(&mut states) {
            if job.is_none()
                && let Some(next) = waiting.next()
            {
                (*state, *job) = (next.0, Some(next.1));
            }
        }
        let mut busy = (0..WAYS).filter(|&way| jobs[way].is_some());
        match (busy.next(), busy.next()) {
            (None, _) => return tr,
            (Some(alone), None) => permutation::by_the_crate(&mut states[alone..=alone]),
            _ => permutation::permute(&mut states),
        }
        for (job, state) in jobs.iter_mut().zip(&mut states) {
            *job = match job.take() {
                Some(Job::Hash(Some(unhashed))) => Some(Job::Hash(absorb(state, unhashed))),
                Some(Job::Hash(None)) => {
                    write_words(state, &mut tr);
                    None
                }
                Some(Job::Entry(empty)) => draw(state, empty).map(Job::Entry),
                None => None,
            };
        }
    }
}

/// What one of the states is being used for.
enum Job<'a> {
    /// What is left of the key, until the padding has been absorbed.
    Hash(Option<&'a [u8]>),
    /// The coefficients that are still to be drawn.
    Entry(&'a mut [i32]),
}

/// Gives SHAKE256 one block of `input`, a whole number of words. Gives back the rest, or `None` if
/// this block had the padding.
fn absorb<'a>(state: &mut State1600, input: &'a [u8]) -> Option<&'a [u8]> {
    debug_assert!(input.len().is_multiple_of(8));
    for (word, bytes) in state[..RATE_256].iter_mut().zip(input.as_chunks().0) {
        *word ^= u64::from_le_bytes(*bytes);
    }
    let rest = input.get(8 * RATE_256..);
    if rest.is_none() {
        state[input.len() / 8] ^= FIRST_PADDING;
        state[RATE_256 - 1] ^= LAST_PADDING;
    }
    rest
}

/// SHAKE128's state with its one block of input: rho, the column, the row, and the padding.
fn begin_entry(rho: &[u8], column: usize, row: usize) -> State1600 {
    let mut state = State1600::default();
    for (word, bytes) in state.iter_mut().zip(rho.as_chunks().0) {
        *word = u64::from_le_bytes(*bytes);
    }
    state[RHO_LEN / 8] = column as u64 | (row as u64) << 8 | FIRST_PADDING << 16;
    state[RATE_128 - 1] = LAST_PADDING;
    state
}

/// Algorithm 30, RejNTTPoly, on one block of output. Gives what is still empty, if anything.
#[inline]
#[target_feature(enable = "avx2")]
fn draw<'a>(state: &State1600, mut empty: &'a mut [i32]) -> Option<&'a mut [i32]> {
    // Three words hold eight candidates.
    for word in (0..RATE_128).step_by(3) {
        let mut bytes = [0; 32];
        write_words(&state[word..], &mut bytes);
        // Algorithm 14, CoeffFromThreeBytes. It refuses about one in a thousand.
        let candidates = Lanes::from_bytes(bytes).spread_triples();
        let candidates = candidates.and(Lanes::all(0x7F_FFFF));
        let mut drawn = 0;
        if empty.len() >= LANES && candidates.are_all_below(Q) {
            empty[..LANES].copy_from_slice(&candidates.0);
            drawn = LANES;
        } else {
            let accepted = candidates.0.into_iter().filter(|&candidate| candidate < Q);
            for (coefficient, candidate) in empty.iter_mut().zip(accepted) {
                *coefficient = candidate;
                drawn += 1;
            }
        }
        empty = &mut empty[drawn..];
        if empty.is_empty() {
            return None;
        }
    }
    Some(empty)
}

#[inline(always)]
fn write_words(words: &[u64], bytes: &mut [u8]) {
    for (bytes, word) in bytes.as_chunks_mut().0.iter_mut().zip(words) {
        *bytes = word.to_le_bytes();
    }
}
