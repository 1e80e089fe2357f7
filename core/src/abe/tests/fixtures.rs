//! Vectors made with CIRCL.

use serde_json::Value;

use super::encrypt;
use crate::abe::attributes::Attributes;
use crate::abe::ciphertext::Ciphertext;
use crate::abe::hashes::{label_hash, label_prf, value_hash};
use crate::abe::master_key::setup_with;
use crate::abe::wire::{Writer, matrix_len};
use crate::abe::{AttributeKey, Audit, MasterKey, Policy, PublicKey, envelope, plaintext_len};
use crate::engine::pairing::blake2::{self, Xof};
use crate::engine::pairing::{Element, G1, G2, Gt};
use crate::testing::{Seeded, cases, unhex, vectors};
use crate::{Error, ErrorKind};

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn find<'a>(list: &'a Value, id: &Value) -> &'a Value {
    cases(list).iter().find(|case| case["id"] == *id).unwrap()
}

fn seed(case: &Value) -> Option<Seeded> {
    (!case["rng_seed"].is_null()).then(|| Seeded::new(&unhex(&case["rng_seed"])))
}

fn pairs(key: &Value) -> impl Iterator<Item = (&String, &str)> {
    let attributes = key["attributes"].as_object().unwrap();
    attributes.iter().map(|(label, value)| (label, text(value)))
}

fn encoded(element: &impl Element) -> Vec<u8> {
    let mut bytes = Vec::new();
    element.encode(&mut bytes);
    bytes
}

fn encoded_matrix<T: Element>(rows: &[[T; 2]; 3]) -> Vec<u8> {
    let mut writer = Writer::new(matrix_len::<T>(6));
    writer.rows(rows);
    writer.finish().split_off(2)
}

#[test]
#[ignore = "needs the public vectors"]
fn primitives() {
    let file = vectors("abe/cases");
    let known = &file["vectors"];
    assert_eq!(encoded(&G1::generator()), unhex(&known["g1"]));
    assert_eq!(encoded(&G2::generator()), unhex(&known["g2"]));
    let pairing = encoded(&Gt::pairing(&[G1::generator()], &[G2::generator()]).unwrap());
    assert_eq!(pairing, unhex(&known["pairing"]));
    let digest = blake2::digest(&[], &[&pairing]);
    assert_eq!(digest[..], unhex(&known["pairing_hash"]));

    let keystream = unhex(&known["keystream"]);
    for offset in 0..keystream.len() {
        let mut tail = vec![0; keystream.len() - offset];
        Xof::new(&*digest, &[]).apply(offset, &mut tail);
        assert_eq!(tail, keystream[offset..]);
    }

    for case in cases(&known["value_hash"]) {
        assert_eq!(
            encoded(&value_hash(text(&case["value"]).as_bytes())),
            unhex(&case["scalar"])
        );
    }
    let case = &known["label_hash"];
    let matrices = label_hash(text(&case["label"]).as_bytes());
    assert_eq!(
        matrices.each_ref().map(encoded_matrix),
        [unhex(&case["u0"]), unhex(&case["u1"])]
    );
    let case = &known["prf"];
    let matrices = label_prf(&unhex(&case["key"]), text(&case["label"]).as_bytes());
    assert_eq!(
        matrices.each_ref().map(encoded_matrix),
        [unhex(&case["v0"]), unhex(&case["v1"])]
    );

    let case = &known["seed"];
    let seed = unhex(&case["seed"]).try_into().unwrap();
    assert_eq!(envelope::id(&seed)[..], unhex(&case["id"]));
    assert_eq!(envelope::tag(&seed, b"abc")[..], unhex(&case["mac_of_abc"]));
}

#[test]
#[ignore = "needs the public vectors"]
fn authorities_are_reproduced() {
    let file = vectors("abe/cases");
    for case in cases(&file["authorities"]) {
        let (public_bytes, master_bytes) = (unhex(&case["public_key"]), unhex(&case["secret_key"]));
        let (public, master) = setup_with(&mut seed(case).unwrap()).unwrap();
        assert_eq!(public.to_bytes(), public_bytes);
        assert_eq!(*master.to_bytes(), master_bytes);
        assert_eq!(PublicKey::from_bytes(&public_bytes).unwrap(), public);
        assert_eq!(
            *MasterKey::from_bytes(&master_bytes).unwrap().to_bytes(),
            master_bytes
        );
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn keys_are_reproduced() {
    let file = vectors("abe/cases");
    for case in cases(&file["keys"]) {
        let bytes = unhex(&case["key"]);
        let written = AttributeKey::from_bytes(&bytes).unwrap().to_bytes();
        assert_eq!(
            AttributeKey::from_bytes(&written).unwrap().to_bytes(),
            written
        );
        let Some(mut random) = seed(case) else {
            continue;
        };
        assert_eq!(*written, bytes);
        let authority = find(&file["authorities"], &case["authority"]);
        let master = MasterKey::from_bytes(&unhex(&authority["secret_key"])).unwrap();
        let issued = master
            .issue_with(Attributes::new(pairs(case)).unwrap(), &mut random)
            .unwrap();
        assert_eq!(*issued.to_bytes(), bytes, "{}", case["id"]);
    }
}

/// One key encrypts them all, so the first come without tables and the later ones with.
#[test]
#[ignore = "needs the public vectors"]
fn ciphertexts_are_reproduced() {
    let file = vectors("abe/cases");
    let authority = find(&file["authorities"], &"main".into());
    let public = PublicKey::from_bytes(&unhex(&authority["public_key"])).unwrap();
    let mut reproduced = 0;
    for case in cases(&file["ciphertexts"]) {
        let Some(mut random) = seed(case) else {
            continue;
        };
        let ours = encrypt(
            &public,
            text(&case["policy"]),
            &unhex(&case["plaintext"]),
            &mut random,
        );
        assert_eq!(ours, unhex(&case["ciphertext"]), "{}", case["id"]);
        reproduced += 1;
    }
    assert!(reproduced >= 18);
}

#[test]
#[ignore = "needs the public vectors"]
fn ciphertexts_open_for_exactly_the_listed_keys() {
    let file = vectors("abe/cases");
    for holder in cases(&file["keys"]) {
        let key = AttributeKey::from_bytes(&unhex(&holder["key"])).unwrap();
        for case in cases(&file["ciphertexts"]) {
            let name = format!("{} with {}", case["id"], holder["id"]);
            let (bytes, plaintext) = (unhex(&case["ciphertext"]), unhex(&case["plaintext"]));
            let opens = case["opens"].as_array().unwrap().contains(&holder["id"]);
            let same_authority = case["authority"] == holder["authority"];

            let expected = if opens {
                Ok(plaintext.clone().into())
            } else {
                Err(Error::DECRYPTION_FAILED)
            };
            assert_eq!(key.decrypt(&bytes), expected, "{name}");
            assert_eq!(plaintext_len(&bytes), Ok(plaintext.len()));
            if opens {
                let ciphertext = Ciphertext::read(&bytes).unwrap();
                let shared = key.decapsulate(&ciphertext, &key.select(&ciphertext).unwrap());
                assert_eq!(encoded(&*shared.unwrap()), unhex(&case["kem"]), "{name}");
            }

            let policy = Policy::from_ciphertext(&bytes).unwrap();
            assert_eq!(policy.to_string(), text(&case["printed"]));
            let satisfied = policy.is_satisfied_by(pairs(holder)).unwrap();
            assert_eq!(key.can_decrypt(&bytes), Ok(satisfied), "{name}");
            assert_eq!(satisfied && same_authority, opens, "{name}");

            let verdict = match (case["weak"] == true && same_authority, opens) {
                (true, _) => Audit::Weak,
                (false, true) => Audit::Sound,
                (false, false) => Audit::Unknown,
            };
            assert_eq!(key.audit(&bytes), Ok(verdict), "{name}");
        }
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn policies() {
    let file = vectors("abe/cases");
    for case in cases(&file["policies"]) {
        let policy = Policy::parse(text(&case["text"])).unwrap();
        let mut writer = Writer::new(policy.formula().encoded_len());
        policy.formula().write(&mut writer);
        assert_eq!(writer.finish(), unhex(&case["encoded"]), "{policy}");
    }
    for case in cases(&file["policies"])
        .iter()
        .chain(cases(&file["wider_policies"]))
    {
        let policy = Policy::parse(text(&case["text"])).unwrap();
        assert_eq!(policy.to_string(), text(&case["printed"]));
        assert_eq!(policy.to_string().parse(), Ok(policy));
    }
    for case in cases(&file["bad_policies"]) {
        let error = Policy::parse(text(&case["text"])).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidPolicy);
        assert!(error.to_string().starts_with("column "), "{error}");
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn malformed_inputs_are_refused() {
    let file = vectors("abe/cases");
    for case in cases(&file["malformed"])
        .iter()
        .filter(|case| case["expect"] == "reject")
    {
        let data = unhex(&case["data"]);
        let (error, expected) = match text(&case["kind"]) {
            "public_key" => (PublicKey::from_bytes(&data).err(), ErrorKind::InvalidKey),
            "secret_key" => (MasterKey::from_bytes(&data).err(), ErrorKind::InvalidKey),
            "attribute_key" => (AttributeKey::from_bytes(&data).err(), ErrorKind::InvalidKey),
            _ => {
                let key = unhex(&find(&file["keys"], &case["key"])["key"]);
                let key = AttributeKey::from_bytes(&key).unwrap();
                assert_ne!(key.audit(&data), Ok(Audit::Sound), "{}", case["id"]);
                (key.decrypt(&data).err(), ErrorKind::DecryptionFailed)
            }
        };
        assert_eq!(
            error.map(|error| error.kind()),
            Some(expected),
            "{}",
            case["id"]
        );
    }
}
