//! PEM. We write RFC 7468's strict form, and read whatever editors and shells make of it.

use std::ops::Range;

use base64ct::{Base64, Encoding};
use zeroize::Zeroizing;

use crate::engine::FAULT;
use crate::error::quoted;
use crate::{ErrorKind, Result, SecretBytes};

const BEGIN: &[u8] = b"-----BEGIN ";
const END: &[u8] = b"-----END ";
const DASHES: &[u8] = b"-----";
const BYTES_PER_LINE: usize = 48;

pub(crate) struct Block<'a> {
    /// In upper case.
    pub(crate) label: String,
    /// Where the block is in the text, from the first dash of BEGIN to the last of END.
    pub(crate) span: Range<usize>,
    body: &'a [u8],
}

impl Block<'_> {
    /// Decoded on demand, so that a block that nobody wants can hold anything.
    pub(crate) fn der(&self) -> Result<SecretBytes> {
        decode_body(&self.label, self.body)
    }
}

pub(crate) fn encode(label: &str, der: &[u8]) -> SecretBytes {
    let lines = der.len().div_ceil(BYTES_PER_LINE);
    // Sized once, so that growth leaves no copy behind.
    let mut text =
        Vec::with_capacity(65 * lines + 2 * (BEGIN.len() + label.len() + DASHES.len() + 1));
    text.extend([BEGIN, label.as_bytes(), DASHES, b"\n"].concat());
    for line in der.chunks(BYTES_PER_LINE) {
        text.extend(Zeroizing::new(Base64::encode_string(line)).as_bytes());
        text.push(b'\n');
    }
    text.extend([END, label.as_bytes(), DASHES, b"\n"].concat());
    text.into()
}

/// For contents that are not secret.
pub(crate) fn encode_public(label: &str, der: &[u8]) -> Result<String> {
    String::from_utf8(encode(label, der).to_vec()).or(Err(FAULT))
}

/// Every block in `text`. What lies between blocks is ignored, as are white space and letter case
/// in the markers.
pub(crate) fn blocks(mut text: &[u8]) -> Result<Vec<Block<'_>>> {
    let (mut blocks, len) = (Vec::new(), text.len());
    while let Some((before, rest)) = split_around(text, BEGIN) {
        // These are DER's tags. A PEM block inside a certificate's extension is not its key.
        if before.iter().any(|byte| (1..=6).contains(byte)) {
            return Err(ErrorKind::InvalidKey.with("the data is binary with PEM inside it; if it is DER, it is damaged or followed by other bytes"));
        }
        let (label, rest) = read_label(rest)?;
        let unfinished = || {
            ErrorKind::InvalidKey.with(format!(
                "the PEM block {} has no matching END line",
                quoted(&label)
            ))
        };
        let (body, rest) = split_around(rest, END).ok_or_else(unfinished)?;
        let (end_label, rest) = read_label(rest)?;
        if end_label != label {
            return Err(unfinished());
        }
        let span = len - text.len() + before.len()..len - rest.len();
        blocks.push(Block { label, span, body });
        text = rest;
    }
    Ok(blocks)
}

/// No base64 character is a dash, so the search takes the same path through every secret.
fn split_around<'a>(text: &'a [u8], marker: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let is_marker = |window: &[u8]| window[0] == b'-' && window.eq_ignore_ascii_case(marker);
    let start = text.windows(marker.len()).position(is_marker)?;
    Some((&text[..start], &text[start + marker.len()..]))
}

/// The label is quoted in errors, so it must not be able to run on into the body.
fn read_label(text: &[u8]) -> Result<(String, &[u8])> {
    const MAX_LEN: usize = 48;
    let is_label = |label: &[u8]| {
        label.len() <= MAX_LEN && label.iter().all(|byte| (b' '..=b'~').contains(byte))
    };
    match split_around(text, DASHES) {
        Some((label, rest)) if is_label(label) => Ok((
            String::from_utf8_lossy(label).trim().to_ascii_uppercase(),
            rest,
        )),
        _ => Err(ErrorKind::InvalidKey.with("a PEM BEGIN or END line does not end in five dashes")),
    }
}

fn decode_body(label: &str, body: &[u8]) -> Result<SecretBytes> {
    if body.trim_ascii_start().starts_with(b"Proc-Type:") {
        return Err(ErrorKind::Unsupported.with(
            "the key uses OpenSSL's old PEM encryption; convert it with `openssl pkcs8 -topk8`",
        ));
    }
    let mut base64 = Zeroizing::new(Vec::with_capacity(body.len()));
    // Compares with a bound, where `is_ascii_whitespace` might index a table by a secret.
    base64.extend(body.iter().filter(|&&byte| byte > b' '));
    match Base64::decode_in_place(&mut base64) {
        Ok(der) => Ok(der.to_vec().into()),
        Err(_) => Err(ErrorKind::InvalidKey.with(format!(
            "the PEM block {} is not valid base64; it may be cut short, or hold \\n for its line breaks",
            quoted(label)
        ))),
    }
}
