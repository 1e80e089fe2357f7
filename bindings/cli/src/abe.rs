//! `abe`: attribute-based encryption.

use std::path::{Path, PathBuf};

use pqhybrid::abe::{self, AttributeKey, MasterKey, Policy, PublicKey};
use serde_json::json;

use crate::failure::{Context, Failure, Result, Status};
use crate::ledger::Role;
use crate::output::{self, Access, Output};
use crate::seal::MAX_SECRET_LEN;
use crate::{input, text};

pub const MAX_CIPHERTEXT_LEN: usize = 128 << 20;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make an authority: a public key, and the master key that issues keys
    Setup {
        /// Where to write the public key
        #[arg(long, value_name = "FILE")]
        public: PathBuf,
        /// Where to write the master key
        #[arg(long, value_name = "FILE")]
        master: PathBuf,
        /// Replace the files if they exist
        #[arg(short, long)]
        force: bool,
    },
    /// Issue a key for a set of attributes
    Issue {
        /// The master key
        #[arg(long, value_name = "FILE")]
        master: PathBuf,
        /// The holder's attributes, such as country=NL
        #[arg(required = true, value_name = "LABEL=VALUE", value_parser = attribute)]
        attributes: Vec<(String, String)>,
        #[command(flatten)]
        output: Output,
    },
    /// Encrypt up to 64 MiB for every key that satisfies a policy
    Encrypt {
        /// The plaintext
        #[arg(default_value = "-")]
        file: PathBuf,
        /// The authority's public key
        #[arg(long, value_name = "FILE")]
        public: PathBuf,
        /// Who may decrypt, such as 'country: NL or region: EU'
        #[arg(short, long, value_name = "TEXT")]
        policy: String,
        #[command(flatten)]
        output: Output,
    },
    /// Decrypt with an issued key
    Decrypt {
        /// The ciphertext
        #[arg(default_value = "-")]
        file: PathBuf,
        /// The issued key
        #[arg(short, long, value_name = "FILE")]
        key: PathBuf,
        #[command(flatten)]
        output: Output,
    },
    /// Show a ciphertext's policy and, with a key, audit it; exit 1 if it is weak
    Inspect {
        /// The ciphertext
        #[arg(default_value = "-")]
        file: PathBuf,
        /// An issued key, to test against the policy and to audit with
        #[arg(short, long, value_name = "FILE")]
        key: Option<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

impl Command {
    pub fn run(self) -> Result {
        match self {
            Self::Setup {
                public,
                master,
                force,
            } => setup(&public, &master, force),
            Self::Issue {
                master,
                attributes,
                output,
            } => {
                output.check_binary()?;
                attributes.iter().for_each(warn_of_slip);
                let key = load(&master, MasterKey::from_bytes)?.issue(attributes)?;
                output.write(&key.to_bytes(), Access::Secret)
            }
            Self::Encrypt {
                file,
                public,
                policy,
                output,
            } => encrypt(&file, &public, &policy, &output),
            Self::Decrypt { file, key, output } => {
                output.check()?;
                let key = load(&key, AttributeKey::from_bytes)?;
                let ciphertext = input::read(&file, MAX_CIPHERTEXT_LEN, "a ciphertext")?;
                output.write(&key.decrypt(&ciphertext).in_file(&file)?, Access::Secret)
            }
            Self::Inspect { file, key, json } => inspect(&file, key.as_deref(), json),
        }
    }
}

fn attribute(text: &str) -> std::result::Result<(String, String), &'static str> {
    let (label, value) = text
        .split_once('=')
        .ok_or("write an attribute as LABEL=VALUE")?;
    if label.trim() != label || value.trim() != value {
        return Err("a space at either end of a label or value would become part of it");
    }
    Ok((label.to_owned(), value.to_owned()))
}

/// Any bytes make an attribute, so a slip gives a key that fails `tier: dev` and, worse, satisfies
/// `not tier: dev`.
fn warn_of_slip((label, value): &(String, String)) {
    const QUOTES: [char; 6] = ['"', '\'', '\u{2018}', '\u{2019}', '\u{201c}', '\u{201d}'];
    let is_quoted = |text: &str| text.starts_with(QUOTES) || text.ends_with(QUOTES);
    let slip = if label.is_empty() {
        "the label is empty"
    } else if value.is_empty() {
        "the value is empty"
    } else if is_quoted(label) || is_quoted(value) {
        "the quotes are part of the attribute, so a policy without them does not match it"
    } else if value.contains([',', ';']) || value.trim_end_matches('=').contains('=') {
        "all that follows the first = is one value; give each attribute as its own argument"
    } else {
        return;
    };
    text::warn(&format!("{label}={value}: {slip}"));
}

fn load<T>(path: &Path, parse: fn(&[u8]) -> pqhybrid::Result<T>) -> Result<T> {
    parse(&input::read_needed(path, abe::MAX_KEY_LEN, Role::Key)?).in_file(path)
}

fn setup(public_path: &Path, master_path: &Path, force: bool) -> Result {
    let (public_output, master_output) = (
        Output::new(public_path, force),
        Output::new(master_path, force),
    );
    if public_output.is_same_file(&master_output) {
        return Err(Failure::usage(
            "--public and --master must be different files",
        ));
    }
    public_output.check_binary()?;
    master_output.check_binary()?;
    let (public, master) = abe::setup()?;
    // The master key first: a public key without it would take data that nobody can read.
    output::write_together(&[
        (&master_output, &master.to_bytes(), Access::Secret),
        (&public_output, &public.to_bytes(), Access::Public),
    ])
}

fn encrypt(file: &Path, public: &Path, policy: &str, output: &Output) -> Result {
    output.check_binary()?;
    let policy = Policy::parse(policy).about("--policy")?;
    let public = load(public, PublicKey::from_bytes)?;
    let plaintext = input::read(file, MAX_SECRET_LEN, "a plaintext")?;
    output.write(&public.encrypt(&policy, &plaintext)?, Access::Public)
}

fn inspect(file: &Path, key: Option<&Path>, as_json: bool) -> Result {
    let key = key
        .map(|path| load(path, AttributeKey::from_bytes))
        .transpose()?;
    let ciphertext = input::read(file, MAX_CIPHERTEXT_LEN, "a ciphertext")?;
    let policy = Policy::from_ciphertext(&ciphertext).in_file(file)?;
    let satisfied = key
        .as_ref()
        .map(|key| key.can_decrypt(&ciphertext))
        .transpose()
        .in_file(file)?;
    let audit = key
        .as_ref()
        .map(|key| key.audit(&ciphertext))
        .transpose()
        .in_file(file)?;
    let fields = vec![
        ("policy", json!(policy.to_string())),
        ("satisfied", json!(satisfied)),
        ("audit", json!(audit.map(|audit| audit.name()))),
    ];
    text::fields(fields, as_json)?;
    if audit == Some(abe::Audit::Weak) {
        Err(Failure::silent(Status::CheckFailed))
    } else {
        Ok(())
    }
}
