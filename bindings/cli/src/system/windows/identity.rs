//! Which file a name leads to. One file has many names, so names are never compared.

use std::fs::File;
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;

use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_FLAG_BACKUP_SEMANTICS, FILE_ID_INFO, FileIdInfo,
    GetFileInformationByHandle, GetFileInformationByHandleEx,
};

use super::checked;
use super::streams::{is_device, is_regular};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FileId {
    volume: Option<u64>,
    number: u128,
}

impl FileId {
    /// Pipes and consoles have no identity. All that matters is that they are no file.
    const STREAM: Self = Self {
        volume: None,
        number: 0,
    };

    pub fn of(file: &File) -> io::Result<Self> {
        if !is_regular(file) {
            return Ok(Self::STREAM);
        }
        // ReFS needs the long form, and FAT has only the short one.
        Self::long(file).or_else(|_| Self::short(file))
    }

    pub fn at(path: &Path) -> io::Result<Self> {
        if is_device(path) {
            return Err(io::Error::other("is not a file"));
        }
        let file_or_folder = File::options()
            .access_mode(0)
            .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
            .open(path)?;
        Self::of(&file_or_folder)
    }

    /// No other file in its folder has it.
    pub fn number(self) -> u128 {
        self.number
    }

    fn long(file: &File) -> io::Result<Self> {
        let mut info = FILE_ID_INFO::default();
        let (room, len) = ((&raw mut info).cast(), size_of_val(&info) as u32);
        // SAFETY: the handle is open, and `room` is the structure that this class fills.
        checked(unsafe {
            GetFileInformationByHandleEx(file.as_raw_handle(), FileIdInfo, room, len)
        })?;
        Ok(Self {
            volume: Some(info.VolumeSerialNumber),
            number: u128::from_le_bytes(info.FileId.Identifier),
        })
    }

    fn short(file: &File) -> io::Result<Self> {
        let mut info = BY_HANDLE_FILE_INFORMATION::default();
        // SAFETY: the handle is open, and `info` can be written.
        checked(unsafe { GetFileInformationByHandle(file.as_raw_handle(), &mut info) })?;
        Ok(Self {
            volume: Some(info.dwVolumeSerialNumber.into()),
            number: u128::from(info.nFileIndexHigh) << 32 | u128::from(info.nFileIndexLow),
        })
    }
}
