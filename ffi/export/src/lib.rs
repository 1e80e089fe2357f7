//! The `#[export]` attribute of the C library.

mod export;
mod parameter;

use proc_macro::TokenStream;

/// Makes a safe function an export of the C library. Its doc comment is its entry in the header.
///
/// ```text
/// #[export(since = "1.1", detail)]
/// fn pqh_keyring_promote(ring: &Keyring, fingerprint: &[u8]) -> Result<Keyring>
///
/// pqh_status pqh_keyring_promote(const pqh_keyring *ring,
///                                const uint8_t *fingerprint, size_t fingerprint_len,
///                                pqh_keyring **out, pqh_bytes **detail);
/// ```
///
/// `since` is the symbol version. `detail` adds the place for the cause of a failure.
///
/// A function that returns a `Result` gets the header's rules: every output is cleared, every
/// pointer is checked, and only then does the body run, with panics caught. `parameter.rs` has the
/// C form of each type. Any other function is exported as it is written, and must not panic.
#[proc_macro_attribute]
pub fn export(options: TokenStream, function: TokenStream) -> TokenStream {
    syn::parse(function)
        .and_then(|function| export::Export::new(options.into(), function))
        .map_or_else(syn::Error::into_compile_error, |export| export.expand())
        .into()
}
