//! What the host calls an OID.
//!
//! libcrypto finds a key's decoder by the name of its OID, and an administrator's `oid_section`
//! may have chosen that name before we were loaded. No function that is lent to a provider tells
//! it, so this is the one place that looks up libcrypto's public symbols.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem;

use super::upcalls::Host;

type NumberOf = unsafe extern "C" fn(*const c_char) -> c_int;
type NameOf = unsafe extern "C" fn(c_int) -> *const c_char;

pub struct OidNames {
    number: NumberOf,
    short_name: NameOf,
    long_name: NameOf,
}

impl OidNames {
    /// `None` if libcrypto is linked into a program that hides its symbols.
    pub fn of(host: &Host) -> Option<Self> {
        let symbol = |name| symbol_beside(host.address(), name);
        // SAFETY: these are the types in `<openssl/objects.h>`, from 3.0 to 4.0.
        unsafe {
            Some(Self {
                number: mem::transmute::<*mut c_void, NumberOf>(symbol(c"OBJ_txt2nid")?),
                short_name: mem::transmute::<*mut c_void, NameOf>(symbol(c"OBJ_nid2sn")?),
                long_name: mem::transmute::<*mut c_void, NameOf>(symbol(c"OBJ_nid2ln")?),
            })
        }
    }

    /// The short and the long name, as far as the OID has them.
    pub fn find(&self, oid: &CStr) -> Vec<String> {
        // SAFETY: the string is terminated.
        let number = unsafe { (self.number)(oid.as_ptr()) };
        [self.short_name, self.long_name]
            .into_iter()
            .filter(|_| number != 0)
            // SAFETY: the host has just given us this number.
            .map(|name_of| unsafe { name_of(number) })
            .filter(|name| !name.is_null())
            // SAFETY: the name is terminated, and the host keeps it until it is shut down.
            .filter_map(|name| Some(unsafe { CStr::from_ptr(name) }.to_str().ok()?.to_owned()))
            .collect()
    }
}

/// A symbol from the file that holds `address`, and no other: a process may have two libcryptos.
fn symbol_beside(address: *const c_void, name: &CStr) -> Option<*mut c_void> {
    let file = file_of(address)?;
    // SAFETY: the strings are terminated. `RTLD_NOLOAD` runs no code, and the file stays loaded
    // after `dlclose`, since it is our caller.
    let symbol = unsafe {
        let library = libc::dlopen(file.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        if library.is_null() {
            // The file is the program itself.
            libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr())
        } else {
            let symbol = libc::dlsym(library, name.as_ptr());
            libc::dlclose(library);
            symbol
        }
    };
    (file_of(symbol)?.dli_fbase == file.dli_fbase).then_some(symbol)
}

fn file_of(address: *const c_void) -> Option<libc::Dl_info> {
    let mut file = mem::MaybeUninit::uninit();
    // SAFETY: `dladdr` takes any address, and fills in `file` unless it returns 0.
    unsafe { (libc::dladdr(address, file.as_mut_ptr()) != 0).then(|| file.assume_init()) }
}
