//! Standard streams, pipes and devices, and the names that lead to them.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileTypeExt;
use std::path::Path;

use super::flavour::is_open_for_writing;
pub use super::flavour::widen_pipe;
use super::identity::{FileId, descriptor_named};
use crate::system::Stream;

pub const CLEAR_LINE: &str = "\r\x1b[K";

/// A standard stream, past the standard library's buffer, which is never wiped.
pub fn duplicate(stream: impl AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

fn is_behind(file: FileId, stream: impl AsFd) -> bool {
    duplicate(stream).is_ok_and(|stream| FileId::of(&stream).is_ok_and(|id| id == file))
}

/// A file that standard input was redirected from is still a file under its own name, since reading
/// it there takes nothing away.
pub fn is_stdin(path: &Path) -> bool {
    (is_pipe(path) || descriptor_named(path).is_some())
        && FileId::at(path).is_ok_and(|file| is_behind(file, io::stdin()))
}

/// Whether one reader takes the data away from the next.
pub fn is_pipe(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|meta| meta.file_type().is_fifo() || meta.file_type().is_socket())
}

/// Whether the name can be opened again, to see what file is there by then.
pub fn is_named_file(path: &Path) -> bool {
    path.is_file() && descriptor_named(path).is_none()
}

pub fn is_regular(file: &File) -> bool {
    file.metadata().is_ok_and(|meta| meta.is_file())
}

pub fn open_input(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// The stream that `path` stands for, whatever is behind it. A file behind a descriptor is the
/// shell's, and may hold earlier output.
pub fn stream_named(path: &Path) -> io::Result<Option<Stream>> {
    let Some(descriptor) = descriptor_named(path) else {
        return Ok(None);
    };
    let file = FileId::at(&descriptor)?;
    if !is_open_for_writing(&descriptor)? {
        Err(io::Error::other("is open only for reading"))
    } else if is_behind(file, io::stdout()) {
        Ok(Some(Stream::Stdout))
    } else if is_behind(file, io::stderr()) {
        Ok(Some(Stream::Stderr))
    } else {
        Ok(Some(Stream::Other))
    }
}

pub fn open_stream(path: &Path) -> io::Result<File> {
    File::options().append(true).open(path)
}

pub fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

pub fn write_all(mut stream: &File, data: &[u8]) -> io::Result<()> {
    stream.write_all(data)
}
