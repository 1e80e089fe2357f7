//! The layout of a ciphertext.

use super::Policy;
use super::envelope::SEED_LEN;
use super::formula::Formula;
use super::wire::{Encoded, Parsed, Reader, matrix_len, read_all, require};
use crate::engine::pairing::blake2::DIGEST_LEN;
use crate::engine::pairing::{G1, G2};
use crate::{Error, ErrorKind, Result};

/// Starts the current form, whatever the writer's release. The legacy form has no mark, and
/// 16-bit lengths where this one has 32.
const MAGIC: &[u8] = b"v1.3.8";
const DIGEST_FIELD_LEN: usize = 2 + DIGEST_LEN;

/// The exact length of the ciphertext of `plaintext_len` bytes under `policy`.
pub fn ciphertext_len(policy: &Policy, plaintext_len: usize) -> Result<usize> {
    let body_overhead = 4 + header_len(policy.formula()) + 4 + SEED_LEN;
    plaintext_len
        .checked_add(body_overhead)
        .filter(|&body| u32::try_from(body).is_ok())
        .and_then(|body| body.checked_add(MAGIC.len() + 2 * DIGEST_FIELD_LEN + 4))
        .ok_or_else(|| {
            ErrorKind::LimitExceeded
                .with("an ABE ciphertext holds less than 4 GiB, with its policy")
        })
}

/// The exact length of the plaintext in `ciphertext`, from its outer lengths alone. It fails as
/// decryption would if those are malformed.
pub fn plaintext_len(ciphertext: &[u8]) -> Result<usize> {
    let frame = Frame::read(ciphertext).or(Err(Error::DECRYPTION_FAILED))?;
    Ok(frame.masked_message.len())
}

pub(super) fn header_len(formula: &Formula) -> usize {
    let components = formula.leaves.len() + 1;
    let negated = formula.leaves.iter().filter(|leaf| !leaf.positive).count();
    (2 + formula.encoded_len())
        + matrix_len::<G2>(4)
        + (2 + formula.slot_count() * matrix_len::<G2>(4))
        + (2 + components * matrix_len::<G1>(3))
        + (negated * matrix_len::<G1>(3) + (components - negated) * 2)
}

/// The outer parts of a ciphertext.
pub(super) struct Frame<'a> {
    pub(super) id: &'a [u8],
    /// The header and the envelope with their lengths: all that the tag covers.
    pub(super) body: &'a [u8],
    pub(super) header: &'a [u8],
    pub(super) masked_seed: &'a [u8; SEED_LEN],
    pub(super) masked_message: &'a [u8],
    pub(super) tag: &'a [u8],
}

impl<'a> Frame<'a> {
    pub(super) fn read(bytes: &'a [u8]) -> Parsed<Self> {
        let (bytes, part): (_, fn(&mut Reader<'a>) -> _) = match bytes.strip_prefix(MAGIC) {
            Some(rest) => (rest, Reader::long_field),
            None => (bytes, Reader::field),
        };
        read_all(bytes, |reader| {
            let id = reader.field()?;
            require(id.len() == DIGEST_LEN, "it does not start as one")?;
            let (body, tag) = (part(reader)?, reader.field()?);
            require(tag.len() == DIGEST_LEN, "its tag has the wrong length")?;
            let (header, envelope) = read_all(body, |body| Ok((part(body)?, part(body)?)))?;
            let (masked_seed, masked_message) = envelope
                .split_first_chunk()
                .ok_or("its envelope is too short")?;
            Ok(Self {
                id,
                body,
                header,
                masked_seed,
                masked_message,
                tag,
            })
        })
    }

    /// Fills `out`, which has the length from [`ciphertext_len`]. `mask` changes the seed and the
    /// message in place, and `tag` is given the finished body.
    pub(super) fn write(
        out: &mut [u8],
        [id, header, seed, message]: [&[u8]; 4],
        mask: impl FnOnce(&mut [u8]),
        tag: impl FnOnce(&[u8]) -> [u8; DIGEST_LEN],
    ) {
        let long = |len| {
            u32::try_from(len)
                .expect("ciphertext_len bounds it")
                .to_le_bytes()
        };
        let digest_len = (DIGEST_LEN as u16).to_le_bytes();
        let (front, rest) = out.split_at_mut(MAGIC.len() + DIGEST_FIELD_LEN + 4);
        let (body, back) = rest.split_at_mut(rest.len() - DIGEST_FIELD_LEN);
        let envelope_len = seed.len() + message.len();
        fill(front, &[MAGIC, &digest_len, id, &long(body.len())]);
        fill(
            body,
            &[
                &long(header.len()),
                header,
                &long(envelope_len),
                seed,
                message,
            ],
        );
        mask(&mut body[4 + header.len() + 4..]);
        fill(back, &[&digest_len, &tag(body)]);
    }
}

fn fill(mut out: &mut [u8], parts: &[&[u8]]) {
    for part in parts {
        let (target, rest) = out.split_at_mut(part.len());
        target.copy_from_slice(part);
        out = rest;
    }
    assert!(out.is_empty());
}

/// A ciphertext whose whole structure is sound. Its points are checked when they are used; the
/// tag covers the others, so only the author can have put a bad one there.
pub(super) struct Ciphertext<'a> {
    pub(super) frame: Frame<'a>,
    pub(super) formula: Formula,
    pub(super) c1: Encoded<'a, G2, 4>,
    /// One for each slot.
    pub(super) c2: Vec<Encoded<'a, G2, 4>>,
    /// One for each leaf, then the Boneh-Katz leaf's.
    pub(super) c3: Vec<Encoded<'a, G1, 3>>,
    /// Present for exactly the negated leaves.
    pub(super) c4: Vec<Option<Encoded<'a, G1, 3>>>,
}

impl<'a> Ciphertext<'a> {
    /// Reads for a caller that does not decrypt, and so may learn what is wrong.
    pub(super) fn inspect(bytes: &'a [u8]) -> Result<Self> {
        Self::read(bytes).map_err(|cause| {
            ErrorKind::InvalidInput.with(format!("not an ABE ciphertext: {cause}"))
        })
    }

    pub(super) fn read(bytes: &'a [u8]) -> Parsed<Self> {
        const MISMATCH: &str = "its components do not match its policy";

        let frame = Frame::read(bytes)?;
        read_all(frame.header, |reader| {
            let formula = read_all(reader.field()?, Formula::read)?;
            let c1 = reader.matrix()?;
            require(reader.u16()? == formula.slot_count(), MISMATCH)?;
            let c2 = reader.list(formula.slot_count(), Reader::matrix)?;
            require(reader.u16()? == formula.leaves.len() + 1, MISMATCH)?;
            let c3 = reader.list(formula.leaves.len() + 1, Reader::matrix)?;
            let mut c4 = Vec::with_capacity(c3.len());
            for positive in formula
                .leaves
                .iter()
                .map(|leaf| leaf.positive)
                .chain([true])
            {
                c4.push(if positive {
                    require(reader.field()?.is_empty(), MISMATCH)?;
                    None
                } else {
                    Some(reader.matrix()?)
                });
            }
            Ok(Self {
                frame,
                formula,
                c1,
                c2,
                c3,
                c4,
            })
        })
    }
}
