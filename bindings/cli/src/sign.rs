//! `sign` and `verify`.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use pqhybrid::{Algorithm, Keyring, Kind, PublicKey, VerifyingKey};
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::message::Message;
use crate::output::{Access, Output};
use crate::source::{Job, KeySource};
use crate::{input, text};

/// For algorithms that need the whole message in memory.
const MAX_WHOLE_LEN: usize = 1 << 30;
/// Up to here a message is verified whole anyway, since the keyring then explains a refusal.
const SHORT_LEN: usize = 1 << 20;
const MAX_SIGNATURE_FILE_LEN: usize = 1 << 20;

#[derive(clap::Args)]
pub struct Sign {
    /// The message
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Bind the signature to this purpose; the verifier must give the same
    #[arg(short, long, value_name = "TEXT")]
    context: Option<OsString>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    keys: KeySource,
}

impl Sign {
    pub fn run(self) -> Result {
        self.output.check_binary()?;
        let key = self.keys.load(Job::Sign)?.signing_key()?;
        let context = self.context.as_deref().unwrap_or_default().as_bytes();
        check_context(&[key.algorithm()], context)?;
        let message = Message::open(&self.file, "signing")?;
        let signature = if key.algorithm().can_stream() {
            let mut signer = key.signer(context)?;
            message.for_each_chunk(|chunk| {
                signer.update(chunk);
                Ok(())
            })?;
            signer.finish()?
        } else {
            let mut whole = Whole::new(&message, MAX_WHOLE_LEN);
            message.for_each_chunk(|chunk| {
                whole.push(chunk)?;
                whole
                    .bytes
                    .as_ref()
                    .map(drop)
                    .ok_or_else(|| too_long(key.algorithm()))
            })?;
            key.sign(
                &whole.bytes.ok_or_else(|| too_long(key.algorithm()))?,
                context,
            )?
        };
        drop(message);
        self.output.write(&signature, Access::Public)
    }
}

#[derive(clap::Args)]
pub struct Verify {
    /// The message
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The signature, as `sign` wrote it
    #[arg(short, long, value_name = "FILE")]
    signature: PathBuf,
    /// The context that the signer gave
    #[arg(short, long, value_name = "TEXT")]
    context: Option<OsString>,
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
        let signature = input::read(&self.signature, MAX_SIGNATURE_FILE_LEN, "a signature")?;
        let context = self.context.as_deref().unwrap_or_default().as_bytes();
        verify(
            &ring,
            &Message::open(&self.file, "verifying")?,
            &signature,
            context,
        )
    }
}

/// Input can be read only once, so every key that could match hashes it side by side.
fn verify(
    ring: &Keyring,
    message: &Message,
    signature: &[u8],
    context: &[u8],
) -> Result<PublicKey> {
    let keys = ring.verifying_keys();
    check_context(
        &keys.iter().map(VerifyingKey::algorithm).collect::<Vec<_>>(),
        context,
    )?;
    let could_match = |key: &&VerifyingKey| {
        let algorithm = key.algorithm();
        (context.is_empty() || algorithm.takes_context())
            && Some(signature.len()) <= algorithm.max_signature_len()
    };
    let (streaming, two_pass): (Vec<_>, Vec<_>) = keys
        .iter()
        .filter(could_match)
        .partition(|key| key.algorithm().can_stream());
    let mut verifiers = streaming
        .iter()
        .map(|key| key.verifier(context))
        .collect::<pqhybrid::Result<Vec<_>>>()?;
    let unmatched = || {
        two_pass
            .first()
            .map_or_else(|| not_valid(ring), |key| too_long(key.algorithm()))
    };

    let mut whole = Whole::new(
        message,
        if two_pass.is_empty() {
            SHORT_LEN
        } else {
            MAX_WHOLE_LEN
        },
    );
    message.for_each_chunk(|chunk| {
        verifiers
            .iter_mut()
            .for_each(|verifier| verifier.update(chunk));
        whole.push(chunk)?;
        if whole.bytes.is_none() && verifiers.is_empty() {
            Err(unmatched())
        } else {
            Ok(())
        }
    })?;
    if let Some(bytes) = whole.bytes {
        return Ok(ring
            .verify(&bytes, signature, context)?
            .public_key()
            .clone());
    }
    streaming
        .into_iter()
        .zip(verifiers)
        .find_map(|(key, verifier)| verifier.verify(signature).ok().map(|()| key.clone().into()))
        .ok_or_else(unmatched)
}

/// One copy of a message, given up once it passes `limit`.
struct Whole {
    bytes: Option<Vec<u8>>,
    limit: usize,
}

impl Whole {
    fn new(message: &Message, limit: usize) -> Self {
        Self {
            bytes: (!message.is_known_to_exceed(limit)).then(Vec::new),
            limit,
        }
    }

    fn push(&mut self, chunk: &[u8]) -> Result {
        self.bytes
            .take_if(|bytes| bytes.len() + chunk.len() > self.limit);
        if let Some(bytes) = &mut self.bytes {
            bytes
                .try_reserve(chunk.len())
                .map_err(|_| Failure::usage("the message does not fit in memory"))?;
            bytes.extend_from_slice(chunk);
        }
        Ok(())
    }
}

/// Said before the message is read, which may take minutes.
fn check_context(algorithms: &[&Algorithm], context: &[u8]) -> Result {
    match algorithms.first() {
        Some(first) if !context.is_empty() && !algorithms.iter().any(|a| a.takes_context()) => {
            Err(Failure::usage(format!("{first} takes no context")))
        }
        _ => Ok(()),
    }
}

fn too_long(algorithm: &Algorithm) -> Failure {
    Failure::usage(format!(
        "{algorithm} needs the whole message in memory, which is limited to {}; \
         for more, use an algorithm that streams, such as ML-DSA or a composite",
        text::size(MAX_WHOLE_LEN)
    ))
}

fn not_valid(ring: &Keyring) -> Failure {
    let held = ring
        .keys()
        .iter()
        .filter(|key| key.algorithm().kind() == Kind::Signature)
        .count();
    Failure::check(if held > ring.verifying_keys().len() {
        "the signature is not valid; keys whose algorithm the policy has dropped were not tried"
    } else {
        "the signature is not valid"
    })
}
