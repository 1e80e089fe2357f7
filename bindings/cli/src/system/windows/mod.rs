//! Windows, where a file that is open often cannot be replaced.

#![allow(unsafe_code)]

pub mod access;
pub mod identity;
pub mod lock;
mod security;
pub mod streams;

use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::OpenOptionsExt;
use std::path::{Component, Path, Prefix};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempPath;
use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION, WIN32_ERROR};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_ADD_FILE, FILE_FLAG_BACKUP_SEMANTICS, MoveFileExW,
};
use windows_sys::core::BOOL;

/// Whether the OpenSSL provider can be built for this system.
pub const HAS_PROVIDER: bool = false;
pub const ALLOWS_EXPOSED_SECRETS: bool = false;
/// How long a reader or a virus scanner may keep a file from being renamed.
const PATIENCE: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Replaces `to` in one step.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    for meta in [from, to].into_iter().flat_map(fs::metadata) {
        refuse_read_only(&meta)?;
    }
    patiently(|| fs::rename(from, to))
}

/// Without `replace`, a file that is at `target` stays, however late it came.
pub fn place(mut file: TempPath, target: &Path, replace: bool) -> io::Result<()> {
    if replace {
        rename(&file, target)?;
    } else {
        let (from, to) = (wide_path(&file)?, wide_path(target)?);
        // SAFETY: both names end in a zero, and outlive the call.
        patiently(|| checked(unsafe { MoveFileExW(from.as_ptr(), to.as_ptr(), 0) }))?;
    }
    file.disable_cleanup(true);
    Ok(())
}

pub fn flush(file: &File) -> io::Result<()> {
    file.sync_all()
}

pub fn flush_folder(folder: &Path) -> io::Result<()> {
    File::options()
        .access_mode(FILE_ADD_FILE)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
        .open(folder)?
        .sync_all()
}

fn refuse_read_only(meta: &Metadata) -> io::Result<()> {
    if meta.permissions().readonly() {
        return Err(io::Error::other(
            "it is marked read-only; clear that with `attrib -r`",
        ));
    }
    Ok(())
}

/// Windows reports a file that is in use as it reports one that is forbidden, so only time tells.
fn patiently(rename: impl Fn() -> io::Result<()>) -> io::Result<()> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match rename() {
            Err(error)
                if is(&error, ERROR_ACCESS_DENIED) || is(&error, ERROR_SHARING_VIOLATION) =>
            {
                if Instant::now() > deadline {
                    let hint = "another program may have it open";
                    return Err(io::Error::other(format!("{error}; {hint}")));
                }
                thread::sleep(POLL_INTERVAL);
            }
            other => return other,
        }
    }
}

fn is(error: &io::Error, code: WIN32_ERROR) -> bool {
    error.raw_os_error() == Some(code.cast_signed())
}

fn checked(succeeded: BOOL) -> io::Result<()> {
    match succeeded {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// With a zero at its end, and in the form that may be longer than 260 characters.
fn wide_path(path: &Path) -> io::Result<Vec<u16>> {
    let path = std::path::absolute(path)?;
    let (start, skipped) = match prefix(&path) {
        Some(Prefix::Disk(_)) => (r"\\?\", 0),
        Some(Prefix::UNC(..)) => (r"\\?\UNC\", 2),
        _ => ("", 0),
    };
    let rest = path.as_os_str().encode_wide().skip(skipped);
    Ok(start.encode_utf16().chain(rest).chain([0]).collect())
}

fn prefix(path: &Path) -> Option<Prefix<'_>> {
    match path.components().next()? {
        Component::Prefix(prefix) => Some(prefix.kind()),
        _ => None,
    }
}
