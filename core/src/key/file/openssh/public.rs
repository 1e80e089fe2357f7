//! A public key in SSH's wire form.

use super::wire::{self, Reader, damaged};
use super::{KeyType, Layout};
use crate::key::file::wanted::Wanted;
use crate::scheme::rsa_key;
use crate::{PublicKey, Result};

pub(crate) fn decode(blob: &[u8], wanted: Wanted) -> Result<PublicKey> {
    let mut reader = Reader(blob);
    let key_type = KeyType::named(reader.string()?)?;
    let raw = match key_type.layout {
        Layout::Raw | Layout::Ed25519 => reader.string()?.to_vec(),
        Layout::Ecdsa { curve } => match reader.strings()? {
            [named, point] if named == curve.as_bytes() => point.to_vec(),
            _ => return Err(damaged()),
        },
        Layout::Rsa => {
            let [e, n] = reader.strings()?;
            rsa_key::PublicParts { n, e }.encode()?
        }
    };
    reader.finish()?;
    PublicKey::from_raw(wanted.choose(key_type.algorithms)?, &raw)
}

pub(super) fn encode(key: &PublicKey) -> Result<Vec<u8>> {
    let key_type = KeyType::of(key.algorithm())?;
    let (name, raw) = (key_type.name.as_bytes(), key.as_raw());
    let blob = match key_type.layout {
        Layout::Raw | Layout::Ed25519 => wire::strings(&[name, raw]),
        Layout::Ecdsa { curve } => wire::strings(&[name, curve.as_bytes(), raw]),
        Layout::Rsa => {
            let key = rsa_key::PublicParts::decode(raw)?;
            wire::strings(&[name, &wire::number(key.e), &wire::number(key.n)])
        }
    };
    Ok(blob.to_vec())
}
