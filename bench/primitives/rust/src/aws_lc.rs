//! aws-lc-rs, called directly.

use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::signature::{self, KeyPair, ParsedPublicKey, VerificationAlgorithm};
use aws_lc_rs::{agreement, kem};

use crate::{Step, step};

const MESSAGE: &[u8] = &[0; 64];

pub fn prepare(name: &'static str, operation: &str) -> Option<Step> {
    match name {
        "ML-KEM-768" => ml_kem(operation, &kem::ML_KEM_768),
        "ML-KEM-1024" => ml_kem(operation, &kem::ML_KEM_1024),
        "X25519" => x25519(operation),
        "ML-DSA-44" => ml_dsa(
            operation,
            &signature::ML_DSA_44_SIGNING,
            &signature::ML_DSA_44,
        ),
        "ML-DSA-65" => ml_dsa(
            operation,
            &signature::ML_DSA_65_SIGNING,
            &signature::ML_DSA_65,
        ),
        "ML-DSA-87" => ml_dsa(
            operation,
            &signature::ML_DSA_87_SIGNING,
            &signature::ML_DSA_87,
        ),
        "Ed25519" => {
            let key = signature::Ed25519KeyPair::generate().unwrap();
            let public = key.public_key().as_ref().to_vec();
            signing(operation, &signature::ED25519, public, move |message| {
                key.sign(message).as_ref().to_vec()
            })
        }
        "ECDSA-P256-SHA256" => ecdsa(operation, &signature::ECDSA_P256_SHA256_ASN1_SIGNING),
        "ECDSA-P384-SHA384" => ecdsa(operation, &signature::ECDSA_P384_SHA384_ASN1_SIGNING),
        _ => None,
    }
}

fn ml_kem(operation: &str, algorithm: &'static kem::Algorithm) -> Option<Step> {
    let generate = move || kem::DecapsulationKey::generate(algorithm).unwrap();
    let key = generate();
    let public = key.encapsulation_key().unwrap();
    let raw = public.key_bytes().unwrap().as_ref().to_vec();
    let ciphertext = public.encapsulate().unwrap().0.as_ref().to_vec();
    match operation {
        "keygen" => step(move |_| generate().encapsulation_key().unwrap().key_bytes().unwrap()),
        "encapsulate" => step(move |_| public.encapsulate().unwrap()),
        "encapsulate-fresh" => step(move |_| {
            let fresh = kem::EncapsulationKey::new(algorithm, &raw).unwrap();
            fresh.encapsulate().unwrap()
        }),
        "decapsulate" => step(move |_| key.decapsulate(ciphertext[..].into()).unwrap()),
        _ => None,
    }
}

fn x25519(operation: &str) -> Option<Step> {
    let generate = || {
        let key = agreement::PrivateKey::generate(&agreement::X25519).unwrap();
        (key.compute_public_key().unwrap(), key)
    };
    let (public, key) = generate();
    let agree = move |key: &agreement::PrivateKey| {
        let peer = agreement::UnparsedPublicKey::new(&agreement::X25519, &public);
        agreement::agree(key, peer, (), |secret| Ok(secret[0])).unwrap()
    };
    match operation {
        "keygen" => step(move |_| generate()),
        "encapsulate" | "encapsulate-fresh" => step(move |_| agree(&generate().1)),
        "decapsulate" => step(move |_| agree(&key)),
        _ => None,
    }
}

fn ml_dsa(
    operation: &str,
    signer: &'static signature::PqdsaSigningAlgorithm,
    verifier: &'static dyn VerificationAlgorithm,
) -> Option<Step> {
    let key = signature::PqdsaKeyPair::generate(signer).unwrap();
    let public = key.public_key().as_ref().to_vec();
    signing(operation, verifier, public, move |message| {
        let mut signature = vec![0; signer.signature_len()];
        key.sign(message, &mut signature).unwrap();
        signature
    })
}

fn ecdsa(operation: &str, algorithm: &'static signature::EcdsaSigningAlgorithm) -> Option<Step> {
    let key = signature::EcdsaKeyPair::generate(algorithm).unwrap();
    let public = key.public_key().as_ref().to_vec();
    signing(operation, &**algorithm, public, move |message| {
        key.sign(&SystemRandom::new(), message)
            .unwrap()
            .as_ref()
            .to_vec()
    })
}

fn signing(
    operation: &str,
    algorithm: &'static dyn VerificationAlgorithm,
    public: Vec<u8>,
    sign: impl Fn(&[u8]) -> Vec<u8> + 'static,
) -> Option<Step> {
    let parse = move || ParsedPublicKey::new(algorithm, &public).unwrap();
    let (kept, signature) = (parse(), sign(MESSAGE));
    match operation {
        "sign" => step(sign),
        "verify" => step(move |_| kept.verify_sig(MESSAGE, &signature).unwrap()),
        "verify-fresh" => step(move |_| parse().verify_sig(MESSAGE, &signature).unwrap()),
        _ => None,
    }
}
