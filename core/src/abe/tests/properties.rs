//! What the scheme promises: exactly the satisfying keys decrypt, and nothing less does.

use zeroize::Zeroizing;

use super::{Authority, MESSAGE, chain, encrypt};
use crate::abe::attributes::Attributes;
use crate::abe::ciphertext::Ciphertext;
use crate::abe::{AttributeKey, Audit, Policy};
use crate::engine::pairing::Scalar;
use crate::testing::Seeded;

const LABELS: [&str; 3] = ["a", "b", "c"];
const VALUES: [&str; 2] = ["0", "1"];

/// A policy as written, which shares no code with the parser or the formula.
enum Expression {
    Is(&'static str, &'static str),
    Not(Box<Self>),
    And(Box<Self>, Box<Self>),
    Or(Box<Self>, Box<Self>),
}

impl Expression {
    fn random(leaves: usize, random: &mut Seeded) -> Box<Self> {
        let plain = Box::new(if leaves == 1 {
            Self::Is(LABELS[random.below(3)], VALUES[random.below(2)])
        } else {
            let on_left = 1 + random.below(leaves - 1);
            let gate = [Self::And, Self::Or][random.below(2)];
            gate(
                Self::random(on_left, random),
                Self::random(leaves - on_left, random),
            )
        });
        if random.below(3) == 0 {
            Box::new(Self::Not(plain))
        } else {
            plain
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Is(label, value) => format!("{label}: {value}"),
            Self::Not(inner) => format!("not {}", inner.text()),
            Self::And(left, right) => format!("({} and {})", left.text(), right.text()),
            Self::Or(left, right) => format!("({} or {})", left.text(), right.text()),
        }
    }

    /// Three-valued logic: a missing label is unknown (0), between false (-1) and true (1).
    fn truth(&self, pairs: &[(&str, &str)]) -> i8 {
        match self {
            Self::Is(label, value) => match pairs.iter().find(|pair| pair.0 == *label) {
                Some(pair) if pair.1 == *value => 1,
                Some(_) => -1,
                None => 0,
            },
            Self::Not(inner) => -inner.truth(pairs),
            Self::And(left, right) => left.truth(pairs).min(right.truth(pairs)),
            Self::Or(left, right) => left.truth(pairs).max(right.truth(pairs)),
        }
    }
}

/// Each label is absent or has one of the values.
fn every_attribute_set() -> Vec<Vec<(&'static str, &'static str)>> {
    let set = |row: usize| {
        let digits = [row % 3, row / 3 % 3, row / 9];
        let pairs = LABELS.into_iter().zip(digits);
        pairs
            .filter_map(|(label, digit)| Some((label, *VALUES.get(digit)?)))
            .collect()
    };
    (0..27).map(set).collect()
}

#[test]
fn decryption_follows_the_truth_table() {
    let mut authority = Authority::new("truth table");
    let sets = every_attribute_set();
    let keys: Vec<_> = sets.iter().map(|pairs| authority.issue(pairs)).collect();
    let mut opened = 0;
    for round in 0..40 {
        let expression = Expression::random(1 + round % 8, &mut authority.random);
        let text = expression.text();
        let policy = Policy::parse(&text).unwrap();
        let ciphertext = authority.encrypt(&text);
        assert_eq!(Policy::from_ciphertext(&ciphertext).unwrap(), policy);
        for (pairs, key) in sets.iter().zip(&keys) {
            let holds = expression.truth(pairs) == 1;
            let plaintext = key.decrypt(&ciphertext).ok();
            assert_eq!(
                plaintext.as_deref(),
                holds.then_some(MESSAGE),
                "{text} with {pairs:?}"
            );
            assert_eq!(key.can_decrypt(&ciphertext), Ok(holds));
            assert_eq!(policy.is_satisfied_by(pairs.iter().copied()), Ok(holds));
            opened += usize::from(holds);
        }
    }
    assert!(
        (200..880).contains(&opened),
        "{opened} of 1080 is a lopsided table"
    );
}

/// The key holds every attribute, so only the sharing can stop a subset of the leaves. The empty
/// subset is the Boneh-Katz leaf alone.
#[test]
fn only_a_whole_selection_opens() {
    let mut authority = Authority::new("selections");
    let key = authority.issue(&[("a", "1"), ("b", "1"), ("c", "1"), ("d", "1")]);
    let cases: [(&str, &[&[usize]]); 7] = [
        ("a:1", &[&[0]]),
        ("a:1 and b:1", &[&[0, 1]]),
        ("a:1 or b:1", &[&[0], &[1]]),
        ("a:1 and a:1", &[&[0, 1]]),
        ("not a:2 and not b:2", &[&[0, 1]]),
        ("a:1 and (b:1 and c:1) or d:1", &[&[0, 1, 2], &[3]]),
        (
            "(a:1 or b:1) and (c:1 or d:1)",
            &[&[0, 2], &[0, 3], &[1, 2], &[1, 3]],
        ),
    ];
    for (policy, selections) in cases {
        let bytes = authority.encrypt(policy);
        assert_eq!(key.audit(&bytes), Ok(Audit::Sound));
        let ciphertext = Ciphertext::read(&bytes).unwrap();
        let count = ciphertext.formula.leaves.len();
        for bits in 0..1 << count {
            let leaves: Vec<_> = (0..count).filter(|index| bits >> index & 1 == 1).collect();
            let opens = key.unlock_with(&ciphertext, &leaves).is_some();
            assert_eq!(
                opens,
                selections.contains(&&leaves[..]),
                "{policy} with {leaves:?}"
            );
        }
    }
}

/// Decryption always adds the Boneh-Katz leaf, so only its share can show that it is needed.
#[test]
fn no_share_is_zero_or_the_secret() {
    let mut random = Seeded::new(b"shares");
    let secret = [Scalar::reduce(b"one"), Scalar::reduce(b"two")];
    for leaves in 1..5 {
        let policy = Policy::parse(&chain("and", leaves)).unwrap();
        let shares = policy.formula().share(&secret, &mut random).unwrap();
        assert_eq!(shares.len(), leaves + 1);
        for entry in 0..2 {
            let parts = shares.iter().map(|share| share[entry]);
            assert!(
                parts
                    .clone()
                    .all(|part| part != Scalar::default() && part != secret[entry])
            );
            assert!(parts.fold(Scalar::default(), |sum, part| sum + part) == secret[entry]);
        }
    }
}

/// A key for a:1 and b:1 whose K1, K2, wildcard K3, K4, K3[a] and K3[b] each have their own source.
fn splice([k1, k2, k3, k4, a, b]: [&AttributeKey; 6]) -> AttributeKey {
    let attributes = Attributes::new([("a", "1"), ("b", "1")]).unwrap();
    let sources = attributes.labels().iter().zip([a, b, k3]);
    let k3 = sources.map(|(label, key)| key.0.k3[key.0.attributes.position(label).unwrap()]);
    let k3 = Zeroizing::new(k3.collect());
    AttributeKey::new(attributes, *k1.0.k1, *k2.0.k2, k3, *k4.0.wildcard_k4)
}

#[test]
fn two_keys_cannot_be_combined() {
    let mut authority = Authority::new("collusion");
    let ciphertext = authority.encrypt("a:1 and b:1");
    let both = authority.issue(&[("a", "1"), ("b", "1")]);
    assert_eq!(&*splice([&both; 6]).decrypt(&ciphertext).unwrap(), MESSAGE);

    let holders = [
        authority.issue(&[("a", "1")]),
        authority.issue(&[("b", "1")]),
    ];
    for bits in 0..16 {
        let from = |part: usize| &holders[bits >> part & 1];
        let key = splice([from(0), from(1), from(2), from(3), &holders[0], &holders[1]]);
        assert_eq!(key.can_decrypt(&ciphertext), Ok(true));
        assert!(key.decrypt(&ciphertext).is_err());
    }
}

#[test]
fn a_key_cannot_claim_another_value() {
    let mut authority = Authority::new("claims");
    let honest = authority.issue(&[("a", "2"), ("b", "1")]);
    let liar = splice([&honest; 6]);
    for policy in ["a:1", "not a:2"] {
        let ciphertext = authority.encrypt(policy);
        assert_eq!(liar.can_decrypt(&ciphertext), Ok(true));
        assert!(liar.decrypt(&ciphertext).is_err());
    }
}

#[test]
fn messages_of_every_length_around_the_blocks_round_trip() {
    let mut authority = Authority::new("lengths");
    let key = authority.issue(&[("a", "1")]);
    for len in [0, 1, 55, 56, 57, 183, 184, 185, 247, 248, 249, 70_000] {
        let message = authority.random.bytes(len);
        let ciphertext = encrypt(&authority.public, "a:1", &message, &mut authority.random);
        assert_eq!(*key.decrypt(&ciphertext).unwrap(), message);
    }
}

#[test]
fn an_or_takes_its_cheaper_input() {
    let attributes = Attributes::new([("a", "1"), ("b", "1"), ("c", "1")]).unwrap();
    for (text, leaves) in [
        ("not a:2 or b:1 and c:1", vec![2, 1]),
        ("a:2 or a:1 or b:1", vec![2]),
        ("a:1 and b:1 or c:1", vec![2]),
    ] {
        let policy = Policy::parse(text).unwrap();
        assert_eq!(
            policy.formula().select(|label| attributes.value_of(label)),
            Some(leaves)
        );
    }
}
