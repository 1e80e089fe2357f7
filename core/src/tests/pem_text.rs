//! What may stand around a PEM block, and which block is the key.

use super::assert_refused;
use crate::ErrorKind::*;
use crate::key::file::pem;
use crate::{SigningKey, VerifyingKey};

fn pair() -> (SigningKey, String, String) {
    let key = SigningKey::generate("ECDSA-P256-SHA256").unwrap();
    let private = String::from_utf8(key.to_pem().unwrap().to_vec()).unwrap();
    let public = key.public_key().to_pem().unwrap();
    (key, private, public)
}

#[test]
fn text_may_mention_the_markers_and_hold_no_break_spaces() {
    let (key, text, _) = pair();
    for note in [
        "Paste everything from -----BEGIN on.",
        "Keep the -----BEGIN PRIVATE KEY----- line.",
        "From -----BEGIN PRIVATE KEY----- to -----END PRIVATE KEY-----, inclusive",
        "-----BEGIN NOTES-----\nabout this key",
        "-----BEGINNING-----",
        "It ends with -----END PRIVATE KEY-----",
        "{ braces }\u{a0}:",
    ] {
        for file in [format!("{note}\n{text}"), format!("{text}{note}")] {
            let found = SigningKey::parse(file.as_bytes(), None).unwrap();
            assert_eq!(found.to_raw(), key.to_raw(), "{note}");
        }
    }
    let pasted = text.replace('\n', " \n  ").replace(' ', "\u{a0}");
    assert_eq!(
        SigningKey::parse(pasted.as_bytes(), None).unwrap().to_raw(),
        key.to_raw()
    );
}

#[test]
fn a_broken_block_is_not_passed_over() {
    let ((_, _, first), (_, _, second)) = (pair(), pair());
    for (broken, words) in [
        (format!("{}\n", &first[..100]), "no matching END"),
        (format!("{}\n", &first[..40]), "no matching END"),
        (
            format!("\u{feff}{}Comment: a b c d e f\n", &first[..27]),
            "no matching END",
        ),
        (
            "  -----BEGIN CERTIFICATE----\r\nMIIB\r\n".into(),
            "five dashes",
        ),
        (first.replacen("KEY-----", "KEY----", 1), "five dashes"),
    ] {
        assert_refused(
            VerifyingKey::parse((broken + &second).as_bytes()),
            InvalidKey,
            words,
        );
    }
}

#[test]
fn a_block_knows_where_it_lies() {
    let (_, _, public) = pair();
    let file = format!("see -----BEGIN below\n{public}after");
    let span = pem::blocks(file.as_bytes()).unwrap()[0].span.clone();
    assert_eq!(&file[span], public.trim_end());
}

#[test]
fn utf16_is_named_in_either_order_and_for_every_form() {
    let (key, private, _) = pair();
    let public = key.public_key();
    for text in [
        private,
        public.to_jwk().unwrap(),
        public.to_openssh().unwrap(),
    ] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            for text in [format!("\u{feff}{text}"), text.clone()] {
                let file: Vec<u8> = text.encode_utf16().flat_map(order).collect();
                assert_refused(VerifyingKey::parse(&file), InvalidKey, "is UTF-16");
            }
        }
    }
}

#[test]
fn a_private_key_beside_a_strangers_public_key_is_ambiguous() {
    let ((_, private, public), (_, other_private, stranger)) = (pair(), pair());
    for file in [
        format!("{stranger}{private}"),
        format!("{private}{stranger}"),
    ] {
        assert_refused(
            VerifyingKey::parse(file.as_bytes()),
            InvalidKey,
            "ambiguous",
        );
        assert_refused(
            SigningKey::parse(file.as_bytes(), None),
            InvalidKey,
            "ambiguous",
        );
    }
    let file = format!("{public}{other_private}{private}");
    assert_eq!(
        VerifyingKey::parse(file.as_bytes())
            .unwrap()
            .to_pem()
            .unwrap(),
        public
    );
    assert_refused(
        SigningKey::parse(file.as_bytes(), None),
        InvalidKey,
        "more than one",
    );
    let file = format!("{public}{other_private}{other_private}");
    assert_refused(
        VerifyingKey::parse(file.as_bytes()),
        InvalidKey,
        "ambiguous",
    );
}

#[test]
fn a_block_cannot_hide_in_the_comment_of_an_ssh_line() {
    let ((key, private, public), (_, _, stranger)) = (pair(), pair());
    let line = key.public_key().to_openssh().unwrap();
    let file = format!("{line}{stranger}").replace('\n', " ");
    assert_refused(
        VerifyingKey::parse(file.as_bytes()),
        InvalidKey,
        "ambiguous",
    );
    let file = format!("as in ssh-rsa AAAA...\n{line}{public}{private}");
    assert_eq!(VerifyingKey::parse(file.as_bytes()), Ok(key.public_key()));
}

#[test]
fn the_two_halves_of_an_rsa_file_must_agree_on_the_padding() {
    let file = SigningKey::generate("RSA-PKCS15-SHA256")
        .unwrap()
        .to_pem()
        .unwrap();
    let pss = SigningKey::parse_as("RSA-PSS-SHA256", &file, None)
        .unwrap()
        .public_key();
    let file = [&*file, pss.to_pem().unwrap().as_bytes()].concat();
    assert_refused(SigningKey::parse(&file, None), InvalidKey, "ambiguous");
    assert_eq!(
        SigningKey::parse_as("RSA-PSS-SHA256", &file, None)
            .unwrap()
            .public_key(),
        pss
    );
}
