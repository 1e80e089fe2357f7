//! BLAKE2b as a hash and a MAC, and BLAKE2Xb.

use blake2b_simd::Params;
use blake2b_simd::many::{HashManyJob, hash_many};
use zeroize::Zeroizing;

pub(crate) const DIGEST_LEN: usize = 32;
const BLOCK_LEN: usize = 64;
/// As many blocks as AVX2 hashes side by side.
const LANES: usize = 4;
/// BLAKE2X keeps the output length in the top half of the node offset; all ones means unknown.
const UNKNOWN_LENGTH: u64 = 0xffff_ffff << 32;

/// BLAKE2b-256 of the joined `parts`: a MAC under `key`, or a plain hash if that is empty.
pub(crate) fn digest(key: &[u8], parts: &[&[u8]]) -> Zeroizing<[u8; DIGEST_LEN]> {
    hash(Params::new().key(key), parts)
}

fn hash<const N: usize>(params: &mut Params, parts: &[&[u8]]) -> Zeroizing<[u8; N]> {
    let mut state = params.hash_length(N).to_state();
    for part in parts {
        state.update(part);
    }
    let mut out = Zeroizing::new([0; N]);
    out.copy_from_slice(state.finalize().as_bytes());
    out
}

/// The output stream of BLAKE2Xb, of up to 256 GiB.
pub(crate) struct Xof {
    root: Zeroizing<[u8; BLOCK_LEN]>,
}

impl Xof {
    pub(crate) fn new(key: &[u8], parts: &[&[u8]]) -> Self {
        Self {
            root: hash(Params::new().key(key).node_offset(UNKNOWN_LENGTH), parts),
        }
    }

    /// XORs the stream, from its byte `offset` on, into `data`.
    pub(crate) fn apply(&self, offset: usize, mut data: &mut [u8]) {
        let mut params = Params::new();
        params.fanout(0).max_depth(0);
        params
            .max_leaf_length(BLOCK_LEN as u32)
            .inner_hash_length(BLOCK_LEN);
        let mut block = (offset / BLOCK_LEN) as u64;
        let mut skip = offset % BLOCK_LEN;
        while !data.is_empty() {
            let mut jobs: [_; LANES] = std::array::from_fn(|lane| {
                params.node_offset(UNKNOWN_LENGTH + block + lane as u64);
                HashManyJob::new(&params, &*self.root)
            });
            let needed = (skip + data.len()).div_ceil(BLOCK_LEN).min(LANES);
            hash_many(&mut jobs[..needed]);
            for job in &jobs[..needed] {
                let (part, rest) = data.split_at_mut(data.len().min(BLOCK_LEN - skip));
                for (byte, mask) in part.iter_mut().zip(&job.to_hash().as_array()[skip..]) {
                    *byte ^= mask;
                }
                (data, skip) = (rest, 0);
            }
            block += LANES as u64;
        }
    }
}
