//! Changing a file in place: one writer at a time, and the old content or the new, whole.

use std::ffi::OsString;
use std::fs::{self, File, Metadata, Permissions, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use rustix::fs::{XattrFlags, fgetxattr, fremovexattr, fsetxattr};
use rustix::io::Errno;
use zeroize::Zeroizing;

use crate::failure::{Context, Failure, Result};
use crate::identity::FileId;
use crate::ledger::{self, Role};
use crate::staged::{self, UNFINISHED_SUFFIX};
use crate::{input, text};

const ACCESS_LIST: &str = "system.posix_acl_access";

/// A file that no other `pqhybrid` changes until this value is dropped.
pub struct Locked {
    path: PathBuf,
    file: File,
}

/// A file that no `pqhybrid` changes until this value is dropped. Any number can hold it at once.
pub struct Frozen(File);

/// Who may read the new content.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Readers {
    Unchanged,
    OwnerOnly,
}

impl Frozen {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self(
            lock(path, File::try_lock_shared, File::lock_shared)?.1,
        ))
    }

    pub fn file(&self) -> &File {
        &self.0
    }
}

/// The file that is under the name once the lock is held, and its path without links.
fn lock(
    path: &Path,
    attempt: fn(&File) -> std::result::Result<(), TryLockError>,
    wait: fn(&File) -> io::Result<()>,
) -> Result<(PathBuf, File)> {
    loop {
        let path = path.canonicalize()?;
        let file = File::open(&path)?;
        match attempt(&file) {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                text::note(&format!("waiting for another change to {}", path.display()));
                wait(&file)?;
            }
            Err(TryLockError::Error(error)) => return Err(error).about("cannot lock it"),
        }
        // The writer before us may have put a new file under the name.
        if FileId::of(&file.metadata()?) == FileId::of(&fs::metadata(&path)?) {
            return Ok((path, file));
        }
    }
}

impl Locked {
    pub fn open(path: &Path) -> Result<Self> {
        if input::is_stdin(path) || !fs::metadata(path)?.is_file() {
            return Err(Failure::usage(
                "only a regular file can be changed in place",
            ));
        }
        let (path, file) = lock(path, File::try_lock, File::lock)?;
        Ok(Self { path, file })
    }

    pub fn read(&self, limit: usize, what: &str) -> Result<Zeroizing<Vec<u8>>> {
        input::read_from(&self.file, limit, what)
    }

    /// A failure means that the file is as it was.
    pub fn replace(self, data: &[u8], readers: Readers) -> Result {
        self.replace_under(|| Ok(()), data, readers)
    }

    /// As `replace`, if `guard` succeeds. It is called once the data is on the disk, and what it
    /// returns is held only for the moment in which the file changes.
    pub fn replace_under<Guard>(
        self,
        guard: impl FnOnce() -> Result<Guard>,
        data: &[u8],
        readers: Readers,
    ) -> Result {
        let old = self.file.metadata()?;
        if ledger::is_needed_as(FileId::of(&old), Role::Password) {
            return Err(Failure::usage(
                "is also the password file, which changing it would lose",
            ));
        }
        let unfinished = self.unfinished_path(&old);
        let placed = self
            .write(&unfinished, data, &old, readers)
            .and_then(|()| guard())
            .and_then(|_held| Ok(fs::rename(&unfinished, &self.path)?));
        if placed.is_err() {
            // The next change removes it, should this fail too.
            let _ = fs::remove_file(&unfinished);
        }
        placed.about("left as it was")?;
        staged::settle(&self.path);
        Ok(())
    }

    /// A fixed name, so that a copy of the keys that a killed writer left does not stay for ever.
    fn unfinished_path(&self, old: &Metadata) -> PathBuf {
        let mut name = OsString::from(".");
        name.push(self.path.file_name().unwrap_or_default());
        name.push(UNFINISHED_SUFFIX);
        let path = self.path.with_file_name(name);
        match path.symlink_metadata() {
            // Too long. The inode's number is as fixed, and as much this file's own.
            Err(error) if error.kind() == io::ErrorKind::InvalidFilename => {
                path.with_file_name(format!(".inode-{}{UNFINISHED_SUFFIX}", old.ino()))
            }
            _ => path,
        }
    }

    fn write(&self, path: &Path, data: &[u8], old: &Metadata, readers: Readers) -> Result {
        match fs::remove_file(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
            _ => {}
        }
        let mut new = File::options()
            .write(true)
            .create_new(true)
            .mode(0o600)
            .open(path)?;
        if readers == Readers::Unchanged {
            let list = access_list(&self.file)?;
            let group_matters = list.is_some() || (old.mode() >> 3) & 0o7 != old.mode() & 0o7;
            copy_owner(old, &new, group_matters)?;
            set_access_list(&new, list.as_deref())?;
            new.set_permissions(Permissions::from_mode(old.mode() & 0o777))?;
        } else {
            copy_owner(old, &new, false)?;
        }
        new.write_all(data)?;
        Ok(new.sync_all()?)
    }
}

/// When root rotates a service's keyring, the service must still be able to read it.
///
/// A user cannot give a file to a group that they are not in. That is no obstacle unless the group
/// matters: then its members would be locked out, and the user's own group let in.
fn copy_owner(old: &Metadata, new: &File, group_matters: bool) -> Result {
    let is_forbidden = |error: &io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    match fchown(new, Some(old.uid()), Some(old.gid())) {
        Err(error) if !is_forbidden(&error) => Err(error.into()),
        Err(_) if new.metadata()?.uid() != old.uid() => Err(Failure::usage(format!(
            "it belongs to user {}, and only that user or root can change it",
            old.uid()
        ))),
        Err(_) if group_matters => Err(Failure::usage(format!(
            "its group {} decides who may use it, and only a member or root can keep that group; \
             run this as one of them, or change the group with chgrp",
            old.gid()
        ))),
        _ => Ok(()),
    }
}

/// Under an ACL the mode's group bits are its mask, so the mode alone would let the group in.
fn access_list(file: &File) -> io::Result<Option<Vec<u8>>> {
    const MAX_LEN: usize = 64 << 10;
    let mut list = vec![0; MAX_LEN];
    match fgetxattr(file, ACCESS_LIST, &mut list[..]) {
        Ok(len) => Ok(Some(list[..len].to_vec())),
        Err(Errno::NODATA | Errno::NOTSUP) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// `None` removes an ACL that the file inherited from its folder, which would let others in.
fn set_access_list(file: &File, list: Option<&[u8]>) -> io::Result<()> {
    if let Some(list) = list {
        return Ok(fsetxattr(file, ACCESS_LIST, list, XattrFlags::empty())?);
    }
    match fremovexattr(file, ACCESS_LIST) {
        Err(Errno::NODATA | Errno::NOTSUP) => Ok(()),
        other => Ok(other?),
    }
}
