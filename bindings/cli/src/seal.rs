//! `seal` and `open`.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::failure::{Context, Result};
use crate::followed::Followed;
use crate::input;
use crate::output::{Access, Output};
use crate::source::{Job, KeySource};

pub const MAX_SECRET_LEN: usize = 64 << 20;
/// Leaves room for the header and for any KEM's ciphertext.
pub const MAX_SEALED_LEN: usize = MAX_SECRET_LEN + (1 << 20);

#[derive(clap::Args)]
pub struct Aad {
    /// Associated data, which is not stored: opening needs the same text as sealing
    #[arg(long, value_name = "TEXT")]
    aad: Option<OsString>,
}

impl Aad {
    pub fn bytes(&self) -> &[u8] {
        self.aad.as_deref().unwrap_or_default().as_encoded_bytes()
    }
}

#[derive(clap::Args)]
pub struct Transform {
    /// The input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    aad: Aad,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    keys: KeySource,
}

impl Transform {
    pub fn seal(self) -> Result {
        self.output.check_binary()?;
        let read = || input::read(&self.file, MAX_SECRET_LEN, "a secret to seal");
        let sealed = match self.keys.keyring()? {
            Some((path, policy, unlock)) => {
                let mut keys = Followed::load(path, &policy, unlock)?;
                // A pipe can take any time to deliver.
                let secret = read()?;
                keys.refresh()?;
                keys.ring().seal(&secret, self.aad.bytes())?
            }
            None => (self.keys.load(Job::Seal)?).seal(&read()?, self.aad.bytes())?,
        };
        self.output.write(&sealed, Access::Public)
    }

    pub fn open(self) -> Result {
        self.output.check()?;
        let ring = self.keys.load(Job::Open)?;
        let sealed = input::read(&self.file, MAX_SEALED_LEN, "sealed data")?;
        let secret = ring.open(&sealed, self.aad.bytes()).in_file(&self.file)?;
        self.output.write(&secret, Access::Secret)
    }
}
