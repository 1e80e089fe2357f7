//! What Linux and macOS share. `flavour` is the rest.

pub mod access;
pub mod identity;
pub mod lock;
pub mod streams;

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod flavour;

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::TempPath;

pub use flavour::{HAS_PROVIDER, flush};

/// Replaces `to` in one step.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// Without `replace`, a file that is at `target` stays, however late it came.
pub fn place(file: TempPath, target: &Path, replace: bool) -> io::Result<()> {
    if replace {
        Ok(file.persist(target)?)
    } else {
        Ok(file.persist_noclobber(target)?)
    }
}

pub fn flush_folder(folder: &Path) -> io::Result<()> {
    flush(&File::open(folder)?)
}
