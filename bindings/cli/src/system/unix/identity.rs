//! Which file a name leads to. One file has many names, so names are never compared.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::flavour::{behind_descriptor, is_descriptor};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    fn new(meta: Metadata) -> Self {
        Self {
            device: meta.dev(),
            inode: meta.ino(),
        }
    }

    pub fn of(file: &File) -> io::Result<Self> {
        file.metadata().map(Self::new)
    }

    pub fn at(path: &Path) -> io::Result<Self> {
        match descriptor_named(path) {
            Some(descriptor) => behind_descriptor(&descriptor),
            None => fs::metadata(path),
        }
        .map(Self::new)
    }

    /// No other file in its folder has it.
    pub fn number(self) -> u128 {
        self.inode.into()
    }
}

/// The system's name that `path` ends in, if it stands for an open descriptor and not a file.
/// `/dev/stdin`, `/dev/fd/3` and links to them all do.
pub fn descriptor_named(path: &Path) -> Option<PathBuf> {
    let mut path = std::path::absolute(path).ok()?;
    for _ in 0..MAX_LINKS {
        if is_descriptor(&path) {
            return Some(path);
        }
        let next = path.read_link().ok()?;
        path = path.parent()?.canonicalize().ok()?.join(next);
    }
    None
}
