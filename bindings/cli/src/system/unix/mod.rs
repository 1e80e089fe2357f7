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

use rustix::io::Errno;
use tempfile::TempPath;

pub use flavour::{ALLOWS_EXPOSED_SECRETS, HAS_PROVIDER, flush};

/// Replaces `to` in one step.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// Without `replace`, a file that is at `target` stays, however late it came.
pub fn place(file: TempPath, target: &Path, replace: bool) -> io::Result<()> {
    if replace {
        return Ok(file.persist(target)?);
    }
    match file.persist_noclobber(target) {
        // Some volumes have no exclusive rename. A link is exclusive too, and the drop unlinks.
        Err(failed) if Errno::from_io_error(&failed.error) == Some(Errno::NOTSUP) => {
            fs::hard_link(&failed.path, target)
        }
        other => Ok(other?),
    }
}

pub fn flush_folder(folder: &Path) -> io::Result<()> {
    flush(&File::open(folder)?)
}
