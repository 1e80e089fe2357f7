//! Who may use a file: its owner, group, mode and ACL.

use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use super::flavour::{self, access_list, create_private, set_access_list};
use crate::system::{Access, Readers};

/// A new file, where there is none.
pub fn create(path: &Path, access: Access) -> io::Result<File> {
    match access {
        Access::Secret => create_private(path),
        Access::Public => File::options().write(true).create_new(true).open(path),
    }
}

/// A new file that is to take the place of `old`. After a failure, the caller removes it.
pub fn create_successor(path: &Path, old: &File, readers: Readers) -> io::Result<File> {
    let meta = old.metadata()?;
    let new = create_private(path)?;
    if readers == Readers::Unchanged {
        let list = access_list(old)?;
        let group_matters = list.is_some() || (meta.mode() >> 3) & 0o7 != meta.mode() & 0o7;
        copy_owner(&meta, &new, group_matters)?;
        set_access_list(&new, list.as_ref())?;
        new.set_permissions(Permissions::from_mode(meta.mode() & 0o777))?;
    } else {
        copy_owner(&meta, &new, false)?;
    }
    Ok(new)
}

pub fn is_open_to_all(file: &File) -> io::Result<bool> {
    Ok(file.metadata()?.mode() & 0o007 != 0 || flavour::admits_a_crowd(file)?)
}

/// Some file systems accept a mode, and drop it.
pub fn is_private(file: &File) -> io::Result<bool> {
    Ok(file.metadata()?.mode() & 0o077 == 0 && flavour::mode_decides(file)?)
}

/// When root rotates a service's keyring, the service must still be able to read it.
///
/// A user cannot give a file to a group that they are not in. That is no obstacle unless the group
/// matters: then its members would be locked out, and the user's own group let in.
fn copy_owner(old: &Metadata, new: &File, group_matters: bool) -> io::Result<()> {
    let is_forbidden = |error: &io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    match fchown(new, Some(old.uid()), Some(old.gid())) {
        Err(error) if !is_forbidden(&error) => Err(error),
        Err(_) if new.metadata()?.uid() != old.uid() => Err(io::Error::other(format!(
            "it belongs to user {}, and only that user or root can change it",
            old.uid()
        ))),
        Err(_) if group_matters => Err(io::Error::other(format!(
            "its group {} decides who may use it, and only a member or root can keep that group; \
             run this as one of them, or change the group with chgrp",
            old.gid()
        ))),
        _ => Ok(()),
    }
}
