//! Finds out which form a key file has, and hands it to that form's reader.

use super::jwk::read::{Document, Jwk};
use super::wanted::Wanted;
use super::{NOT_ENCRYPTED, PUBLIC_FOR_PRIVATE, der_file, foreign, openssh, pem, pem_file, pkcs12};
use crate::sys::stack;
use crate::{ErrorKind, PrivateKey, PublicKey, Result};

/// The size of the largest key file or certificate that `parse` reads.
pub const MAX_KEY_FILE_LEN: usize = 1 << 20;

enum Form<'a> {
    Pkcs12,
    Der,
    Pem(Vec<pem::Block<'a>>),
    Jwk(Jwk<'a>),
    /// The decoded key of an OpenSSH public line.
    OpenSshLine(Vec<u8>),
}

pub(crate) fn read_private(
    wanted: Wanted,
    data: &[u8],
    password: Option<&[u8]>,
) -> Result<PrivateKey> {
    stack::ensure(|| match form(data)? {
        Form::Pkcs12 => der_file::read_decrypted(&pkcs12::private_key(data, password)?, wanted),
        Form::Der => der_file::read_private(data, wanted, password),
        Form::Pem(blocks) => {
            let key = pem_file::read_private(&blocks, wanted, password)?;
            pem_file::check_ssh_lines(data, &blocks, &key.public_key()).and(Ok(key))
        }
        Form::Jwk(jwk) if password.is_some() && jwk.is_private() => Err(NOT_ENCRYPTED),
        Form::Jwk(jwk) => jwk.private_key(wanted),
        Form::OpenSshLine(_) => Err(PUBLIC_FOR_PRIVATE),
    })
}

pub(crate) fn read_public(wanted: Wanted, data: &[u8]) -> Result<PublicKey> {
    stack::ensure(|| {
        match form(data)? {
        Form::Pkcs12 => Err(ErrorKind::WrongKind.with(
            "this is a PKCS#12 file, which is read as a private key, but a public key is needed here",
        )),
        Form::Der => der_file::read_public(data, wanted),
        Form::Pem(blocks) => {
            let key = pem_file::read_public(&blocks, wanted)?;
            pem_file::check_ssh_lines(data, &blocks, &key).and(Ok(key))
        }
        Form::Jwk(jwk) => jwk.public_key(wanted),
        Form::OpenSshLine(blob) => openssh::public::decode(&blob, wanted),
    }
    })
}

fn form(data: &[u8]) -> Result<Form<'_>> {
    if data.len() > MAX_KEY_FILE_LEN {
        return Err(ErrorKind::LimitExceeded
            .with(format!("a key file is at most {MAX_KEY_FILE_LEN} bytes")));
    }
    if pkcs12::is_one(data) {
        return Ok(Form::Pkcs12);
    }
    if der_file::is_one(data) {
        return Ok(Form::Der);
    }
    // Text above a PEM block may start with a brace, so bad JSON is blamed only at the end.
    let json_flaw = match Document::parse(data) {
        Some(Ok(document)) => return document.only_key().map(Form::Jwk),
        Some(Err(flaw)) => Some(flaw),
        None => None,
    };
    let blocks = pem::blocks(data)?;
    if !blocks.is_empty() {
        return Ok(Form::Pem(blocks));
    }
    if let Some(flaw) = json_flaw {
        return Err(flaw);
    }
    let text = pem::trim_start(data);
    let line = openssh::line::find(text)?;
    line.map(Form::OpenSshLine)
        .ok_or_else(|| foreign::data(data, text))
}
