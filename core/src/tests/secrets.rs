//! Our own handling of secrets. A slow test runs these under valgrind, where a branch or an
//! address that depends on a marked value is an error.

use subtle::ConstantTimeEq;

use crate::kem::dhkem;
use crate::parameters::MlDsa;
use crate::registry::Scheme;
use crate::signature::ml_dsa;
use crate::sys::memcheck::{mark_public, mark_secret};
use crate::testing::Seeded;
use crate::{Algorithm, SecretBytes, kem};

/// `compute` gives the same bytes whether or not its input is marked.
fn check(len: usize, compute: impl Fn(&[u8]) -> SecretBytes) {
    let mut input = Seeded::new(b"secret").bytes(len);
    let expected = compute(&input);
    mark_secret(&mut input[..]);
    let mut output = compute(&input);
    mark_public(output.as_mut_slice());
    assert_eq!(output, expected);
}

#[test]
fn combiners() {
    for row in Algorithm::all() {
        match row.scheme {
            Scheme::Kem(kem::Scheme::Hybrid(hybrid)) => {
                check(64, |both| {
                    hybrid.combine(&both[..32], &both[32..], b"share", b"key")
                });
            }
            Scheme::Kem(kem::Scheme::Dh(curve)) => {
                check(32, |agreed| {
                    dhkem::derive(curve, agreed, b"share", b"key").unwrap()
                });
            }
            _ => {}
        }
    }
}

#[test]
fn comparison() {
    check(64, |both| {
        vec![both[..32].ct_eq(&both[32..]).unwrap_u8()].into()
    });
}

#[test]
fn range_check() {
    for set in [MlDsa::MlDsa44, MlDsa::MlDsa65] {
        check(set.secret_vectors().len(), |packed| {
            vec![ml_dsa::out_of_range(set, packed) as u8].into()
        });
    }
}
