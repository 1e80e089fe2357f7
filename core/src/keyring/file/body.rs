//! What a keyring's PEM block holds: a version, the records and a checksum.

use subtle::ConstantTimeEq;

use super::reader::{Reader, unknown_version};
use super::{format1, format2};
use crate::engine::FAULT;
use crate::engine::hash::sha2;
use crate::keyring::policy::Policy;
use crate::keyring::record::damaged;
use crate::keyring::ring::{Format, Keyring, check_count};
use crate::parameters::Sha2;
use crate::{Result, SecretBytes};

const MAGIC: &[u8; 4] = b"PQHK";
const CHECKSUM_LEN: usize = 32;

pub(super) fn write(ring: &Keyring) -> Result<SecretBytes> {
    let write_record = match ring.format {
        Format::One => format1::write,
        Format::Two => format2::write,
    };
    let records = ring.records().map(write_record);
    let records = records.collect::<Result<Vec<_>>>()?;
    let count = u16::try_from(records.len()).or(Err(FAULT))?.to_be_bytes();
    let version = [ring.format()];
    let mut parts = vec![&MAGIC[..], &version, &count];
    parts.extend(records.iter().map(|record| &**record));
    let content = SecretBytes::concat(&parts);
    Ok(SecretBytes::concat(&[
        &content,
        &sha2(Sha2::Sha256, &content),
    ]))
}

pub(super) fn read(body: &[u8], public_only: bool, policy: &Policy) -> Result<Keyring> {
    let (content, checksum) = body.split_at(body.len().saturating_sub(CHECKSUM_LEN));
    let (mut reader, version) = Reader::open(content, MAGIC)?;
    let format = match version {
        1 => Format::One,
        2 => Format::Two,
        _ => return Err(unknown_version(version)),
    };
    // Any seed is a valid key, so without this a damaged file would load as other keys.
    if sha2(Sha2::Sha256, content).ct_ne(checksum).into() {
        return Err(damaged("its checksum does not match"));
    }
    let count = usize::from(u16::from_be_bytes(reader.array()?));
    check_count(count)?;
    let members = (0..count).map(|_| match format {
        Format::One => format1::read(&mut reader, public_only),
        Format::Two => format2::read(&mut reader, public_only),
    });
    let members = members.collect::<Result<_>>()?;
    if !reader.rest().is_empty() {
        return Err(damaged("bytes follow its last key"));
    }
    Keyring::assemble(policy, format, members)
}
