//! `flock` on the file itself, which stops no reader and no rename.

use std::ffi::OsStr;
use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::identity::FileId;

/// Held until it is dropped, even if the file that came with it is closed.
pub struct Lock {
    _holder: File,
}

/// Shuts out every other writer. Gives the path without links, and the file that is there.
pub fn lock(path: &Path, waiting: fn(&Path)) -> io::Result<(PathBuf, File, Lock)> {
    let (path, file) = acquire(path, File::try_lock, File::lock, waiting)?;
    let _holder = file.try_clone()?;
    Ok((path, file, Lock { _holder }))
}

/// Opens a file, which no writer replaces until it is closed.
pub fn freeze(path: &Path, waiting: fn(&Path)) -> io::Result<File> {
    Ok(acquire(path, File::try_lock_shared, File::lock_shared, waiting)?.1)
}

pub fn is_lock_file(_name: &OsStr) -> bool {
    false
}

fn acquire(
    path: &Path,
    attempt: fn(&File) -> Result<(), TryLockError>,
    wait: fn(&File) -> io::Result<()>,
    waiting: fn(&Path),
) -> io::Result<(PathBuf, File)> {
    loop {
        let path = path.canonicalize()?;
        let file = File::open(&path)?;
        match attempt(&file) {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                waiting(&path);
                wait(&file)?;
            }
            Err(TryLockError::Error(error)) => {
                return Err(io::Error::other(format!("cannot lock it: {error}")));
            }
        }
        // The writer before us may have put a new file under the name.
        if FileId::of(&file)? == FileId::at(&path)? {
            return Ok((path, file));
        }
    }
}
