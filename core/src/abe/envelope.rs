//! The symmetric half: the Boneh-Katz commitment, the mask and the tag.

use subtle::{Choice, ConstantTimeEq};
use zeroize::Zeroizing;

use super::ciphertext::Frame;
use crate::engine::pairing::blake2::{self, DIGEST_LEN, Xof};
use crate::engine::pairing::{Element, Gt};
use crate::{ErrorKind, Result};

pub(super) const SEED_LEN: usize = 72;

/// The public commitment to `seed`, which is the value of the Boneh-Katz leaf.
pub(super) fn id(seed: &[u8; SEED_LEN]) -> Zeroizing<[u8; DIGEST_LEN]> {
    blake2::digest(&[], &[b"id computation hash", seed])
}

pub(super) fn tag(seed: &[u8; SEED_LEN], body: &[u8]) -> Zeroizing<[u8; DIGEST_LEN]> {
    let key = blake2::digest(&[], &[b"key computation hash", seed]);
    blake2::digest(&*key, &[body])
}

/// The stream that hides the seed and the message.
pub(super) struct Mask(Xof);

impl Mask {
    pub(super) fn new(shared: &Gt) -> Self {
        let mut encoded = Zeroizing::new(Vec::with_capacity(Gt::LEN));
        shared.encode(&mut encoded);
        Self(Xof::new(&*blake2::digest(&[], &[&encoded]), &[]))
    }

    /// Writes a whole ciphertext.
    pub(super) fn seal(
        &self,
        header: &[u8],
        seed: &[u8; SEED_LEN],
        message: &[u8],
        out: &mut [u8],
    ) {
        Frame::write(
            out,
            [&*id(seed), header, seed, message],
            |envelope| self.0.apply(0, envelope),
            |body| *tag(seed, body),
        );
    }

    /// Whether the seed under this mask gives both the id and the tag. Nothing shows which failed.
    pub(super) fn authenticates(&self, frame: &Frame) -> Choice {
        let mut seed = Zeroizing::new(*frame.masked_seed);
        self.0.apply(0, &mut *seed);
        id(&seed).ct_eq(frame.id) & tag(&seed, frame.body).ct_eq(frame.tag)
    }

    /// Unmasks the message of an authenticated frame into `out`, which has its length.
    pub(super) fn open(&self, frame: &Frame, out: &mut [u8]) {
        out.copy_from_slice(frame.masked_message);
        self.0.apply(SEED_LEN, out);
    }
}

/// The first `len` bytes of a caller's buffer.
pub(super) fn output(out: &mut [u8], len: usize) -> Result<&mut [u8]> {
    let given = out.len();
    out.get_mut(..len).ok_or_else(|| {
        ErrorKind::InvalidInput.with(format!("the output needs {len} bytes, not {given}"))
    })
}
