//! The keyring file that a command changes in place.

use std::path::PathBuf;

use pqhybrid::{Keyring, Policy};

use super::listing;
use crate::failure::{Context, Result};
use crate::password::{self, Password, Unlock};
use crate::text;
use crate::update::{Locked, Readers};

#[derive(clap::Args)]
pub struct Target {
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
    pub fn change(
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
        let rewritten = new.rewrite(&data, password::bytes(&password));
        file.replace(&rewritten.in_file(path)?, readers)
            .in_file(path)?;
        if new.format() != old.format() {
            text::note(&format!(
                "{} now has format {}, which release 0.1.0 cannot read",
                path.display(),
                new.format()
            ));
        }
        listing::report(&new, policy, self.json)
    }
}

fn exposes_secrets(ring: &Keyring, password: &Option<Password>) -> bool {
    password.is_none() && listing::keys(ring).iter().any(|key| key.has_private_key)
}
