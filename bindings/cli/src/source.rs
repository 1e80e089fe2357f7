//! The keys that a command works with: a keyring, or one key standing in for one.

use std::path::{Path, PathBuf};

use pqhybrid::{Keyring, Kind, Policy};

use crate::failure::{Context, Failure, Result};
use crate::input;
use crate::key::{Half, Key};
use crate::ledger::Role;
use crate::password::Unlock;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("keys").required(true).args(["key", "keyring"])))]
pub struct KeySource {
    /// A key file, PEM or DER
    #[arg(short, long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// A keyring; needs --policy
    #[arg(short = 'r', long, value_name = "FILE", requires = "policy")]
    keyring: Option<PathBuf>,
    /// The policy that says which algorithms may be used
    #[arg(short, long, value_name = "FILE")]
    policy: Option<PathBuf>,
    #[command(flatten)]
    unlock: Unlock,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Job {
    Sign,
    Verify,
    Seal,
    Open,
}

impl KeySource {
    /// A lone key becomes a ring of one, so that it obeys the same rules and formats.
    pub fn load(&self, job: Job) -> Result<Keyring> {
        let policy = self.policy.as_deref().map(load_policy).transpose()?;
        match (&self.key, &self.keyring, policy) {
            (Some(path), _, policy) => {
                let half = if matches!(job, Job::Sign | Job::Open) {
                    Half::Private
                } else {
                    Half::Public
                };
                let (key, _) = Key::load(path, half, &self.unlock)?;
                ring_of_one(&key, policy, job).in_file(path)
            }
            (None, Some(path), Some(policy)) => load_keyring(path, &policy, &self.unlock),
            _ => Err(Failure::usage("pass --key, or --keyring and --policy")),
        }
    }
}

fn ring_of_one(key: &Key, policy: Option<Policy>, job: Job) -> pqhybrid::Result<Keyring> {
    let kind = if matches!(job, Job::Sign | Job::Verify) {
        Kind::Signature
    } else {
        Kind::Kem
    };
    let key = key.in_role(kind)?;
    let policy = policy.map_or_else(|| Policy::new(&[key.algorithm()], &[], false), Ok)?;
    let fingerprint = key.public_key().fingerprint()?;
    let ring = key.add_to(&Keyring::new(&policy))?;
    if matches!(job, Job::Sign | Job::Seal) {
        ring.promote(&fingerprint)
    } else {
        Ok(ring)
    }
}

/// The policy file's word for a kind of key.
pub fn role_name(kind: Kind) -> &'static str {
    if kind == Kind::Kem {
        "encryption"
    } else {
        kind.name()
    }
}

pub fn load_policy(path: &Path) -> Result<Policy> {
    Policy::parse(input::read_needed(path, Policy::MAX_LEN, Role::Policy)?).in_file(path)
}

pub fn load_keyring(path: &Path, policy: &Policy, unlock: &Unlock) -> Result<Keyring> {
    let data = input::read_needed(path, Keyring::MAX_FILE_LEN, Role::Keyring)?;
    Ok(unlock
        .parse(path, |password| Keyring::parse(&data, policy, password))?
        .0)
}
