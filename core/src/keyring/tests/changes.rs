use super::*;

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
fn under_a_use_list_the_policy_and_the_ring_change_one_at_a_time() {
    let old = generate(CLASSICAL);
    let mut staged = reload(&old, EITHER);
    let mut promoted = staged.clone();
    for key in ["MLDSA65-Ed25519-SHA512", "X-Wing"].map(new_key) {
        let fingerprint = key.public_key().fingerprint().unwrap();
        staged = staged.add(key.clone()).unwrap();
        promoted = promoted.add(key).unwrap().promote(&fingerprint).unwrap();
    }
    let steps = [
        old.clone(),
        reload(&old, EITHER),
        staged,
        promoted.clone(),
        reload(&promoted, HYBRID),
    ];
    for pair in steps.windows(2) {
        for (writer, reader) in [(&pair[0], &pair[1]), (&pair[1], &pair[0])] {
            let signature = writer.sign(b"m", b"").unwrap();
            reader.verify(b"m", &signature, b"").unwrap();
            reader.open(&writer.seal(b"m", b"").unwrap(), b"").unwrap();
        }
    }
    let fresh = generate(EITHER);
    let names: Vec<_> = fresh
        .keys()
        .iter()
        .map(|key| key.algorithm().name())
        .collect();
    assert_eq!(names, ["MLDSA65-Ed25519-SHA512", "X-Wing"]);
}

#[test]
fn one_role_rotates_alone() {
    let old = generate(CLASSICAL);
    for (rotated, kept) in [(Kind::Signature, Kind::Kem), (Kind::Kem, Kind::Signature)] {
        let ring = old.rotate_role(rotated).unwrap();
        assert_eq!(ring.keys().len(), 3);
        assert_eq!(ring.primary(kept), old.primary(kept));
        assert_eq!(ring.primary(rotated), ring.keys().last());
    }
    assert_eq!(kind(old.rotate_role(Kind::Agreement)), ErrorKind::WrongKind);
    let signing = reload(&old, "signature.use = 'Ed25519'");
    assert_eq!(
        kind(signing.rotate_role(Kind::Kem)),
        ErrorKind::PolicyViolation
    );

    // Our own signing key, beside a partner's key to seal to.
    let partner = old.primary(Kind::Kem).unwrap();
    let ring = Keyring::new(old.policy())
        .rotate_role(Kind::Signature)
        .unwrap();
    let ring = ring.add_public(partner.public_key().clone()).unwrap();
    let ring = ring.promote(&partner.fingerprint()).unwrap();
    assert_eq!(kind(ring.rotate()), ErrorKind::WrongKind);
    assert_eq!(ring.rotate_role(Kind::Signature).unwrap().keys().len(), 3);
}

#[test]
fn a_private_half_completes_its_public_entry() {
    let full = generate(CLASSICAL).rotate().unwrap();
    let full = full
        .with_label(&full.keys()[1].fingerprint(), "old")
        .unwrap();
    let mut ring = full.public();
    for entry in full.keys().iter().rev() {
        assert_eq!(
            kind(ring.export_private_key(&entry.fingerprint())),
            ErrorKind::WrongKind
        );
        let key = full.export_private_key(&entry.fingerprint()).unwrap();
        assert_eq!(
            kind(ring.add_public(key.public_key())),
            ErrorKind::InvalidInput
        );
        ring = ring.add(key.clone()).unwrap();
        assert_eq!(
            kind(ring.add_public(key.public_key())),
            ErrorKind::InvalidInput
        );
        assert_eq!(kind(ring.add(key)), ErrorKind::InvalidInput);
    }
    assert_eq!(ring.keys(), full.keys());
    assert_ne!(ring.keys(), full.public().keys());
    assert_eq!(ring.to_bytes(), full.to_bytes());
}

#[test]
fn one_key_never_serves_two_algorithms() {
    let policy = policy("signature.use = 'ECDSA-P256-SHA256'\nencryption.use = 'DHKEM-P256'");
    let signing = new_key("ECDSA-P256-SHA256");
    let sealing = PrivateKey::parse(Kind::Kem, &signing.to_der().unwrap(), None).unwrap();
    let pins = Keyring::new(&policy)
        .add_public(signing.public_key())
        .unwrap();
    let message = pins.add(sealing).unwrap_err().to_string();
    assert!(message.ends_with("already in the keyring, as ECDSA-P256-SHA256"));
}

#[test]
fn a_key_is_exported_whatever_the_policy_says() {
    let ring = generate(CLASSICAL);
    let dropped = reload(&ring, STRICT);
    let key = dropped.export_private_key(&ring.keys()[0].fingerprint());
    assert_eq!(key.unwrap().to_der(), ring.signing_key().unwrap().to_der());
    assert_eq!(
        kind(ring.export_private_key(&[0; 32])),
        ErrorKind::KeyNotFound
    );
}

#[test]
fn a_label_is_one_short_line() {
    let ring = generate(CLASSICAL);
    let key = ring.keys()[0].fingerprint();
    for label in ["2027 Q1", " Zürich, \"east\" ", &"x".repeat(255)] {
        let labelled = reload(&ring.with_label(&key, label).unwrap().public(), CLASSICAL);
        assert_eq!(labelled.keys()[0].label(), Some(label));
        assert_eq!(labelled.keys()[1].label(), None);
        assert_eq!(
            labelled.with_label(&key, "").unwrap().keys(),
            ring.public().keys()
        );
    }
    for label in ["a\nb", "a\0", "\u{1b}[2J", "\u{9b}"] {
        assert_eq!(kind(ring.with_label(&key, label)), ErrorKind::InvalidInput);
    }
    assert_eq!(
        kind(ring.with_label(&key, &"é".repeat(128))),
        ErrorKind::LimitExceeded
    );
    assert_eq!(
        kind(ring.with_kid(&key, &"x".repeat(1025))),
        ErrorKind::LimitExceeded
    );
    assert_eq!(kind(ring.with_label(&[0; 32], "x")), ErrorKind::KeyNotFound);
}
