//! Which file a name leads to. One file has many names, so names are never compared.

use std::fs::{self, File, Metadata};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    pub fn of(meta: &Metadata) -> Self {
        Self {
            device: meta.dev(),
            inode: meta.ino(),
        }
    }

    pub fn at(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().as_ref().map(Self::of)
    }

    pub fn behind(stream: impl AsFd) -> Option<Self> {
        duplicate(stream)
            .ok()?
            .metadata()
            .ok()
            .as_ref()
            .map(Self::of)
    }

    pub fn is_behind(self, stream: impl AsFd) -> bool {
        Self::behind(stream) == Some(self)
    }
}

/// A standard stream, past the standard library's buffer, which is never wiped.
pub fn duplicate(stream: impl AsFd) -> std::io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// The link under `/proc` that `path` ends in, if it names an open descriptor and not a file.
/// `/dev/stdin`, `/dev/fd/3` and links to them all do.
pub fn descriptor_link(path: &Path) -> Option<PathBuf> {
    let mut path = std::path::absolute(path).ok()?;
    for _ in 0..MAX_LINKS {
        let next = path.read_link().ok()?;
        let folder = path.parent()?.canonicalize().ok()?;
        if folder.starts_with("/proc") && folder.ends_with("fd") {
            return Some(path);
        }
        path = folder.join(next);
    }
    None
}
