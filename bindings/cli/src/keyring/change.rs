//! The commands that change a keyring in place.

use std::path::PathBuf;

use pqhybrid::{Algorithm, Keyring, KeyringEntry, Kind, Permission, Policy, PrivateKey};

use crate::failure::{Context, Failure, Result};
use crate::key::{Half, Key};
use crate::password::{self, Password, Reprotect, Unlock, UnlockImport};
use crate::source::{load_policy, role_name};
use crate::text;
use crate::update::{Locked, Readers};

const MIN_PREFIX_DIGITS: usize = 8;

#[derive(clap::Args)]
struct Target {
    /// The keyring
    keyring: PathBuf,
    /// Print the resulting keys as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    unlock: Unlock,
}

impl Target {
    /// Holds the lock from reading to writing, so that changes made at once all take effect.
    fn change(
        &self,
        policy: Option<&Policy>,
        change: impl FnOnce(&Keyring, &mut Option<Password>) -> Result<Keyring>,
    ) -> Result {
        let path = &self.keyring;
        let file = Locked::open(path).in_file(path)?;
        let data = file
            .read(Keyring::MAX_FILE_LEN, "a keyring")
            .in_file(path)?;
        let applied = policy.cloned().unwrap_or_else(Policy::refuse_all);
        let (old, mut password) = self
            .unlock
            .parse(path, |password| Keyring::parse(&data, &applied, password))?;
        let was_exposed = exposes_secrets(&old, &password);
        let new = change(&old, &mut password)?;
        // The file's mode was chosen for what it held before.
        let readers = if exposes_secrets(&new, &password) && !was_exposed {
            Readers::OwnerOnly
        } else {
            Readers::Unchanged
        };
        file.replace(&super::encode(&new, password::bytes(&password))?, readers)
            .in_file(path)?;
        super::report(&new, policy, self.json)
    }
}

fn exposes_secrets(ring: &Keyring, password: &Option<Password>) -> bool {
    password.is_none() && ring.keys().iter().any(KeyringEntry::has_private_key)
}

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
    /// Generate a key on the algorithm that the policy uses for this role; with --key, its role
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
            Ok(key.add_to(ring)?)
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
            Ok(ring.promote(&find(ring, &self.fingerprint)?)?)
        })
    }
}

#[derive(clap::Args)]
pub struct Retire {
    /// Also show what this policy allows each remaining key
    #[arg(short, long, value_name = "FILE")]
    policy: Option<PathBuf>,
    #[command(flatten)]
    target: Target,
    /// The key's fingerprint, or its first 8 digits or more
    fingerprint: String,
}

impl Retire {
    pub fn run(self) -> Result {
        let policy = self.policy.as_deref().map(load_policy).transpose()?;
        self.target.change(policy.as_ref(), |ring, _| {
            Ok(ring.retire(&find(ring, &self.fingerprint)?)?)
        })
    }
}

#[derive(clap::Args)]
pub struct Rotate {
    /// The policy that names the algorithms
    #[arg(short, long, value_name = "FILE")]
    policy: PathBuf,
    #[command(flatten)]
    target: Target,
}

impl Rotate {
    pub fn run(self) -> Result {
        let policy = load_policy(&self.policy)?;
        self.target
            .change(Some(&policy), |ring, _| Ok(ring.rotate()?))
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

/// The one key whose fingerprint starts with `typed`, in either case, with or without colons.
fn find(ring: &Keyring, typed: &str) -> Result<[u8; 32]> {
    let prefix = typed.trim().replace(':', "").to_ascii_lowercase();
    if prefix.len() < MIN_PREFIX_DIGITS || !prefix.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return Err(Failure::usage(format!(
            "name a key by at least {MIN_PREFIX_DIGITS} hexadecimal digits of its fingerprint; see `keyring list`"
        )));
    }
    let mut matches = ring
        .keys()
        .iter()
        .map(KeyringEntry::fingerprint)
        .filter(|f| text::hex(f).starts_with(&prefix));
    match (matches.next(), matches.next()) {
        (Some(fingerprint), None) => Ok(fingerprint),
        (None, _) => Err(Failure::check(format!("the keyring has no key {prefix}"))),
        (Some(_), Some(_)) => Err(Failure::usage(format!(
            "several keys start with {prefix}; give more digits"
        ))),
    }
}
