//! Where macOS differs from Linux.

#[path = "macos_acl.rs"]
mod acl;

use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use rustix::io::Errno;

use acl::AccessList;
pub use acl::access_list;

/// Whether the OpenSSL provider can be built for this system.
pub const HAS_PROVIDER: bool = false;
pub const ALLOWS_EXPOSED_SECRETS: bool = false;
const MODE: u16 = 0o600;

/// `F_FULLFSYNC` also empties the drive's cache. A network share has only `fsync` to offer.
pub fn flush(file: &File) -> io::Result<()> {
    match rustix::io::retry_on_intr(|| rustix::fs::fcntl_fullfsync(file)) {
        Err(Errno::NOTSUP | Errno::NOTTY | Errno::INVAL) => Ok(rustix::fs::fsync(file)?),
        other => Ok(other?),
    }
}

/// The kernel alone chooses the length of a pipe.
pub fn widen_pipe(_: &File) {}

pub fn is_descriptor(absolute: &Path) -> bool {
    let folder = absolute.parent().map(Path::canonicalize);
    matches!(folder, Some(Ok(real)) if real == Path::new("/dev/fd")) && absolute.exists()
}

/// The name has an identity of its own. Opening it gives a copy of the descriptor.
pub fn behind_descriptor(descriptor: &Path) -> io::Result<Metadata> {
    File::open(descriptor)
        .or_else(|_| File::options().append(true).open(descriptor))?
        .metadata()
}

/// A copy can have no access that the descriptor lacks.
pub fn is_open_for_writing(descriptor: &Path) -> io::Result<bool> {
    match File::options().append(true).open(descriptor) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(false),
        other => other.map(|_| true),
    }
}

/// The mode does not limit an ACL that a file inherits from its folder.
pub fn create_private(path: &Path) -> io::Result<File> {
    let file = File::options()
        .write(true)
        .create_new(true)
        .mode(MODE.into())
        .open(path)?;
    if entries(&file).is_ok_and(|entries| entries.is_empty()) {
        return Ok(file);
    }
    // Taking the ACL away would not close the file for someone who has opened it since.
    fs::remove_file(path)?;
    acl::create_without_inheriting(path, MODE)
}

pub fn mode_decides(file: &File) -> io::Result<bool> {
    const MNT_IGNORE_OWNERSHIP: u32 = 0x0020_0000;
    let is_anyones = rustix::fs::fstatfs(file)?.f_flags & MNT_IGNORE_OWNERSHIP != 0;
    Ok(!is_anyones && !entries(file)?.iter().any(|entry| entry.allows))
}

/// Through `everyone`, `staff` or `localaccounts`, each of which holds every user.
pub fn admits_a_crowd(file: &File) -> io::Result<bool> {
    let is_crowd = |group| [12, 20, 61].contains(&group);
    let admits = |entry: &acl::Entry| entry.allows && entry.group.is_some_and(is_crowd);
    let meta = file.metadata()?;
    Ok((meta.mode() & 0o070 != 0 && is_crowd(meta.gid())) || entries(file)?.iter().any(admits))
}

fn entries(file: &File) -> io::Result<Vec<acl::Entry>> {
    access_list(file)?.map_or(Ok(Vec::new()), |list| list.entries())
}

/// `None` changes nothing, since `create_private` leaves no ACL.
pub fn set_access_list(file: &File, list: Option<&AccessList>) -> io::Result<()> {
    let Some(list) = list else {
        return Ok(());
    };
    // The new file could be neither renamed nor removed.
    if list
        .entries()?
        .iter()
        .any(|entry| !entry.allows && entry.covers_deletion)
    {
        return Err(io::Error::other(
            "its ACL forbids deleting it, and so replacing it",
        ));
    }
    list.apply(file)
}
