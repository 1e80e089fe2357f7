//! `verify`.

use std::ffi::OsString;
use std::path::PathBuf;

use pqhybrid::{
    Algorithm, ErrorKind, Keyring, KeyringEntry, KeyringVerifier, Kind, Permission, PublicKey,
};
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::message::{MAX_WHOLE_LEN, Message, Whole, check_context, too_long};
use crate::signature_format::SignatureFormat;
use crate::source::{Job, KeySource};
use crate::{input, keyring, text};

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
    /// Try only the keyring's key with this fingerprint, or its first 8 digits or more
    #[arg(long, value_name = "HEX", conflicts_with = "key")]
    fingerprint: Option<String>,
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
        let keys = Candidates::new(ring, self.fingerprint.as_deref())?;
        let (format, held) = (self.signature_format, keys.held_algorithms());
        format.check(&held)?;
        let file = input::read(&self.signature, MAX_SIGNATURE_FILE_LEN, "a signature")?;
        let context = self
            .context
            .as_deref()
            .unwrap_or_default()
            .as_encoded_bytes();
        let message = Message::open(&self.file, "verifying")?;
        check_context(&keys.accepted_algorithms(), context)?;
        let not_valid = || Failure::check(NOT_VALID).with_hint(format.hint(&file, &held));
        let signature = format.decode(&file, &held).ok_or_else(not_valid)?;
        find_signer(&keys, &message, &signature, context)?.ok_or_else(not_valid)
    }
}

/// Streams the message through the keyring, and keeps a copy if a key needs all of it at once.
fn find_signer(
    keys: &Candidates,
    message: &Message,
    signature: &[u8],
    context: &[u8],
) -> Result<Option<PublicKey>> {
    let could_match = |algorithm: &&Algorithm| {
        (context.is_empty() || algorithm.takes_context())
            && Some(signature.len()) <= algorithm.max_signature_len()
    };
    let (mut held, accepted) = (keys.held_algorithms(), keys.accepted_algorithms());
    held.retain(could_match);
    let needs_whole = held
        .iter()
        .find(|a| accepted.contains(a) && !a.can_stream());
    let mut verifier = match keys.verifier(context) {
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
    match keys.verify(&bytes, signature, context) {
        Err(error) if error.kind() == ErrorKind::InvalidSignature => Ok(None),
        other => Ok(Some(other?.public_key().clone())),
    }
}

/// The keys that may have signed: all of a ring's, or the one that was named.
struct Candidates {
    ring: Keyring,
    named: Option<[u8; 32]>,
}

impl Candidates {
    fn new(ring: Keyring, fingerprint: Option<&str>) -> Result<Self> {
        let named = match fingerprint {
            Some(typed) => Some(keyring::find(&ring, typed)?.fingerprint),
            None => None,
        };
        // A key that cannot vouch for any signature is refused before the message is read.
        match named.map(|named| ring.verify_by(&named, b"", b"", b"")) {
            Some(Err(error)) if error.kind() != ErrorKind::InvalidSignature => Err(error.into()),
            _ => Ok(Self { ring, named }),
        }
    }

    /// The algorithm of each key, whatever the policy says of it.
    fn held_algorithms(&self) -> Vec<&'static Algorithm> {
        let is_named = |key: &&KeyringEntry| self.named.is_none_or(|f| f == key.fingerprint());
        let keys = self.ring.keys().iter().filter(is_named);
        let algorithms = keys.map(KeyringEntry::algorithm);
        algorithms.filter(|a| a.kind() == Kind::Signature).collect()
    }

    fn accepted_algorithms(&self) -> Vec<&'static Algorithm> {
        let mut algorithms = self.held_algorithms();
        algorithms.retain(|a| self.ring.policy().permission(a) != Permission::Refuse);
        algorithms
    }

    fn verifier(&self, context: &[u8]) -> pqhybrid::Result<KeyringVerifier> {
        match &self.named {
            Some(named) => self.ring.verifier_by(named, context),
            None => self.ring.verifier(context),
        }
    }

    fn verify(
        &self,
        message: &[u8],
        signature: &[u8],
        context: &[u8],
    ) -> pqhybrid::Result<&KeyringEntry> {
        match &self.named {
            Some(named) => self.ring.verify_by(named, message, signature, context),
            None => self.ring.verify(message, signature, context),
        }
    }
}
