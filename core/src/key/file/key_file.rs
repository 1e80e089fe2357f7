//! Finds the key in a file, and says what the file is when it is something else.

use der::asn1::AnyRef;
use der::{Decode, Tag, Tagged};

use super::{malformed, pbes2, pem, pkcs8, spki};
use crate::error::quoted;
use crate::sys::stack;
use crate::{Error, ErrorKind, Kind, PrivateKey, PublicKey, Result, SecretBytes};

/// The size of the largest key file or certificate that `parse` reads.
pub const MAX_KEY_FILE_LEN: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Half {
    Private,
    Public,
}

/// What a DER structure is, going by the tags of its fields. PEM labels are often wrong.
enum Shape<'a> {
    Spki,
    Certificate { signed_part: AnyRef<'a> },
    Pkcs8,
    EncryptedPkcs8,
    Sec1,
}

pub(crate) fn read_private(
    kind: Option<Kind>,
    data: &[u8],
    password: Option<&[u8]>,
) -> Result<PrivateKey> {
    let der = find_der(data, Half::Private)?;
    stack::ensure(|| match shape(&der)? {
        Shape::Spki => Err(wrong_half("a public key", "a private key")),
        Shape::Certificate { .. } => Err(wrong_half(
            "a certificate, with only a public key",
            "a private key",
        )),
        Shape::EncryptedPkcs8 => {
            let plain = pbes2::decrypt(&der, password)?;
            match shape(&plain) {
                Ok(Shape::Pkcs8) => pkcs8::decode(&plain, kind),
                _ => Err(pbes2::WRONG_PASSWORD),
            }
        }
        _ if password.is_some() => {
            Err(ErrorKind::InvalidInput.with("a password was given, but the key is not encrypted"))
        }
        Shape::Pkcs8 => pkcs8::decode(&der, kind),
        Shape::Sec1 => pkcs8::decode_ec(&der, None, kind),
    })
}

pub(crate) fn read_public(kind: Option<Kind>, data: &[u8]) -> Result<PublicKey> {
    let der = find_der(data, Half::Public)?;
    stack::ensure(|| match shape(&der)? {
        Shape::Spki => spki::decode(&der, kind),
        Shape::Certificate { signed_part } => {
            let key = spki::of_certificate(signed_part).ok_or_else(|| {
                ErrorKind::InvalidKey
                    .with("this is a damaged certificate, or a request or revocation list")
            })?;
            spki::decode(&key, kind)
        }
        Shape::Pkcs8 | Shape::EncryptedPkcs8 | Shape::Sec1 => {
            Err(wrong_half("a private key", "a public key"))
        }
    })
}

fn wrong_half(found: &str, wanted: &str) -> Error {
    ErrorKind::WrongKind.with(format!("this is {found}, but {wanted} is needed here"))
}

fn shape(der: &[u8]) -> Result<Shape<'_>> {
    use Tag::{BitString, Integer, OctetString, Sequence};
    let fields = Vec::<AnyRef<'_>>::from_der(der).map_err(|_| malformed("key"))?;
    let tags: Vec<Tag> = fields.iter().take(4).map(Tagged::tag).collect();
    match tags[..] {
        [Sequence, BitString] => Ok(Shape::Spki),
        [Sequence, Sequence, BitString] => Ok(Shape::Certificate {
            signed_part: fields[0],
        }),
        [Sequence, OctetString] => Ok(Shape::EncryptedPkcs8),
        [Integer, Sequence, OctetString, ..] => Ok(Shape::Pkcs8),
        [Integer, OctetString, ..] => Ok(Shape::Sec1),
        [Integer, Integer, ..] => {
            Err(ErrorKind::Unsupported.with("RSA and DSA keys are not supported"))
        }
        [Integer, Sequence, ..] => Err(ErrorKind::Unsupported
            .with("PKCS#12 files are not supported; extract the key with `openssl pkcs12`")),
        _ => Err(ErrorKind::InvalidKey.with("the data is DER, but not a key or certificate")),
    }
}

fn find_der(data: &[u8], wanted: Half) -> Result<SecretBytes> {
    if data.len() > MAX_KEY_FILE_LEN {
        return Err(ErrorKind::LimitExceeded
            .with(format!("a key file is at most {MAX_KEY_FILE_LEN} bytes")));
    }
    // Text that begins with "0" looks like a short SEQUENCE, so ask for its fields as well.
    if Vec::<AnyRef<'_>>::from_der(data).is_ok() {
        return Ok(data.to_vec().into());
    }
    let blocks = pem::blocks(data)?;
    if blocks.is_empty() {
        return Err(ErrorKind::InvalidKey.with(match data {
            [] => "the key file is empty",
            [0x30, ..] => "the DER key is damaged, cut short or followed by other bytes",
            _ => "the data is neither DER nor PEM; PEM needs its BEGIN line, in ASCII or UTF-8 and not UTF-16",
        }));
    }
    choose(&blocks, wanted)?.der()
}

/// The block of the wanted half; failing that one of the other, so that the error can name it.
fn choose<'a>(blocks: &'a [pem::Block<'a>], wanted: Half) -> Result<&'a pem::Block<'a>> {
    let labelled = |suffix: &'static str| {
        blocks
            .iter()
            .filter(move |block| block.label.ends_with(suffix))
    };
    let (suffix, other) = match wanted {
        Half::Private => ("PRIVATE KEY", "PUBLIC KEY"),
        Half::Public => ("PUBLIC KEY", "PRIVATE KEY"),
    };
    if labelled(suffix).count() > 1 {
        return Err(ErrorKind::InvalidKey.with(format!(
            "the file holds more than one {suffix} block; keep the one that you mean"
        )));
    }
    // In a chain, the first certificate is the subject's own.
    let block = labelled(suffix)
        .chain(labelled("CERTIFICATE"))
        .chain(labelled(other))
        .next();
    match block {
        Some(block) if block.label.starts_with("OPENSSH") => {
            Err(ErrorKind::Unsupported.with("OpenSSH key files are not supported"))
        }
        Some(block) => Ok(block),
        None => Err(ErrorKind::InvalidKey.with(format!(
            "the PEM block {} is not a key",
            quoted(&blocks[0].label)
        ))),
    }
}
