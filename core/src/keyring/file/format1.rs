//! A record of format 1: a state, an algorithm's name and one half of a key.

use super::reader::Reader;
use crate::engine::FAULT;
use crate::keyring::entry::{KeyringEntry, Member};
use crate::keyring::record::{KeyState, Record, damaged};
use crate::{Algorithm, PrivateKey, PublicKey, Result, SecretBytes};

const SPKI: u8 = 0;
const PKCS8: u8 = 1;

pub(super) fn write(record: &Record) -> Result<SecretBytes> {
    let length = |field: &[u8]| u16::try_from(field.len()).or(Err(FAULT));
    let form = if record.pkcs8.is_some() { PKCS8 } else { SPKI };
    let (name, der) = (record.algorithm.as_bytes(), record.fullest_half());
    Ok(SecretBytes::concat(&[
        &[record.state.code(), form],
        &length(name)?.to_be_bytes(),
        name,
        &length(der)?.to_be_bytes(),
        der,
    ]))
}

/// A private key is imported at once, since nothing else tells its public key.
pub(super) fn read(reader: &mut Reader, public_only: bool) -> Result<Member> {
    let [state, form] = reader.array()?;
    let state = KeyState::from_code(state)?;
    let name = str::from_utf8(reader.field::<2>()?).map_err(|_| damaged("a name is not text"))?;
    let algorithm = Algorithm::find(name)?;
    let (kind, der) = (algorithm.kind(), reader.field::<2>()?);
    let entry = match form {
        SPKI => KeyringEntry::from_public(PublicKey::parse(kind, der)?)?,
        PKCS8 if public_only => {
            return Err(damaged("it is labelled public and holds private keys"));
        }
        PKCS8 => KeyringEntry::from_private(PrivateKey::parse(kind, der, None)?)?,
        _ => return Err(damaged("a key has an unknown form")),
    };
    if entry.algorithm() != algorithm {
        return Err(damaged("a key is not of the algorithm named for it"));
    }
    let mut member = Member::Known(entry);
    member.record_mut().state = state;
    Ok(member)
}
