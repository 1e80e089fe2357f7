use super::{algorithm, assert_refused};
use crate::ErrorKind::*;
use crate::key::file::pem;
use crate::{PrivateKey, SigningKey, VerifyingKey};

const NAMES: [&str; 4] = [
    "Ed25519",
    "ECDSA-P256-SHA256",
    "ECDSA-P384-SHA384",
    "MLDSA44-Ed25519-SHA512",
];

fn contents(file: &[u8]) -> Vec<u8> {
    pem::blocks(file).unwrap()[0].der().unwrap().to_vec()
}

fn parse(contents: &[u8], password: Option<&[u8]>) -> crate::Result<SigningKey> {
    SigningKey::parse(&pem::encode("OPENSSH PRIVATE KEY", contents), password)
}

#[test]
fn each_type_reads_back() {
    for name in NAMES {
        let key = SigningKey::generate(name).unwrap();
        let again = SigningKey::parse(&key.to_openssh().unwrap(), None).unwrap();
        assert_eq!(again.to_der(), key.to_der());
        let line = key.public_key().to_openssh().unwrap();
        assert_eq!(VerifyingKey::parse(line.as_bytes()), Ok(key.public_key()));
    }
    let other = SigningKey::generate("ML-DSA-65").unwrap();
    assert_refused(other.to_openssh(), Unsupported, "OpenSSH has no ML-DSA-65");
}

#[test]
fn a_scalar_of_any_length_reads_back() {
    for zeros in 0..4 {
        for top in [0x01, 0x80] {
            let mut raw = [0x11; 32];
            raw[..zeros].fill(0);
            raw[zeros] = top;
            let key = PrivateKey::from_raw(algorithm("ECDSA-P256-SHA256"), &raw).unwrap();
            let again = SigningKey::parse(&key.to_openssh().unwrap(), None).unwrap();
            assert_eq!(*again.to_raw().unwrap(), raw);
        }
    }
}

#[test]
fn no_changed_or_missing_byte_goes_unnoticed() {
    for name in &NAMES[..2] {
        let file = contents(&SigningKey::generate(name).unwrap().to_openssh().unwrap());
        for position in 0..file.len() {
            let mut changed = file.clone();
            changed[position] ^= 0x20;
            assert_ne!(
                parse(&changed, None).unwrap_err().kind(),
                Internal,
                "{position}"
            );
            assert_refused(parse(&file[..position], None), InvalidKey, "damaged");
        }
    }
}

#[test]
fn passwords_and_their_limit() {
    let key = SigningKey::generate("Ed25519").unwrap();
    assert_refused(key.to_encrypted_openssh(b""), InvalidInput, "empty");
    assert_refused(
        SigningKey::parse(&key.to_openssh().unwrap(), Some(b"x")),
        InvalidInput,
        "not encrypted",
    );
    let mut file = contents(key.to_encrypted_openssh(b"secret").unwrap().as_bytes());
    assert_eq!(
        parse(&file, Some(b"secret")).unwrap().to_raw(),
        key.to_raw()
    );
    assert_refused(parse(&file, None), PasswordRequired, "no password");
    assert_refused(parse(&file, Some(b"Secret")), WrongPassword, "wrong");
    assert_refused(parse(&file, Some(b"")), WrongPassword, "wrong");

    let rounds = 63..67;
    assert_eq!(file[rounds.clone()], 24u32.to_be_bytes());
    file[rounds].copy_from_slice(&1025u32.to_be_bytes());
    assert_refused(
        parse(&file, Some(b"secret")),
        LimitExceeded,
        "1025 bcrypt rounds",
    );
}

#[test]
fn lines_as_they_are_kept() {
    let [key, other] = [(); 2].map(|()| SigningKey::generate("Ed25519").unwrap().public_key());
    let [line, other] = [&key, &other].map(|key| key.to_openssh().unwrap().trim().to_owned());
    for file in [
        format!("{line} José's laptop\r\n"),
        format!("\u{feff}{line}"),
        format!("# {other}\n\n\t{}\n", line.replace(' ', "\u{a0}")),
        format!("restrict,command=\"echo a b\" {line} backup"),
        format!("a.example,192.0.2.1 {line}\nb.example {line}\n"),
    ] {
        assert_eq!(VerifyingKey::parse(file.as_bytes()).as_ref(), Ok(&key));
    }
    for (file, kind, words) in [
        (format!("{line}\n{other}\n"), InvalidKey, "more than one"),
        (
            format!("command=\"echo {other} \" {line}"),
            InvalidKey,
            "more than one",
        ),
        (format!("@revoked * {line}"), InvalidKey, "revoked"),
        (
            format!("{}\n{}", &line[..50], &line[50..]),
            InvalidKey,
            "one line",
        ),
        (
            line.replace("ssh-ed25519", "ssh-rsa"),
            InvalidKey,
            "damaged",
        ),
        ("ssh-dss AAAAB3NzaC1kc3M=".into(), Unsupported, "DSA"),
    ] {
        assert_refused(VerifyingKey::parse(file.as_bytes()), kind, words);
    }
    assert_refused(
        SigningKey::parse(line.as_bytes(), None),
        WrongKind,
        "this is a public key",
    );
}
