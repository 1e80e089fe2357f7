//! Damaged input, misuse and unkind hosts.

use std::iter::repeat_n;

use super::{Authority, MESSAGE, chain};
use crate::abe::attributes::Attributes;
use crate::abe::formula::Formula;
use crate::abe::master_key::setup_with;
use crate::abe::wire::read_all;
use crate::abe::{
    self, AttributeKey, Audit, BK_LABEL, MAX_KEY_LEN, MasterKey, Policy, PublicKey, ciphertext_len,
};
use crate::engine::pairing::{Element, G1, G2, Gt, Scalar};
use crate::testing::Replay;
use crate::{Error, ErrorKind, Result};

fn kind<T>(result: Result<T>) -> Option<ErrorKind> {
    result.err().map(|error| error.kind())
}

/// Every proper prefix, and the whole with one byte more.
fn wrong_lengths(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..bytes.len())
        .map(|len| bytes[..len].to_vec())
        .chain([[bytes, &[0]].concat()])
}

#[test]
fn every_truncation_and_extension_is_refused() {
    let mut authority = Authority::new("truncation");
    let key = authority.issue(&[("a", "1"), ("b", "1")]);
    for bytes in wrong_lengths(&authority.public.to_bytes()) {
        assert_eq!(
            kind(PublicKey::from_bytes(&bytes)),
            Some(ErrorKind::InvalidKey)
        );
    }
    for bytes in wrong_lengths(&authority.master.to_bytes()) {
        assert_eq!(
            kind(MasterKey::from_bytes(&bytes)),
            Some(ErrorKind::InvalidKey)
        );
    }
    for bytes in wrong_lengths(&key.to_bytes()) {
        assert_eq!(
            kind(AttributeKey::from_bytes(&bytes)),
            Some(ErrorKind::InvalidKey)
        );
    }
    for bytes in wrong_lengths(&authority.encrypt("a:1 and not b:2")) {
        assert_eq!(key.decrypt(&bytes), Err(Error::DECRYPTION_FAILED));
        assert_eq!(kind(key.can_decrypt(&bytes)), Some(ErrorKind::InvalidInput));
        assert_eq!(kind(key.audit(&bytes)), Some(ErrorKind::InvalidInput));
        assert_eq!(
            kind(Policy::from_ciphertext(&bytes)),
            Some(ErrorKind::InvalidInput)
        );
    }
}

/// Includes the points of a leaf that the key does not use, which only the tag protects.
#[test]
fn a_flipped_bit_fails_and_leaves_the_output_alone() {
    let mut authority = Authority::new("flips");
    let key = authority.issue(&[("a", "1")]);
    let mut ciphertext = authority.encrypt("a:1 or b:1");
    let len = ciphertext.len();
    for index in (0..170)
        .chain((170..len - 130).step_by(13))
        .chain(len - 130..len)
    {
        let bit = 1 << authority.random.below(8);
        ciphertext[index] ^= bit;
        let mut out = [7; 64];
        assert_eq!(
            key.decrypt_into(&ciphertext, &mut out),
            Err(Error::DECRYPTION_FAILED),
            "{index}"
        );
        assert_eq!(out, [7; 64]);
        ciphertext[index] ^= bit;
    }
}

#[test]
fn elements_must_be_canonical_and_not_the_identity() {
    fn check<T: Element>(element: T) {
        let mut bytes = Vec::new();
        element.encode(&mut bytes);
        assert!(T::decode(&bytes).is_some());
        assert!(T::decode(&bytes[1..]).is_none());
        for flag in [0x80, 0x40, 0x20] {
            bytes[0] ^= flag;
            assert!(T::decode(&bytes).is_none());
            bytes[0] ^= flag;
        }
        // The same element, with p added to its last coordinate.
        let p = "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab";
        let mut carry = 0;
        for (byte, term) in bytes
            .iter_mut()
            .rev()
            .zip(hex::decode(p).unwrap().into_iter().rev())
        {
            [carry, *byte] = (u16::from(*byte) + u16::from(term) + u16::from(carry)).to_be_bytes();
        }
        assert!(T::decode(&bytes).is_none());
        assert!(T::decode(&vec![0; T::LEN]).is_none());
        bytes.clear();
        T::default().encode(&mut bytes);
        assert!(T::decode(&bytes).is_none());
    }
    let (g1, g2) = (G1::generator(), G2::generator());
    check(g1);
    check(g2);
    check(Gt::pairing(&[g1], &[g2]).unwrap());
    assert!(Gt::pairing(&[g1, g1 + -g1], &[g2, g2]).is_none());

    let q =
        hex::decode("73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001").unwrap();
    assert!(Scalar::decode(&q).is_none());
}

/// Every way to wire two gates, wires out of range included.
#[test]
fn exactly_the_trees_are_read() {
    let policy = Policy::parse("a:1 and b:1 or c:1").unwrap();
    let mut writer = abe::wire::Writer::new(policy.formula().encoded_len());
    policy.formula().write(&mut writer);
    let mut bytes = writer.finish();
    let mut trees = 0;
    for wiring in 0..6usize.pow(6) {
        for (digit, offset) in (0..).zip([5, 7, 9, 12, 14, 16]) {
            bytes[offset] = (wiring / 6usize.pow(digit) % 6) as u8;
        }
        if let Ok(formula) = read_all(&bytes, Formula::read) {
            let text = abe::printer::print(&formula).unwrap();
            assert!(
                ["a:1", "b:1", "c:1"]
                    .iter()
                    .all(|leaf| text.matches(leaf).count() == 1)
            );
            trees += 1;
        }
    }
    // Either record is the root, with the other gate on either side, over the leaves in any order.
    assert_eq!(trees, 2 * 2 * 6);
}

#[test]
fn inconsistent_keys_are_refused() {
    let mut authority = Authority::new("keys");
    let key = authority.issue(&[("a", "1"), ("b", "1")]).to_bytes();
    let find = |what: &[u8]| {
        key.windows(what.len())
            .position(|part| part == what)
            .unwrap()
    };
    let (b, wildcard) = (find(b"\x01\0b") + 2, find(BK_LABEL) + BK_LABEL.len());
    for (index, byte, cause) in [
        (b, b'a', "repeats a label"),
        (b, b'c', "do not match"),
        (b + 1, 1, "only wildcard"),
        (b + 1, 2, "neither 0 nor 1"),
        (b + 2, 0xff, "out of range"),
        (wildcard, 0, "only wildcard"),
        (wildcard + 32, 1, "has a value"),
        (key.len() - 1, !key[key.len() - 1], "not in its group"),
    ] {
        let mut changed = key.to_vec();
        changed[index] = byte;
        let error = AttributeKey::from_bytes(&changed).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    let mut master = authority.master.to_bytes().to_vec();
    master[6 + 2 * 32 - 1] = 1;
    assert_eq!(
        kind(MasterKey::from_bytes(&master)),
        Some(ErrorKind::InvalidKey)
    );
}

#[test]
fn bad_attributes_are_refused() {
    let master = Authority::new("attributes").master;
    let twice = master
        .issue([("a", "1"), ("b", "1"), ("a", "1")])
        .unwrap_err();
    assert_eq!(twice.to_string(), "the label \"a\" is given twice");
    assert!(
        master
            .issue([(BK_LABEL, "1")])
            .unwrap_err()
            .to_string()
            .ends_with("is reserved")
    );
    assert_eq!(
        kind(master.issue(repeat_n(("a", "1"), usize::MAX))),
        Some(ErrorKind::LimitExceeded)
    );

    let longest = master.issue([(vec![b'a'; 65535 - 111], "1")]).unwrap();
    assert!(AttributeKey::from_bytes(&longest.to_bytes()).is_ok());
    assert_eq!(
        kind(master.issue([(vec![b'a'; 65535 - 110], "1")])),
        Some(ErrorKind::LimitExceeded)
    );
}

#[test]
fn sizes_are_checked_before_any_work() {
    let mut authority = Authority::new("sizes");
    let policy = Policy::parse("a:1").unwrap();
    for len in [u32::MAX as usize - 2000, usize::MAX] {
        assert_eq!(
            kind(ciphertext_len(&policy, len)),
            Some(ErrorKind::LimitExceeded)
        );
    }
    let huge = vec![0; MAX_KEY_LEN + 1];
    assert_eq!(
        kind(AttributeKey::from_bytes(&huge)),
        Some(ErrorKind::LimitExceeded)
    );

    let (key, ciphertext) = (authority.issue(&[("a", "1")]), authority.encrypt("a:1"));
    let mut out = vec![0; ciphertext.len() + 1];
    let short = authority
        .public
        .encrypt_into(&policy, MESSAGE, &mut out[2..]);
    assert_eq!(kind(short), Some(ErrorKind::InvalidInput));
    let short = key.decrypt_into(&ciphertext, &mut out[..MESSAGE.len() - 1]);
    assert_eq!(kind(short), Some(ErrorKind::InvalidInput));
    assert_eq!(
        authority.public.encrypt_into(&policy, MESSAGE, &mut out),
        Ok(ciphertext.len())
    );
    assert_eq!(key.decrypt_into(&ciphertext, &mut out), Ok(MESSAGE.len()));
    assert!(out.starts_with(MESSAGE));
}

#[test]
fn a_failing_generator_is_an_error() {
    let mut authority = Authority::new("generator");
    let policy = Policy::parse("a:1 and b:1").unwrap();
    let bytes = authority.random.bytes(300);
    let failed = Some(ErrorKind::Randomness);
    for len in (0..bytes.len()).step_by(20) {
        let mut out = [0; 4000];
        let result =
            authority
                .public
                .encrypt_with(&policy, MESSAGE, &mut out, &mut Replay(&bytes[..len]));
        assert_eq!((kind(result), out), (failed, [0; 4000]));
    }
    let attributes = Attributes::new([("a", "1")]).unwrap();
    assert_eq!(
        kind(
            authority
                .master
                .issue_with(attributes, &mut Replay(&bytes[..40]))
        ),
        failed
    );
    assert_eq!(kind(setup_with(&mut Replay(&bytes))), failed);
    assert_eq!(kind(setup_with(&mut Replay(&[0; 2000]))), failed);
}

#[test]
fn debug_shows_no_secret() {
    let mut authority = Authority::new("debug");
    assert_eq!(
        format!("{:?}", authority.issue(&[("a", "1")])),
        "AttributeKey { .. }"
    );
    assert_eq!(format!("{:?}", authority.master), "MasterKey { .. }");
}

#[test]
fn everything_runs_on_a_small_stack() {
    let work = || {
        let (public, master) = abe::setup().unwrap();
        let public = PublicKey::from_bytes(&public.to_bytes()).unwrap();
        let master = MasterKey::from_bytes(&master.to_bytes()).unwrap();
        let key = master.issue([("a0", "v"), ("b", "1")]).unwrap();
        let key = AttributeKey::from_bytes(&key.to_bytes()).unwrap();
        let nested = format!("{}not b:2{}", "(".repeat(62), ")".repeat(62));
        let policy = Policy::parse(&format!("{nested} and ({})", chain("or", 200))).unwrap();
        let ciphertext = public.encrypt(&policy, MESSAGE).unwrap();
        assert_eq!(Policy::from_ciphertext(&ciphertext), Ok(policy));
        assert_eq!(key.can_decrypt(&ciphertext), Ok(true));
        assert_eq!(key.audit(&ciphertext), Ok(Audit::Sound));
        assert_eq!(&*key.decrypt(&ciphertext).unwrap(), MESSAGE);
    };
    std::thread::Builder::new()
        .stack_size(64 << 10)
        .spawn(work)
        .unwrap()
        .join()
        .unwrap();
}

/// The threads race to build the tables and to fill the caches.
#[test]
fn threads_share_keys_from_their_first_use() {
    let mut authority = Authority::new("threads");
    let key = authority.issue(&[("a", "1")]);
    let policy = Policy::parse("a:1").unwrap();
    std::thread::scope(|scope| {
        for _ in 0..32 {
            scope.spawn(|| {
                let ciphertext = authority.public.encrypt(&policy, MESSAGE).unwrap();
                for key in [&key, &authority.master.issue([("a", "1")]).unwrap()] {
                    assert_eq!(&*key.decrypt(&ciphertext).unwrap(), MESSAGE);
                }
            });
        }
    });
}
