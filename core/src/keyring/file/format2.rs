//! A record of format 2, which can be read and written without knowing its algorithm.

use super::reader::Reader;
use crate::engine::FAULT;
use crate::keyring::entry::Member;
use crate::keyring::record::{KeyState, LATEST_TIME, Record, Text, damaged};
use crate::{Kind, Result, SecretBytes};

const SIGNATURE: u8 = 0;
const ENCRYPTION: u8 = 1;

pub(super) fn write(record: &Record) -> Result<SecretBytes> {
    let role = match record.role {
        Kind::Signature => SIGNATURE,
        _ => ENCRYPTION,
    };
    let fields = record.fields();
    let mut lengths = fields.map(|_| [0; 4]);
    for (length, field) in lengths.iter_mut().zip(fields) {
        *length = u32::try_from(field.len()).or(Err(FAULT))?.to_be_bytes();
    }
    let start = [role, record.state.code()];
    let created = record.created.unwrap_or(0).to_be_bytes();
    let mut parts = vec![&start[..], &created];
    for (length, field) in lengths.iter().zip(fields) {
        parts.extend([length, field]);
    }
    Ok(SecretBytes::concat(&parts))
}

pub(super) fn read(reader: &mut Reader, public_only: bool) -> Result<Member> {
    let [role, state] = reader.array()?;
    let role = match role {
        SIGNATURE => Kind::Signature,
        ENCRYPTION => Kind::Kem,
        _ => return Err(damaged("a key has an unknown role")),
    };
    let state = KeyState::from_code(state)?;
    let created = match u64::from_be_bytes(reader.array()?) {
        0 => None,
        seconds @ 1..=LATEST_TIME => Some(seconds),
        _ => return Err(damaged("a key's time is past the year 9999")),
    };
    let algorithm = text(reader, &Text::ALGORITHM)?;
    let (label, kid) = (text(reader, &Text::LABEL)?, text(reader, &Text::KID)?);
    let (spki, pkcs8) = (reader.field::<4>()?, reader.field::<4>()?);
    let (Some(algorithm), [_, ..]) = (algorithm, spki) else {
        return Err(damaged("a key lacks its algorithm or its public half"));
    };
    if public_only && !pkcs8.is_empty() {
        return Err(damaged("it is labelled public and holds private keys"));
    }
    Member::from_record(Record {
        state,
        pkcs8: (!pkcs8.is_empty()).then(|| pkcs8.to_vec().into()),
        created,
        label,
        kid,
        ..Record::new(role, &algorithm, spki.to_vec())?
    })
}

fn text(reader: &mut Reader, rule: &Text) -> Result<Option<String>> {
    let text = str::from_utf8(reader.field::<4>()?).map_err(|_| damaged("a text is not UTF-8"))?;
    rule.check(text).map_err(damaged)
}
