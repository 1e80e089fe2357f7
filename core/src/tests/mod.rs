//! Tests of the registry and the key types. They sit inside the crate to reach its deterministic hooks.

mod file_vectors;
mod jwk;
mod kem_vectors;
mod key_files;
mod odd_key_files;
mod openssh;
mod pem_text;
mod registry;
mod room;
mod rsa_keys;
#[cfg(target_arch = "x86_64")]
mod secrets;
mod signature_vectors;
mod stack;
mod strictness;

use base64ct::{Base64, Encoding};
use serde_json::Value;

use crate::testing::cases;
use crate::{Algorithm, ErrorKind, Result};

/// Only AWS-LC can check an ML-DSA key that has no seed.
const READS_SEEDLESS_ML_DSA: bool = cfg!(feature = "aws-lc");

fn algorithm(name: &str) -> &'static Algorithm {
    Algorithm::find(name).unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn unbase64(value: &Value) -> Vec<u8> {
    Base64::decode_vec(text(value)).unwrap()
}

/// Every algorithm but the SLH-DSA sets that take seconds to sign, which the vectors cover.
fn quick_algorithms() -> impl Iterator<Item = &'static Algorithm> {
    let is_slow = |name: &str| name.starts_with("SLH-DSA") && !name.ends_with("128f");
    Algorithm::all()
        .iter()
        .filter(move |row| !is_slow(row.name()))
}

/// The cases of a file in `more/` whose algorithm we have.
fn known_cases(file: &Value) -> Vec<&Value> {
    let is_known = |case: &&Value| Algorithm::find(text(&case["algorithm"])).is_ok();
    let known: Vec<_> = cases(file).iter().filter(is_known).collect();
    assert!(!known.is_empty());
    known
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(words), "{error}");
}
