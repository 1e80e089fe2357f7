//! Who may use a file: its owner and its access control list (DACL).

use std::fs::File;
use std::io;
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::os::windows::io::{AsRawHandle, HandleOrInvalid, OwnedHandle};
use std::path::Path;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_INVALID_OWNER, GENERIC_WRITE};
use windows_sys::Win32::Security::SECURITY_ATTRIBUTES;
use windows_sys::Win32::Storage::FileSystem::{
    CREATE_NEW, CreateFileW, DELETE, FILE_ATTRIBUTE_ENCRYPTED, FILE_DISPOSITION_INFO,
    FILE_FLAG_OPEN_REPARSE_POINT, FILE_READ_ATTRIBUTES, FILE_SHARE_DELETE, FileDispositionInfo,
    GetVolumeInformationByHandleW, SetFileInformationByHandle, WRITE_DAC, WRITE_OWNER,
};

use super::security::{self, Descriptor};
use super::{checked, is, refuse_read_only, wide_path};
use crate::system::{Access, Readers};

const ADMINISTRATORS: &str = "S-1-5-32-544";

/// A new file, where there is none.
pub fn create(path: &Path, access: Access) -> io::Result<File> {
    match access {
        Access::Secret => create_private(path, 0, 0),
        Access::Public => File::create_new(path),
    }
}

/// A new file that is to take the place of `old`. After a failure, the caller removes it.
pub fn create_successor(path: &Path, old: &File, readers: Readers) -> io::Result<File> {
    let meta = old.metadata()?;
    refuse_read_only(&meta)?;
    if has_no_access_lists(old) {
        return File::create_new(path);
    }
    let mut wanted = Descriptor::of(old)?;
    if readers == Readers::OwnerOnly {
        wanted = match wanted.owner()? {
            // The group owns what its members make while elevated, and has no members otherwise.
            owner if owner == ADMINISTRATORS => Descriptor::private_to(&security::current_user()?)?,
            owner => Descriptor::private_to(&owner)?,
        };
    }
    let encrypted = meta.file_attributes() & FILE_ATTRIBUTE_ENCRYPTED;
    let new = create_private(path, WRITE_DAC | WRITE_OWNER | DELETE, encrypted)?;
    hand_over(&new, wanted)?;
    // Under its new list, the file may be one that only this handle can get rid of.
    match File::options().access_mode(DELETE).open(path) {
        Err(error) if is(&error, ERROR_ACCESS_DENIED) => {
            remove_on_close(&new)?;
            Err(io::Error::other(
                "replacing it needs the right to delete it",
            ))
        }
        _ => Ok(new),
    }
}

/// When an administrator rotates a service's keyring, it must stay the service's.
fn hand_over(file: &File, mut wanted: Descriptor) -> io::Result<()> {
    let applied = match wanted.apply(file) {
        Err(error) if is(&error, ERROR_INVALID_OWNER) => {
            security::with_right_to_give_away(|| wanted.apply(file))
        }
        other => other,
    };
    match applied {
        Err(error) if is(&error, ERROR_INVALID_OWNER) => Err(io::Error::other(format!(
            "it belongs to {}, and only that account or an administrator can change it",
            wanted.owner()?
        ))),
        other => other,
    }
}

fn remove_on_close(file: &File) -> io::Result<()> {
    let info = FILE_DISPOSITION_INFO { DeleteFile: true };
    let (data, len) = ((&raw const info).cast(), size_of_val(&info) as u32);
    // SAFETY: the handle is open, and `data` is the structure that this class takes.
    checked(unsafe {
        SetFileInformationByHandle(file.as_raw_handle(), FileDispositionInfo, data, len)
    })
}

pub fn is_open_to_all(file: &File) -> io::Result<bool> {
    Ok(has_no_access_lists(file) || Descriptor::of(file)?.lets_all_in()?)
}

/// Reads back what the file system made of a private list.
pub fn is_private(file: &File) -> io::Result<bool> {
    Ok(!is_open_to_all(file)?)
}

/// The list is given with the name, since whoever opened the file before a change would keep it open.
fn create_private(path: &Path, more_rights: u32, attributes: u32) -> io::Result<File> {
    let name = wide_path(path)?;
    let descriptor = Descriptor::private_to(&security::current_user()?)?;
    let security = SECURITY_ATTRIBUTES {
        nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
        lpSecurityDescriptor: descriptor.as_ptr(),
        bInheritHandle: 0,
    };
    let rights = GENERIC_WRITE | FILE_READ_ATTRIBUTES | more_rights;
    // SAFETY: the name ends in a zero, and it and the descriptor outlive the call. The result is a
    // new handle that nothing else owns, or the invalid one.
    let handle = unsafe {
        HandleOrInvalid::from_raw_handle(CreateFileW(
            name.as_ptr(),
            rights,
            FILE_SHARE_DELETE,
            &security,
            CREATE_NEW,
            // Otherwise a dangling link under the name would be followed.
            attributes | FILE_FLAG_OPEN_REPARSE_POINT,
            null_mut(),
        ))
    };
    OwnedHandle::try_from(handle)
        .map(File::from)
        .map_err(|_| io::Error::last_os_error())
}

/// FAT and exFAT accept a list, and drop it.
fn has_no_access_lists(file: &File) -> bool {
    const FILE_PERSISTENT_ACLS: u32 = 8;
    let (handle, mut flags) = (file.as_raw_handle(), 0);
    let (no_text, no_number) = (null_mut(), null_mut());
    // SAFETY: the handle is open, `flags` can be written, and each other result is optional.
    let asked = checked(unsafe {
        GetVolumeInformationByHandleW(
            handle, no_text, 0, no_number, no_number, &mut flags, no_text, 0,
        )
    });
    asked.is_ok() && flags & FILE_PERSISTENT_ACLS == 0
}
