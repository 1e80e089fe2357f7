//! New files and standard output. A file appears whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, IsTerminal, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::{Context, Failure, Result};
use crate::{input, text};

/// Ends the name of every file that is still being written.
pub const UNFINISHED_SUFFIX: &str = ".pqhybrid-new";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Mode 0600.
    Secret,
    /// Whatever the umask allows.
    Public,
}

#[derive(clap::Args)]
pub struct Output {
    /// Write to this file instead of standard output
    #[arg(
        short,
        long,
        value_name = "FILE",
        default_value = "-",
        hide_default_value = true
    )]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(short, long)]
    force: bool,
}

impl Output {
    pub fn new(path: &Path, force: bool) -> Self {
        Self {
            output: path.to_owned(),
            force,
        }
    }

    /// Fails now if `write` is bound to, so that no password or long input is spent in vain.
    pub fn check(&self) -> Result {
        if !input::is_dash(&self.output) && !self.is_device() {
            let target = self.target().in_file(&self.output)?;
            unfinished(&target, Access::Secret).in_file(&self.output)?;
        }
        Ok(())
    }

    /// As `check`, for output that is never text.
    pub fn check_binary(&self) -> Result {
        if input::is_dash(&self.output) && io::stdout().is_terminal() {
            return Err(not_text());
        }
        self.check()
    }

    pub fn write(&self, data: &[u8], access: Access) -> Result {
        if input::is_dash(&self.output) {
            return to_stdout(data);
        }
        if self.is_device() {
            let device = File::options().write(true).open(&self.output);
            return device
                .and_then(|mut device| device.write_all(data))
                .in_file(&self.output);
        }
        self.write_file(data, access).in_file(&self.output)
    }

    fn write_file(&self, data: &[u8], access: Access) -> Result {
        let target = self.target()?;
        let mut new = unfinished(&target, access)?;
        new.as_file_mut().write_all(data)?;
        new.as_file().sync_all()?;
        let placed = if self.force {
            new.persist(&target)
        } else {
            new.persist_noclobber(&target)
        };
        placed.map_err(|failed| failed.error)?;
        Ok(sync_folder(&target)?)
    }

    /// By whatever names and links the two were given.
    pub fn is_same_file(&self, other: &Self) -> bool {
        let resolved = |output: &Self| -> Result<PathBuf> {
            let target = output.target()?;
            let name = target.file_name().unwrap_or_default();
            Ok(folder_of(&target).canonicalize()?.join(name))
        };
        matches!((resolved(self), resolved(other)), (Ok(one), Ok(other)) if one == other)
    }

    /// A pipe or a device is written to, never replaced.
    fn is_device(&self) -> bool {
        fs::metadata(&self.output).is_ok_and(|meta| !meta.is_file() && !meta.is_dir())
    }

    fn target(&self) -> Result<PathBuf> {
        if self.output.is_dir() {
            Err(Failure::usage("is a folder"))
        } else if self.output.symlink_metadata().is_err() {
            Ok(std::path::absolute(&self.output)?)
        } else if self.force {
            // Replace what a link points to, and keep the link.
            Ok(self.output.canonicalize()?)
        } else {
            Err(Failure::usage("already exists; pass --force to replace it"))
        }
    }
}

pub fn to_stdout(data: &[u8]) -> Result {
    if io::stdout().is_terminal() && !is_plain_text(data) {
        return Err(not_text());
    }
    // Past the standard library's buffer, which is never wiped.
    let mut stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    text::written(stdout.write_all(data))
}

fn is_plain_text(data: &[u8]) -> bool {
    let plain = |line: &str| line.chars().all(|c| c == '\t' || !c.is_control());
    str::from_utf8(data).is_ok_and(|text| text.lines().all(plain))
}

fn not_text() -> Failure {
    Failure::usage("the output is not text; redirect it, or pass --output FILE")
}

fn unfinished(target: &Path, access: Access) -> io::Result<NamedTempFile> {
    let mode = if access == Access::Secret {
        0o600
    } else {
        0o666
    };
    let folder = folder_of(target);
    // Checked apart, because tempfile's own message would name a file that the user never gave.
    fs::metadata(folder)?;
    tempfile::Builder::new()
        .prefix(".")
        .suffix(UNFINISHED_SUFFIX)
        .permissions(Permissions::from_mode(mode))
        .tempfile_in(folder)
}

fn folder_of(absolute: &Path) -> &Path {
    absolute.parent().unwrap_or(absolute)
}

/// Makes a rename survive a power cut.
pub fn sync_folder(absolute: &Path) -> io::Result<()> {
    File::open(folder_of(absolute))?.sync_all()
}
