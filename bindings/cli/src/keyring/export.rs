//! `keyring export`: one key of a ring, as a key file.

use std::path::PathBuf;

use pqhybrid::{Keyring, Policy};

use super::listing;
use crate::failure::{Failure, Result};
use crate::output::{Access, Output};
use crate::password::{Reprotect, Unlock};
use crate::source::unlock_keyring;

#[derive(clap::Args)]
#[command(mut_group("Reprotect", |group| group.requires("private")))]
pub struct Export {
    /// The keyring
    keyring: PathBuf,
    /// The key's fingerprint, or its first 8 digits or more
    fingerprint: String,
    /// Write the private key instead of the public one
    #[arg(long)]
    private: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    unlock: Unlock,
    #[command(flatten)]
    reprotect: Reprotect,
}

impl Export {
    pub fn run(self) -> Result {
        self.output.check()?;
        let stored = unlock_keyring(&self.keyring, &Policy::refuse_all(), &self.unlock)?;
        let key = listing::find(&stored.ring, &self.fingerprint)?;
        if self.private {
            return self.write_private(&stored.ring, &key.fingerprint, stored.password.is_some());
        }
        let mut entries = stored.ring.keys().iter();
        let Some(entry) = entries.find(|entry| entry.fingerprint() == key.fingerprint) else {
            return Err(Failure::usage(format!(
                "the key's algorithm, {}, needs a later release of pqhybrid",
                key.algorithm_name
            )));
        };
        let pem = entry.public_key().to_pem()?;
        self.output.write(pem.as_bytes(), Access::Public)
    }

    fn write_private(&self, ring: &Keyring, fingerprint: &[u8], was_encrypted: bool) -> Result {
        let key = ring.export_private_key(fingerprint)?;
        let pem = match self.reprotect.get()? {
            Some(password) => key.to_encrypted_pem(&password)?.into_bytes().into(),
            None if was_encrypted && !self.reprotect.no_password => {
                return Err(Failure::usage(
                    "the keyring is encrypted: give the key a password with --new-password-prompt, \
                     --new-password-file or --new-password-env, or pass --no-password",
                ));
            }
            None => key.to_pem()?,
        };
        self.output.write(&pem, Access::Secret)
    }
}
