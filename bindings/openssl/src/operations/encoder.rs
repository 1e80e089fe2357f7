//! `provider-encoder(7)`: PKCS#8, SPKI and text.
//!
//! There is no `import_object`, so the host brings only our own keys here.

use std::ffi::{CStr, c_int};

use der::pem::{self, LineEnding};
use pqhybrid::PublicKey;
use zeroize::Zeroizing;

use crate::abi::params::{Param, Params};
use crate::abi::types::{Dispatch, Opaque, Selection, dispatch, free};
use crate::failure::{Reason, Result};
use crate::host::upcalls::{Bio, Host};
use crate::key::Key;
use crate::pbes2::Cipher;
use crate::provider::Provider;

/// `PEM_BUFSIZE`, the longest pass phrase that OpenSSL reads back.
const MAX_PASSPHRASE_LEN: usize = 1024;

const DER: bool = false;
const PEM: bool = true;
const IF_ASKED: bool = false;
const ALWAYS: bool = true;

type AskPassphrase = unsafe extern "C" fn(*mut u8, usize, &mut usize, Params<'_>, Opaque) -> c_int;
type Selects = extern "C" fn(Opaque, Selection) -> c_int;
type Encode = extern "C" fn(
    &Context,
    Bio,
    Option<&Key>,
    Params<'_>,
    Selection,
    Option<AskPassphrase>,
    Opaque,
) -> c_int;

/// The properties and functions of each encoder of a key type.
pub fn all() -> [(&'static CStr, Vec<Dispatch>); 7] {
    let private = |encode| functions(selects_private, encode);
    let public = |encode| functions(selects_public, encode);
    [
        (
            c"provider=pqhybrid,output=der,structure=PrivateKeyInfo",
            private(encode_private::<DER, IF_ASKED>),
        ),
        (
            c"provider=pqhybrid,output=pem,structure=PrivateKeyInfo",
            private(encode_private::<PEM, IF_ASKED>),
        ),
        (
            c"provider=pqhybrid,output=der,structure=EncryptedPrivateKeyInfo",
            private(encode_private::<DER, ALWAYS>),
        ),
        (
            c"provider=pqhybrid,output=pem,structure=EncryptedPrivateKeyInfo",
            private(encode_private::<PEM, ALWAYS>),
        ),
        (
            c"provider=pqhybrid,output=der,structure=SubjectPublicKeyInfo",
            public(encode_public::<DER>),
        ),
        (
            c"provider=pqhybrid,output=pem,structure=SubjectPublicKeyInfo",
            public(encode_public::<PEM>),
        ),
        (
            c"provider=pqhybrid,output=text",
            functions(selects_either, encode_text),
        ),
    ]
}

fn functions(selects: Selects, encode: Encode) -> Vec<Dispatch> {
    Vec::from(dispatch! {
        NEWCTX = 1 => new,
        FREECTX = 2 => free::<Context>,
        SET_CTX_PARAMS = 5 => set_params,
        SETTABLE_CTX_PARAMS = 6 => settable_params,
        DOES_SELECTION = 10 => selects,
        ENCODE = 11 => encode,
    })
}

pub extern "C" fn selects_private(_provider: Opaque, selection: Selection) -> c_int {
    (selection.anything() || selection.private()).into()
}

pub extern "C" fn selects_public(_provider: Opaque, selection: Selection) -> c_int {
    (selection.anything() || (selection.public() && !selection.private())).into()
}

extern "C" fn selects_either(_provider: Opaque, selection: Selection) -> c_int {
    (selection.anything() || selection.key_material()).into()
}

struct Context {
    provider: &'static Provider,
    /// Judged when the key is written, so that a caller who ignores an error from `set_params`
    /// still gets no key in the clear.
    cipher: Option<Result<Cipher>>,
}

extern "C" fn new(provider: &'static Provider) -> Option<Box<Context>> {
    provider.host.object(|| {
        Ok(Context {
            provider,
            cipher: None,
        })
    })
}

extern "C" fn set_params(context: &mut Context, params: Params<'_>) -> c_int {
    context.provider.host.status(|| {
        for param in params.filter(|param| param.name() == b"cipher") {
            context.cipher = match param.get_text() {
                Ok(_) if param.is_null() => None,
                name => Some(name.and_then(Cipher::find)),
            };
        }
        Ok(())
    })
}

extern "C" fn settable_params() -> Params<'static> {
    static LIST: &[Param] = &[Param::describe_text(c"cipher"), Param::END];
    Params::new(LIST)
}

fn require(key: Option<&Key>) -> Result<&Key> {
    key.ok_or_else(|| Reason::Unsupported.with("only a key of this provider can be encoded"))
}

fn passphrase(ask: Option<AskPassphrase>, argument: Opaque) -> Result<Zeroizing<Vec<u8>>> {
    let mut buffer = Zeroizing::new(vec![0; MAX_PASSPHRASE_LEN]);
    let mut len = 0;
    // SAFETY: the buffer is writable for its length.
    let given = ask.is_some_and(|ask| unsafe {
        ask(
            buffer.as_mut_ptr(),
            buffer.len(),
            &mut len,
            Params::NONE,
            argument,
        ) == 1
    });
    if !given {
        return Err(Reason::InvalidArgument.with("no pass phrase was given"));
    }
    buffer.truncate(len);
    Ok(buffer)
}

/// The core keeps CIRCL's own label for Ed25519-Dilithium2, which OpenSSL would not read back.
fn write_private_pem(host: &Host, bio: Bio, pem: &[u8]) -> Result<()> {
    host.write_all(bio, b"-----BEGIN PRIVATE KEY-----\n")?;
    pem.split_inclusive(|byte| *byte == b'\n')
        .filter(|line| !line.starts_with(b"-"))
        .try_for_each(|line| host.write_all(bio, line))?;
    host.write_all(bio, b"-----END PRIVATE KEY-----\n")
}

fn encrypted_pem(der: &[u8]) -> Result<Vec<u8>> {
    pem::encode_string("ENCRYPTED PRIVATE KEY", LineEnding::LF, der)
        .map(String::into_bytes)
        .map_err(|error| Reason::Internal.with(error.to_string()))
}

extern "C" fn encode_private<const AS_PEM: bool, const MUST_ENCRYPT: bool>(
    context: &Context,
    bio: Bio,
    key: Option<&Key>,
    _description: Params<'_>,
    _selection: Selection,
    ask: Option<AskPassphrase>,
    argument: Opaque,
) -> c_int {
    let host = &context.provider.host;
    host.status(|| {
        let key = require(key)?.require_private()?;
        match context.cipher.clone().transpose()? {
            None if MUST_ENCRYPT => {
                Err(Reason::InvalidArgument.with("an encrypted key needs a cipher"))
            }
            None if AS_PEM => write_private_pem(host, bio, &key.to_pem()?),
            None => host.write_all(bio, &key.to_der()?),
            Some(cipher) => {
                let der = cipher.encrypt(&key.to_der()?, &passphrase(ask, argument)?)?;
                host.write_all(bio, &if AS_PEM { encrypted_pem(&der)? } else { der })
            }
        }
    })
}

extern "C" fn encode_public<const AS_PEM: bool>(
    context: &Context,
    bio: Bio,
    key: Option<&Key>,
    _description: Params<'_>,
    _selection: Selection,
    _ask: Option<AskPassphrase>,
    _argument: Opaque,
) -> c_int {
    let host = &context.provider.host;
    host.status(|| {
        let key = require(key)?.require_public()?;
        host.write_all(
            bio,
            &if AS_PEM {
                key.to_pem()?.into_bytes()
            } else {
                key.to_der()?
            },
        )
    })
}

extern "C" fn encode_text(
    context: &Context,
    bio: Bio,
    key: Option<&Key>,
    _description: Params<'_>,
    selection: Selection,
    _ask: Option<AskPassphrase>,
    _argument: Opaque,
) -> c_int {
    let host = &context.provider.host;
    host.status(|| {
        let key = require(key)?;
        let (title, parts) = if selection.private() && key.private().is_some() {
            ("Private-Key", key.private_parts()?)
        } else {
            ("Public-Key", Default::default())
        };
        host.write_all(bio, format!("{} {title}:\n", key.algorithm).as_bytes())?;
        for (label, bytes) in [
            ("seed:", parts.seed.as_deref()),
            ("priv:", parts.private.as_deref()),
            ("pub:", key.public().map(PublicKey::as_raw)),
        ] {
            if let Some(bytes) = bytes {
                host.write_all(bio, &hex_dump(label, bytes))?;
            }
        }
        Ok(())
    })
}

/// OpenSSL's layout: fifteen bytes to an indented line, separated by colons.
fn hex_dump(label: &str, bytes: &[u8]) -> Zeroizing<Vec<u8>> {
    // No table and no branch, since the bytes may be a private key.
    let digit = |nibble: u8| b'0' + nibble + (9u8.wrapping_sub(nibble) >> 7) * (b'a' - b'9' - 1);
    let lines = bytes.chunks(15);
    // Sized once, so that growth leaves no copy behind.
    let capacity = label.len() + 5 * lines.len() + 3 * bytes.len();
    let mut text = Zeroizing::new(Vec::with_capacity(capacity));
    text.extend(label.as_bytes());
    for line in lines {
        text.extend(b"\n    ");
        text.extend(
            line.iter()
                .flat_map(|byte| [digit(byte >> 4), digit(byte & 15), b':']),
        );
    }
    text.pop();
    text.push(b'\n');
    text
}
