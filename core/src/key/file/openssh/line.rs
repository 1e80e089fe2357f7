//! A public key as one line of text: in a `.pub` file, `authorized_keys` or `known_hosts`.

use base64ct::{Base64, Encoding};

use super::wire::Reader;
use super::{KeyType, public};
use crate::key::file::pem;
use crate::{ErrorKind, PublicKey, Result};

pub(crate) fn encode(key: &PublicKey) -> Result<String> {
    let name = KeyType::of(key.algorithm())?.name;
    Ok(format!(
        "{name} {}\n",
        Base64::encode_string(&public::encode(key)?)
    ))
}

/// The wire form of the one key in `text`.
pub(crate) fn find(text: &[u8]) -> Result<Option<Vec<u8>>> {
    let mut keys = keys(text);
    let first = keys.next().transpose()?;
    for other in keys {
        if Some(other?) != first {
            return Err(ErrorKind::InvalidKey
                .with("the file holds more than one SSH key; keep the line that you mean"));
        }
    }
    Ok(first)
}

/// The wire form of each key in `text`. Options, host names and comments are passed over.
pub(crate) fn keys(text: &[u8]) -> impl Iterator<Item = Result<Vec<u8>>> {
    text.split(|&byte| byte == b'\n' || byte == b'\r')
        .flat_map(|line| {
            let words: Vec<&[u8]> = pem::words(line).collect();
            let pairs = words
                .windows(2)
                .filter(|pair| !words[0].starts_with(b"#") && is_key(pair[0], pair[1]));
            let keys = pairs.map(|pair| match words[0] {
                b"@revoked" => Err(ErrorKind::InvalidKey.with("the SSH key is marked as revoked")),
                _ => decode(pair[0], pair[1]),
            });
            keys.collect::<Vec<_>>()
        })
}

/// The wire form starts with the length of a short name, and so with three zero bytes.
fn is_key(name: &[u8], base64: &[u8]) -> bool {
    let prefixes: [&[u8]; 3] = [b"ssh-", b"ecdsa-", b"sk-"];
    prefixes.iter().any(|prefix| name.starts_with(prefix)) && base64.starts_with(b"AAAA")
}

fn decode(name: &[u8], base64: &[u8]) -> Result<Vec<u8>> {
    match pem::decode_base64(base64) {
        Some(blob) if Reader(&blob).string() == Ok(name) => Ok(blob.to_vec()),
        _ => Err(ErrorKind::InvalidKey
            .with("the SSH key's line is damaged or cut short; it must be all on one line")),
    }
}
