use base64ct::{Base64UrlUnpadded, Encoding};
use serde_json::{Value, json};

use super::{algorithm, assert_refused, text};
use crate::ErrorKind::*;
use crate::testing::{cases, vectors};
use crate::{DecapsulationKey, Kind, PrivateKey, PublicKey, SigningKey, VerifyingKey, ecdsa};

fn unbase64(text: &str) -> Vec<u8> {
    Base64UrlUnpadded::decode_vec(text).unwrap()
}

fn jwk_of(name: &str) -> (PrivateKey, Value) {
    let key = PrivateKey::generate(algorithm(name)).unwrap();
    let jwk = serde_json::from_slice(&key.to_jwk().unwrap()).unwrap();
    (key, jwk)
}

fn with(jwk: &Value, name: &str, value: Value) -> Vec<u8> {
    let mut jwk = jwk.clone();
    jwk[name] = value;
    jwk.to_string().into_bytes()
}

#[test]
#[ignore = "needs the public vectors"]
fn the_keys_of_other_libraries_load_verify_and_are_written_alike() {
    let file = vectors("apps/jose");
    assert!(cases(&file["cases"]).len() > 40);
    for case in cases(&file["cases"]) {
        let [mut private, mut public] =
            ["private_jwk", "public_jwk"].map(|name| case[name].clone());
        let key = SigningKey::parse(private.to_string().as_bytes(), None).unwrap();
        let verifying = VerifyingKey::parse(public.to_string().as_bytes()).unwrap();
        assert_eq!(key.public_key(), verifying);

        let (signed, signature) = text(&case["jws"]).rsplit_once('.').unwrap();
        let mut signature = unbase64(signature);
        if public["kty"] == "EC" {
            signature = ecdsa::p1363_to_der(key.algorithm(), &signature).unwrap();
        }
        verifying
            .verify(signed.as_bytes(), &signature, b"")
            .unwrap();

        for jwk in [&mut private, &mut public] {
            jwk.as_object_mut().unwrap().remove("kid");
        }
        assert_eq!(
            serde_json::from_slice::<Value>(&key.to_jwk().unwrap()).unwrap(),
            private
        );
        assert_eq!(
            verifying.to_jwk().unwrap().parse::<Value>().unwrap(),
            public
        );
    }
}

#[test]
fn a_curve_key_serves_any_role_unless_it_states_its_use() {
    let (key, jwk) = jwk_of("DHKEM-P256");
    let parse = |kind, file: Vec<u8>| PrivateKey::parse(kind, &file, None).map(|key| key.to_raw());
    for kind in [Kind::Signature, Kind::Kem, Kind::Agreement] {
        assert_eq!(parse(kind, jwk.to_string().into()), Ok(key.to_raw()));
    }
    for (name, signing, encrypting) in [
        ("use", json!("sig"), json!("enc")),
        ("alg", json!("ES256"), json!("ECDH-ES+A128KW")),
        ("key_ops", json!(["sign"]), json!(["deriveBits"])),
    ] {
        let (signing, encrypting) = (with(&jwk, name, signing), with(&jwk, name, encrypting));
        assert_eq!(parse(Kind::Signature, signing.clone()), Ok(key.to_raw()));
        assert_eq!(parse(Kind::Kem, encrypting.clone()), Ok(key.to_raw()));
        assert_refused(parse(Kind::Kem, signing), WrongKind, "is a signature");
        assert_refused(
            parse(Kind::Signature, encrypting),
            WrongKind,
            "is a key agreement",
        );
    }
    let (key, jwk) = jwk_of("DHKEM-X25519");
    let again = DecapsulationKey::parse(jwk.to_string().as_bytes(), None).unwrap();
    assert_eq!(again.to_raw(), key.to_raw());
}

#[test]
fn json_as_people_save_it() {
    let (key, jwk) = jwk_of("ECDSA-P256-SHA256");
    let d = text(&jwk["d"]);
    let widened = Base64UrlUnpadded::encode_string(&[&[0], &*unbase64(d)].concat());
    for file in [
        format!("\u{feff}\r\n{jwk:#}\r\n").into_bytes(),
        json!({"keys": [jwk]}).to_string().into_bytes(),
        with(&jwk, "d", json!(format!("{d}="))),
        with(&jwk, "d", json!(widened)),
        with(&jwk, "alg", Value::Null),
        with(
            &jwk,
            "note",
            json!({"pem": "-----BEGIN PUBLIC KEY-----", "list": [1.5, true]}),
        ),
        jwk.to_string()
            .replace(d, &format!("{d}\\u003d"))
            .into_bytes(),
    ] {
        assert_eq!(
            PrivateKey::parse_any(&file, None).unwrap().to_raw(),
            key.to_raw()
        );
    }
}

#[test]
fn each_mistake_is_named_and_no_secret_is_quoted() {
    let (_, jwk) = jwk_of("ECDSA-P256-SHA256");
    let (_, stranger) = jwk_of("ECDSA-P256-SHA256");
    let ((_, akp), (_, other_akp)) = (jwk_of("ML-DSA-44"), jwk_of("ML-DSA-44"));
    let (whole, d) = (jwk.to_string(), text(&jwk["d"]));
    let deep = format!("{{\"kty\":{}", "[".repeat(500_000));
    for (file, kind, words) in [
        (
            with(&jwk, "x", stranger["x"].clone()),
            InvalidKey,
            "do not agree",
        ),
        (
            with(&akp, "pub", other_akp["pub"].clone()),
            InvalidKey,
            "do not agree",
        ),
        (
            with(&akp, "alg", Value::Null),
            InvalidKey,
            "\"alg\" of the JWK is missing",
        ),
        (
            with(&akp, "alg", json!("ML-DSA-65")),
            InvalidKey,
            "do not agree",
        ),
        (
            with(&akp, "alg", json!("FN-DSA-512")),
            Unsupported,
            "FN-DSA-512",
        ),
        (
            with(&jwk, "y", Value::Null),
            InvalidKey,
            "\"y\" of the JWK is missing",
        ),
        (with(&jwk, "d", json!([d])), InvalidKey, "not a string"),
        (
            with(&jwk, "d", json!(format!("{d}+/"))),
            InvalidKey,
            "base64url",
        ),
        (with(&jwk, "d", json!(d.repeat(4))), InvalidKey, "\"d\""),
        (
            with(&jwk, "d", Value::Null),
            WrongKind,
            "this is a public key",
        ),
        (with(&jwk, "crv", json!("P-521")), Unsupported, "P-521"),
        (with(&jwk, "alg", json!("ES384")), Unsupported, "ES384"),
        (
            with(&jwk, "kty", json!("oct")),
            Unsupported,
            "shared secret",
        ),
        (whole[..whole.len() - 1].into(), InvalidKey, "cut short"),
        (
            whole.replace("\"d\":", "\"d\"").into(),
            InvalidKey,
            "line 1, column",
        ),
        (
            json!({"keys": [jwk, stranger]}).to_string().into(),
            InvalidKey,
            "set of 2 keys",
        ),
        (
            json!({"keys": d}).to_string().into(),
            InvalidKey,
            "list of objects",
        ),
        (
            json!({"secret": d}).to_string().into(),
            InvalidKey,
            "not a JWK",
        ),
        (
            format!("// ours\n{whole}").into(),
            InvalidKey,
            "text before",
        ),
        (with(&jwk, "use", json!("ENC")), Unsupported, "\"ENC\""),
        (
            whole
                .replacen('{', r#"{"use":"sig","key_ops":["deriveBits"],"#, 1)
                .into(),
            InvalidKey,
            "disagrees",
        ),
        (deep.into(), InvalidKey, "cut short"),
    ] {
        let result = PrivateKey::parse_any(&file, None);
        assert!(!format!("{result:?}").contains(&d[..8]));
        assert_refused(result, kind, words);
    }
    assert_refused(
        PublicKey::parse_any(whole.as_bytes()),
        WrongKind,
        "this is a private key",
    );
    assert_refused(
        PrivateKey::parse_any(whole.as_bytes(), Some(b"x")),
        InvalidInput,
        "not encrypted",
    );
    let x_wing = DecapsulationKey::generate("X-Wing").unwrap();
    assert_refused(x_wing.to_jwk(), Unsupported, "X-Wing keys have no JWK form");
}

#[test]
fn rsa_numbers_of_any_size_are_judged_by_their_value() {
    let modulus = |len| Base64UrlUnpadded::encode_string(&[vec![0], vec![0xFF; len]].concat());
    let jwk = json!({"kty": "RSA", "n": modulus(256), "e": "AAEAAQ"});
    let key = PublicKey::parse_any(jwk.to_string().as_bytes()).unwrap();
    assert!(key.to_jwk().unwrap().contains("\"e\":\"AQAB\""));
    for (len, words) in [(128, "has 1024 bits"), (2048, "has 16384 bits")] {
        let result = PublicKey::parse_any(&with(&jwk, "n", json!(modulus(len))));
        assert_refused(result, Unsupported, words);
    }
    let mut private = jwk.clone();
    for name in ["d", "p", "q"] {
        private[name] = json!(modulus(128));
    }
    for value in ["", "AA", "AQ", "Ag", &modulus(100_000)] {
        for name in ["n", "e", "d", "p", "q"] {
            let error =
                PrivateKey::parse_any(&with(&private, name, json!(value)), None).unwrap_err();
            assert!(
                matches!(error.kind(), InvalidKey | Unsupported),
                "{name}: {error}"
            );
        }
        for name in ["n", "e"] {
            let error = PublicKey::parse_any(&with(&jwk, name, json!(value))).unwrap_err();
            assert!(
                matches!(error.kind(), InvalidKey | Unsupported),
                "{name}: {error}"
            );
        }
    }
}
