//! Changing a file in place: one writer at a time, and the old content or the new, whole.

use std::ffi::OsString;
use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use rustix::fs::{XattrFlags, fgetxattr, fremovexattr, fsetxattr};
use rustix::io::Errno;
use zeroize::Zeroizing;

use crate::failure::{Context, Failure, Result};
use crate::output::{UNFINISHED_SUFFIX, sync_folder};
use crate::{input, text};

/// A file that no other `pqhybrid` changes until this value is dropped.
pub struct Locked {
    path: PathBuf,
    file: File,
}

/// Who may read the new content.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Readers {
    Unchanged,
    OwnerOnly,
}

impl Locked {
    pub fn open(path: &Path) -> Result<Self> {
        if input::is_dash(path) || !fs::metadata(path)?.is_file() {
            return Err(Failure::usage(
                "only a regular file can be changed in place",
            ));
        }
        loop {
            let path = path.canonicalize()?;
            let file = File::open(&path)?;
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    text::note(&format!("waiting for another change to {}", path.display()));
                    file.lock()?;
                }
                Err(TryLockError::Error(error)) => return Err(error).about("cannot lock it"),
            }
            // The writer before us may have put a new file under the name.
            let (held, named) = (file.metadata()?, fs::metadata(&path)?);
            if (held.dev(), held.ino()) == (named.dev(), named.ino()) {
                return Ok(Self { path, file });
            }
        }
    }

    pub fn read(&self, limit: usize, what: &str) -> Result<Zeroizing<Vec<u8>>> {
        input::read_from(&self.file, limit, what)
    }

    pub fn replace(self, data: &[u8], readers: Readers) -> Result {
        let unfinished = self.unfinished_path();
        let placed = self
            .write(&unfinished, data, readers)
            .and_then(|()| fs::rename(&unfinished, &self.path));
        if placed.is_err() {
            // The next change removes it, should this fail too.
            let _ = fs::remove_file(&unfinished);
        }
        placed.about("left as it was")?;
        sync_folder(&self.path).about("changed, but perhaps not yet on the disk")
    }

    /// A fixed name, so that a copy of the keys that a killed writer left does not stay for ever.
    fn unfinished_path(&self) -> PathBuf {
        let mut name = OsString::from(".");
        name.push(self.path.file_name().unwrap_or_default());
        name.push(UNFINISHED_SUFFIX);
        self.path.with_file_name(name)
    }

    fn write(&self, path: &Path, data: &[u8], readers: Readers) -> io::Result<()> {
        match fs::remove_file(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        let mut new = File::options()
            .write(true)
            .create_new(true)
            .mode(0o600)
            .open(path)?;
        // When root rotates a service's keyring, the service must still be able to read it.
        let old = self.file.metadata()?;
        fchown(&new, Some(old.uid()), Some(old.gid()))?;
        if readers == Readers::Unchanged {
            copy_access_list(&self.file, &new)?;
            new.set_permissions(Permissions::from_mode(old.mode() & 0o777))?;
        }
        new.write_all(data)?;
        new.sync_all()
    }
}

/// Under an ACL the mode's group bits are its mask, so the mode alone would let the group in. An
/// ACL that the new file inherited from its folder would let others in, too.
fn copy_access_list(old: &File, new: &File) -> io::Result<()> {
    const NAME: &str = "system.posix_acl_access";
    const MAX_LEN: usize = 64 << 10;
    let mut list = vec![0; MAX_LEN];
    let copied = match fgetxattr(old, NAME, &mut list[..]) {
        Ok(len) => return Ok(fsetxattr(new, NAME, &list[..len], XattrFlags::empty())?),
        Err(Errno::NODATA) => fremovexattr(new, NAME),
        Err(error) => Err(error),
    };
    match copied {
        Err(Errno::NODATA | Errno::NOTSUP) => Ok(()),
        other => Ok(other?),
    }
}
