use super::*;
use crate::engine::hash::sha2;
use crate::key::file::pem;
use crate::parameters::Sha2;
use crate::{Algorithm, SigningKey};

const CLASSICAL: &str = "signature.use = 'ECDSA-P256-SHA256'\nencryption.use = 'DHKEM-X25519'";
const PREPARING: &str = "
    signature = { use = 'ECDSA-P256-SHA256', accept = ['MLDSA65-Ed25519-SHA512'] }
    encryption = { use = 'DHKEM-X25519', accept = ['X-Wing'] }";
const HYBRID: &str = "
    signature = { use = 'MLDSA65-Ed25519-SHA512', accept = ['ECDSA-P256-SHA256'] }
    encryption = { use = 'X-Wing', accept = ['DHKEM-X25519'] }";
const STRICT: &str = "require_post_quantum = true
    signature.use = 'MLDSA65-Ed25519-SHA512'\nencryption.use = 'X-Wing'";

fn policy(text: &str) -> Policy {
    Policy::parse(text).unwrap()
}

fn generate(text: &str) -> Keyring {
    Keyring::generate(&policy(text)).unwrap()
}

fn reload(ring: &Keyring, text: &str) -> Keyring {
    Keyring::parse(&ring.to_bytes().unwrap(), &policy(text), None).unwrap()
}

fn new_key(name: &str) -> PrivateKey {
    PrivateKey::generate(Algorithm::find(name).unwrap()).unwrap()
}

fn kind<T>(result: Result<T>) -> ErrorKind {
    result.err().expect("this should fail").kind()
}

fn listing(ring: &Keyring) -> String {
    format!("{:?}", ring.keys())
}

#[test]
fn a_migration_keeps_old_data_and_then_refuses_old_keys() {
    let classical = generate(CLASSICAL);
    let signature = classical.sign(b"m", b"").unwrap();
    let sealed = classical.seal(b"data", b"aad").unwrap();

    let unrotated = reload(&classical, HYBRID);
    assert_eq!(kind(unrotated.sign(b"m", b"")), ErrorKind::PolicyViolation);
    assert_eq!(kind(unrotated.seal(b"", b"")), ErrorKind::PolicyViolation);
    assert_eq!(
        kind(unrotated.rewrap(&sealed, b"aad")),
        ErrorKind::PolicyViolation
    );

    let hybrid = unrotated.rotate().unwrap();
    let signer = hybrid.verify(b"m", &signature, b"").unwrap();
    assert_eq!(signer.fingerprint(), classical.keys()[0].fingerprint());
    assert_eq!(signer.state(), KeyState::Former);
    let rewrapped = hybrid.rewrap(&sealed, b"aad").unwrap();
    let primary = hybrid.primary(Kind::Kem).unwrap();
    assert_eq!(
        Keyring::sealed_fingerprint(&rewrapped),
        Ok(primary.fingerprint())
    );

    let strict = reload(&hybrid, STRICT);
    assert_eq!(*strict.open(&rewrapped, b"aad").unwrap(), *b"data");
    assert_eq!(strict.verifying_keys().len(), 1);
    let refusals = [
        strict.verify(b"m", &signature, b"").err(),
        strict.open(&sealed, b"aad").err(),
    ];
    for error in refusals.map(Option::unwrap) {
        assert_eq!(error.kind(), ErrorKind::PolicyViolation);
        assert!(error.to_string().contains("is classical"), "{error}");
    }
    assert_eq!(
        kind(strict.verify(b"x", &signature, b"")),
        ErrorKind::InvalidSignature
    );
    assert!(
        reload(&classical, STRICT)
            .rotate()
            .unwrap()
            .sign(b"m", b"")
            .is_ok()
    );
}

#[test]
fn a_staged_key_reads_before_it_writes() {
    let old = generate(CLASSICAL);
    assert_eq!(kind(old.add(new_key("X-Wing"))), ErrorKind::PolicyViolation);
    let staged = reload(&old, PREPARING).add(new_key("X-Wing")).unwrap();
    let [before, after] = [1, 2].map(|at| staged.keys()[at].fingerprint());
    let sealed = staged.seal(b"old", b"").unwrap();
    assert_eq!(*old.open(&sealed, b"").unwrap(), *b"old");
    assert_eq!(kind(staged.promote(&after)), ErrorKind::PolicyViolation);
    assert_eq!(kind(staged.retire(&before)), ErrorKind::InvalidInput);

    let promoted = reload(&staged, HYBRID).promote(&after).unwrap();
    let states: Vec<_> = promoted.keys().iter().map(KeyringEntry::state).collect();
    assert_eq!(
        states,
        [KeyState::Primary, KeyState::Former, KeyState::Primary]
    );
    assert_eq!(
        listing(&promoted.promote(&after).unwrap()),
        listing(&promoted)
    );
    let fresh = promoted.seal(b"new", b"").unwrap();
    assert_eq!(*staged.open(&fresh, b"").unwrap(), *b"new");

    let retired = promoted.retire(&before).unwrap();
    assert_eq!(kind(retired.open(&sealed, b"")), ErrorKind::KeyNotFound);
    assert_eq!(kind(retired.retire(&before)), ErrorKind::KeyNotFound);
    assert_eq!(kind(retired.promote(&after[..8])), ErrorKind::InvalidInput);
}

#[test]
fn a_context_is_never_dropped() {
    let classical = generate(CLASSICAL);
    let ring = reload(&classical, HYBRID).rotate().unwrap();
    assert!(classical.sign(b"m", b"ctx").is_err());
    let old = classical.sign(b"m", b"").unwrap();
    assert_eq!(
        kind(ring.verify(b"m", &old, b"ctx")),
        ErrorKind::InvalidSignature
    );
    let new = ring.sign(b"m", b"ctx").unwrap();
    assert!(ring.verify(b"m", &new, b"ctx").is_ok());
    assert_eq!(
        kind(ring.verify(b"m", &new, b"")),
        ErrorKind::InvalidSignature
    );
}

#[test]
fn a_public_ring_verifies_and_seals_only() {
    let ring = generate(HYBRID);
    let public = reload(&ring.public(), HYBRID);
    let sealed = public.seal(b"data", b"").unwrap();
    assert_eq!(*ring.open(&sealed, b"").unwrap(), *b"data");
    assert!(
        public
            .verify(b"m", &ring.sign(b"m", b"").unwrap(), b"")
            .is_ok()
    );
    assert_eq!(kind(public.open(&sealed, b"")), ErrorKind::WrongKind);
    assert_eq!(kind(public.sign(b"m", b"")), ErrorKind::WrongKind);
    assert_eq!(kind(public.rotate()), ErrorKind::WrongKind);

    let peer = SigningKey::generate("ECDSA-P256-SHA256").unwrap();
    let pins = Keyring::new(ring.policy())
        .add_public(peer.public_key().into())
        .unwrap();
    assert!(
        pins.verify(b"m", &peer.sign(b"m", b"").unwrap(), b"")
            .is_ok()
    );
    let stranger = ring.sign(b"m", b"").unwrap();
    assert_eq!(
        kind(pins.verify(b"m", &stranger, b"")),
        ErrorKind::InvalidSignature
    );
    assert_eq!(kind(pins.seal(b"", b"")), ErrorKind::KeyNotFound);
    assert_eq!(kind(pins.add(peer.into())), ErrorKind::InvalidInput);
    assert_eq!(kind(pins.add(new_key("X25519"))), ErrorKind::WrongKind);
    assert_eq!(
        kind(pins.add(new_key("X25519MLKEM768"))),
        ErrorKind::Unsupported
    );
}

#[test]
fn every_byte_of_sealed_data_is_authenticated() {
    let ring = generate(CLASSICAL).rotate().unwrap();
    let sealed = ring.seal(b"data", b"aad").unwrap();
    for at in 0..sealed.len() {
        let mut changed = sealed.clone();
        changed[at] ^= 1;
        let expected = match at {
            4 => ErrorKind::Unsupported,
            5..37 => ErrorKind::KeyNotFound,
            _ => ErrorKind::DecryptionFailed,
        };
        assert_eq!(kind(ring.rewrap(&changed, b"aad")), expected, "{at}");
        assert_eq!(
            kind(ring.open(&sealed[..at], b"aad")),
            ErrorKind::DecryptionFailed
        );
    }
    for other in &ring.keys()[..3] {
        let mut changed = sealed.clone();
        changed[5..37].copy_from_slice(&other.fingerprint());
        assert_eq!(
            kind(ring.open(&changed, b"aad")),
            ErrorKind::DecryptionFailed
        );
    }
    assert_eq!(kind(ring.open(&sealed, b"")), ErrorKind::DecryptionFailed);
    assert_eq!(
        kind(ring.open_into(&sealed, b"aad", &mut [0; 3])),
        ErrorKind::InvalidInput
    );
    assert_eq!(ring.open_into(&sealed, b"aad", &mut [0; 9]), Ok(4));
    assert_eq!(
        kind(Keyring::sealed_fingerprint(b"text")),
        ErrorKind::InvalidInput
    );
}

#[test]
fn every_algorithm_that_a_policy_takes_survives_the_file() {
    for algorithm in Algorithm::all() {
        let text = match algorithm.kind() {
            // The small SLH-DSA sets take seconds to sign, and are stored like the fast ones.
            Kind::Signature if algorithm.name().ends_with('s') => continue,
            Kind::Signature => format!("signature.use = '{algorithm}'"),
            _ if algorithm.hpke_id().is_some() => format!("encryption.use = '{algorithm}'"),
            _ => continue,
        };
        if crate::ENGINE == "portable" && algorithm.name() == "Ed25519-Dilithium2" {
            let unreadable = Keyring::generate(&policy(&text));
            assert_eq!(kind(unreadable), ErrorKind::Unsupported);
            continue;
        }
        let ring = generate(&text);
        let (again, public) = (reload(&ring, &text), reload(&ring.public(), &text));
        assert_eq!(listing(&again), listing(&ring));
        if algorithm.kind() == Kind::Signature {
            public
                .verify(b"m", &again.sign(b"m", b"").unwrap(), b"")
                .unwrap();
        } else {
            assert_eq!(
                *again.open(&public.seal(b"m", b"").unwrap(), b"").unwrap(),
                *b"m"
            );
        }
    }
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let ring = generate(HYBRID);
    let text = String::from_utf8(ring.to_bytes().unwrap().to_vec()).unwrap();
    let parse = |text: String| Keyring::parse(text.as_bytes(), ring.policy(), None);
    for saved in [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        format!("Production keys\n\n{text}\n\n"),
        text.trim_end().to_owned(),
    ] {
        assert_eq!(listing(&parse(saved).unwrap()), listing(&ring));
    }
    for refused in [
        text.repeat(2),
        text.replace("D KEYRING", "D PUBLIC KEYRING"),
        String::new(),
    ] {
        assert_eq!(kind(parse(refused)), ErrorKind::InvalidKey);
    }
    assert_eq!(
        kind(parse(" ".repeat(Keyring::MAX_FILE_LEN + 1))),
        ErrorKind::LimitExceeded
    );
}

#[test]
fn a_changed_body_never_loads_and_a_forged_one_never_panics() {
    let ring = generate(CLASSICAL).rotate().unwrap();
    let body = pem::blocks(&ring.to_bytes().unwrap())
        .unwrap()
        .remove(0)
        .der()
        .unwrap()
        .to_vec();
    let parse =
        |body: &[u8]| Keyring::parse(&pem::encode("PQHYBRID KEYRING", body), ring.policy(), None);
    let forge = |content: &[u8]| parse(&[content, &sha2(Sha2::Sha256, content)].concat());
    let content_len = body.len() - 32;
    for at in 0..body.len() {
        let mut changed = body.clone();
        changed[at] ^= 1;
        assert!(
            parse(&changed).is_err() && parse(&body[..at]).is_err(),
            "{at}"
        );
        assert_eq!(forge(&body[..at]).is_ok(), at == content_len, "{at}");
        let _ = forge(&changed[..content_len]);
    }
    let mut two_primaries = body[..content_len].to_vec();
    two_primaries[7] = 1;
    assert!(
        forge(&two_primaries)
            .unwrap_err()
            .to_string()
            .contains("two primaries")
    );
}

#[test]
fn a_password_is_required_checked_and_never_ignored() {
    let ring = generate(HYBRID);
    let parse =
        |data: &[u8], password: Option<&[u8]>| Keyring::parse(data, ring.policy(), password);
    let file = ring.to_encrypted_bytes(b"right").unwrap();
    assert_eq!(
        listing(&parse(&file, Some(b"right")).unwrap()),
        listing(&ring)
    );
    assert_eq!(kind(parse(&file, None)), ErrorKind::PasswordRequired);
    assert_eq!(kind(parse(&file, Some(b""))), ErrorKind::PasswordRequired);
    assert_eq!(kind(parse(&file, Some(b"wrong"))), ErrorKind::WrongPassword);
    assert_eq!(
        kind(parse(&ring.to_bytes().unwrap(), Some(b"right"))),
        ErrorKind::InvalidInput
    );
    assert_eq!(kind(ring.to_encrypted_bytes(b"")), ErrorKind::InvalidInput);

    let block = pem::blocks(&file).unwrap().remove(0);
    for (cost, expected) in [
        (0, ErrorKind::InvalidKey),
        (1, ErrorKind::WrongPassword),
        (19, ErrorKind::LimitExceeded),
    ] {
        let mut changed = block.der().unwrap().to_vec();
        changed[5] = cost;
        assert_eq!(
            kind(parse(&pem::encode(&block.label, &changed), Some(b"right"))),
            expected
        );
    }
}

#[test]
fn the_fullest_ring_still_loads_and_grows_no_further() {
    let text = "signature.use = 'MLDSA87-ECDSA-P384-SHA512'";
    let mut ring = generate(text);
    for _ in 1..MAX_KEYS {
        ring = ring.rotate().unwrap();
    }
    assert_eq!(kind(ring.rotate()), ErrorKind::LimitExceeded);
    assert_eq!(reload(&ring.public(), text).keys().len(), MAX_KEYS);
}

#[test]
fn the_count_and_the_label_are_checked_before_any_key_is_imported() {
    let parse = |label, content: &[u8]| {
        let body = [content, &sha2(Sha2::Sha256, content)].concat();
        Keyring::parse(&pem::encode(label, &body), &policy(HYBRID), None).unwrap_err()
    };
    assert_eq!(
        parse("PQHYBRID KEYRING", b"PQHK\x01\x01\x01").kind(),
        ErrorKind::LimitExceeded
    );
    let private_entry = b"PQHK\x01\x00\x01\x01\x01\x00\x06X-Wing\x00\x00";
    assert!(
        parse("PQHYBRID PUBLIC KEYRING", private_entry)
            .to_string()
            .contains("labelled public")
    );
}
