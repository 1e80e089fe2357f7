//! Where Linux differs from macOS.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;

use rustix::fs::{XattrFlags, fgetxattr, fremovexattr, fsetxattr};
use rustix::io::Errno;

/// Whether the OpenSSL provider can be built for this system.
pub const HAS_PROVIDER: bool = true;
/// Scripts depend on writing keys to shares that ignore the mode, so that is only warned of.
pub const ALLOWS_EXPOSED_SECRETS: bool = true;
const ACCESS_LIST: &str = "system.posix_acl_access";

pub fn flush(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// A longer pipe means fewer wake-ups. Anything that is not a pipe refuses, harmlessly.
pub fn widen_pipe(file: &File) {
    const PIPE_LEN: usize = 1 << 20;
    let _ = rustix::pipe::fcntl_setpipe_size(file, PIPE_LEN);
}

pub fn is_descriptor(absolute: &Path) -> bool {
    let holds_descriptors = |folder: &Path| {
        (folder.canonicalize()).is_ok_and(|real| real.starts_with("/proc") && real.ends_with("fd"))
    };
    absolute.is_symlink() && absolute.parent().is_some_and(holds_descriptors)
}

pub fn behind_descriptor(descriptor: &Path) -> io::Result<Metadata> {
    fs::metadata(descriptor)
}

/// The link's own mode says how the descriptor was opened.
pub fn is_open_for_writing(descriptor: &Path) -> io::Result<bool> {
    Ok(descriptor.symlink_metadata()?.permissions().mode() & 0o200 != 0)
}

/// Mode 0600 is enough: it masks every entry that the file inherits from its folder.
pub fn create_private(path: &Path) -> io::Result<File> {
    File::options()
        .write(true)
        .create_new(true)
        .mode(0o600)
        .open(path)
}

pub fn mode_decides(_: &File) -> io::Result<bool> {
    Ok(true)
}

/// No group holds every user.
pub fn admits_a_crowd(_: &File) -> io::Result<bool> {
    Ok(false)
}

pub struct AccessList(Vec<u8>);

/// Under an ACL the mode's group bits are its mask, so the mode alone would let the group in.
pub fn access_list(file: &File) -> io::Result<Option<AccessList>> {
    const MAX_LEN: usize = 64 << 10;
    let mut list = vec![0; MAX_LEN];
    match fgetxattr(file, ACCESS_LIST, &mut list[..]) {
        Ok(len) => Ok(Some(AccessList(list[..len].to_vec()))),
        Err(Errno::NODATA | Errno::NOTSUP) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// `None` removes an ACL that the file inherited from its folder, which would let others in.
pub fn set_access_list(file: &File, list: Option<&AccessList>) -> io::Result<()> {
    if let Some(AccessList(list)) = list {
        return Ok(fsetxattr(file, ACCESS_LIST, list, XattrFlags::empty())?);
    }
    match fremovexattr(file, ACCESS_LIST) {
        Err(Errno::NODATA | Errno::NOTSUP) => Ok(()),
        other => Ok(other?),
    }
}
