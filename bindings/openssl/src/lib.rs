//! The OpenSSL provider: `pqhybrid.so`, for OpenSSL 3.0 to 4.x.
//!
//! It links no libcrypto, and reaches the host only through the functions that the host hands to
//! [`OSSL_provider_init`]. [`abi`] states the rules of that boundary. Which algorithms exist, and
//! under which names, comes from the core's registry.

mod abi;
mod config;
mod decoder;
mod encoder;
mod failure;
mod host;
mod kem;
mod key;
mod keygen;
mod keymgmt;
mod message;
mod params;
mod provider;
mod signature;
mod tables;
mod tls;

use std::ffi::{c_int, c_void};

use abi::{Dispatch, Opaque};
use host::Host;
use provider::Provider;

/// The module's only export. Every load gets a [`Provider`] of its own.
///
/// # Safety
///
/// The arguments must be those that `provider(7)` describes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn OSSL_provider_init(
    handle: *const c_void,
    upcalls: *const c_void,
    functions: &mut *const c_void,
    context: &mut *mut c_void,
) -> c_int {
    // SAFETY: `upcalls` is the host's terminated dispatch table, and `handle` belongs to it.
    let Some(host) = (unsafe { Host::new(Opaque::new(handle), upcalls.cast::<Dispatch>()) }) else {
        return 0;
    };
    host.status(|| {
        *context = Box::into_raw(Box::new(Provider::load(host))).cast();
        *functions = provider::FUNCTIONS.as_ptr().cast();
        Ok(())
    })
}
