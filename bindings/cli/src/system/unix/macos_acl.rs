//! The access control lists of macOS, behind safe calls.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::{NonNull, null_mut};

use rustix::fs::OFlags;
use rustix::io::Errno;

// From <sys/acl.h> and <sys/fcntl.h>.
const ACL_TYPE_EXTENDED: c_uint = 0x100;
const ACL_FLAG_NO_INHERIT: c_uint = 1 << 17;
const FILESEC_MODE: c_uint = 4;
const FILESEC_ACL: c_uint = 5;

unsafe extern "C" {
    safe fn acl_init(count: c_int) -> *mut c_void;
    safe fn acl_get_fd_np(file: BorrowedFd, kind: c_uint) -> *mut c_void;
    fn acl_set_fd_np(file: BorrowedFd, list: *mut c_void, kind: c_uint) -> c_int;
    fn acl_get_flagset_np(list: *mut c_void, flags: *mut *mut c_void) -> c_int;
    fn acl_add_flag_np(flags: *mut c_void, flag: c_uint) -> c_int;
    fn acl_to_text(list: *mut c_void, len: *mut isize) -> *mut c_char;
    fn acl_free(list_or_text: *mut c_void) -> c_int;
    safe fn filesec_init() -> *mut c_void;
    fn filesec_set_property(security: *mut c_void, name: c_uint, value: *const c_void) -> c_int;
    fn filesec_free(security: *mut c_void);
    fn openx_np(path: *const c_char, flags: c_int, security: *mut c_void) -> c_int;
}

pub struct AccessList(NonNull<c_void>);

pub struct Entry {
    pub allows: bool,
    pub group: Option<u32>,
    pub covers_deletion: bool,
}

impl AccessList {
    pub fn apply(&self, file: &File) -> io::Result<()> {
        // SAFETY: the list is live, and the call does not keep it.
        checked(unsafe { acl_set_fd_np(file.as_fd(), self.0.as_ptr(), ACL_TYPE_EXTENDED) })?;
        Ok(())
    }

    pub fn entries(&self) -> io::Result<Vec<Entry>> {
        // SAFETY: the list is live, and the length is optional. The text ends in a zero, and is
        // ours to free once it is copied.
        let text = unsafe {
            let text = allocated(acl_to_text(self.0.as_ptr(), null_mut()))?.as_ptr();
            let copy = CStr::from_ptr(text).to_string_lossy().into_owned();
            acl_free(text.cast());
            copy
        };
        Ok(text.lines().skip(1).map(Entry::parse).collect())
    }
}

impl Drop for AccessList {
    fn drop(&mut self) {
        // SAFETY: the C library allocated the list, and this value is its only owner.
        unsafe { acl_free(self.0.as_ptr()) };
    }
}

impl Entry {
    /// From `group:UUID:everyone:12:deny,inherited:read,delete`. What is not a denial allows.
    fn parse(line: &str) -> Self {
        let field = |index| line.split(':').nth(index).unwrap_or_default();
        Self {
            allows: !field(4).starts_with("deny"),
            group: field(3).parse().ok().filter(|_| field(0) == "group"),
            covers_deletion: field(5).split(',').any(|right| right == "delete"),
        }
    }
}

pub fn access_list(file: &File) -> io::Result<Option<AccessList>> {
    let means_none = |error: &io::Error| {
        matches!(
            Errno::from_io_error(error),
            Some(Errno::NOENT | Errno::NOATTR | Errno::NOTSUP | Errno::OPNOTSUPP)
        )
    };
    match allocated(acl_get_fd_np(file.as_fd(), ACL_TYPE_EXTENDED)) {
        Err(error) if means_none(&error) => Ok(None),
        other => Ok(Some(AccessList(other?))),
    }
}

/// A new file, where there is none, that never has its folder's entries.
pub fn create_without_inheriting(path: &Path, mode: u16) -> io::Result<File> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    let how = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
    let empty = AccessList(allocated(acl_init(0))?);
    let (list, mut flags) = (empty.0.as_ptr(), null_mut());
    let security = allocated(filesec_init())?.as_ptr();
    // SAFETY: `list` and `security` are live, and `flags` points into the list. Each property is
    // copied from a pointer to its own type. The result is a new descriptor that nothing else owns.
    let mut create = || unsafe {
        checked(acl_get_flagset_np(list, &mut flags))?;
        checked(acl_add_flag_np(flags, ACL_FLAG_NO_INHERIT))?;
        checked(filesec_set_property(
            security,
            FILESEC_ACL,
            (&raw const list).cast(),
        ))?;
        checked(filesec_set_property(
            security,
            FILESEC_MODE,
            (&raw const mode).cast(),
        ))?;
        let file = checked(openx_np(path.as_ptr(), how.bits().cast_signed(), security))?;
        Ok(File::from_raw_fd(file))
    };
    let created = create();
    // SAFETY: it is live, and is not used again.
    unsafe { filesec_free(security) };
    created
}

fn allocated<T>(pointer: *mut T) -> io::Result<NonNull<T>> {
    NonNull::new(pointer).ok_or_else(io::Error::last_os_error)
}

fn checked(result: c_int) -> io::Result<c_int> {
    match result {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(result),
    }
}
