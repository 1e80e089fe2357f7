use super::{algorithm, known_cases, text, unbase64};
use crate::testing::{Replay, cases, unhex, vectors};
use crate::{AgreementKey, AgreementPublicKey, DecapsulationKey, EncapsulationKey, PrivateKey};

#[test]
#[ignore = "needs the public vectors"]
fn nist_ml_kem_key_generation() {
    let file = vectors("nist/mlkem_keygen");
    for case in cases(&file) {
        let seed = [unhex(&case["d"]), unhex(&case["z"])].concat();
        let key = PrivateKey::from_raw(algorithm(text(&case["parameterSet"])), &seed).unwrap();
        assert_eq!(key.public_key().as_raw(), unhex(&case["ek"]));
        assert_eq!(*key.to_expanded().unwrap(), unhex(&case["dk"]));
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn nist_ml_kem_encapsulation_and_decapsulation() {
    let file = vectors("nist/mlkem_encap_decap");
    for case in cases(&file) {
        let name = text(&case["parameterSet"]);
        let secret = if case["function"] == "encapsulation" {
            let key = EncapsulationKey::from_raw(name, &unhex(&case["ek"])).unwrap();
            let (secret, ciphertext) = key
                .encapsulate_with(&mut Replay(&unhex(&case["m"])))
                .unwrap();
            assert_eq!(ciphertext, unhex(&case["c"]));
            secret
        } else {
            let key = PrivateKey::from_expanded(algorithm(name), &unhex(&case["dk"])).unwrap();
            DecapsulationKey::try_from(key)
                .unwrap()
                .decapsulate(&unhex(&case["c"]))
                .unwrap()
        };
        assert_eq!(*secret, unhex(&case["k"]));
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn x_wing() {
    let file = vectors("xwing/xwing");
    for case in cases(&file) {
        let key = DecapsulationKey::from_raw("X-Wing", &unhex(&case["sk"])).unwrap();
        assert_eq!(key.public_key().as_raw(), unhex(&case["pk"]));
        let (secret, ciphertext) = key
            .public_key()
            .encapsulate_with(&mut Replay(&unhex(&case["eseed"])))
            .unwrap();
        assert_eq!(ciphertext, unhex(&case["ct"]));
        assert_eq!(*secret, unhex(&case["ss"]));
        assert_eq!(key.decapsulate(&ciphertext).unwrap(), secret);
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn composite_kems() {
    let file = vectors("composite/composite_kem");
    for case in cases(&file["tests"]) {
        let key = DecapsulationKey::from_raw(text(&case["tcId"]), &unbase64(&case["dk"])).unwrap();
        assert_eq!(key.public_key().as_raw(), unbase64(&case["ek"]));
        assert_eq!(
            *key.decapsulate(&unbase64(&case["c"])).unwrap(),
            unbase64(&case["k"])
        );

        let pkcs8 = unbase64(&case["dk_pkcs8"]);
        assert_eq!(*key.to_der().unwrap(), pkcs8);
        assert_eq!(
            DecapsulationKey::parse(&pkcs8, None).unwrap().to_raw(),
            key.to_raw()
        );
        assert_eq!(
            EncapsulationKey::parse(&unbase64(&case["x5c"])),
            Ok(key.public_key())
        );
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn more_composite_kems() {
    for case in known_cases(&vectors("more/composite_kem_more")) {
        let raw = unhex(&case["private_key"]);
        let key = DecapsulationKey::from_raw(text(&case["algorithm"]), &raw).unwrap();
        assert_eq!(*key.to_raw().unwrap(), raw);
        assert_eq!(key.algorithm().oid(), case["oid"].as_str());
        assert_eq!(key.public_key().as_raw(), unhex(&case["public_key"]));
        let secret = key.decapsulate(&unhex(&case["ciphertext"])).unwrap();
        assert_eq!(*secret, unhex(&case["shared_secret"]));
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn dhkem_of_rfc_9180() {
    let file = vectors("hpke/hpke_rfc9180");
    // Modes 2 and 3 authenticate the sender, with another KEM.
    for case in cases(&file).iter().filter(|case| case["mode"] == 0) {
        let name = if case["kem_id"] == 0x20 {
            "DHKEM-X25519"
        } else {
            "DHKEM-P256"
        };
        let key = DecapsulationKey::from_raw(name, &unhex(&case["skRm"])).unwrap();
        let (secret, ciphertext) = key
            .public_key()
            .encapsulate_with(&mut Replay(&unhex(&case["skEm"])))
            .unwrap();
        assert_eq!(ciphertext, unhex(&case["enc"]));
        assert_eq!(*secret, unhex(&case["shared_secret"]));
        assert_eq!(key.decapsulate(&ciphertext).unwrap(), secret);
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn kyber_hybrids_of_circl() {
    for path in ["circl/x25519kyber512draft00", "circl/x25519kyber768draft00"] {
        let file = vectors(path);
        let key_of = |case: &serde_json::Value| {
            let drawn = [unhex(&case["kyberSeed"]), unhex(&case["x25519Private"])].concat();
            let key =
                PrivateKey::generate_with(algorithm(text(&file["algorithm"])), &mut Replay(&drawn));
            DecapsulationKey::try_from(key.unwrap()).unwrap()
        };
        let tests = cases(&file["tests"]);
        for case in tests {
            let key = key_of(case);
            assert_eq!(key.public_key().as_raw(), unhex(&case["clientShare"]));
            let drawn = [
                unhex(&case["kyberRandomness"]),
                unhex(&case["x25519Ephemeral"]),
            ]
            .concat();
            let (secret, share) = key
                .public_key()
                .encapsulate_with(&mut Replay(&drawn))
                .unwrap();
            assert_eq!(share, unhex(&case["serverShare"]));
            assert_eq!(*secret, unhex(&case["sharedSecret"]));
            assert_eq!(key.decapsulate(&share).unwrap(), secret);
            assert_ne!(
                key.decapsulate(&unhex(&case["alteredServerShare"]))
                    .unwrap(),
                secret
            );
        }
        for case in cases(&file["invalid"]) {
            let source = tests
                .iter()
                .find(|test| test["tcId"] == case["keyFromTcId"])
                .unwrap();
            assert!(
                key_of(source)
                    .decapsulate(&unhex(&case["serverShare"]))
                    .is_err()
            );
        }
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn x25519_of_rfc_7748() {
    let file = vectors("rfc/x25519");
    for case in cases(&file) {
        let key = AgreementKey::from_raw("X25519", &unhex(&case["scalar"])).unwrap();
        let peer = AgreementPublicKey::from_raw("X25519", &unhex(&case["input"])).unwrap();
        assert_eq!(*key.agree(&peer).unwrap(), unhex(&case["output"]));
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn nist_ecdh() {
    let file = vectors("nist/ecdh");
    for case in cases(&file) {
        let name = format!("ECDH-{}", text(&case["curve"]).replace('-', ""));
        let point = |x: &str, y: &str| [vec![4], unhex(&case[x]), unhex(&case[y])].concat();
        let key = AgreementKey::from_raw(&name, &unhex(&case["private"])).unwrap();
        assert_eq!(key.public_key().as_raw(), point("x", "y"));
        let peer = AgreementPublicKey::from_raw(&name, &point("peer_x", "peer_y")).unwrap();
        assert_eq!(*key.agree(&peer).unwrap(), unhex(&case["z"]));
    }
}
