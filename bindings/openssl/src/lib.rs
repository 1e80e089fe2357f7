//! The OpenSSL provider: `pqhybrid.so`, for OpenSSL 3.0 to 4.x.
//!
//! It links no libcrypto, and works through the functions that the host hands to
//! [`OSSL_provider_init`]. Which algorithms exist, and under which names, comes from the core's
//! registry. A module imports only from those below it:
//!
//! | Module | Job |
//! |---|---|
//! | [`load`] | Reads the settings, registers the OIDs and lists the operations |
//! | [`operations`] | The callbacks |
//! | [`key`] | The object behind an `EVP_PKEY` |
//! | [`provider`] | The state of one load |
//! | [`host`] | What libcrypto does for us, and how its releases differ |
//! | [`abi`], [`config`], [`pbes2`] | The C types and the rules of the boundary; settings; encryption |
//! | [`failure`], [`strength`] | Errors; how keys are rated |

mod abi;
mod config;
mod failure;
mod host;
mod key;
mod load;
mod operations;
mod pbes2;
mod provider;
mod strength;

use std::ffi::{c_int, c_void};

#[cfg(not(feature = "default"))]
use pqhybrid_allocator as _;

use abi::types::{Dispatch, Opaque};
use host::upcalls::Host;

/// The module's only export. Every load gets a [`provider::Provider`] of its own.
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
        *context = Box::into_raw(Box::new(load::provider(host))).cast();
        *functions = operations::base::FUNCTIONS.as_ptr().cast();
        Ok(())
    })
}
