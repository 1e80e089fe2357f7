//! `keyring`: making, showing and changing keyrings.

mod change;
mod inventory;

use std::path::PathBuf;

use pqhybrid::{Keyring, KeyringEntry, Policy, SecretBytes};
use serde_json::{Value, json};

use crate::failure::{Failure, Result};
use crate::output::{Access, Output};
use crate::password::{self, Protect, Unlock};
use crate::source::{load_keyring, load_policy, role_name};
use crate::{input, text};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a keyring, with a primary key for each role of the policy
    New(New),
    /// Show the keys
    List(List),
    /// Write the public keys, for machines that only verify and seal
    Public(Public),
    /// Stage a new or imported key: it verifies and opens, and does not yet sign or seal
    Add(change::Add),
    /// Make a key the primary of its role
    Promote(change::Promote),
    /// Remove a key that is not a primary
    ///
    /// What is still sealed to the key can never be opened again: run `keyring inventory` first.
    Retire(change::Retire),
    /// Add and promote new keys on the policy's algorithms, in one step
    Rotate(change::Rotate),
    /// Set, change or remove the password
    Password(change::SetPassword),
    /// Show which key each sealed file uses; exit 1 if any is not the primary
    Inventory(inventory::Inventory),
}

impl Command {
    pub fn run(self) -> Result {
        match self {
            Self::New(command) => command.run(),
            Self::List(command) => command.run(),
            Self::Public(command) => command.run(),
            Self::Add(command) => command.run(),
            Self::Promote(command) => command.run(),
            Self::Retire(command) => command.run(),
            Self::Rotate(command) => command.run(),
            Self::Password(command) => command.run(),
            Self::Inventory(command) => command.run(),
        }
    }
}

#[derive(clap::Args)]
pub struct New {
    /// The file to create
    keyring: PathBuf,
    /// The policy that names the algorithms
    #[arg(short, long, value_name = "FILE")]
    policy: PathBuf,
    /// Start without keys, to import keys or to pin public ones
    #[arg(long)]
    empty: bool,
    /// Replace the file if it exists, losing its keys
    #[arg(short, long)]
    force: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    protect: Protect,
}

impl New {
    fn run(self) -> Result {
        if input::is_dash(&self.keyring) {
            return Err(Failure::usage("a new keyring needs a file name"));
        }
        let policy = load_policy(&self.policy)?;
        let output = Output::new(&self.keyring, self.force);
        output.check()?;
        let password = self.protect.get()?;
        let ring = if self.empty {
            Keyring::new(&policy)
        } else {
            Keyring::generate(&policy)?
        };
        output.write(&encode(&ring, password::bytes(&password))?, Access::Secret)?;
        report(&ring, Some(&policy), self.json)
    }
}

#[derive(clap::Args)]
pub struct List {
    /// The keyring
    keyring: PathBuf,
    /// Also show what this policy allows each key
    #[arg(short, long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    unlock: Unlock,
}

impl List {
    fn run(self) -> Result {
        let policy = self.policy.as_deref().map(load_policy).transpose()?;
        let ring = load_keyring(&self.keyring, &Policy::refuse_all(), &self.unlock)?;
        report(&ring, policy.as_ref(), self.json)
    }
}

#[derive(clap::Args)]
pub struct Public {
    /// The keyring
    keyring: PathBuf,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    unlock: Unlock,
}

impl Public {
    fn run(self) -> Result {
        self.output.check()?;
        let ring = load_keyring(&self.keyring, &Policy::refuse_all(), &self.unlock)?;
        self.output
            .write(&ring.public().to_bytes()?, Access::Public)
    }
}

fn encode(ring: &Keyring, password: Option<&[u8]>) -> pqhybrid::Result<SecretBytes> {
    match password {
        Some(password) => ring.to_encrypted_bytes(password).map(SecretBytes::from),
        None => ring.to_bytes(),
    }
}

fn report(ring: &Keyring, policy: Option<&Policy>, json: bool) -> Result {
    if json {
        text::json(&describe(ring, policy))
    } else {
        show(ring, policy)
    }
}

fn permission(key: &KeyringEntry, policy: Option<&Policy>) -> Option<&'static str> {
    policy.map(|policy| policy.permission(key.algorithm()).name())
}

pub fn describe(ring: &Keyring, policy: Option<&Policy>) -> Value {
    let describe_key = |key: &KeyringEntry| {
        json!({
            "fingerprint": text::hex(&key.fingerprint()),
            "role": role_name(key.algorithm().kind()),
            "algorithm": key.algorithm().name(),
            "state": key.state().name(),
            "private": key.has_private_key(),
            "permission": permission(key, policy),
        })
    };
    ring.keys().iter().map(describe_key).collect()
}

pub fn show(ring: &Keyring, policy: Option<&Policy>) -> Result {
    let row = |key: &KeyringEntry| {
        vec![
            short_fingerprint(&key.fingerprint()),
            role_name(key.algorithm().kind()).to_owned(),
            key.algorithm().name().to_owned(),
            key.state().name().to_owned(),
            text::yes_no(key.has_private_key()).to_owned(),
            permission(key, policy).unwrap_or("-").to_owned(),
        ]
    };
    let header = ["KEY", "ROLE", "ALGORITHM", "STATE", "PRIVATE", "POLICY"];
    text::table(&header, ring.keys().iter().map(row).collect())
}

fn short_fingerprint(fingerprint: &[u8; 32]) -> String {
    text::hex(&fingerprint[..8])
}
