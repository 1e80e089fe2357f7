//! The three numbers that speed up an RSA private key, for the formats that leave them out.
//!
//! crypto-bigint computes them in constant time, at a fixed width and on the stack.

use crypto_bigint::{NonZero, Odd, U8192};

use crate::SecretBytes;

/// d mod (p - 1), d mod (q - 1) and the inverse of q mod p, big-endian and at full width.
pub(crate) fn values(d: &[u8], p: &[u8], q: &[u8]) -> Option<[SecretBytes; 3]> {
    let (d, p, q) = (number(d)?, number(p)?, number(q)?);
    let exponent = |prime: &U8192| {
        let order = NonZero::new(prime.wrapping_sub(&U8192::ONE)).into_option()?;
        Some(d.rem(&order))
    };
    let inverse = q
        .invert_odd_mod(&Odd::new(p).into_option()?)
        .into_option()?;
    Some([exponent(&p)?, exponent(&q)?, inverse].map(|value| value.to_be_bytes().to_vec().into()))
}

#[cfg(any(test, not(feature = "aws-lc")))]
pub(super) fn are_right(stated: [&[u8]; 3], d: &[u8], p: &[u8], q: &[u8]) -> bool {
    values(d, p, q).is_some_and(|values| stated.map(widened) == values.map(Some))
}

fn number(bytes: &[u8]) -> Option<U8192> {
    Some(U8192::from_be_slice(&widened(bytes)?))
}

fn widened(bytes: &[u8]) -> Option<SecretBytes> {
    // Some formats put a zero before a number whose top bit is set.
    let bytes = match bytes {
        [0, rest @ ..] if rest.len() == U8192::BYTES => rest,
        _ => bytes,
    };
    let padding = vec![0; U8192::BYTES.checked_sub(bytes.len())?];
    Some(SecretBytes::concat(&[&padding, bytes]))
}
