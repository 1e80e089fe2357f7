//! Who may use a file: its owner and its access control list (DACL).

use std::fs::{self, File};
use std::io;
use std::os::windows::fs::MetadataExt;
use std::os::windows::io::{AsRawHandle, HandleOrInvalid, OwnedHandle};
use std::path::Path;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{ERROR_INVALID_OWNER, GENERIC_WRITE};
use windows_sys::Win32::Security::SECURITY_ATTRIBUTES;
use windows_sys::Win32::Storage::FileSystem::{
    CREATE_NEW, CreateFileW, FILE_ATTRIBUTE_ENCRYPTED, FILE_READ_ATTRIBUTES,
    GetVolumeInformationByHandleW, WRITE_DAC, WRITE_OWNER,
};

use super::security::{self, Descriptor};
use super::{checked, is, wide_path};
use crate::system::{Access, Readers};

/// A new file, where there is none.
pub fn create(path: &Path, access: Access) -> io::Result<File> {
    if access == Access::Public {
        return File::create_new(path);
    }
    let file = create_private(path, 0, 0)?;
    if has_no_access_lists(&file) {
        drop(file);
        fs::remove_file(path)?;
        return Err(cannot_be_private());
    }
    Ok(file)
}

/// A new file that is to take the place of `old`. After a failure, the caller removes it.
pub fn create_successor(path: &Path, old: &File, readers: Readers) -> io::Result<File> {
    if has_no_access_lists(old) {
        return match readers {
            Readers::Unchanged => File::create_new(path),
            Readers::OwnerOnly => Err(cannot_be_private()),
        };
    }
    let mut wanted = Descriptor::of(old)?;
    let owner = wanted.owner()?;
    if readers == Readers::OwnerOnly {
        wanted = Descriptor::private_to(&owner)?;
    }
    let encrypted = old.metadata()?.file_attributes() & FILE_ATTRIBUTE_ENCRYPTED;
    let new = create_private(path, WRITE_DAC | WRITE_OWNER, encrypted)?;
    // When an administrator rotates a service's keyring, it must stay the service's.
    let applied = match wanted.apply(&new) {
        Err(error) if is(&error, ERROR_INVALID_OWNER) => {
            security::with_right_to_give_away(|| wanted.apply(&new))
        }
        other => other,
    };
    match applied {
        Err(error) if is(&error, ERROR_INVALID_OWNER) => Err(io::Error::other(format!(
            "it belongs to {owner}, and only that account or an administrator can change it"
        ))),
        other => other.map(|()| new),
    }
}

pub fn is_open_to_all(file: &File) -> io::Result<bool> {
    Ok(has_no_access_lists(file) || Descriptor::of(file)?.lets_all_in()?)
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
            0,
            &security,
            CREATE_NEW,
            attributes,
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

fn cannot_be_private() -> io::Error {
    io::Error::other("this drive cannot keep a file private; use one with NTFS")
}
