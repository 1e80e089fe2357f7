use serde_json::{Value, json};

use crate::testing::{cases, vectors};
use crate::{ErrorKind, KeyState, Keyring, Policy, PrivateKey, Result, SigningKey};

fn policy() -> Policy {
    let text = "signature = { use = 'ML-DSA-44', accept = ['Ed25519', 'SLH-DSA-SHA2-128f'] }
                encryption.use = 'X-Wing'";
    Policy::parse(text).unwrap()
}

fn read(keys: Value) -> Result<Keyring> {
    Keyring::parse(
        json!({"keys": keys}).to_string().as_bytes(),
        &policy(),
        None,
    )
}

fn written(ring: &Keyring) -> Value {
    ring.to_jwks().unwrap().parse::<Value>().unwrap()["keys"].take()
}

fn public_jwk(name: &str) -> Value {
    let key = PrivateKey::generate(crate::Algorithm::find(name).unwrap()).unwrap();
    key.public_key().to_jwk().unwrap().parse().unwrap()
}

#[test]
fn a_set_lists_the_public_keys_that_may_verify() {
    let old = SigningKey::generate("Ed25519").unwrap();
    let ring = Keyring::generate(&policy())
        .unwrap()
        .add(old.into())
        .unwrap();
    let keys = written(&ring);
    let algs: Vec<_> = cases(&keys).iter().map(|key| &key["alg"]).collect();
    assert_eq!(algs, ["ML-DSA-44", "EdDSA"]);
    assert!(
        cases(&keys)
            .iter()
            .all(|key| key.get("d").or(key.get("priv")).is_none())
    );

    let pins = read(keys.clone()).unwrap();
    let signature = ring.sign(b"message", b"").unwrap();
    let signer = pins.verify(b"message", &signature, b"").unwrap();
    assert_eq!(
        (signer.kid(), signer.state()),
        (keys[0]["kid"].as_str(), KeyState::Staged)
    );

    let strict = Policy::parse("signature.use = 'ML-DSA-44'").unwrap();
    assert_eq!(written(&ring.with_policy(&strict)), json!([keys[0]]));
    assert_eq!(written(&Keyring::new(&strict)), json!([]));
    assert!(read(json!([])).unwrap().keys().is_empty());

    let hash_based = SigningKey::generate("SLH-DSA-SHA2-128f").unwrap();
    let refused = ring.add(hash_based.into()).unwrap().to_jwks();
    assert_eq!(refused.unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn a_kid_is_kept() {
    let mut jwk = public_jwk("Ed25519");
    jwk["kid"] = json!("a \"quoted\" \\ clé");
    let stored = read(json!([jwk])).unwrap().to_bytes().unwrap();
    let ring = Keyring::parse(&stored, &policy(), None).unwrap();
    assert_eq!(written(&ring)[0]["kid"], jwk["kid"]);
}

#[test]
#[ignore = "needs the public vectors"]
fn a_key_without_a_kid_gets_its_thumbprint() {
    let file = vectors("apps/jose");
    let with_thumbprint = cases(&file["cases"])
        .iter()
        .filter(|case| case["thumbprint"].is_string());
    for case in with_thumbprint {
        let mut jwk = case["private_jwk"].clone();
        jwk["kid"] = Value::Null;
        let ring = read(json!([jwk])).unwrap();
        assert!(ring.keys()[0].has_private_key());
        let policy = Policy::new(&[ring.keys()[0].algorithm()], &[], false).unwrap();
        assert_eq!(
            written(&ring.with_policy(&policy))[0]["kid"],
            case["thumbprint"]
        );
    }
}

#[test]
fn foreign_keys_are_left_out_and_damaged_ones_are_not() {
    let (signing, encrypting) = (public_jwk("ECDSA-P256-SHA256"), public_jwk("X25519"));
    let foreign = json!({"kty": "OKP", "crv": "Ed448", "x": "AA"});
    let ring = read(json!([foreign, signing, encrypting, signing])).unwrap();
    let names: Vec<_> = ring
        .keys()
        .iter()
        .map(|key| key.algorithm().name())
        .collect();
    assert_eq!(names, ["ECDSA-P256-SHA256", "DHKEM-X25519"]);

    let damaged = json!({"kty": "OKP", "crv": "Ed25519", "x": "AA"});
    for (keys, kind, words) in [
        (json!([foreign]), ErrorKind::Unsupported, "Ed448"),
        (
            json!([signing, damaged]),
            ErrorKind::InvalidKey,
            "key 2 of the JWK set",
        ),
        (json!(vec![&signing; 257]), ErrorKind::LimitExceeded, "256"),
    ] {
        let error = read(keys).unwrap_err();
        assert!(
            error.kind() == kind && error.to_string().contains(words),
            "{error}"
        );
    }
    let with_password = Keyring::parse(b"{\"keys\":[]}", &policy(), Some(b"password"));
    assert_eq!(with_password.unwrap_err().kind(), ErrorKind::InvalidInput);
}

#[test]
fn a_second_copy_of_a_key_can_add_only_its_private_half() {
    let key = SigningKey::generate("ECDSA-P256-SHA256").unwrap();
    let mut private: Value = serde_json::from_slice(&key.to_jwk().unwrap()).unwrap();
    let mut public: Value = key.public_key().to_jwk().unwrap().parse().unwrap();
    (private["kid"], public["kid"]) = (json!("private"), json!("public"));
    for keys in [json!([public, private]), json!([private, public])] {
        let ring = read(keys.clone()).unwrap();
        assert_eq!(ring.keys().len(), 1);
        assert!(ring.keys()[0].has_private_key());
        assert_eq!(ring.keys()[0].kid(), keys[0]["kid"].as_str());
    }
    public["use"] = json!("enc");
    let error = read(json!([public, private])).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("already in the set as DHKEM-P256"),
        "{error}"
    );
}
