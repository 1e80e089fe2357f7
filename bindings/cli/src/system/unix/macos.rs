//! Where macOS differs from Linux.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_uint, c_void};
use std::fs::{File, Metadata};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::ptr::NonNull;

use rustix::io::Errno;

/// Whether the OpenSSL provider can be built for this system.
pub const HAS_PROVIDER: bool = false;
const ACL_TYPE_EXTENDED: c_uint = 0x100;

// From <sys/acl.h>. Here an ACL is not an extended attribute that a program may read.
unsafe extern "C" {
    safe fn acl_init(count: c_int) -> *mut c_void;
    safe fn acl_get_fd_np(file: BorrowedFd, kind: c_uint) -> *mut c_void;
    fn acl_set_fd_np(file: BorrowedFd, list: *mut c_void, kind: c_uint) -> c_int;
    fn acl_free(list: *mut c_void) -> c_int;
}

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

/// The mode does not limit an ACL that the file inherits from its folder.
pub fn keep_private(file: &File) -> io::Result<()> {
    set_access_list(file, None)
}

pub struct AccessList(NonNull<c_void>);

impl AccessList {
    fn own(list: *mut c_void) -> io::Result<Self> {
        NonNull::new(list)
            .map(Self)
            .ok_or_else(io::Error::last_os_error)
    }

    fn apply(&self, file: &File) -> io::Result<()> {
        // SAFETY: the list is live, and the call does not keep it.
        match unsafe { acl_set_fd_np(file.as_fd(), self.0.as_ptr(), ACL_TYPE_EXTENDED) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

impl Drop for AccessList {
    fn drop(&mut self) {
        // SAFETY: the C library allocated the list, and this value is its only owner.
        unsafe { acl_free(self.0.as_ptr()) };
    }
}

pub fn access_list(file: &File) -> io::Result<Option<AccessList>> {
    let means_none = |error: &io::Error| {
        matches!(
            Errno::from_io_error(error),
            Some(Errno::NOENT | Errno::NOATTR | Errno::NOTSUP | Errno::OPNOTSUPP)
        )
    };
    match AccessList::own(acl_get_fd_np(file.as_fd(), ACL_TYPE_EXTENDED)) {
        Err(error) if means_none(&error) => Ok(None),
        other => other.map(Some),
    }
}

/// `None` empties an ACL that the file inherited from its folder, which would let others in.
pub fn set_access_list(file: &File, list: Option<&AccessList>) -> io::Result<()> {
    match list {
        Some(list) => list.apply(file),
        None if access_list(file)?.is_some() => AccessList::own(acl_init(0))?.apply(file),
        None => Ok(()),
    }
}
