//! `sign`.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::failure::Result;
use crate::message::{MAX_WHOLE_LEN, Message, Whole, check_context, too_long};
use crate::output::{Access, Output};
use crate::signature_format::SignatureFormat;
use crate::source::{Job, KeySource};

#[derive(clap::Args)]
pub struct Sign {
    /// The message
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Bind the signature to this purpose; the verifier must give the same
    #[arg(short, long, value_name = "TEXT")]
    context: Option<OsString>,
    /// The form to write the signature in
    #[arg(long, value_enum, value_name = "FORM", default_value = "der")]
    signature_format: SignatureFormat,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    keys: KeySource,
}

impl Sign {
    pub fn run(self) -> Result {
        let format = self.signature_format;
        if format == SignatureFormat::Base64 {
            self.output.check()?;
        } else {
            self.output.check_binary()?;
        }
        let key = self.keys.load(Job::Sign)?.signing_key()?;
        let context = self
            .context
            .as_deref()
            .unwrap_or_default()
            .as_encoded_bytes();
        check_context(&[key.algorithm()], context)?;
        format.check(&[key.algorithm()])?;
        let message = Message::open(&self.file, "signing")?;
        let signature = if key.algorithm().can_stream() {
            let mut signer = key.signer(context)?;
            message.for_each_chunk(|chunk| {
                signer.update(chunk);
                Ok(true)
            })?;
            signer.finish()?
        } else {
            let mut whole = Whole::new(&message, MAX_WHOLE_LEN);
            message.for_each_chunk(|chunk| {
                whole.push(chunk)?;
                Ok(whole.bytes.is_some())
            })?;
            key.sign(
                &whole.bytes.ok_or_else(|| too_long(key.algorithm()))?,
                context,
            )?
        };
        drop(message);
        self.output
            .write(&format.encode(signature, key.algorithm())?, Access::Public)
    }
}
