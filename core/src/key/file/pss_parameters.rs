//! The limits that an `id-RSASSA-PSS` key may put on its own use (RFC 4055).

use der::asn1::{AnyRef, ObjectIdentifier};
use der::{Decode, Tag, Tagged};
use spki::AlgorithmIdentifierRef;

use crate::{ErrorKind, Result};

const SHA256: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.2.1");
const MGF1: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.1.8");
const SALT_LEN: u32 = 32;

/// SHA-256, MGF1 with SHA-256, and a salt of 32 bytes.
pub(super) const OURS: &[u8] = b"\x30\x34\
    \xa0\x0f\x30\x0d\x06\x09\x60\x86\x48\x01\x65\x03\x04\x02\x01\x05\x00\
    \xa1\x1c\x30\x1a\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01\x08\
    \x30\x0d\x06\x09\x60\x86\x48\x01\x65\x03\x04\x02\x01\x05\x00\
    \xa2\x03\x02\x01\x20";

/// Refuses a key whose limits exclude our signatures. A key need not state any.
pub(super) fn check(parameters: Option<AnyRef<'_>>) -> Result<()> {
    match parameters {
        Some(stated) if allows_ours(stated) != Some(true) => Err(ErrorKind::Unsupported.with(
            "this RSA-PSS key is limited to other parameters than ours: \
             SHA-256, MGF1 with SHA-256, and a salt of 32 bytes",
        )),
        _ => Ok(()),
    }
}

fn allows_ours(parameters: AnyRef<'_>) -> Option<bool> {
    let mut fields = parameters
        .decode_as::<Vec<AnyRef<'_>>>()
        .ok()?
        .into_iter()
        .peekable();
    let mut field = |number| {
        let tag = Tag::ContextSpecific {
            constructed: true,
            number: der::TagNumber(number),
        };
        fields
            .next_if(|field| field.tag() == tag)
            .map(AnyRef::value)
    };
    // An absent hash or mask means SHA-1.
    let hash = AlgorithmIdentifierRef::from_der(field(0)?).ok()?;
    let mask = AlgorithmIdentifierRef::from_der(field(1)?).ok()?;
    let mask_hash: AlgorithmIdentifierRef<'_> = mask.parameters?.decode_as().ok()?;
    let shortest_salt = field(2).map_or(Ok(20), u32::from_der).ok()?;
    let trailer = field(3).map_or(Ok(1), u32::from_der).ok()?;
    Some(
        [hash.oid, mask.oid, mask_hash.oid] == [SHA256, MGF1, SHA256]
            && hash.parameters.is_none_or(AnyRef::is_null)
            && mask_hash.parameters.is_none_or(AnyRef::is_null)
            && shortest_salt <= SALT_LEN
            && trailer == 1
            && fields.next().is_none(),
    )
}
