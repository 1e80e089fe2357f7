//! The figures by which OpenSSL and its programs rate a key.

use std::iter;

use pqhybrid::{Algorithm, PublicKey};

/// `security-bits`: the strength that OpenSSL's security levels go by.
pub fn security_bits(algorithm: &Algorithm) -> u16 {
    match algorithm.nist_category() {
        Some(5) => 256,
        Some(3 | 4) => 192,
        _ => 128,
    }
}

/// `bits`, which each cryptosystem defines for itself. We follow OpenSSL's own keys: the number in
/// the name for ML-KEM, also inside a hybrid, and otherwise the size of the public key.
pub fn bits(algorithm: &Algorithm, key: Option<&PublicKey>) -> usize {
    let mut names = iter::once(algorithm.name()).chain(algorithm.aliases().iter().copied());
    let ml_kem_number = names.find_map(|name| {
        let (_, rest) = name.split_once("MLKEM").or(name.split_once("Kyber"))?;
        rest.split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    });
    // The algorithm's size is only a bound where sizes vary.
    ml_kem_number.unwrap_or(8 * key.map_or(algorithm.public_key_len(), |key| key.as_raw().len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hybrids_have_the_bits_of_their_ml_kem() {
        for (name, expected) in [
            ("ML-KEM-512", 512),
            ("X-Wing", 768),
            ("SecP384r1MLKEM1024", 1024),
            ("MLKEM768-ECDH-P256-SHA3-256", 768),
            ("X25519Kyber512Draft00", 512),
            ("MLDSA44-Ed25519-SHA512", 8 * (1312 + 32)),
        ] {
            assert_eq!(
                bits(Algorithm::find(name).unwrap(), None),
                expected,
                "{name}"
            );
        }
    }
}
