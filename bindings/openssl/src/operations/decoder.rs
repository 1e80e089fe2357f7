//! `provider-decoder(7)`: DER PKCS#8 and SPKI. The default provider undoes PEM and encryption.
//!
//! The host offers each input to every decoder, so one that is not ours is no error.

use std::ffi::{CStr, c_int};

use der::asn1::{AnyRef, ObjectIdentifier};
use der::{Decode, Reader, SliceReader};
use pqhybrid::{MAX_KEY_FILE_LEN, PrivateKey, PublicKey};
use spki::AlgorithmIdentifierRef;
use zeroize::Zeroizing;

use super::encoder::{selects_private, selects_public};
use super::keymgmt;
use super::slots::Constructors;
use crate::abi::params::{Callback, Param, Params};
use crate::abi::types::{Dispatch, Opaque, Selection, c_string, dispatch, free};
use crate::host::upcalls::{Bio, Host};
use crate::key::Key;

const OSSL_OBJECT_PKEY: c_int = 2;
const SEQUENCE: u8 = 0x30;

/// The properties and functions of each decoder of a key type. A decoder's context is an empty key.
pub fn all(constructors: &Constructors) -> [(&'static CStr, Vec<Dispatch>); 2] {
    let functions = |selects: *const (), decode: *const ()| {
        Vec::from(dispatch! {
            NEWCTX = 1 => constructors.key,
            FREECTX = 2 => free::<Key>,
            DOES_SELECTION = 10 => selects,
            DECODE = 11 => decode,
            EXPORT_OBJECT = 20 => export_object,
        })
    };
    [
        (
            c"provider=pqhybrid,input=der,structure=PrivateKeyInfo",
            functions(selects_private as _, decode::<true> as _),
        ),
        (
            c"provider=pqhybrid,input=der,structure=SubjectPublicKeyInfo",
            functions(selects_public as _, decode::<false> as _),
        ),
    ]
}

/// Reads one SEQUENCE and no further, since another object may follow it.
fn read_sequence(host: &Host, bio: Bio) -> Option<Zeroizing<Vec<u8>>> {
    let mut header = [0; 6];
    if !host.read_exact(bio, &mut header[..2]) || header[0] != SEQUENCE {
        return None;
    }
    let (header_len, content_len) = match usize::from(header[1]) {
        short @ ..0x80 => (2, short),
        long => {
            let digits = header.get_mut(2..2 + long - 0x80)?;
            host.read_exact(bio, digits).then_some(())?;
            let len = digits
                .iter()
                .fold(0, |len, digit| len << 8 | usize::from(*digit));
            (2 + digits.len(), len)
        }
    };
    if content_len > MAX_KEY_FILE_LEN {
        return None;
    }
    let mut der = Zeroizing::new(vec![0; header_len + content_len]);
    der[..header_len].copy_from_slice(&header[..header_len]);
    host.read_exact(bio, &mut der[header_len..]).then_some(der)
}

/// The algorithm that a PKCS#8 or SPKI structure claims. The core checks everything else.
fn claimed_oid(der: &[u8], private: bool) -> der::Result<ObjectIdentifier> {
    let mut fields = SliceReader::new(AnyRef::from_der(der)?.value())?;
    if private {
        let _version: u8 = fields.decode()?;
    }
    Ok(fields.decode::<AlgorithmIdentifierRef>()?.oid)
}

extern "C" fn decode<const PRIVATE: bool>(
    empty: &Key,
    bio: Bio,
    _selection: Selection,
    give: Callback,
    to: Opaque,
) -> c_int {
    let Key {
        provider,
        algorithm,
        ..
    } = *empty;
    provider.host.verdict(|| {
        let ours = algorithm
            .oid()
            .and_then(|oid| ObjectIdentifier::new(oid).ok());
        let is_ours = |der: &[u8]| claimed_oid(der, PRIVATE).is_ok_and(|oid| Some(oid) == ours);
        let Some(der) = read_sequence(&provider.host, bio).filter(|der| is_ours(der)) else {
            return Ok(true);
        };
        let key = if PRIVATE {
            empty.with_private(PrivateKey::parse(algorithm.kind(), &der, None)?)
        } else {
            empty.with_public(Some(PublicKey::parse(algorithm.kind(), &der)?))
        };
        let name = c_string(algorithm.name())?;
        let object = [
            Param::int(c"type", &OSSL_OBJECT_PKEY),
            Param::text(c"data-type", &name),
            Param::reference(c"reference", &key),
            Param::END,
        ];
        Ok(give(Params::new(&object), to) > 0)
    })
}

/// Used when the host wants the decoded key in another provider.
unsafe extern "C" fn export_object(
    _empty: &Key,
    reference: *const Key,
    size: usize,
    give: Callback,
    to: Opaque,
) -> c_int {
    // SAFETY: the host passes back our own reference, from inside the callback of `decode`.
    let key = unsafe { keymgmt::referenced(reference, size) };
    key.map_or(0, |key| keymgmt::export(key, Selection::KEY_PAIR, give, to))
}

#[cfg(test)]
mod tests {
    use der::{Encode, Tag};

    use super::*;
    use crate::host::fake;

    fn sequence(len: usize) -> Vec<u8> {
        AnyRef::new(Tag::Sequence, &vec![7; len])
            .unwrap()
            .to_der()
            .unwrap()
    }

    fn read(input: &[u8]) -> Option<Vec<u8>> {
        read_sequence(&fake::host(), fake::bio(input)).map(|der| der.to_vec())
    }

    #[test]
    fn a_key_of_any_size_is_read_to_its_end_and_no_further() {
        for len in [0, 127, 128, 43_088, 70_000] {
            let der = sequence(len);
            assert_eq!(read(&[&der[..], b"more"].concat()).as_ref(), Some(&der));
            assert_eq!(read(&der[..der.len() - 1]), None);
        }
        assert_eq!(read(&sequence(MAX_KEY_FILE_LEN + 1)), None);
    }
}
