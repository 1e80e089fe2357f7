//! The lock is a second file, which only one process can have open.
//!
//! A lock on the file itself would stop its readers. It would also have to end before the rename,
//! because not every file system replaces a file that is open.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_DELETE_PENDING, ERROR_SHARING_VIOLATION,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_DELETE_ON_CLOSE, FILE_FLAG_OPEN_REPARSE_POINT, FILE_SHARE_READ, FILE_SHARE_WRITE,
};

use super::{POLL_INTERVAL, is};

const SUFFIX: &str = ".pqhybrid-lock";
/// Leaves room for a hash and the suffix.
const MAX_NAME_CHARS: usize = 100;
/// A file that is on its way out refuses to open, as a forbidden one does.
const TIME_TO_VANISH: Duration = Duration::from_secs(1);

/// Held until it is dropped. Windows then removes its file, even after a kill.
pub struct Lock {
    _holder: File,
}

/// Shuts out every other writer. Gives the path without links, and the file that is there.
pub fn lock(path: &Path, waiting: fn(&Path)) -> io::Result<(PathBuf, File, Lock)> {
    let (path, _holder) = in_turn(path, waiting, |real| {
        let holder = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .share_mode(0)
            .custom_flags(FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT)
            .open(lock_path(&real))?;
        Ok((real, holder))
    })?;
    let file = File::open(&path)?;
    Ok((path, file, Lock { _holder }))
}

/// Opens a file, which no writer replaces until it is closed. It needs no right to write.
pub fn freeze(path: &Path, waiting: fn(&Path)) -> io::Result<File> {
    in_turn(path, waiting, |real| {
        // A writer that has begun goes first. One that begins later waits at its rename.
        match File::open(lock_path(&real)) {
            Err(error) if is(&error, ERROR_SHARING_VIOLATION) => return Err(error),
            _ => {}
        }
        File::options()
            .read(true)
            .share_mode(FILE_SHARE_READ | FILE_SHARE_WRITE)
            .open(real)
    })
}

pub fn is_lock_file(name: &OsStr) -> bool {
    name.as_encoded_bytes().ends_with(SUFFIX.as_bytes())
}

fn lock_path(real: &Path) -> PathBuf {
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let mut start: String = name.chars().take(MAX_NAME_CHARS).collect();
    if start != name {
        start += &format!("~{:016x}", fnv1a(name.to_uppercase().as_bytes()));
    }
    real.with_file_name(format!(".{start}{SUFFIX}"))
}

/// Every release must find the same lock, which the standard library's hash does not promise.
fn fnv1a(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// Repeats `open`, on the path without links, for as long as another process is in its way.
fn in_turn<T>(
    path: &Path,
    waiting: fn(&Path),
    open: impl Fn(PathBuf) -> io::Result<T>,
) -> io::Result<T> {
    let mut waiting = Some(waiting);
    let mut refused_since = None;
    loop {
        match path.canonicalize().and_then(&open) {
            Err(error) if is(&error, ERROR_SHARING_VIOLATION) => {
                refused_since = None;
                if let Some(say) = waiting.take() {
                    say(path);
                }
            }
            Err(error) if is(&error, ERROR_ACCESS_DENIED) || is(&error, ERROR_DELETE_PENDING) => {
                if refused_since.get_or_insert_with(Instant::now).elapsed() > TIME_TO_VANISH {
                    return Err(io::Error::other(format!("cannot lock it: {error}")));
                }
            }
            other => return other,
        }
        thread::sleep(POLL_INTERVAL);
    }
}
