//! `verify`.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use pqhybrid::{Algorithm, ErrorKind, Keyring, KeyringEntry, Kind, PublicKey, VerifyingKey};
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::message::{MAX_WHOLE_LEN, Message, Whole, check_context, too_long};
use crate::signature_format::SignatureFormat;
use crate::source::{Job, KeySource};
use crate::{input, text};

/// Up to here a message is kept whole anyway, so that a key that cannot stream and that the policy
/// has dropped is still named as the signer.
const SHORT_LEN: usize = 1 << 20;
const MAX_SIGNATURE_FILE_LEN: usize = 1 << 20;
const NOT_VALID: &str = "the signature is not valid";

#[derive(clap::Args)]
pub struct Verify {
    /// The message
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The signature
    #[arg(short, long, value_name = "FILE")]
    signature: PathBuf,
    /// The context that the signer gave
    #[arg(short, long, value_name = "TEXT")]
    context: Option<OsString>,
    /// The form that the signature is in
    #[arg(long, value_enum, value_name = "FORM", default_value = "der")]
    signature_format: SignatureFormat,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    keys: KeySource,
}

impl Verify {
    pub fn run(self) -> Result {
        let verdict = self.matching_key();
        if self.json
            && let Err(failure) = &verdict
        {
            text::json(&json!({"valid": false, "error": failure.message}))?;
        }
        let key = verdict?;
        let (algorithm, fingerprint) = (key.algorithm().name(), text::hex(&key.fingerprint()?));
        if self.json {
            text::json(&json!({"valid": true, "algorithm": algorithm, "fingerprint": fingerprint}))
        } else {
            text::line(&format!("valid: {algorithm} key {fingerprint}"))
        }
    }

    fn matching_key(&self) -> Result<PublicKey> {
        let ring = self.keys.load(Job::Verify)?;
        let (format, held) = (self.signature_format, held_algorithms(&ring));
        format.check(&held)?;
        let file = input::read(&self.signature, MAX_SIGNATURE_FILE_LEN, "a signature")?;
        let context = self.context.as_deref().unwrap_or_default().as_bytes();
        let message = Message::open(&self.file, "verifying")?;
        check_context(&accepted_algorithms(&ring), context)?;
        let not_valid = || Failure::check(NOT_VALID).with_hint(format.hint(&file, &held));
        let signature = format.decode(&file, &held).ok_or_else(not_valid)?;
        find_signer(&ring, &message, &signature, context)?.ok_or_else(not_valid)
    }
}

/// Streams the message through the keyring, and keeps a copy if a key needs all of it at once.
fn find_signer(
    ring: &Keyring,
    message: &Message,
    signature: &[u8],
    context: &[u8],
) -> Result<Option<PublicKey>> {
    let could_match = |algorithm: &&Algorithm| {
        (context.is_empty() || algorithm.takes_context())
            && Some(signature.len()) <= algorithm.max_signature_len()
    };
    let (mut held, accepted) = (held_algorithms(ring), accepted_algorithms(ring));
    held.retain(could_match);
    let needs_whole = held
        .iter()
        .find(|a| accepted.contains(a) && !a.can_stream());
    let mut verifier = match ring.verifier(context) {
        Err(error) if error.kind() == ErrorKind::Unsupported => None,
        other => Some(other?).filter(|_| held.iter().any(|a| a.can_stream())),
    };
    // What to say if the copy is given up and the stream finds no signer.
    let untried = match needs_whole {
        Some(algorithm) => Some(too_long(algorithm)),
        None if held.iter().any(|a| verifier.is_none() || !a.can_stream()) => {
            Some(Failure::check(NOT_VALID).with_hint(Some(
                "keys whose algorithm the policy has dropped were not tried",
            )))
        }
        None => None,
    };

    let mut whole = Whole::new(message, needs_whole.map_or(SHORT_LEN, |_| MAX_WHOLE_LEN));
    message.for_each_chunk(|chunk| {
        if let Some(verifier) = &mut verifier {
            verifier.update(chunk);
        }
        whole.push(chunk)?;
        Ok(verifier.is_some() || whole.bytes.is_some())
    })?;

    match verifier.map(|verifier| verifier.verify(signature)) {
        Some(Ok(signer)) => return Ok(Some(signer.public_key().clone())),
        Some(Err(error))
            if ![ErrorKind::InvalidSignature, ErrorKind::Unsupported].contains(&error.kind()) =>
        {
            return Err(error.into());
        }
        _ => {}
    }
    let Some(bytes) = whole.bytes else {
        return untried.map_or(Ok(None), Err);
    };
    match ring.verify(&bytes, signature, context) {
        Err(error) if error.kind() == ErrorKind::InvalidSignature => Ok(None),
        other => Ok(Some(other?.public_key().clone())),
    }
}

/// The algorithm of each signature key, whatever the policy says of it.
fn held_algorithms(ring: &Keyring) -> Vec<&'static Algorithm> {
    let algorithms = ring.keys().iter().map(KeyringEntry::algorithm);
    algorithms.filter(|a| a.kind() == Kind::Signature).collect()
}

fn accepted_algorithms(ring: &Keyring) -> Vec<&'static Algorithm> {
    ring.verifying_keys()
        .iter()
        .map(VerifyingKey::algorithm)
        .collect()
}
