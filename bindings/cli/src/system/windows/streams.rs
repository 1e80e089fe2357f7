//! Standard streams, pipes and devices, and the names that lead to them.
//!
//! They are used through their handles, past the C library, so no line ending is translated.

use std::fs::File;
use std::io::{self, Write};
use std::os::windows::io::{AsHandle, AsRawHandle};
use std::path::{Path, Prefix};
use std::ptr;

use windows_sys::Win32::Foundation::ERROR_PIPE_NOT_CONNECTED;
use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_DISK, GetFileType};
use windows_sys::Win32::System::Console::{GetConsoleMode, WriteConsoleW};
use zeroize::Zeroizing;

use super::{checked, is, prefix};
use crate::system::Stream;

/// Spaces, since the older console would print an escape sequence as it is.
pub const CLEAR_LINE: &str = "\r                                                            \r";

/// A standard stream, past the standard library's buffer, which is never wiped.
pub fn duplicate(stream: impl AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// Standard input has no name but `-`.
pub fn is_stdin(_: &Path) -> bool {
    false
}

/// Each reader of a named pipe has a connection of its own, and takes nothing from the next.
pub fn is_pipe(_: &Path) -> bool {
    false
}

/// Such as `NUL` and `\\.\pipe\NAME`. The name must tell: a look at a pipe uses up a connection.
pub fn is_device(path: &Path) -> bool {
    std::path::absolute(path).is_ok_and(|path| matches!(prefix(&path), Some(Prefix::DeviceNS(_))))
}

/// Whether the name can be opened again, to see what file is there by then.
pub fn is_named_file(path: &Path) -> bool {
    !is_device(path) && path.is_file()
}

pub fn is_regular(file: &File) -> bool {
    // SAFETY: the handle is open.
    unsafe { GetFileType(file.as_raw_handle()) == FILE_TYPE_DISK }
}

/// Whoever makes a pipe chooses its length.
pub fn widen_pipe(_: &File) {}

pub fn open_input(path: &Path) -> io::Result<File> {
    refuse_unix_name(path)?;
    File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::PermissionDenied if path.is_dir() => io::Error::other("is a folder"),
        _ => error,
    })
}

/// The stream that `path` stands for, whatever is behind it.
pub fn stream_named(path: &Path) -> io::Result<Option<Stream>> {
    refuse_unix_name(path)?;
    Ok(is_device(path).then_some(Stream::Other))
}

/// `/dev/stdout` would be a file in `C:\dev`, and a secret meant for a pipe would stay there.
fn refuse_unix_name(path: &Path) -> io::Result<()> {
    let is_unix_name = path.to_str().is_some_and(|name| {
        ["/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/null"].contains(&name)
            || name.starts_with("/dev/fd/")
    });
    if is_unix_name {
        return Err(io::Error::other(
            "Windows has no such name; use - for standard input or output, and NUL for nothing",
        ));
    }
    Ok(())
}

pub fn open_stream(path: &Path) -> io::Result<File> {
    let stream = File::options().write(true).open(path)?;
    // `\\.\C:\key.pem` has a device's name, and would be overwritten unasked.
    if is_regular(&stream) {
        return Err(io::Error::other(
            r"is not a pipe or a device; name a file without \\.\",
        ));
    }
    Ok(stream)
}

pub fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe || is(error, ERROR_PIPE_NOT_CONNECTED)
}

/// A console would take the bytes for its own code page, so it is given text as UTF-16.
pub fn write_all(mut stream: &File, data: &[u8]) -> io::Result<()> {
    // SAFETY: the handle is open, and the mode can be written.
    let is_console = unsafe { GetConsoleMode(stream.as_raw_handle(), &mut 0) } != 0;
    match is_console.then(|| str::from_utf8(data)) {
        Some(Ok(text)) => write_to_console(stream, text),
        _ => stream.write_all(data),
    }
}

fn write_to_console(console: &File, mut text: &str) -> io::Result<()> {
    const CHUNK_LEN: usize = 4096;
    // Never outgrown, so no copy is left unwiped.
    let mut units = Zeroizing::new(Vec::with_capacity(CHUNK_LEN));
    while !text.is_empty() {
        let chunk;
        (chunk, text) = text.split_at(text.floor_char_boundary(CHUNK_LEN));
        units.clear();
        units.extend(chunk.encode_utf16());
        let (handle, len, mut written) = (console.as_raw_handle(), units.len() as u32, 0);
        // SAFETY: the handle is open, `units` holds `len` of them, and the count can be written.
        checked(unsafe { WriteConsoleW(handle, units.as_ptr(), len, &mut written, ptr::null()) })?;
        if written != len {
            return Err(io::ErrorKind::WriteZero.into());
        }
    }
    Ok(())
}
