//! `keyring inventory`: which files still use an old key.

use std::path::PathBuf;

use pqhybrid::{KeyState, Policy};
use serde_json::json;

use super::listing;
use crate::failure::{Failure, Result, Tally};
use crate::password::Unlock;
use crate::sealed::{self, SealedFile};
use crate::source::load_keyring;
use crate::text;

#[derive(clap::Args)]
pub struct Inventory {
    /// The keyring; its public form is enough
    keyring: PathBuf,
    /// Files, or folders to search
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    unlock: Unlock,
}

impl Inventory {
    pub fn run(self) -> Result {
        let ring = load_keyring(&self.keyring, &Policy::refuse_all(), &self.unlock)?;
        let mut tally = Tally::default();
        let files = sealed::find(&self.paths, &mut tally);
        if files.is_empty() {
            sealed::warn_of_none();
        }
        let keys = listing::keys(&ring);
        let key_of =
            |file: &SealedFile| keys.iter().find(|key| key.fingerprint == file.fingerprint);
        let state = |file: &SealedFile| key_of(file).map_or("unknown", |key| key.state.name());
        let algorithm = |file: &SealedFile| key_of(file).map(|key| key.algorithm_name.as_str());

        if self.json {
            let described = files.iter().map(|file| {
                json!({
                    "path": file.path.to_string_lossy(),
                    "fingerprint": text::hex(&file.fingerprint),
                    "algorithm": algorithm(file),
                    "state": state(file),
                })
            });
            text::json(&described.collect())?;
        } else {
            let rows = files.iter().map(|file| {
                vec![
                    listing::short_fingerprint(&file.fingerprint),
                    algorithm(file).unwrap_or("-").to_owned(),
                    state(file).to_owned(),
                    file.path.display().to_string(),
                ]
            });
            text::table(&["KEY", "ALGORITHM", "STATE", "FILE"], rows.collect())?;
        }

        let behind = files
            .iter()
            .filter(|file| state(file) != KeyState::Primary.name())
            .count();
        if behind > 0 {
            let total = files.len();
            tally.keep::<()>(Err(Failure::check(format!(
                "sealed files not on the primary key: {behind} of {total}"
            ))));
        }
        tally.finish()
    }
}
