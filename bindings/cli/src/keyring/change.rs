//! The commands that change a keyring in place.

use std::path::PathBuf;

use pqhybrid::{Algorithm, Keyring, Kind, Permission, Policy, PrivateKey};

use super::listing::find;
use super::target::Target;
use crate::failure::{Context, Failure, Result};
use crate::key::{Half, Key};
use crate::password::{self, Reprotect, UnlockImport};
use crate::source::{load_policy, role_name};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Role {
    Signature,
    Encryption,
}

impl Role {
    fn kind(self) -> Kind {
        match self {
            Self::Signature => Kind::Signature,
            Self::Encryption => Kind::Kem,
        }
    }
}

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("what").required(true).multiple(true).args(["role", "algorithm", "key"])))]
pub struct Add {
    /// The policy, which must use or accept the key's algorithm
    #[arg(short, long, value_name = "FILE")]
    policy: PathBuf,
    /// Generate a key on the first algorithm that the policy uses for this role; with --key, its role
    #[arg(long, value_enum)]
    role: Option<Role>,
    /// Generate a key on this algorithm
    #[arg(short, long, value_name = "NAME", conflicts_with_all = ["role", "key"])]
    algorithm: Option<String>,
    /// Import this private key, public key or certificate
    #[arg(short, long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// Import an encrypted key although the keyring has no password
    #[arg(long, requires = "key")]
    no_password: bool,
    /// A note to keep with the key
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    import: UnlockImport,
}

impl Add {
    pub fn run(self) -> Result {
        let policy = load_policy(&self.policy)?;
        let (key, was_encrypted) = match &self.key {
            Some(path) => {
                let (key, encrypted) = Key::load(path, Half::Either, &self.import.unlock())?;
                (self.in_its_role(key, &policy).in_file(path)?, encrypted)
            }
            None => (
                Key::Private(PrivateKey::generate(self.algorithm(&policy)?)?),
                false,
            ),
        };
        self.target.change(Some(&policy), |ring, password| {
            if was_encrypted && password.is_none() && !self.no_password {
                return Err(Failure::usage(
                    "the key is encrypted and the keyring is not; run `keyring password` first, \
                     or pass --no-password",
                ));
            }
            let fingerprint = key.public_key().fingerprint()?;
            labelled(key.add_to(ring)?, &fingerprint, self.label.as_deref())
        })
    }

    fn algorithm(&self, policy: &Policy) -> Result<&'static Algorithm> {
        let Some(kind) = self.role.map(Role::kind) else {
            return Ok(Algorithm::find(
                self.algorithm.as_deref().unwrap_or_default(),
            )?);
        };
        policy.algorithm(kind).ok_or_else(|| {
            Failure::usage(format!(
                "the policy uses no algorithm for {}",
                role_name(kind)
            ))
        })
    }

    fn in_its_role(&self, key: Key, policy: &Policy) -> Result<Key> {
        if let Some(role) = self.role {
            return Ok(key.in_role(role.kind())?);
        }
        let allowed = |kind| {
            key.in_role(kind)
                .ok()
                .filter(|key| policy.permission(key.algorithm()) != Permission::Refuse)
        };
        match (allowed(Kind::Signature), allowed(Kind::Kem)) {
            (Some(_), Some(_)) => Err(Failure::usage(
                "this key could sign or encrypt; say which with --role",
            )),
            // With neither, the keyring says why it refuses the key.
            (signing, encrypting) => Ok(signing.or(encrypting).unwrap_or(key)),
        }
    }
}

#[derive(clap::Args)]
pub struct Promote {
    /// The policy, which must use the key's algorithm
    #[arg(short, long, value_name = "FILE")]
    policy: PathBuf,
    #[command(flatten)]
    target: Target,
    /// The key's fingerprint, or its first 8 digits or more
    fingerprint: String,
}

impl Promote {
    pub fn run(self) -> Result {
        let policy = load_policy(&self.policy)?;
        self.target.change(Some(&policy), |ring, _| {
            Ok(ring.promote(&find(ring, &self.fingerprint)?.fingerprint)?)
        })
    }
}

#[derive(clap::Args)]
pub struct Rotate {
    /// The policy that names the algorithms
    #[arg(short, long, value_name = "FILE")]
    policy: PathBuf,
    /// Rotate this role only
    #[arg(long, value_enum)]
    role: Option<Role>,
    /// A note to keep with each new key
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,
    #[command(flatten)]
    target: Target,
}

impl Rotate {
    pub fn run(self) -> Result {
        let policy = load_policy(&self.policy)?;
        self.target.change(Some(&policy), |old, _| {
            let new = match self.role {
                Some(role) => old.rotate_role(role.kind())?,
                None => old.rotate()?,
            };
            label_from(old.keys().len(), &new, self.label.as_deref())
        })
    }
}

#[derive(clap::Args)]
pub struct Label {
    #[command(flatten)]
    target: Target,
    /// The key's fingerprint, or its first 8 digits or more
    fingerprint: String,
    /// One line of up to 255 bytes; "" removes the label
    text: String,
}

impl Label {
    pub fn run(self) -> Result {
        self.target.change(None, |ring, _| {
            Ok(ring.with_label(&find(ring, &self.fingerprint)?.fingerprint, &self.text)?)
        })
    }
}

#[derive(clap::Args)]
pub struct Upgrade {
    #[command(flatten)]
    target: Target,
}

impl Upgrade {
    pub fn run(self) -> Result {
        self.target.change(None, |ring, _| Ok(ring.upgrade()))
    }
}

#[derive(clap::Args)]
pub struct SetPassword {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    new: Reprotect,
}

impl SetPassword {
    pub fn run(self) -> Result {
        self.target.change(None, |ring, password| {
            *password = match self.new.get()? {
                None if !self.new.no_password => Some(password::ask_twice()?),
                chosen => chosen,
            };
            Ok(ring.clone())
        })
    }
}

/// Without a label, an entry that gained its private half keeps the one that it has.
fn labelled(ring: Keyring, fingerprint: &[u8], label: Option<&str>) -> Result<Keyring> {
    match label {
        Some(label) => Ok(ring.with_label(fingerprint, label)?),
        None => Ok(ring),
    }
}

/// Labels the keys from position `first` on, which are the new ones.
pub fn label_from(first: usize, ring: &Keyring, label: Option<&str>) -> Result<Keyring> {
    let mut keys = ring.keys().iter().skip(first);
    keys.try_fold(ring.clone(), |ring, key| {
        labelled(ring, &key.fingerprint(), label)
    })
}
