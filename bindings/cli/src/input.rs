//! Files and standard input, read whole up to a limit.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use zeroize::Zeroizing;

use crate::failure::{Context, Failure, Result};
use crate::text;

pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Opens a file, or standard input for `-`, without a buffer that would keep a copy.
pub fn open(path: &Path) -> Result<File> {
    static STDIN_TAKEN: AtomicBool = AtomicBool::new(false);
    if !is_dash(path) {
        return File::open(path).in_file(path);
    }
    if STDIN_TAKEN.swap(true, Ordering::Relaxed) {
        return Err(Failure::usage(
            "only one input can come from standard input",
        ));
    }
    io::stdin()
        .as_fd()
        .try_clone_to_owned()
        .map(File::from)
        .in_file(path)
}

/// The length of a regular file; a pipe has none.
pub fn known_len(file: &File) -> Option<u64> {
    file.metadata()
        .ok()
        .filter(|meta| meta.is_file())
        .map(|meta| meta.len())
}

/// Reads until `buffer` is full or the input ends.
pub fn fill(mut file: &File, buffer: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match file.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}

/// The whole of `path`; `what` names it in the message about `limit`.
pub fn read(path: &Path, limit: usize, what: &str) -> Result<Zeroizing<Vec<u8>>> {
    read_from(&open(path)?, limit, what).in_file(path)
}

pub fn read_from(file: &File, limit: usize, what: &str) -> Result<Zeroizing<Vec<u8>>> {
    let too_long = || Failure::usage(format!("{what} may be at most {}", text::size(limit)));
    let expected = known_len(file).unwrap_or(0);
    if expected > limit as u64 {
        return Err(too_long());
    }
    let mut data = Zeroizing::new(vec![0; (expected as usize).max(8192).min(limit) + 1]);
    let mut filled = fill(file, &mut data)?;
    while filled == data.len() {
        if filled > limit {
            return Err(too_long());
        }
        // Growing a vector in place could leave the old bytes behind unwiped.
        let mut larger = Zeroizing::new(vec![0; (2 * filled).min(limit + 1)]);
        larger[..filled].copy_from_slice(&data);
        data = larger;
        filled += fill(file, &mut data[filled..])?;
    }
    data.truncate(filled);
    Ok(data)
}
