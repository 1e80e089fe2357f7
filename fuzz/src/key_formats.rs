//! JWKs, OpenSSH keys, and keys under a password.

use base64ct::{Base64, Encoding};
use pqhybrid::{Keyring, Policy, PrivateKey, PublicKey};

use crate::{Target, accepted, block, golden};

const PASSWORD: Option<&[u8]> = Some(b"golden password");
/// One for each layout of a key.
const NAMES: [&str; 4] = [
    "Ed25519",
    "ECDSA-P256-SHA256",
    "RSA-PKCS15-SHA256",
    "MLDSA44-Ed25519-SHA512",
];

/// Whatever parses is the same key again in each format that has it.
fn check_file(file: &[u8], password: Option<&[u8]>) {
    if let Some(key) = accepted(PrivateKey::parse_any(file, password)) {
        for written in [key.to_jwk(), key.to_openssh()]
            .into_iter()
            .filter_map(accepted)
        {
            let again = PrivateKey::parse_as(key.algorithm(), &written, None).unwrap();
            assert_eq!(again.public_key(), key.public_key());
        }
    }
    if let Some(key) = accepted(PublicKey::parse_any(file)) {
        for written in [key.to_jwk(), key.to_openssh()]
            .into_iter()
            .filter_map(accepted)
        {
            assert_eq!(
                PublicKey::parse_as(key.algorithm(), written.as_bytes()).as_ref(),
                Ok(&key)
            );
        }
    }
}

pub const JWK: Target = Target {
    run: |data| {
        check_file(data, None);
        let policy = Policy::parse("signature.accept = ['Ed25519', 'RSA-PKCS15-SHA256']").unwrap();
        if let Some(ring) = accepted(Keyring::parse(data, &policy, None)) {
            let stored = Keyring::parse(&ring.to_bytes().unwrap(), &policy, None).unwrap();
            assert_eq!(stored.keys(), ring.keys());
            let set = ring.to_jwks().unwrap();
            let again = Keyring::parse(set.as_bytes(), &policy, None).unwrap();
            assert_eq!(again.to_jwks().unwrap(), set);
        }
    },
    seeds: || {
        let files = NAMES.map(|name| golden(&format!("jwk/{name}.jsonl")));
        let mut seeds: Vec<Vec<u8>> = files
            .iter()
            .flat_map(|file| file.lines())
            .map(Vec::from)
            .collect();
        let stated = r#"{"use":"enc","key_ops":["deriveKey"],"alg":"ECDH-ES","#;
        seeds.push(files[1].lines().next().unwrap().replace('{', stated).into());
        seeds.push(golden("jwk/set.json").into());
        seeds
    },
};

/// The input is tried as a file, and as the contents of a private key's block.
pub const OPENSSH: Target = Target {
    run: |data| {
        check_file(data, None);
        let (label, body) = ("OPENSSH PRIVATE KEY-----", Base64::encode_string(data));
        let file = format!("-----BEGIN {label}\n{body}\n-----END {label}");
        // The number of rounds, and then of keys. More rounds would only be slower.
        let has_one_round = data
            .windows(8)
            .any(|bytes| bytes == [0, 0, 0, 1, 0, 0, 0, 1]);
        check_file(file.as_bytes(), PASSWORD.filter(|_| has_one_round));
    },
    seeds: || {
        let mut seeds = vec![block(
            &golden("foreign/openssh-chacha20.pem"),
            "PRIVATE KEY",
        )];
        for name in NAMES {
            seeds.push(block(&golden(&format!("openssh/{name}")), "PRIVATE KEY"));
            seeds.push(golden(&format!("openssh/{name}.pub")).into());
        }
        seeds
    },
};

/// PKCS#12, encrypted PKCS#8, the old PEM encryption, and curves spelt out.
pub const FOREIGN: Target = Target {
    run: |data| {
        // An INTEGER of several bytes may be a count of iterations, which would only be slow.
        let is_slow = data.windows(2).any(|bytes| matches!(bytes, [2, 2..=4]));
        if !is_slow {
            check_file(data, None);
            check_file(data, PASSWORD);
        }
    },
    seeds: || {
        let binary = [
            ("pkcs12", "PKCS12"),
            ("pkcs12-3des", "PKCS12"),
            ("pkcs12-pbmac1", "PKCS12"),
            ("pkcs12-unprotected", "PKCS12"),
            ("pkcs8-md5-des", "PRIVATE KEY"),
            ("pkcs8-scrypt", "PRIVATE KEY"),
            ("explicit-curve", "PRIVATE KEY"),
        ];
        let file = |name| golden(&format!("foreign/{name}.pem"));
        let mut seeds = Vec::from(binary.map(|(name, label)| block(&file(name), label)));
        seeds.extend(["proc-type", "with-certificate"].map(|name| file(name).into_bytes()));
        seeds
    },
};
