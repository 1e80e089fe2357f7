//! Forms that are not standard, that real tools write, and that can mean only one key.

use super::key_files::{field, number, octets, oid, sequence, tlv};
use super::{READS_SEEDLESS_ML_DSA, algorithm, assert_refused};
use crate::ErrorKind::*;
use crate::{PrivateKey, PublicKey};
use der::Tag;

const NULL: &[u8] = &[5, 0];

fn generate(name: &str) -> PrivateKey {
    PrivateKey::generate(algorithm(name)).unwrap()
}

fn pkcs8(key: &PrivateKey, contents: &[u8]) -> Vec<u8> {
    let identifier = sequence(&[&oid(key.algorithm().oid().unwrap())]);
    sequence(&[&number(0), &identifier, &octets(contents)])
}

#[track_caller]
fn assert_reads(file: &[u8], key: &PrivateKey) {
    let found = PrivateKey::parse_as(key.algorithm(), file, None).unwrap();
    assert_eq!(found.public_key(), key.public_key());
}

#[test]
fn every_early_layout_of_a_lattice_key() {
    for name in [
        "ML-KEM-512",
        "ML-KEM-768",
        "ML-KEM-1024",
        "ML-DSA-44",
        "ML-DSA-65",
        "ML-DSA-87",
    ] {
        let key = generate(name);
        assert_reads(&pkcs8(&key, &octets(&key.to_raw().unwrap())), &key);
        if name.contains("DSA") && !READS_SEEDLESS_ML_DSA {
            continue;
        }
        let expanded = key.to_expanded().unwrap();
        let pair = |public: PublicKey| [&*expanded, public.as_raw()].concat();
        let (own, stranger) = (pair(key.public_key()), pair(generate(name).public_key()));
        for contents in [&*expanded, &own, &octets(&own)] {
            assert_reads(&pkcs8(&key, contents), &key);
        }
        let mismatched = PrivateKey::parse_any(&pkcs8(&key, &octets(&stranger)), None);
        assert_refused(mismatched, InvalidKey, "do not agree");
    }
}

#[test]
fn null_parameters_and_a_wrongly_tagged_public_key() {
    for name in ["Ed25519", "X25519"] {
        let key = generate(name);
        let bits = |key: &PrivateKey| tlv(Tag::BitString, &[&[0], key.public_key().as_raw()]);
        let identifier = sequence(&[&oid(key.algorithm().oid().unwrap()), NULL]);
        let secret = octets(&octets(&key.to_raw().unwrap()));
        assert_eq!(
            PublicKey::parse_any(&sequence(&[&identifier, &bits(&key)])),
            Ok(key.public_key())
        );
        assert_reads(&sequence(&[&number(0), &identifier, &secret]), &key);

        let tagged = |public| {
            sequence(&[
                &number(1),
                &identifier,
                &secret,
                &field(1, true, &[&bits(public)]),
            ])
        };
        assert_reads(&tagged(&key), &key);
        assert_refused(
            PrivateKey::parse_any(&tagged(&generate(name)), None),
            InvalidKey,
            "do not agree",
        );
    }
}

#[test]
fn a_scalar_may_lose_or_gain_a_leading_zero_in_any_container() {
    for (name, composite, curve) in [
        (
            "ECDSA-P256-SHA256",
            "MLDSA44-ECDSA-P256-SHA256",
            "1.2.840.10045.3.1.7",
        ),
        (
            "ECDSA-P384-SHA384",
            "MLDSA65-ECDSA-P384-SHA512",
            "1.3.132.0.34",
        ),
    ] {
        let mut scalar = generate(name).to_raw().unwrap().to_vec();
        scalar[0] = 0;
        let key = PrivateKey::from_raw(algorithm(name), &scalar).unwrap();
        let sec1 = |scalar: &[u8]| {
            sequence(&[&number(1), &octets(scalar), &field(0, true, &[&oid(curve)])])
        };
        let with_seed = |scalar: &[u8]| [&[7; 32], &*sec1(scalar)].concat();
        let composite = PrivateKey::from_raw(algorithm(composite), &with_seed(&scalar)).unwrap();
        let identifier = sequence(&[&oid("1.2.840.10045.2.1"), &oid(curve)]);
        for written in [&scalar[1..], &[&[0], &*scalar].concat()] {
            assert_reads(&sec1(written), &key);
            assert_reads(
                &sequence(&[&number(0), &identifier, &octets(&sec1(written))]),
                &key,
            );
            assert_reads(&pkcs8(&composite, &with_seed(written)), &composite);
        }
        let too_large = sec1(&[&[1], &*scalar].concat());
        assert_refused(
            PrivateKey::parse_any(&too_large, None),
            InvalidKey,
            "damaged",
        );
    }
}

#[test]
fn a_raw_key_of_the_wrong_length_gets_a_hint() {
    let (ed25519, p256) = (generate("Ed25519"), generate("ECDSA-P256-SHA256"));
    let random = |len| vec![0x99; len];
    for (name, raw, hint) in [
        (
            "Ed25519",
            random(64),
            "the private key and then the public key",
        ),
        ("Ed25519", ed25519.to_der().unwrap().to_vec(), "a key file"),
        ("Ed25519", ed25519.to_pem().unwrap().to_vec(), "a key file"),
        ("Ed25519", "5f".repeat(32).into(), "hex"),
        ("Ed25519", ("A".repeat(43) + "=\n").into(), "base64"),
        ("Ed25519", [random(32), vec![b'\n']].concat(), "line break"),
        ("ML-KEM-768", random(2400), "length of an expanded key"),
        ("ML-KEM-768", random(1184), "length of a raw public key"),
        (
            "ML-DSA-65",
            random(4032 + 1952),
            "an expanded key and then the public key",
        ),
    ] {
        assert_refused(
            PrivateKey::from_raw(algorithm(name), &raw),
            InvalidKey,
            hint,
        );
    }
    for (name, raw, hint) in [
        ("ECDH-P256", random(33), "compressed"),
        ("ECDH-P256", random(64), "x and y"),
        (
            "ECDH-P256",
            p256.public_key().to_der().unwrap(),
            "a key file",
        ),
        ("ML-DSA-44", random(1952), "fits ML-DSA-65"),
    ] {
        assert_refused(PublicKey::from_raw(algorithm(name), &raw), InvalidKey, hint);
    }
    let error = PrivateKey::from_raw(algorithm("Ed25519"), &random(5)).unwrap_err();
    assert!(error.to_string().ends_with("this has 5"));
}

#[test]
fn a_key_is_read_only_as_an_algorithm_that_it_fits() {
    let key = generate("ECDSA-P256-SHA256");
    let (private, public) = (key.to_der().unwrap(), key.public_key().to_der().unwrap());
    for name in ["ECDSA-P256-SHA256", "ECDH-P256", "DHKEM-P256"] {
        assert_eq!(
            PrivateKey::parse_as(algorithm(name), &private, None)
                .unwrap()
                .algorithm()
                .name(),
            name
        );
        assert_eq!(
            PublicKey::parse_as(algorithm(name), &public)
                .unwrap()
                .algorithm()
                .name(),
            name
        );
    }
    for name in ["ECDSA-P384-SHA384", "Ed25519", "X-Wing"] {
        assert_refused(
            PrivateKey::parse_as(algorithm(name), &private, None),
            WrongKind,
            name,
        );
        assert_refused(
            PublicKey::parse_as(algorithm(name), &public),
            WrongKind,
            name,
        );
    }
}
