//! Files that are written beside their place, and then take it in one step.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::failure::{Context, Result};
use crate::{ledger, text};

/// Ends the name of every file that is still being written.
pub const UNFINISHED_SUFFIX: &str = ".pqhybrid-new";
const SET_ASIDE_SUFFIX: &str = ".pqhybrid-old";

/// Whole and on the disk, under a hidden name. Dropping it removes it.
pub struct Staged {
    file: NamedTempFile,
    target: PathBuf,
    replace: bool,
}

impl Staged {
    /// `target` is absolute, and is not a link.
    pub fn new(target: &Path, data: &[u8], mode: u32, replace: bool) -> io::Result<Self> {
        let mut file = beside(target, UNFINISHED_SUFFIX, mode)?;
        file.as_file_mut().write_all(data)?;
        file.as_file().sync_all()?;
        Ok(Self {
            file,
            target: target.to_owned(),
            replace,
        })
    }

    pub fn place(self) -> io::Result<()> {
        settle(&self.rename()?);
        Ok(())
    }

    fn rename(self) -> io::Result<PathBuf> {
        if self.replace {
            self.file.persist(&self.target)?;
        } else {
            self.file.persist_noclobber(&self.target)?;
        }
        Ok(self.target)
    }
}

/// Places every file, in order, or puts back what was there.
///
/// No system call renames two files. So the old ones leave before the first new one arrives, and
/// not even a kill leaves an old file beside a new one that it does not match.
pub fn place_all(files: Vec<Staged>) -> Result {
    let (mut old, mut placed) = (Vec::new(), Vec::new());
    let swap = || -> Result {
        for new in files.iter().rev() {
            if new.replace && new.target.exists() {
                let aside = set_aside(&new.target).in_file(&new.target)?;
                old.push((aside, new.target.clone()));
            }
        }
        for new in files {
            let target = new.target.clone();
            placed.push(new.rename().in_file(&target)?);
        }
        Ok(())
    };
    let result = swap();
    if result.is_ok() {
        placed.iter().for_each(|target| settle(target));
    } else {
        undo(&placed, old);
    }
    result
}

fn set_aside(target: &Path) -> io::Result<TempPath> {
    let aside = beside(target, SET_ASIDE_SUFFIX, 0o600)?.into_temp_path();
    fs::rename(target, &aside)?;
    Ok(aside)
}

fn undo(placed: &[PathBuf], old: Vec<(TempPath, PathBuf)>) {
    for target in placed {
        if let Err(error) = fs::remove_file(target) {
            text::warn(&format!("cannot remove {}: {error}", target.display()));
        }
    }
    for (mut aside, target) in old.into_iter().rev() {
        aside.disable_cleanup(true);
        if let Err(error) = fs::rename(&aside, &target) {
            text::warn(&format!(
                "cannot put the old {} back ({error}); it is now {}",
                target.display(),
                aside.display()
            ));
        }
    }
}

/// Fails if no file can be made in the folder of `target`.
pub fn probe(target: &Path) -> io::Result<()> {
    beside(target, UNFINISHED_SUFFIX, 0o600).map(drop)
}

fn beside(target: &Path, suffix: &str, mode: u32) -> io::Result<NamedTempFile> {
    // Opened here, because tempfile's own message would name a file that the user never gave.
    let mut options = File::options();
    options.write(true).create_new(true).mode(mode);
    tempfile::Builder::new()
        .prefix(".")
        .suffix(suffix)
        .make_in(folder_of(target), |path| options.open(path))
}

pub fn folder_of(absolute: &Path) -> &Path {
    absolute.parent().unwrap_or(absolute)
}

/// Makes a rename survive a power cut. It only warns, since the change has been made: a failure
/// would invite a script to make it again.
pub fn settle(absolute: &Path) {
    ledger::note_change();
    if let Err(error) = File::open(folder_of(absolute)).and_then(|folder| folder.sync_all()) {
        text::warn(&format!(
            "{} is written, but may not survive a power cut: cannot flush its folder: {error}",
            absolute.display()
        ));
    }
}
