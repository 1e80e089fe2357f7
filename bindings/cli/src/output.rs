//! New files and standard output. A file appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::failure::{Context, Failure, Result};
use crate::identity::{self, FileId};
use crate::staged::{self, Staged};
use crate::{input, ledger, text};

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

/// Where an output's name leads.
enum Destination {
    Stdout,
    Stderr,
    /// A pipe, a device or another open descriptor: written to, never replaced.
    Stream,
    /// An absolute path, with its last link followed.
    File(PathBuf),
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
        match self.destination()? {
            Destination::File(target) => staged::probe(&target).in_file(&self.output),
            _ => Ok(()),
        }
    }

    /// As `check`, for output that is never text.
    pub fn check_binary(&self) -> Result {
        if matches!(self.destination()?, Destination::Stdout) && io::stdout().is_terminal() {
            return Err(not_text());
        }
        self.check()
    }

    pub fn write(&self, data: &[u8], access: Access) -> Result {
        match self.destination()? {
            Destination::Stdout => return to_stdout(data),
            Destination::Stderr => to_stream(identity::duplicate(io::stderr()), data),
            Destination::Stream => to_stream(File::options().append(true).open(&self.output), data),
            Destination::File(target) => self
                .stage(&target, data, access)
                .and_then(Staged::place)
                .map_err(Failure::from),
        }
        .in_file(&self.output)
    }

    fn stage(&self, target: &Path, data: &[u8], access: Access) -> io::Result<Staged> {
        let mode = match access {
            Access::Secret => 0o600,
            Access::Public => 0o666,
        };
        Staged::new(target, data, mode, self.force)
    }

    /// The output's path, if writing it would replace `input`.
    pub fn replacing(&self, input: &Path) -> Option<&Path> {
        let is_file = matches!(self.destination(), Ok(Destination::File(_)));
        (is_file && self.file_id()? == input::file_id(input)?).then_some(&self.output)
    }

    /// By whatever names and links the two were given.
    pub fn is_same_file(&self, other: &Self) -> bool {
        let place = |output: &Self| {
            let path = std::path::absolute(&output.output).ok()?;
            let folder = FileId::at(staged::folder_of(&path))?;
            Some((folder, path.file_name()?.to_owned()))
        };
        match (self.file_id(), other.file_id()) {
            (None, None) => place(self).is_some_and(|one| Some(one) == place(other)),
            (one, other) => one == other,
        }
    }

    fn file_id(&self) -> Option<FileId> {
        if input::is_dash(&self.output) {
            FileId::behind(io::stdout())
        } else {
            FileId::at(&self.output)
        }
    }

    fn destination(&self) -> Result<Destination> {
        if input::is_dash(&self.output) {
            Ok(Destination::Stdout)
        } else if let Some(link) = identity::descriptor_link(&self.output) {
            descriptor(&link).in_file(&self.output)
        } else {
            self.named_file().in_file(&self.output)
        }
    }

    fn named_file(&self) -> Result<Destination> {
        match self.output.symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Destination::File(std::path::absolute(&self.output)?));
            }
            other => other?,
        };
        match fs::metadata(&self.output) {
            Ok(meta) if meta.is_dir() => Err(Failure::usage("is a folder")),
            Ok(meta) if !meta.is_file() => Ok(Destination::Stream),
            _ if !self.force => Err(Failure::usage("already exists; pass --force to replace it")),
            meta => {
                ledger::overwrite(FileId::of(&meta?))?;
                // Replace what a link points to, and keep the link.
                Ok(Destination::File(self.output.canonicalize()?))
            }
        }
    }
}

/// The file behind a descriptor is the shell's, and may hold earlier output.
fn descriptor(link: &Path) -> Result<Destination> {
    let file = FileId::of(&fs::metadata(link)?);
    // The link's own mode says how the descriptor was opened.
    if link.symlink_metadata()?.permissions().mode() & 0o200 == 0 {
        Err(Failure::usage("is open only for reading"))
    } else if file.is_behind(io::stdout()) {
        Ok(Destination::Stdout)
    } else if file.is_behind(io::stderr()) {
        Ok(Destination::Stderr)
    } else {
        Ok(Destination::Stream)
    }
}

/// Writes outputs that are useless apart. After a failure, every file is as it was.
pub fn write_together(outputs: &[(&Output, &[u8], Access)]) -> Result {
    let (mut files, mut streams) = (Vec::new(), Vec::new());
    for &(output, data, access) in outputs {
        match output.destination()? {
            Destination::File(target) => {
                files.push(
                    output
                        .stage(&target, data, access)
                        .in_file(&output.output)?,
                );
            }
            _ => streams.push((output, data, access)),
        }
    }
    for (output, data, access) in streams {
        output.write(data, access)?;
    }
    staged::place_all(files)
}

pub fn to_stdout(data: &[u8]) -> Result {
    let mut stdout = identity::duplicate(io::stdout())?;
    check_fit(&stdout, data)?;
    text::written(stdout.write_all(data))
}

fn to_stream(stream: io::Result<File>, data: &[u8]) -> Result {
    let mut stream = stream?;
    check_fit(&stream, data)?;
    Ok(stream.write_all(data)?)
}

fn check_fit(stream: &File, data: &[u8]) -> Result {
    if stream.is_terminal() && !is_plain_text(data) {
        return Err(not_text());
    }
    Ok(())
}

fn is_plain_text(data: &[u8]) -> bool {
    let plain = |line: &str| line.chars().all(|c| c == '\t' || !c.is_control());
    str::from_utf8(data).is_ok_and(|text| text.lines().all(plain))
}

fn not_text() -> Failure {
    Failure::usage("the output is not text; redirect it, or pass --output FILE")
}
