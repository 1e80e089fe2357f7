//! ABE policies, keys and ciphertexts.

use std::sync::LazyLock;

use pqhybrid::abe::{self, AttributeKey, MasterKey, Policy, PublicKey};

use crate::{Target, accepted, golden, unbase64};

fn stored(name: &str) -> Vec<u8> {
    unbase64(&golden(&format!("abe/{name}.base64")))
}

static KEY: LazyLock<AttributeKey> =
    LazyLock::new(|| AttributeKey::from_bytes(&stored("attribute")).unwrap());
static GENUINE: LazyLock<Vec<u8>> = LazyLock::new(|| stored("ciphertext"));

fn check_printing(policy: &Policy) {
    let text = policy.to_string();
    assert!(!text.contains(char::is_control));
    let again = Policy::parse(&text).unwrap();
    assert_eq!(again.to_string(), text);
    for attributes in [
        &[("a", "1"), ("b", "2")][..],
        &[("a", "2"), ("tier", "dev")],
        &[("region", "EU")],
    ] {
        let verdict = |policy: &Policy| policy.is_satisfied_by(attributes.iter().copied()).unwrap();
        assert_eq!(verdict(&again), verdict(policy));
    }
}

/// Whatever parses is printed as a policy with the same meaning.
pub const POLICY: Target = Target {
    run: |data| {
        if let Some(policy) = accepted(Policy::parse(&String::from_utf8_lossy(data))) {
            check_printing(&policy);
        }
    },
    seeds: || {
        let texts = [
            "country: NL or (region: EU and not tier: dev)",
            "NOT (a: 1 AND not (b:2 OR a: eu-west-1))",
            r#""a label": "a \"quoted\" value\x00" and b: é"#,
        ];
        texts.map(Vec::from).into()
    },
};

/// Whatever parses is written as bytes that parse, and can be used.
pub const KEYS: Target = Target {
    run: |data| {
        if let Some(key) = accepted(PublicKey::from_bytes(data)) {
            assert_eq!(PublicKey::from_bytes(&key.to_bytes()).unwrap(), key);
        }
        if let Some(key) = accepted(MasterKey::from_bytes(data)) {
            accepted(key.issue([("a", "1")]));
        }
        if let Some(key) = accepted(AttributeKey::from_bytes(data)) {
            AttributeKey::from_bytes(&key.to_bytes()).unwrap();
            assert!(
                accepted(key.decrypt(&GENUINE)).is_none_or(|plaintext| *plaintext == *b"golden")
            );
        }
    },
    seeds: || ["public", "master", "attribute"].map(stored).into(),
};

/// Only the stored ciphertext decrypts.
pub const CIPHERTEXT: Target = Target {
    run: |data| {
        accepted(abe::plaintext_len(data));
        accepted(KEY.can_decrypt(data));
        accepted(KEY.audit(data));
        if let Some(policy) = accepted(Policy::from_ciphertext(data)) {
            check_printing(&policy);
        }
        assert_eq!(accepted(KEY.decrypt(data)).is_some(), data == *GENUINE);
    },
    seeds: || vec![GENUINE.clone()],
};
