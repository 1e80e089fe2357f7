use super::*;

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
    let again = pins.add_public(peer.public_key().into());
    assert_eq!(kind(again), ErrorKind::InvalidInput);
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
fn a_fingerprint_chooses_the_one_key_that_is_tried() {
    let old = generate(CLASSICAL);
    let middle = reload(&old, EITHER).rotate().unwrap();
    let ring = middle.rotate().unwrap();
    let by = |ring: &Keyring, key: &[u8], signature: &[u8], context: &[u8]| {
        let whole = ring.verify_by(key, b"message", signature, context).cloned();
        let streamed = ring.verifier_by(key, context).and_then(|mut verifier| {
            b"message"
                .chunks(3)
                .for_each(|chunk| verifier.update(chunk));
            verifier.verify(signature)
        });
        assert_eq!(whole, streamed);
        whole
            .map(|entry| entry.fingerprint())
            .map_err(|error| error.kind())
    };
    let signers = [&old, &middle, &ring].map(|ring| {
        let key = ring.primary(Kind::Signature).unwrap().fingerprint();
        (key, ring.sign(b"message", b"").unwrap())
    });
    for (signer, signature) in &signers {
        for (named, _) in &signers {
            let verdict = (named == signer).then_some(*signer);
            assert_eq!(
                by(&ring, named, signature, b""),
                verdict.ok_or(ErrorKind::InvalidSignature)
            );
        }
        assert_eq!(
            by(&ring, signer, signature, b"ctx"),
            Err(ErrorKind::InvalidSignature)
        );
    }
    let [(classical, signature), _, (newest, _)] = &signers;
    let bound = ring.sign(b"message", b"ctx").unwrap();
    assert_eq!(by(&ring, newest, &bound, b"ctx"), Ok(*newest));

    let sealing = ring.primary(Kind::Kem).unwrap().fingerprint();
    assert_eq!(
        by(&ring, &sealing, signature, b""),
        Err(ErrorKind::KeyNotFound)
    );
    assert_eq!(
        by(&old, newest, signature, b""),
        Err(ErrorKind::KeyNotFound)
    );
    assert_eq!(
        by(&ring, &classical[..8], signature, b""),
        Err(ErrorKind::InvalidInput)
    );
    assert_eq!(by(&ring, &[], signature, b""), Err(ErrorKind::InvalidInput));
    let strict = reload(&ring, STRICT);
    assert_eq!(
        by(&strict, classical, signature, b""),
        Err(ErrorKind::PolicyViolation)
    );
}

#[test]
fn a_named_key_that_cannot_stream_says_so_at_the_start() {
    let ring = generate("signature.use = 'Ed25519'");
    let key = ring.keys()[0].fingerprint();
    assert_eq!(kind(ring.verifier_by(&key, b"")), ErrorKind::Unsupported);
    let signature = ring.sign(b"m", b"").unwrap();
    assert!(ring.verify_by(&key, b"m", &signature, b"").is_ok());
}
