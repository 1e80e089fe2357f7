//! Our own handling of secrets. A slow test runs these under valgrind, where
//! a branch or an address that depends on a marked value is an error.

use std::hint::black_box;

use super::{Authority, MESSAGE};
use crate::abe::Policy;
use crate::abe::ciphertext::Ciphertext;
use crate::abe::envelope::Mask;
use crate::engine::pairing::{Element, FixedBase, G1, G2, Gt, Scalar, Scale};
use crate::sys::memcheck::{mark_public, mark_secret};
use crate::testing::Seeded;

fn secret<T>(mut value: T) -> T {
    mark_secret(&mut value);
    value
}

/// Encodes a result that was computed from secrets.
fn reveal(mut element: impl Element) -> Vec<u8> {
    mark_public(&mut element);
    let mut bytes = Vec::new();
    element.encode(&mut bytes);
    bytes
}

#[test]
fn exponentiation() {
    let (g1, g2) = (G1::generator(), G2::generator());
    let [a, b] = [b"first", b"other"].map(|seed| Scalar::reduce(&Seeded::new(seed).bytes(64)));
    let base = Gt::pairing(&[g1], &[g2]).unwrap();
    let power = Gt::power_product(&[base; 2], &secret([a, b]));
    assert_eq!(
        reveal(power),
        reveal(Gt::pairing(&[g1.scale(&(a + b))], &[g2]).unwrap())
    );
}

#[test]
fn table_multiplication() {
    let factor = Scalar::reduce(&Seeded::new(b"factor").bytes(64));
    let (g1, g2) = (G1::generator(), G2::generator());
    let (table1, table2) = (FixedBase::new(secret(g1)), FixedBase::new(secret(g2)));
    for _ in 0..20 {
        black_box((table1.scale(&factor), table2.scale(&factor)));
    }
    assert_eq!(
        reveal(table1.scale(&secret(factor))),
        reveal(g1.scale(&factor))
    );
    assert_eq!(
        reveal(table2.scale(&secret(factor))),
        reveal(g2.scale(&factor))
    );
}

#[test]
fn sharing() {
    let policy = Policy::parse("a:1 and b:1").unwrap();
    let whole = [Scalar::one(); 2];
    let shares = policy
        .formula()
        .share(&secret(whole), &mut Seeded::new(b"shares"))
        .unwrap();
    assert_eq!(
        reveal(shares[0][0] + shares[1][0] + shares[2][0]),
        reveal(whole[0])
    );
}

#[test]
fn tag_check_and_unmasking() {
    let mut authority = Authority::new("secrets");
    let (key, bytes) = (authority.issue(&[("a", "1")]), authority.encrypt("a:1"));
    let ciphertext = Ciphertext::read(&bytes).unwrap();
    for (leaves, genuine) in [(&[0][..], true), (&[], false)] {
        let mask = Mask::new(&secret(*key.decapsulate(&ciphertext, leaves).unwrap()));
        let mut verdict = mask.authenticates(&ciphertext.frame);
        let mut plaintext = [0; MESSAGE.len()];
        mask.open(&ciphertext.frame, &mut plaintext);
        mark_public(&mut verdict);
        mark_public(&mut plaintext);
        assert_eq!((verdict.into(), plaintext == MESSAGE), (genuine, genuine));
    }
}

/// Shows that the marks work.
#[test]
#[ignore = "a leak on purpose, for valgrind to find"]
fn slow_control_with_a_secret_index() {
    let table = black_box([1u8; 256]);
    assert_eq!(black_box(table[usize::from(secret(3u8))]), 1);
}
