use std::collections::BTreeSet;

use serde_json::Value;
use shake::Shake256;
use shake::digest::ExtendableOutput;

use super::*;
use crate::testing::{Replay, Seeded, cases, unhex, vectors};

fn kems() -> impl Iterator<Item = &'static Algorithm> {
    Algorithm::all()
        .iter()
        .filter(|kem| kem.hpke_id().is_some())
}

fn id(case: &Value, name: &str) -> u16 {
    case[name].as_u64().unwrap().try_into().unwrap()
}

/// HPKE stores its NIST-curve hybrids as a seed, and we store the two keys that it expands to.
fn private_key(kem: &Algorithm, stored: Vec<u8>) -> DecapsulationKey {
    let (scalar_len, before, after) = match kem.hpke_id().unwrap() {
        0x50 => (32, "30310201010420", "a00a06082a8648ce3d030107"),
        0x51 => (48, "303e0201010430", "a00706052b81040022"),
        _ => return DecapsulationKey::from_raw(kem.name(), &stored).unwrap(),
    };
    let mut expanded = vec![0; 64 + scalar_len];
    Shake256::digest_xof(&stored, &mut expanded);
    let (seed, scalar) = expanded.split_at(64);
    let [before, after] = [before, after].map(|text| hex::decode(text).unwrap());
    DecapsulationKey::from_raw(kem.name(), &[seed, &before, scalar, &after].concat()).unwrap()
}

/// The sender's random bytes. The draft's DHKEM cases lack them, and are checked as a recipient.
fn sender_randomness(kem: &Algorithm, case: &Value) -> Option<Vec<u8>> {
    case.get(if kem.is_post_quantum() {
        "ikmE"
    } else {
        "skEm"
    })
    .map(unhex)
}

fn check_case(kem: &Algorithm, kdf: Kdf, case: &Value) {
    let info = unhex(&case["info"]);
    let psk = (case["mode"] == 1).then(|| unhex(&case["psk"]));
    let psk_id = psk.as_ref().map_or(vec![], |_| unhex(&case["psk_id"]));
    let options = Options {
        kdf,
        aead: Aead::from_id(id(case, "aead_id")).unwrap(),
        info: &info,
        psk: psk.as_deref(),
        psk_id: &psk_id,
    };
    let key = private_key(kem, unhex(&case["skRm"]));
    assert_eq!(key.public_key().as_raw(), unhex(&case["pkRm"]), "{kem}");
    let enc = unhex(&case["enc"]);
    let mut recipient = Recipient::new(&key, &enc, &options).unwrap();
    let mut sender = sender_randomness(kem, case).map(|random| {
        Sender::with_random(&key.public_key(), &options, &mut Replay(&random)).unwrap()
    });
    assert!(sender.iter().all(|sender| sender.enc() == enc), "{kem}");
    if options.aead != Aead::ExportOnly {
        for message in cases(&case["encryptions"]) {
            let [plaintext, aad, ciphertext] =
                ["pt", "aad", "ct"].map(|name| unhex(&message[name]));
            assert_eq!(*recipient.open(&ciphertext, &aad).unwrap(), plaintext);
            if let Some(sender) = &mut sender {
                assert_eq!(sender.seal(&plaintext, &aad).unwrap(), ciphertext);
            }
        }
    }
    for export in cases(&case["exports"]) {
        let context = unhex(&export["exporter_context"]);
        let expected = unhex(&export["exported_value"]);
        assert_eq!(
            *recipient.export(&context, expected.len()).unwrap(),
            expected
        );
        if let Some(sender) = &sender {
            assert_eq!(*sender.export(&context, expected.len()).unwrap(), expected);
        }
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn vectors_pass_and_cover_every_kem_kdf_and_aead() {
    let mut covered = BTreeSet::new();
    for (file, expected) in [("rfc9180", 32), ("pq_draft04", 10), ("pq_go126", 10)] {
        let all = vectors(&format!("hpke/hpke_{file}"));
        let mut checked = 0;
        for case in cases(&all).iter().filter(|case| id(case, "mode") <= 1) {
            let offered: Vec<_> = kems()
                .filter(|kem| kem.hpke_id() == Some(id(case, "kem_id")))
                .collect();
            let Ok(kdf) = Kdf::from_id(id(case, "kdf_id")) else {
                continue;
            };
            // The composite that shares X-Wing's id has a test of its own.
            if let Some(kem) = offered.iter().find(|kem| kem.name() != X_WING_TWIN) {
                check_case(kem, kdf, case);
                let aead = Aead::from_id(id(case, "aead_id")).unwrap();
                covered.extend([kem.name(), kdf.name(), aead.name()]);
                checked += 1;
            }
        }
        assert_eq!(checked, expected, "{file}");
    }
    let mut offered: BTreeSet<_> = kems().map(Algorithm::name).collect();
    offered.remove(X_WING_TWIN);
    offered.extend(Kdf::ALL.iter().map(|kdf| kdf.name()));
    offered.extend(Aead::ALL.iter().map(|aead| aead.name()));
    assert_eq!(covered, offered);
}

const X_WING_TWIN: &str = "MLKEM768-X25519-SHA3-256";

#[test]
fn the_x25519_composite_opens_what_was_sealed_to_x_wing() {
    let seed = [7; 32];
    let mut expanded = [0; 96];
    Shake256::digest_xof(seed, &mut expanded);
    let x_wing = DecapsulationKey::from_raw("X-Wing", &seed).unwrap();
    let twin = DecapsulationKey::from_raw(X_WING_TWIN, &expanded).unwrap();
    for (from, to) in [(&x_wing, &twin), (&twin, &x_wing)] {
        let sealed = seal(&from.public_key(), b"hi", b"", &Options::default()).unwrap();
        assert_eq!(
            *open(to, &sealed, b"", &Options::default()).unwrap(),
            *b"hi"
        );
    }
}

#[test]
fn any_change_is_the_one_decryption_error_and_leaves_no_plaintext() {
    let mut random = Seeded::new(b"hpke changes");
    for kem in kems() {
        let key = DecapsulationKey::generate(kem.name()).unwrap();
        for &kdf in Kdf::ALL {
            let aead = Aead::ALL[random.below(3)];
            let (info, psk, psk_id) = (&b"info"[..], Some(&[1; 32][..]), &b"id"[..]);
            let options = Options {
                kdf,
                aead,
                info,
                psk,
                psk_id,
            };
            let sealed = seal(&key.public_key(), b"message", b"aad", &options).unwrap();
            assert_eq!(*open(&key, &sealed, b"aad", &options).unwrap(), *b"message");

            let refused = |sealed: &[u8], aad: &[u8], options: Options| {
                let mut out = [0; 8];
                let result = open_into(&key, sealed, aad, &options, &mut out);
                assert_eq!(
                    (result, out),
                    (Err(Error::DECRYPTION_FAILED), [0; 8]),
                    "{kem}"
                );
            };
            for at in [0, random.below(sealed.len()), sealed.len() - 1] {
                let mut changed = sealed.clone();
                changed[at] ^= 1 << random.below(8);
                refused(&changed, b"aad", options);
                refused(&sealed[..at], b"aad", options);
            }
            refused(&vec![0; sealed.len()], b"aad", options);
            refused(&sealed, b"", options);
            refused(
                &sealed,
                b"aad",
                Options {
                    info: b"",
                    ..options
                },
            );
            refused(
                &sealed,
                b"aad",
                Options {
                    psk: Some(&[2; 32]),
                    ..options
                },
            );
            refused(
                &sealed,
                b"aad",
                Options {
                    psk_id: b"other",
                    ..options
                },
            );
            refused(
                &sealed,
                b"aad",
                Options {
                    psk: None,
                    psk_id: b"",
                    ..options
                },
            );
        }
    }
}

#[test]
fn a_context_keeps_its_place_after_a_failure() {
    let key = DecapsulationKey::generate("X-Wing").unwrap();
    let mut sender = Sender::new(&key.public_key(), &Options::default()).unwrap();
    let mut recipient = Recipient::new(&key, sender.enc(), &Options::default()).unwrap();
    let too_small = sender.seal_into(b"one", b"", &mut [0; 18]).unwrap_err();
    assert_eq!(too_small.kind(), ErrorKind::InvalidInput);
    let (first, second) = (
        sender.seal(b"one", b"").unwrap(),
        sender.seal(b"", b"").unwrap(),
    );
    assert!(recipient.open(&second, b"").is_err());
    assert!(recipient.open(b"short", b"").is_err());
    assert_eq!(*recipient.open(&first, b"").unwrap(), *b"one");
    assert!(recipient.open(&first, b"").is_err());
    assert!(recipient.open(&second, b"").unwrap().is_empty());
}

#[test]
fn options_that_cannot_be_honoured_are_refused() {
    let key = DecapsulationKey::generate("X-Wing").unwrap().public_key();
    let base = Options::default();
    let long = vec![0; 1 << 16];
    for (options, kind) in [
        (
            Options {
                psk: Some(b""),
                ..base
            },
            ErrorKind::InvalidInput,
        ),
        (
            Options {
                psk: Some(&[1; 31]),
                psk_id: b"id",
                ..base
            },
            ErrorKind::InvalidInput,
        ),
        (
            Options {
                psk: Some(&[1; 32]),
                ..base
            },
            ErrorKind::InvalidInput,
        ),
        (
            Options {
                psk_id: b"id",
                ..base
            },
            ErrorKind::InvalidInput,
        ),
        (
            Options {
                aead: Aead::ExportOnly,
                ..base
            },
            ErrorKind::Unsupported,
        ),
        (
            Options {
                kdf: Kdf::Shake128,
                info: &long,
                ..base
            },
            ErrorKind::LimitExceeded,
        ),
    ] {
        assert_eq!(seal(&key, b"", b"", &options).unwrap_err().kind(), kind);
    }
    let sender = Sender::new(&key, &base).unwrap();
    assert_eq!(sender.export(b"", 8160).unwrap().len(), 8160);
    for len in [8161, usize::MAX] {
        assert_eq!(
            sender.export(b"", len).unwrap_err().kind(),
            ErrorKind::LimitExceeded
        );
    }
    let too_long = sealed_len(key.algorithm(), usize::MAX).unwrap_err();
    assert_eq!(too_long.kind(), ErrorKind::LimitExceeded);
    for name in ["X25519MLKEM768", "MLKEM768-ECDH-P384-SHA3-256"] {
        let key = DecapsulationKey::generate(name).unwrap();
        let sealing = seal(&key.public_key(), b"", b"", &base).unwrap_err();
        let opening = open(&key, &long, b"", &base).unwrap_err();
        assert_eq!(
            [sealing.kind(), opening.kind()],
            [ErrorKind::Unsupported; 2]
        );
    }
    assert_eq!("aes-128-gcm".parse(), Ok(Aead::Aes128Gcm));
    assert!("TurboSHAKE128".parse::<Kdf>().is_err());
}
