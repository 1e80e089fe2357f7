use super::{READS_SEEDLESS_ML_DSA, algorithm, assert_refused, known_cases, text, unbase64};
use crate::engine::hash::{self, Shake256};
use crate::engine::{external_mu, ml_dsa, slh_dsa};
use crate::parameters::{MlDsa, Sha2, SlhDsa, SlhHash, SlhSize};
use crate::testing::{Replay, cases, unhex, vectors};
use crate::{ErrorKind, PrivateKey, SigningKey, VerifyingKey, ecdsa};

fn ml_dsa_set(case: &serde_json::Value) -> MlDsa {
    match text(&case["parameterSet"]) {
        "ML-DSA-44" => MlDsa::MlDsa44,
        "ML-DSA-65" => MlDsa::MlDsa65,
        _ => MlDsa::MlDsa87,
    }
}

fn slh_dsa_set(name: &str) -> SlhDsa {
    let hash = if name.contains("SHA2") {
        SlhHash::Sha2
    } else {
        SlhHash::Shake
    };
    let size = match &name[name.len() - 4..] {
        "128s" => SlhSize::Small128,
        "128f" => SlhSize::Fast128,
        "192s" => SlhSize::Small192,
        "192f" => SlhSize::Fast192,
        "256s" => SlhSize::Small256,
        _ => SlhSize::Fast256,
    };
    SlhDsa(hash, size)
}

#[test]
#[ignore = "needs the public vectors"]
fn nist_ml_dsa_key_generation() {
    let file = vectors("nist/mldsa_keygen");
    for case in cases(&file) {
        let algorithm = algorithm(text(&case["parameterSet"]));
        let key = PrivateKey::from_raw(algorithm, &unhex(&case["seed"])).unwrap();
        assert_eq!(key.public_key().as_raw(), unhex(&case["pk"]));
        assert_eq!(*key.to_expanded().unwrap(), unhex(&case["sk"]));

        let seedless = PrivateKey::from_expanded(algorithm, &unhex(&case["sk"]));
        if READS_SEEDLESS_ML_DSA {
            assert_eq!(seedless.unwrap().public_key(), key.public_key());
        } else {
            assert_refused(seedless, ErrorKind::Unsupported, "no seed");
        }
    }
}

// NIST's signatures have no context prefix, and a given hedge, so only RustCrypto's signer can
// meet them. The differential test ties it to the others.
#[test]
#[ignore = "needs the public vectors"]
fn nist_ml_dsa_signing() {
    let file = vectors("nist/mldsa_sign");
    for case in cases(&file) {
        let expanded = unhex(&case["sk"]);
        let mu = Shake256::of(&[&expanded[64..128], &unhex(&case["message"])]).finish(64);
        let hedge = case.get("rnd").map_or(vec![0; 32], unhex);
        let key = external_mu::private(ml_dsa_set(case), &expanded).unwrap();
        assert_eq!(
            key.sign(&mu, &mut Replay(&hedge)).unwrap(),
            unhex(&case["signature"])
        );
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn nist_ml_dsa_verification() {
    let file = vectors("nist/mldsa_verify");
    for case in cases(&file) {
        let public = unhex(&case["pk"]);
        let tr = Shake256::of(&[&public]).finish(64);
        let mu = Shake256::of(&[&tr, &unhex(&case["message"])]).finish_public();
        let key = ml_dsa::Public::new(ml_dsa_set(case), &public).unwrap();
        assert_eq!(
            case["testPassed"],
            key.verifies_mu(&mu, &unhex(&case["signature"]))
        );
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn composite_signatures() {
    let file = vectors("composite/composite_sigs");
    let (message, context) = (unbase64(&file["m"]), unbase64(&file["ctx"]));
    for case in cases(&file["tests"]) {
        let name = text(&case["tcId"]).strip_prefix("id-").unwrap();
        let key = SigningKey::from_raw(name, &unbase64(&case["sk"])).unwrap();
        let public = key.public_key();
        assert_eq!(public.as_raw(), unbase64(&case["pk"]));

        let (plain, bound) = (unbase64(&case["s"]), unbase64(&case["sWithContext"]));
        public.verify(&message, &plain, b"").unwrap();
        public.verify(&message, &bound, &context).unwrap();
        assert!(public.verify(&message, &plain, &context).is_err());
        assert!(public.verify(&message, &bound, b"").is_err());
        let mut verifier = public.verifier(&context).unwrap();
        message.chunks(7).for_each(|chunk| verifier.update(chunk));
        verifier.verify(&bound).unwrap();

        let pkcs8 = unbase64(&case["sk_pkcs8"]);
        assert_eq!(*key.to_der().unwrap(), pkcs8);
        assert_eq!(
            SigningKey::parse(&pkcs8, None).unwrap().to_raw(),
            key.to_raw()
        );
        assert_eq!(VerifyingKey::parse(&unbase64(&case["x5c"])), Ok(public));
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn more_composite_signatures() {
    for case in known_cases(&vectors("more/composite_sigs_more")) {
        let name = text(&case["algorithm"]);
        let public = VerifyingKey::from_raw(name, &unhex(&case["public_key"])).unwrap();
        let context = case.get("context").map_or(vec![], unhex);
        let verdict = public.verify(
            &unhex(&case["message"]),
            &unhex(&case["signature"]),
            &context,
        );
        assert_eq!(case["valid"], verdict.is_ok());
        if let Some(raw) = case.get("private_key").map(unhex) {
            let key = SigningKey::from_raw(name, &raw).unwrap();
            assert_eq!(*key.to_raw().unwrap(), raw);
            assert_eq!(key.algorithm().oid(), case["oid"].as_str());
            assert_eq!(key.public_key(), public);
        }
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn ed25519() {
    let file = vectors("rfc/ed25519");
    for case in cases(&file) {
        let key = SigningKey::from_raw("Ed25519", &unhex(&case["seed"])).unwrap();
        let (message, signature) = (unhex(&case["msg"]), unhex(&case["sig"]));
        assert_eq!(key.public_key().as_raw(), unhex(&case["public"]));
        assert_eq!(key.sign(&message, b"").unwrap(), signature);
        key.public_key().verify(&message, &signature, b"").unwrap();
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn nist_ecdsa_verification() {
    let file = vectors("nist/ecdsa_verify");
    for case in cases(&file) {
        let (name, usual_hash) = match text(&case["curve"]) {
            "P-256" => ("ECDSA-P256-SHA256", Sha2::Sha256),
            _ => ("ECDSA-P384-SHA384", Sha2::Sha384),
        };
        let hash = match text(&case["hash"]) {
            "SHA-256" => Sha2::Sha256,
            "SHA-384" => Sha2::Sha384,
            _ => Sha2::Sha512,
        };
        let point = [vec![4], unhex(&case["qx"]), unhex(&case["qy"])].concat();
        let key = VerifyingKey::from_raw(name, &point).unwrap();
        let fixed = [unhex(&case["r"]), unhex(&case["s"])].concat();
        let der = ecdsa::p1363_to_der(key.algorithm(), &fixed).unwrap();
        assert_eq!(ecdsa::der_to_p1363(key.algorithm(), &der).unwrap(), fixed);

        let message = unhex(&case["msg"]);
        assert_eq!(
            case["valid"],
            key.verify_digest(&hash::sha2(hash, &message), &der).is_ok()
        );
        if hash == usual_hash {
            assert_eq!(case["valid"], key.verify(&message, &der, b"").is_ok());
        }
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn nist_slh_dsa_key_generation() {
    let file = vectors("slhdsa/keygen");
    for case in cases(&file) {
        let seeds = ["skSeed", "skPrf", "pkSeed"]
            .map(|field| unhex(&case[field]))
            .concat();
        let key =
            PrivateKey::generate_with(algorithm(text(&case["parameterSet"])), &mut Replay(&seeds))
                .unwrap();
        assert_eq!(*key.to_raw().unwrap(), unhex(&case["sk"]));
        assert_eq!(key.public_key().as_raw(), unhex(&case["pk"]));
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn slh_dsa_deterministic_signatures() {
    let file = vectors("slhdsa/sign_deterministic");
    for case in cases(&file) {
        let key = VerifyingKey::from_raw(text(&case["parameterSet"]), &unhex(&case["pk"])).unwrap();
        let set = slh_dsa_set(key.algorithm().name());
        let (message, context) = (unhex(&case["message"]), unhex(&case["context"]));
        // The deterministic variant hedges with the public seed.
        let hedge = &key.as_raw()[..set.n()];
        let signature = slh_dsa::sign(set, &unhex(&case["sk"]), &message, &context, hedge).unwrap();
        assert_eq!(signature, unhex(&case["signature"]));
        assert_eq!(Some(signature.len()), key.algorithm().max_signature_len());
        key.verify(&message, &signature, &context).unwrap();
        assert!(key.verify(&message, &signature, b"another").is_err());
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn ed25519_dilithium2_of_circl() {
    const NAME: &str = "Ed25519-Dilithium2";
    let file = vectors("circl/eddilithium2");
    for case in cases(&file["sign"]) {
        let public = VerifyingKey::from_raw(NAME, &unhex(&case["pk"])).unwrap();
        let message = unhex(&case["msg"]);
        public.verify(&message, &unhex(&case["sig"]), b"").unwrap();

        let key = SigningKey::from_raw(NAME, &unhex(&case["sk"]));
        if !READS_SEEDLESS_ML_DSA {
            assert_refused(key, ErrorKind::Unsupported, "no seed");
            continue;
        }
        let key = key.unwrap();
        assert_eq!(key.public_key(), public);
        assert_eq!(*key.to_raw().unwrap(), unhex(&case["sk"]));
        public
            .verify(&message, &key.sign(&message, b"").unwrap(), b"")
            .unwrap();
        if let Some(pkcs8) = case.get("pkcs8") {
            assert_eq!(*key.to_der().unwrap(), unhex(pkcs8));
            assert_eq!(public.to_der().unwrap(), unhex(&case["spki"]));
        }
    }
    for case in cases(&file["verify"]) {
        let verdict = VerifyingKey::from_raw(NAME, &unhex(&case["pk"]))
            .and_then(|key| key.verify(&unhex(&case["msg"]), &unhex(&case["sig"]), b""));
        assert_eq!(
            verdict.is_ok(),
            case["result"] == "valid",
            "{}",
            case["comment"]
        );
    }
}
