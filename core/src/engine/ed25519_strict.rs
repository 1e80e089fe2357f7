//! Ed25519 verification, under one rule in every build: that of ed25519-dalek's `verify_strict`.
//!
//! The curve's arithmetic is all dalek's. Calling it directly saves decompressing R, and lets a key
//! that is used again halve the doublings.

use curve25519_dalek::edwards::{CompressedEdwardsY, EdwardsPoint};
use curve25519_dalek::scalar::{HalfWidthScalar, Scalar};
use sha2::{Digest, Sha512};

use super::kept::Kept;

pub(crate) struct Public {
    /// As it was given, which is what gets hashed.
    encoded: CompressedEdwardsY,
    minus_a: EdwardsPoint,
    /// 2^128 times `minus_a`.
    shifted: Kept<EdwardsPoint, 2>,
}

impl Public {
    /// Refuses points of small order, under which anyone can sign.
    pub(crate) fn new(point: &[u8]) -> Option<Self> {
        let encoded = CompressedEdwardsY::from_slice(point).ok()?;
        let a = encoded.decompress()?;
        (!a.is_small_order()).then(|| Self {
            encoded,
            minus_a: -a,
            shifted: Kept::new(),
        })
    }

    /// S is below the group's order, and R is the one encoding of S B - k A, whose order is not small.
    pub(crate) fn verifies(&self, message: &[u8], signature: &[u8]) -> bool {
        let ([r, s], []) = signature.as_chunks::<32>() else {
            return false;
        };
        let Some(s) = Scalar::from_canonical_bytes(*s).into_option() else {
            return false;
        };
        let hash = Sha512::new_with_prefix(r).chain_update(self.encoded.as_bytes());
        let k = Scalar::from_bytes_mod_order_wide(&hash.chain_update(message).finalize().into());
        let expected = self.combine(&k, &s);
        expected.compress().as_bytes() == r && !expected.is_small_order()
    }

    /// S B - k A. Splitting k as an integer is exact even if A has a component of small order.
    fn combine(&self, k: &Scalar, s: &Scalar) -> EdwardsPoint {
        let whole = |k, s| EdwardsPoint::vartime_double_scalar_mul_basepoint(k, &self.minus_a, s);
        let two_to_128 = Scalar::from(u128::MAX) + Scalar::ONE;
        let Some(shifted) = self.shifted.get(|| whole(&two_to_128, &Scalar::ZERO)) else {
            return whole(k, s);
        };
        let half = |index: usize| HalfWidthScalar::from_bytes(k.as_bytes().as_chunks().0[index]);
        let (low, high) = (half(0), half(1));
        EdwardsPoint::vartime_triple_scalar_mul_basepoint(&low, &self.minus_a, &high, shifted, s)
    }
}

#[cfg(test)]
mod tests {
    use curve25519_dalek::constants::EIGHT_TORSION;
    use ed25519_dalek::{Signature, VerifyingKey};

    use super::*;
    use crate::testing::Seeded;

    /// The verdict that `verify_strict` gives, and that we give on a key's first three uses.
    #[track_caller]
    fn verdict(key: &[u8; 32], message: &[u8], signature: &[u8]) -> bool {
        let expected = Signature::from_slice(signature)
            .and_then(|signature| VerifyingKey::from_bytes(key)?.verify_strict(message, &signature))
            .is_ok();
        let ours = Public::new(key).unwrap();
        assert_eq!(
            [(); 3].map(|()| ours.verifies(message, signature)),
            [expected; 3]
        );
        expected
    }

    fn scalar(random: &mut Seeded) -> Scalar {
        Scalar::from_bytes_mod_order_wide(&random.bytes(64).try_into().unwrap())
    }

    /// Signs with whatever bytes are given for the key and for R.
    fn sign(a: Scalar, key: &[u8; 32], nonce: Scalar, r: &[u8; 32], message: &[u8]) -> Vec<u8> {
        let hash = Sha512::digest([r, key, message].concat());
        let s = nonce + Scalar::from_bytes_mod_order_wide(&hash.into()) * a;
        [*r, s.to_bytes()].concat()
    }

    fn point(multiple: Scalar, torsion: EdwardsPoint) -> [u8; 32] {
        (EdwardsPoint::mul_base(&multiple) + torsion).compress().0
    }

    #[test]
    fn keys_and_nonces_with_each_component_of_small_order() {
        let mut random = Seeded::new(b"torsion");
        for in_key in EIGHT_TORSION {
            let (a, mut accepted) = (scalar(&mut random), 0);
            let key = point(a, in_key);
            for in_r in EIGHT_TORSION.repeat(8) {
                let (nonce, message) = (scalar(&mut random), random.bytes(20));
                let signature = sign(a, &key, nonce, &point(nonce, in_r), &message);
                accepted += usize::from(verdict(&key, &message, &signature));
                // One time in eight the equation holds, and only the order of R is wrong.
                let small = sign(a, &key, Scalar::ZERO, &in_r.compress().0, &message);
                assert!(!verdict(&key, &message, &small));
            }
            assert!((1..32).contains(&accepted));
        }
    }

    #[test]
    fn altered_signatures() {
        let mut random = Seeded::new(b"altered");
        let (a, nonce, zero) = (scalar(&mut random), scalar(&mut random), EIGHT_TORSION[0]);
        let (key, mut r) = (point(a, zero), point(nonce, zero));
        let good = sign(a, &key, nonce, &r, b"");
        assert!(verdict(&key, b"", &good) && !verdict(&key, b"another", &good));
        for bit in 0..512 {
            let mut signature = good.clone();
            signature[bit / 8] ^= 1 << (bit % 8);
            assert!(!verdict(&key, b"", &signature));
        }
        for len in [0, 32, 63, 65, 96] {
            let mut signature = good.clone();
            signature.resize(len, 0);
            assert!(!verdict(&key, b"", &signature));
        }

        // S plus the group's order, as S + (order - 1) + 1.
        let (mut unreduced, mut carry) = (good, 1);
        for (byte, addend) in unreduced[32..].iter_mut().zip((-Scalar::ONE).to_bytes()) {
            let sum = u16::from(*byte) + u16::from(addend) + carry;
            (*byte, carry) = (sum as u8, sum >> 8);
        }
        assert!(!verdict(&key, b"", &unreduced));
        // The equation gives -R.
        r[31] ^= 0x80;
        assert!(!verdict(&key, b"", &sign(a, &key, nonce, &r, b"")));
    }

    #[test]
    fn the_same_keys_are_refused() {
        let near = |first, middle, last| [&[first][..], &[middle; 30], &[last]].concat();
        let mut keys = EIGHT_TORSION
            .map(|point| point.compress().0.to_vec())
            .to_vec();
        for first in 0..=u8::MAX {
            keys.extend(
                [(0, 0), (0, 0x80), (0xFF, 0x7F), (0xFF, 0xFF)]
                    .map(|(middle, last)| near(first, middle, last)),
            );
        }
        keys.extend([vec![9; 31], vec![9; 33]]);
        for key in keys {
            let expected = VerifyingKey::try_from(&key[..]).is_ok_and(|key| !key.is_weak());
            assert_eq!(Public::new(&key).is_some(), expected);
        }
    }
}
