//! `inspect`: what a file is. It never prints a secret and never asks for a password.

use std::path::PathBuf;

use pqhybrid::{ErrorKind, Keyring, Policy, abe};
use serde_json::{Value, json};

use crate::failure::{Context, Result};
use crate::key::{Half, Key};
use crate::password::{self, Unlock};
use crate::{input, keyring, text};

#[derive(clap::Args)]
pub struct Inspect {
    /// A key, a certificate, a keyring, sealed data, or an ABE key or ciphertext
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    unlock: Unlock,
}

type Fields = Vec<(&'static str, Value)>;

impl Inspect {
    pub fn run(self) -> Result {
        let data = input::read(
            &self.file,
            crate::abe::MAX_CIPHERTEXT_LEN,
            "a file to inspect",
        )?;
        let password = self.unlock.given()?;
        let password = password::bytes(&password);
        let fields =
            if let Some(fingerprint) = crate::sealed::fingerprint(&data).in_file(&self.file)? {
                vec![
                    ("type", json!("sealed data")),
                    ("fingerprint", json!(text::hex(&fingerprint))),
                ]
            } else if is_keyring(&data) {
                match Keyring::parse(&data, &Policy::refuse_all(), password) {
                    Ok(ring) => return self.show_keyring(&ring),
                    Err(error) => locked("keyring", error).in_file(&self.file)?,
                }
            } else {
                match Key::parse(&data, Half::Either, password) {
                    Ok(key) => describe_key(&key, password.is_some())?,
                    Err(error) => describe_abe(&data)
                        .map_or_else(|| locked("private key", error), Ok)
                        .in_file(&self.file)?,
                }
            };
        text::fields(fields, self.json)
    }

    fn show_keyring(&self, ring: &Keyring) -> Result {
        if self.json {
            return text::json(&json!({"type": "keyring", "keys": keyring::describe(ring, None)}));
        }
        text::line("type: keyring")?;
        keyring::show(ring, None)
    }
}

fn is_keyring(data: &[u8]) -> bool {
    const LABEL_END: &[u8] = b" KEYRING-----";
    data.windows(LABEL_END.len())
        .any(|window| window.eq_ignore_ascii_case(LABEL_END))
}

fn locked(what: &str, error: pqhybrid::Error) -> pqhybrid::Result<Fields> {
    if error.kind() != ErrorKind::PasswordRequired {
        return Err(error);
    }
    Ok(vec![("type", json!(what)), ("encrypted", json!(true))])
}

fn describe_key(key: &Key, encrypted: bool) -> Result<Fields> {
    let (algorithm, private) = (key.algorithm(), matches!(key, Key::Private(_)));
    Ok(vec![
        (
            "type",
            json!(if private { "private key" } else { "public key" }),
        ),
        ("encrypted", json!(private && encrypted)),
        ("algorithm", json!(algorithm.name())),
        ("kind", json!(algorithm.kind().name())),
        ("status", json!(algorithm.status().name())),
        ("post_quantum", json!(algorithm.is_post_quantum())),
        ("hybrid", json!(algorithm.is_hybrid())),
        (
            "fingerprint",
            json!(text::hex(&key.public_key().fingerprint()?)),
        ),
    ])
}

/// ABE files carry no label, so each parser is tried.
fn describe_abe(data: &[u8]) -> Option<Fields> {
    if let Ok(policy) = abe::Policy::from_ciphertext(data) {
        return Some(vec![
            ("type", json!("ABE ciphertext")),
            ("policy", json!(policy.to_string())),
        ]);
    }
    let what = if abe::PublicKey::from_bytes(data).is_ok() {
        "ABE public key"
    } else if abe::MasterKey::from_bytes(data).is_ok() {
        "ABE master key"
    } else if abe::AttributeKey::from_bytes(data).is_ok() {
        "ABE attribute key"
    } else {
        return None;
    };
    Some(vec![("type", json!(what))])
}
