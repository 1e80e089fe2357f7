//! The engines must give the same bytes and the same verdicts, on valid and on damaged input.

use super::hash::{Hasher, Shake256};
use super::{aws_lc, lattice_kem, ml_dsa, nist_curves, portable};
use crate::parameters::{Curve, LatticeKem, MlDsa, NistCurve, Sha2};
use crate::testing::Seeded;

const ROUNDS: usize = 40;

/// A flipped bit, a replaced byte, or a change of length.
fn damage(bytes: &[u8], random: &mut Seeded) -> Vec<u8> {
    let mut damaged = bytes.to_vec();
    // ML-DSA's hints are at the end, and have the most delicate encoding.
    let span = [bytes.len(), bytes.len().min(80)][random.below(2)];
    let at = bytes.len() - 1 - random.below(span);
    match random.below(6) {
        0 => damaged.truncate(at),
        1 => damaged.push(0),
        2 => damaged[at] = !damaged[at],
        _ => damaged[at] ^= 1 << random.below(8),
    }
    damaged
}

/// In range on every curve, P-521 included.
fn scalar(len: usize, random: &mut Seeded) -> Vec<u8> {
    let mut scalar = random.bytes(len);
    scalar[0] &= if len == 66 { 1 } else { 0xFF };
    scalar
}

#[test]
fn the_engines_are_two() {
    assert_ne!(aws_lc::NAME, portable::NAME);
    assert!(ml_dsa::portable::Private::from_expanded(MlDsa::MlDsa44, &[]).is_err());
}

#[test]
fn hashes() {
    let mut random = Seeded::new(b"hashes");
    for hash in [Sha2::Sha256, Sha2::Sha384, Sha2::Sha512] {
        let mut tuned = aws_lc_rs::digest::Context::new(aws_lc::digest_algorithm(hash));
        let mut pure = Hasher::new(hash);
        for len in 0..ROUNDS {
            let chunk = random.bytes(len * 7);
            tuned.update(&chunk);
            pure.update(&chunk);
            assert_eq!(tuned.clone().finish().as_ref(), pure.clone().finish());
        }
    }
}

#[test]
fn diffie_hellman() {
    let mut random = Seeded::new(b"agreement");
    for curve in NistCurve::ALL
        .map(Curve::Nist)
        .into_iter()
        .chain([Curve::X25519])
    {
        for round in 0..ROUNDS {
            let scalar = scalar(curve.scalar_len(), &mut random);
            let tuned = aws_lc::DhPrivate::new(curve, &scalar).unwrap();
            let pure = portable::DhPrivate::new(curve, &scalar).unwrap();
            let point = tuned.public_point().unwrap();
            assert_eq!(pure.public_point().unwrap(), point);

            let mut peers = vec![point.clone(), damage(&point, &mut random)];
            if curve == Curve::X25519 {
                // Points on the twist, and around 0, p and 2^256, where some have small order.
                peers.push(random.bytes(32));
                peers.push([&[round as u8][..], &[0; 31]].concat());
                peers.push([&[0xFF - round as u8][..], &[0xFF; 30], &[0x7F]].concat());
                peers.push([&[0xFF - round as u8][..], &[0xFF; 31]].concat());
            }
            for peer in peers {
                assert_eq!(
                    aws_lc::DhPublic::new(curve, &peer).and_then(|peer| tuned.agree(&peer)),
                    portable::DhPublic::new(curve, &peer).and_then(|peer| pure.agree(&peer)),
                );
            }
        }
    }
}

#[test]
fn ed25519() {
    let mut random = Seeded::new(b"ed25519");
    for round in 0..ROUNDS {
        let seed = random.bytes(32).try_into().unwrap();
        let tuned = aws_lc::Ed25519Private::new(&seed).unwrap();
        let pure = portable::Ed25519Private::new(&seed).unwrap();
        let message = random.bytes(round * 9);
        assert_eq!(tuned.public_point(), pure.public_point());
        assert_eq!(tuned.sign(&message).unwrap(), pure.sign(&message).unwrap());
    }
}

#[test]
fn ecdsa() {
    let mut random = Seeded::new(b"ecdsa");
    for curve in NistCurve::ALL {
        for round in 0..ROUNDS {
            let scalar = scalar(curve.scalar_len(), &mut random);
            let tuned = aws_lc::EcdsaPrivate::new(curve, &scalar).unwrap();
            let pure = portable::EcdsaPrivate::new(curve, &scalar).unwrap();
            let point = tuned.public_point();
            assert_eq!(pure.public_point(), point);

            let len = curve.hash().digest_len();
            let digest = match round {
                0 => vec![0; len],
                1 => vec![0xFF; len],
                _ => random.bytes(len),
            };
            let verdicts = |der: &[u8]| {
                let tuned = aws_lc::EcdsaPublic::new(curve, &point).unwrap();
                let pure = portable::EcdsaPublic::new(curve, &point).unwrap();
                [tuned.verifies(&digest, der), pure.verifies(&digest, der)]
            };
            for signature in [tuned.sign(&digest).unwrap(), pure.sign(&digest).unwrap()] {
                assert!(nist_curves::signature_from_der(curve, &signature).is_some());
                assert_eq!(verdicts(&signature), [true; 2]);
                assert_eq!(verdicts(&damage(&signature, &mut random)), [false; 2]);
            }
        }
    }
}

#[test]
fn ml_dsa_from_the_message_and_from_mu() {
    let mut random = Seeded::new(b"ml-dsa");
    for set in [MlDsa::MlDsa44, MlDsa::MlDsa65, MlDsa::MlDsa87] {
        for round in 0..ROUNDS / 4 {
            let seed = random.bytes(32).try_into().unwrap();
            let tuned = ml_dsa::aws_lc::Private::from_seed(set, &seed).unwrap();
            let pure = ml_dsa::portable::Private::from_seed(set, &seed).unwrap();
            let (public, expanded) = (tuned.public_key(), tuned.expanded().unwrap());
            assert_eq!(pure.public_key(), public);
            assert_eq!(pure.expanded().unwrap(), expanded);
            assert!(ml_dsa::aws_lc::Private::from_expanded(set, &seed).is_err());

            let (message, context) = (random.bytes(round * 50), random.bytes(round * 28));
            let prefix = [0, context.len() as u8];
            let mu = Shake256::of(&[&expanded[64..128], &prefix, &context, &message]);
            let mu = mu.finish_public();
            let tuned_public = ml_dsa::aws_lc::Public::new(set, public).unwrap();
            let pure_public = ml_dsa::portable::Public::new(set, public).unwrap();
            let chosen = ml_dsa::Public::new(set, public).unwrap();
            let fallback = ml_dsa::Public::on_the_engine(set, public).unwrap();
            assert_eq!([chosen.tr(), fallback.tr()], [&expanded[64..128]; 2]);
            assert_eq!([tuned_public.key(), pure_public.key()], [public; 2]);
            let verdicts = |signature: &[u8]| {
                [
                    tuned_public.verifies(&message, signature, &context),
                    tuned_public.verifies_mu(&mu, signature),
                    pure_public.verifies(&message, signature, &context),
                    pure_public.verifies_mu(&mu, signature),
                    chosen.verifies(&message, signature, &context),
                    chosen.verifies_mu(&mu, signature),
                    fallback.verifies(&message, signature, &context),
                    fallback.verifies_mu(&mu, signature),
                ]
            };
            for signature in [
                tuned.sign(&message, &context, &mut random).unwrap(),
                tuned.sign_mu(&mu, &mut random).unwrap(),
                pure.sign(&message, &context, &mut random).unwrap(),
                pure.sign_mu(&mu, &mut random).unwrap(),
            ] {
                assert_eq!(verdicts(&signature), [true; 8]);
                for _ in 0..20 {
                    assert_eq!(verdicts(&damage(&signature, &mut random)), [false; 8]);
                }
            }
        }
    }
}

const ML_KEM: [LatticeKem; 3] = [
    LatticeKem::MlKem512,
    LatticeKem::MlKem768,
    LatticeKem::MlKem1024,
];

/// The chosen key is new in each comparison, so that every input meets both its first use, on
/// AWS-LC, and its later ones, on libcrux's AVX2 or NEON code.
#[test]
fn ml_kem_on_every_use_of_a_key() {
    let mut random = Seeded::new(b"ml-kem");
    for set in ML_KEM {
        let pure = lattice_kem::libcrux::portable_constructors(set);
        for _ in 0..ROUNDS {
            let seed = random.bytes(64).try_into().unwrap();
            let coins = random.bytes(32).try_into().unwrap();
            let chosen = || lattice_kem::from_seed(set, &seed).unwrap();
            let key = (pure.from_seed)(&seed);
            assert_eq!(chosen().expanded(), key.expanded());
            let (mut public, mut chosen_public) = (Vec::new(), Vec::new());
            key.append_public(&mut public);
            chosen().append_public(&mut chosen_public);
            assert_eq!(chosen_public, public);

            let encapsulate = |recipient: &dyn lattice_kem::Public| {
                let mut output = b"earlier".to_vec();
                (recipient.encapsulate(&coins, &mut output).unwrap(), output)
            };
            let sent = encapsulate(&*(pure.public)(&public).unwrap());
            for recipient in [
                chosen().public(),
                lattice_kem::public(set, &public).unwrap(),
            ] {
                (0..3).for_each(|_| assert_eq!(encapsulate(&*recipient), sent));
            }

            let ciphertext = sent.1.strip_prefix(b"earlier").unwrap();
            assert_eq!(key.decapsulate(ciphertext).unwrap(), sent.0);
            let noise = random.bytes(set.ciphertext_len());
            for ciphertext in [ciphertext, &damage(ciphertext, &mut random), &noise] {
                let (chosen, expected) = (chosen(), key.decapsulate(ciphertext));
                (0..3).for_each(|_| assert_eq!(chosen.decapsulate(ciphertext), expected));
            }
        }
    }
}

/// A key that passed on import and failed on use would turn a peer's fault into ours.
#[test]
fn ml_kem_takes_a_public_key_exactly_when_each_coefficient_is_reduced() {
    const Q: u32 = 3329;
    for set in ML_KEM {
        for index in 0..set.vector_len() * 2 / 3 {
            let key = |coefficient: u32| {
                let mut bytes = vec![0; set.public_key_len()];
                let pair = (coefficient << (index % 2 * 12)).to_le_bytes();
                bytes[index / 2 * 3..][..3].copy_from_slice(&pair[..3]);
                lattice_kem::public(set, &bytes)
            };
            assert!(key(Q).is_none() && key(0xFFF).is_none());
            let highest = key(Q - 1).unwrap();
            assert!(highest.encapsulate(&[0; 32], &mut Vec::new()).is_ok());
        }
    }
}
