//! `seal`, `open` and `rewrap`.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use pqhybrid::Keyring;
use serde_json::json;

use crate::failure::{Context, Failure, Result, Tally};
use crate::output::{self, Access, Output};
use crate::password::Unlock;
use crate::source::{self, Job, KeySource};
use crate::update::{Locked, Readers};
use crate::{input, sealed, text};

pub const MAX_SECRET_LEN: usize = 64 << 20;
/// Leaves room for the header and for any KEM's ciphertext.
const MAX_SEALED_LEN: usize = MAX_SECRET_LEN + (1 << 20);

#[derive(clap::Args)]
struct Aad {
    /// Associated data, which is not stored: opening needs the same text as sealing
    #[arg(long, value_name = "TEXT")]
    aad: Option<OsString>,
}

impl Aad {
    fn bytes(&self) -> &[u8] {
        self.aad.as_deref().unwrap_or_default().as_bytes()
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
        let ring = self.keys.load(Job::Seal)?;
        let secret = input::read(&self.file, MAX_SECRET_LEN, "a secret to seal")?;
        self.output
            .write(&ring.seal(&secret, self.aad.bytes())?, Access::Public)
    }

    pub fn open(self) -> Result {
        self.output.check()?;
        let ring = self.keys.load(Job::Open)?;
        let sealed = input::read(&self.file, MAX_SEALED_LEN, "sealed data")?;
        let secret = ring.open(&sealed, self.aad.bytes()).in_file(&self.file)?;
        self.output.write(&secret, Access::Secret)
    }
}

#[derive(clap::Args)]
pub struct Rewrap {
    /// Sealed files, or folders to search for them; `-` goes from standard input to output
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The keyring, which holds the old keys and the primary
    #[arg(short = 'r', long, value_name = "FILE")]
    keyring: PathBuf,
    /// The policy that says which algorithms may be used
    #[arg(short, long, value_name = "FILE")]
    policy: PathBuf,
    #[command(flatten)]
    aad: Aad,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    unlock: Unlock,
}

impl Rewrap {
    pub fn run(self) -> Result {
        let piped = self.paths.iter().any(|path| input::is_dash(path));
        if piped && (self.paths.len() > 1 || self.json) {
            return Err(Failure::usage(
                "`-` cannot be combined with other paths or with --json",
            ));
        }
        let policy = source::load_policy(&self.policy)?;
        let ring = source::load_keyring(&self.keyring, &policy, &self.unlock)?;
        if piped {
            let sealed = input::read(&self.paths[0], MAX_SEALED_LEN, "sealed data")?;
            return output::to_stdout(&ring.rewrap(&sealed, self.aad.bytes())?);
        }

        // A file that is named must be sealed; other files in a folder are passed over.
        let mut tally = Tally::default();
        let (folders, mut files): (Vec<_>, Vec<_>) =
            self.paths.iter().cloned().partition(|path| path.is_dir());
        files.extend(
            sealed::find(&folders, &mut tally)
                .into_iter()
                .map(|file| file.path),
        );
        if files.is_empty() {
            sealed::warn_of_none();
        }
        let mut results = Vec::new();
        for path in &files {
            let result = tally
                .keep(self.rewrap_file(&ring, path).in_file(path))
                .unwrap_or("failed");
            if self.json {
                results.push(json!({"path": path.to_string_lossy(), "result": result}));
            } else {
                text::line(&format!("{result}: {}", path.display()))?;
            }
        }
        if self.json {
            text::json(&results.into())?;
        }
        tally.finish()
    }

    fn rewrap_file(&self, ring: &Keyring, path: &Path) -> Result<&'static str> {
        let file = Locked::open(path)?;
        let old = file.read(MAX_SEALED_LEN, "sealed data")?;
        let new = ring.rewrap(&old, self.aad.bytes())?;
        if Keyring::sealed_fingerprint(&old)? == Keyring::sealed_fingerprint(&new)? {
            return Ok("unchanged");
        }
        file.replace(&new, Readers::Unchanged)?;
        Ok("rewrapped")
    }
}
