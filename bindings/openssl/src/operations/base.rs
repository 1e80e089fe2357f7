//! `provider-base(7)`: the callbacks about the provider as a whole.

use std::ffi::{CStr, c_int};

use super::tls;
use crate::abi::algorithms::Implementation;
use crate::abi::params::{Param, Params, Requests};
use crate::abi::types::{Dispatch, dispatch, free};
use crate::failure::{Item, REASON_STRINGS};
use crate::provider::Provider;

pub static FUNCTIONS: &[Dispatch] = &dispatch! {
    TEARDOWN = 1024 => free::<Provider>,
    GETTABLE_PARAMS = 1025 => gettable_params,
    GET_PARAMS = 1026 => get_params,
    QUERY_OPERATION = 1027 => query_operation,
    GET_REASON_STRINGS = 1029 => reason_strings,
    GET_CAPABILITIES = 1030 => tls::get_capabilities,
};

extern "C" fn gettable_params() -> Params<'static> {
    static LIST: &[Param] = &[
        Param::describe_text_pointer(c"name"),
        Param::describe_text_pointer(c"version"),
        Param::describe_text_pointer(c"buildinfo"),
        Param::describe_int(c"status"),
        Param::END,
    ];
    Params::new(LIST)
}

extern "C" fn get_params(provider: &Provider, mut requests: Requests<'_>) -> c_int {
    const VERSION: &CStr =
        match CStr::from_bytes_with_nul(concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes()) {
            Ok(version) => version,
            Err(_) => unreachable!(),
        };
    provider.host.status(|| {
        requests.try_for_each(|mut request| match request.name() {
            b"name" => request.set_text(c"pqhybrid"),
            b"version" | b"buildinfo" => request.set_text(VERSION),
            b"status" => request.set_number(provider.refusal.is_none().into()),
            _ => Ok(()),
        })
    })
}

extern "C" fn query_operation(
    provider: &Provider,
    operation: c_int,
    no_cache: &mut c_int,
) -> *const Implementation {
    // Without its cache the host would rebuild every method for every handshake.
    *no_cache = 0;
    provider.lists.of(operation)
}

extern "C" fn reason_strings() -> *const Item {
    REASON_STRINGS.as_ptr()
}
