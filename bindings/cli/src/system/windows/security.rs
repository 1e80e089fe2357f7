//! Security descriptors and accounts, behind safe calls. An account is its SID, as text.

use std::ffi::c_void;
use std::fs::File;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use std::{io, slice};

use windows_sys::Win32::Foundation::{LUID, LocalFree};
use windows_sys::Win32::Security::Authorization::{
    ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, GetSecurityInfo,
    SDDL_REVISION_1, SE_FILE_OBJECT,
};
use windows_sys::Win32::Security::{
    ACCESS_ALLOWED_ACE, ACE_HEADER, AdjustTokenPrivileges, DACL_SECURITY_INFORMATION, GetAce,
    GetSecurityDescriptorControl, GetSecurityDescriptorDacl, GetSecurityDescriptorOwner,
    GetTokenInformation, IsWellKnownSid, LUID_AND_ATTRIBUTES, LookupPrivilegeValueW,
    OWNER_SECURITY_INFORMATION, PSID, SE_DACL_AUTO_INHERIT_REQ, SE_DACL_AUTO_INHERITED,
    SE_PRIVILEGE_ENABLED, SE_RESTORE_NAME, SECURITY_MAX_SID_SIZE, SetKernelObjectSecurity,
    SetSecurityDescriptorControl, TOKEN_ADJUST_PRIVILEGES, TOKEN_PRIVILEGES, TOKEN_QUERY,
    TOKEN_USER, TokenUser, WinAuthenticatedUserSid, WinBuiltinUsersSid, WinInteractiveSid,
    WinWorldSid,
};
use windows_sys::Win32::Storage::FileSystem::{FILE_ALL_ACCESS, FILE_EXECUTE};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

use super::checked;

const OWNER_AND_LIST: u32 = OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION;

/// Memory that a call allocated for us.
struct Local(*mut c_void);

impl Drop for Local {
    fn drop(&mut self) {
        // SAFETY: it came from `LocalAlloc`, and this value is its only owner.
        unsafe { LocalFree(self.0) };
    }
}

/// A file's owner and access list. Always valid, and in one block.
pub struct Descriptor(Local);

impl Descriptor {
    /// One entry, for `owner`. The list is protected, so the folder adds none, now or later.
    pub fn private_to(owner: &str) -> io::Result<Self> {
        let rights = FILE_ALL_ACCESS & !FILE_EXECUTE;
        let text = format!("O:{owner}D:P(A;;{rights:#x};;;{owner})\0");
        let text: Vec<u16> = text.encode_utf16().collect();
        let mut made = null_mut();
        // SAFETY: the text ends in a zero, `made` can be written, and the size is optional.
        checked(unsafe {
            ConvertStringSecurityDescriptorToSecurityDescriptorW(
                text.as_ptr(),
                SDDL_REVISION_1,
                &mut made,
                null_mut(),
            )
        })?;
        Ok(Self(Local(made)))
    }

    pub fn of(file: &File) -> io::Result<Self> {
        let (no_sid, no_list, mut found) = (null_mut(), null_mut(), null_mut());
        // SAFETY: the handle is open, `found` can be written, and each other result is optional.
        let status = unsafe {
            GetSecurityInfo(
                file.as_raw_handle(),
                SE_FILE_OBJECT,
                OWNER_AND_LIST,
                no_sid,
                no_sid,
                no_list,
                no_list,
                &mut found,
            )
        };
        match status {
            0 => Ok(Self(Local(found))),
            _ => Err(io::Error::from_raw_os_error(status.cast_signed())),
        }
    }

    pub fn as_ptr(&self) -> *mut c_void {
        self.0.0
    }

    pub fn owner(&self) -> io::Result<String> {
        let mut owner = null_mut();
        // SAFETY: the descriptor is valid, and both results can be written.
        checked(unsafe { GetSecurityDescriptorOwner(self.as_ptr(), &mut owner, &mut 0) })?;
        if owner.is_null() {
            return Err(io::Error::other("it has no owner"));
        }
        // SAFETY: it points at a SID inside the descriptor.
        unsafe { account(owner) }
    }

    /// Sets the list exactly. `SetSecurityInfo` would mix in the folder's entries, and so let
    /// others into a file that had been moved there.
    pub fn apply(&mut self, file: &File) -> io::Result<()> {
        let (descriptor, mut control) = (self.as_ptr(), 0);
        // SAFETY: the descriptor is valid and ours to change, the handle is open, and both results
        // can be written.
        unsafe {
            checked(GetSecurityDescriptorControl(
                descriptor,
                &mut control,
                &mut 0,
            ))?;
            // Without the request, the file would lose its mark of following the folder.
            if control & SE_DACL_AUTO_INHERITED != 0 {
                let request = SE_DACL_AUTO_INHERIT_REQ;
                checked(SetSecurityDescriptorControl(descriptor, request, request))?;
            }
            let handle = file.as_raw_handle();
            checked(SetKernelObjectSecurity(handle, OWNER_AND_LIST, descriptor))
        }
    }

    /// Whether an entry gives anything to a group that holds every user.
    pub fn lets_all_in(&self) -> io::Result<bool> {
        const ACCESS_ALLOWED_ACE_TYPE: u8 = 0;
        let crowds = [
            WinWorldSid,
            WinAuthenticatedUserSid,
            WinBuiltinUsersSid,
            WinInteractiveSid,
        ];
        let mut list = null_mut();
        // SAFETY: the descriptor is valid, and the three results can be written.
        checked(unsafe { GetSecurityDescriptorDacl(self.as_ptr(), &mut 0, &mut list, &mut 0) })?;
        if list.is_null() {
            return Ok(true);
        }
        // SAFETY: the list and its entries lie inside the descriptor. Each entry starts with a
        // header, whose type says what follows.
        unsafe {
            for index in 0..(*list).AceCount {
                let mut entry = null_mut();
                checked(GetAce(list, index.into(), &mut entry))?;
                if (*entry.cast::<ACE_HEADER>()).AceType == ACCESS_ALLOWED_ACE_TYPE {
                    let sid = (&raw mut (*entry.cast::<ACCESS_ALLOWED_ACE>()).SidStart).cast();
                    if crowds.iter().any(|&crowd| IsWellKnownSid(sid, crowd) != 0) {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }
}

pub fn current_user() -> io::Result<String> {
    #[repr(C)]
    struct UserAndSid(TOKEN_USER, [u8; SECURITY_MAX_SID_SIZE as usize]);

    let token = token(TOKEN_QUERY)?;
    let mut user = UserAndSid(TOKEN_USER::default(), [0; _]);
    let (room, len) = ((&raw mut user).cast(), size_of::<UserAndSid>() as u32);
    // SAFETY: the token is open, and `room` has `len` aligned bytes. The call leaves in them a
    // pointer to a SID that is also in them.
    unsafe {
        let token = token.as_raw_handle();
        checked(GetTokenInformation(token, TokenUser, room, len, &mut 0))?;
        account(user.0.User.Sid)
    }
}

/// An administrator has the right to make another account a file's owner, but it is switched off.
/// For anyone else this changes nothing.
pub fn with_right_to_give_away(act: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let token = token(TOKEN_ADJUST_PRIVILEGES)?;
    let mut right = LUID::default();
    // SAFETY: the name is a constant that ends in a zero, and `right` can be written.
    checked(unsafe { LookupPrivilegeValueW(null(), SE_RESTORE_NAME, &mut right) })?;
    let switch = |state| {
        let change = TOKEN_PRIVILEGES {
            PrivilegeCount: 1,
            Privileges: [LUID_AND_ATTRIBUTES {
                Luid: right,
                Attributes: state,
            }],
        };
        // SAFETY: the token is open, `change` holds the one entry that it counts, and the results
        // are optional.
        checked(unsafe {
            AdjustTokenPrivileges(token.as_raw_handle(), 0, &change, 0, null_mut(), null_mut())
        })
    };
    switch(SE_PRIVILEGE_ENABLED)?;
    let result = act();
    switch(0).and(result)
}

fn token(rights: u32) -> io::Result<OwnedHandle> {
    let mut token = null_mut();
    // SAFETY: `token` can be written. On success it is a new handle that nothing else owns.
    unsafe {
        checked(OpenProcessToken(GetCurrentProcess(), rights, &mut token))?;
        Ok(OwnedHandle::from_raw_handle(token))
    }
}

/// # Safety
///
/// `sid` points at a valid SID.
unsafe fn account(sid: PSID) -> io::Result<String> {
    let mut text = null_mut();
    // SAFETY: the caller vouches for `sid`. On success `text` is ours to free, and ends in a zero.
    unsafe {
        checked(ConvertSidToStringSidW(sid, &mut text))?;
        let _owner = Local(text.cast());
        let len = (0..).take_while(|&index| *text.add(index) != 0).count();
        Ok(String::from_utf16_lossy(slice::from_raw_parts(text, len)))
    }
}
