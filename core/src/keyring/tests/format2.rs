//! Format 2, and when a ring moves to it. The records here are written from the manual's table.

use super::*;
use crate::keyring::record::now;
use crate::keyring::ring::MAX_CONTENT_LEN;

const SIGNATURE: u8 = 0;
const ENCRYPTION: u8 = 1;
const STAGED: u8 = 0;
const PRIMARY: u8 = 1;

/// The fields are the name, the label, the kid, and the public and private halves.
fn record(role: u8, state: u8, created: u64, fields: [&[u8]; 5]) -> Vec<u8> {
    let mut record = [&[role, state][..], &created.to_be_bytes()].concat();
    for field in fields {
        record.extend(u32::try_from(field.len()).unwrap().to_be_bytes());
        record.extend(field);
    }
    record
}

fn file_of(label: &str, records: &[&[u8]]) -> Vec<u8> {
    let count = u16::try_from(records.len()).unwrap().to_be_bytes();
    checksummed(
        label,
        &[b"PQHK\x02", &count[..], &records.concat()].concat(),
    )
}

fn parse(records: &[&[u8]], text: &str) -> Result<Keyring> {
    Keyring::parse(&file_of("PQHYBRID KEYRING", records), &policy(text), None)
}

fn halves(name: &str) -> (Vec<u8>, Vec<u8>) {
    let key = new_key(name);
    let private = key.to_der().unwrap().to_vec();
    (key.public_key().to_der().unwrap(), private)
}

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

#[test]
fn a_new_ring_records_when_each_key_came() {
    let start = now();
    let ring = reload(&generate(CLASSICAL), CLASSICAL);
    assert_eq!((ring.format(), body(&ring)[4]), (2, 2));
    for key in ring.keys() {
        assert!(start.is_some() && start <= key.created() && key.created() <= now());
    }
}

#[test]
fn format_1_stays_until_an_upgrade_or_a_change_that_it_cannot_hold() {
    let ring = format_1(CLASSICAL).rotate().unwrap().rotate().unwrap();
    let [first, second] = [0, 1].map(|at| ring.keys()[at].fingerprint());
    let ring = ring.promote(&first).unwrap().retire(&second).unwrap();
    let ring = ring.with_label(&first, "").unwrap();
    for unchanged in [ring.clone(), ring.public()] {
        assert_eq!((unchanged.format(), body(&unchanged)[4]), (1, 1));
        assert_eq!(reload(&unchanged, CLASSICAL).keys(), unchanged.keys());
    }

    let ring = reload(&ring, CLASSICAL);
    assert_eq!(reload(&ring.upgrade(), CLASSICAL).keys(), ring.keys());
    let labelled = ring.with_label(&first, "ours").unwrap();
    for changed in [
        ring.upgrade(),
        ring.with_kid(&first, "2027").unwrap(),
        labelled.with_label(&first, "").unwrap(),
        labelled,
    ] {
        let again = reload(&changed, CLASSICAL);
        assert_eq!((again.format(), again.keys()), (2, changed.keys()));
        assert_eq!(again.keys()[0].created(), None);
    }

    let key = new_key("DHKEM-X25519");
    let fingerprint = key.public_key().fingerprint().unwrap();
    let added = ring.add(key).unwrap().with_label(&fingerprint, "new");
    assert!(added.unwrap().keys()[3].created().is_some());
}

#[test]
fn a_key_of_a_later_release_is_carried_whole() {
    let (public, private) = (vec![7; 300_000], b"private half");
    let fields = |private| [b"Later-KEM", &b"label"[..], b"kid", &public, private];
    let later = record(ENCRYPTION, PRIMARY, 1_800_000_000, fields(private));
    let ring = parse(&[&later], CLASSICAL).unwrap();
    assert_eq!(
        *ring.to_bytes().unwrap(),
        file_of("PQHYBRID KEYRING", &[&later])
    );
    assert!(ring.keys().is_empty() && ring.primary(Kind::Kem).is_none());

    let [key] = &ring.unknown_keys()[..] else {
        panic!("expected one unknown key")
    };
    let fingerprint = key.fingerprint();
    assert_eq!(fingerprint[..], sha2(Sha2::Sha256, &public));
    assert_eq!(
        (
            key.algorithm_name(),
            key.kind(),
            key.state(),
            key.has_private_key()
        ),
        ("Later-KEM", Kind::Kem, KeyState::Primary, true)
    );
    assert_eq!(
        (key.created(), key.label(), key.kid()),
        (Some(1_800_000_000), Some("label"), Some("kid"))
    );
    assert!(!format!("{ring:?}").contains("private half"));

    let sealed = [&b"PQHS\x01"[..], &fingerprint, &[0; 100]].concat();
    for refusal in [
        ring.seal(b"", b"").err(),
        ring.open(&sealed, b"").err(),
        ring.promote(&fingerprint).err(),
        ring.export_private_key(&fingerprint).err(),
    ] {
        let error = refusal.unwrap();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert!(error.to_string().contains("\"Later-KEM\""), "{error}");
    }
    assert_eq!(kind(ring.retire(&fingerprint)), ErrorKind::InvalidInput);

    let signing = ring.rotate_role(Kind::Signature).unwrap();
    assert!(body(&signing)[7..].starts_with(&later));
    let stripped = record(ENCRYPTION, PRIMARY, 1_800_000_000, fields(b""));
    assert_eq!(
        *ring.public().to_bytes().unwrap(),
        file_of("PQHYBRID PUBLIC KEYRING", &[&stripped])
    );

    let rotated = reload(&ring.rotate().unwrap(), CLASSICAL);
    assert_eq!(rotated.unknown_keys()[0].state(), KeyState::Former);
    assert!(contains(&body(&rotated), private));
    assert!(!contains(
        &body(&rotated.retire(&fingerprint).unwrap()),
        private
    ));
}

#[test]
fn an_algorithm_that_rings_do_not_take_yet_is_carried_too() {
    let (public, private) = halves("ECDH-P256");
    let later = record(
        ENCRYPTION,
        STAGED,
        0,
        [b"ECDH-P256", b"", b"", &public, &private],
    );
    assert_eq!(parse(&[&later], CLASSICAL).unwrap().unknown_keys().len(), 1);
}

/// A private half that cannot be imported shows which calls import it.
#[test]
fn a_private_half_is_imported_only_when_it_is_needed_and_must_match() {
    let (public, _) = halves("DHKEM-X25519");
    for private in [halves("DHKEM-X25519").1, halves("X-Wing").1, vec![0x30, 0]] {
        let fields: [&[u8]; 5] = [b"DHKEM-X25519", b"", b"", &public, &private];
        let ring = parse(&[&record(ENCRYPTION, STAGED, 0, fields)], CLASSICAL).unwrap();
        let fingerprint = ring.keys()[0].fingerprint();
        let ring = ring.add(new_key("DHKEM-X25519")).unwrap().rotate().unwrap();
        let ring = reload(&ring, CLASSICAL);

        let sealed = ring.public().promote(&fingerprint).unwrap().seal(b"", b"");
        for refusal in [
            ring.open(&sealed.unwrap(), b"").err(),
            ring.promote(&fingerprint).err(),
            ring.export_private_key(&fingerprint).err(),
            parse(&[&record(ENCRYPTION, PRIMARY, 0, fields)], CLASSICAL).err(),
        ] {
            let error = refusal.unwrap();
            assert_eq!(error.kind(), ErrorKind::InvalidKey);
            assert!(error.to_string().contains("does not belong"), "{error}");
        }
    }
}

#[test]
fn a_malformed_record_is_refused_with_its_cause() {
    let (public, private) = halves("Ed25519");
    let good: [&[u8]; 5] = [b"Ed25519", b"", b"", &public, &private];
    let with = |at: usize, field: &[u8]| {
        let mut fields = good;
        fields[at] = field;
        record(SIGNATURE, STAGED, 0, fields)
    };
    for (bad, cause) in [
        (record(2, STAGED, 0, good), "unknown role"),
        (record(SIGNATURE, 3, 0, good), "unknown state"),
        (record(SIGNATURE, STAGED, 253_402_300_800, good), "9999"),
        (record(ENCRYPTION, STAGED, 0, good), "Ed25519"),
        (with(0, b""), "lacks its algorithm"),
        (with(0, b"ML-DSA-44"), "not of the algorithm"),
        (with(0, b"Later\n"), "control character"),
        (with(0, &[b'x'; 256]), "at most 255"),
        (with(1, b"\xff"), "not UTF-8"),
        (with(1, b"\x1b[2J"), "control character"),
        (with(2, &[b'x'; 1025]), "at most 1024"),
        (with(3, b""), "its public half"),
        (
            with(3, &pem::encode("PUBLIC KEY", &public)),
            "standard form",
        ),
        ([&[0; 10][..], &[0xff; 4]].concat(), "cut short"),
    ] {
        let message = parse(&[&bad], CLASSICAL).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let good = record(SIGNATURE, STAGED, 253_402_300_799, good);
    assert!(parse(&[&good], CLASSICAL).is_ok());
    assert_eq!(
        kind(parse(&[&good, &good], CLASSICAL)),
        ErrorKind::InvalidInput
    );
    let mislabelled = file_of("PQHYBRID PUBLIC KEYRING", &[&good]);
    let message = Keyring::parse(&mislabelled, &policy(CLASSICAL), None).unwrap_err();
    assert!(message.to_string().contains("labelled public"));
    let newer = checksummed("PQHYBRID KEYRING", b"PQHK\x03\0\0");
    assert_eq!(
        kind(Keyring::parse(&newer, &policy(CLASSICAL), None)),
        ErrorKind::Unsupported
    );
}

#[test]
fn the_largest_ring_is_read_back_and_grows_no_further() {
    let ring_of = |count: usize, total: usize| {
        let records: Vec<_> = (0..count)
            .map(|at| {
                let len = total / count + usize::from(at < total % count);
                let public = vec![u8::try_from(at).unwrap(); len - 2];
                record(SIGNATURE, STAGED, 0, [b"X", b"", b"", &public, b"k"])
            })
            .collect();
        parse(
            &records.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            CLASSICAL,
        )
    };
    let ring = ring_of(MAX_KEYS, MAX_CONTENT_LEN).unwrap();
    let file = String::from_utf8(ring.to_encrypted_bytes(b"password").unwrap()).unwrap();
    let saved = file.replace('\n', "\r\n");
    let again = Keyring::parse(saved.as_bytes(), ring.policy(), Some(b"password"));
    assert!(again.unwrap().to_bytes() == ring.to_bytes());

    let ring = ring_of(1, MAX_CONTENT_LEN).unwrap();
    let fingerprint = ring.unknown_keys()[0].fingerprint();
    assert_eq!(
        kind(ring.with_label(&fingerprint, "x")),
        ErrorKind::LimitExceeded
    );
    assert_eq!(kind(ring.rotate()), ErrorKind::LimitExceeded);
    assert_eq!(
        kind(ring_of(1, MAX_CONTENT_LEN + 1)),
        ErrorKind::LimitExceeded
    );
}
