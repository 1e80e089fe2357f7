//! Chooses the key among the blocks of a PEM file, and refuses a file that could mean two keys.

use super::ber::Element;
use super::encryption::old_pem;
use super::pem::Block;
use super::wanted::Wanted;
use super::{PRIVATE_FOR_PUBLIC, der_file, foreign, openssh};
use crate::error::quoted;
use crate::{Error, ErrorKind, PrivateKey, PublicKey, Result, SecretBytes};

const PRIVATE: &str = "PRIVATE KEY";
const PUBLIC: &str = "PUBLIC KEY";
const CERTIFICATE: &str = "CERTIFICATE";

/// Otherwise data would be sealed to one key, and opened with another.
const AMBIGUOUS: Error = Error::fixed(
    ErrorKind::InvalidKey,
    "the file is ambiguous: its private key does not match its first certificate or public key; \
     put the one that you mean in a file of its own, or the key's own certificate first",
);

pub(super) fn read_private(
    blocks: &[Block<'_>],
    wanted: Wanted,
    password: Option<&[u8]>,
) -> Result<PrivateKey> {
    let Some(block) = only(blocks, PRIVATE)? else {
        // Labels are often wrong, and if this one is right the error will name what it holds.
        let other = labelled(blocks, CERTIFICATE)
            .chain(labelled(blocks, PUBLIC))
            .next();
        return private_key(other.ok_or_else(|| not_a_key(blocks))?, wanted, password);
    };
    let key = private_key(block, wanted, password)?;
    // The chain may be in any order here, since only one of its keys can be the private one.
    let mut verdicts = public_blocks(blocks).filter_map(|block| holds(block, &key.public_key()));
    if verdicts.next() == Some(false) && !verdicts.any(|is_own| is_own) {
        return Err(AMBIGUOUS);
    }
    Ok(key)
}

pub(super) fn read_public(blocks: &[Block<'_>], wanted: Wanted) -> Result<PublicKey> {
    only(blocks, PUBLIC)?;
    let private = only(blocks, PRIVATE)?;
    // In a chain, the first certificate is the subject's own.
    let Some(block) = public_blocks(blocks).next() else {
        return public_key(private.ok_or_else(|| not_a_key(blocks))?, wanted);
    };
    // A private key that is locked, or of no use to us, cannot be compared.
    if let Some(Ok(key)) = private.map(|block| private_key(block, Wanted::Any, None))
        && holds(block, &key.public_key()) == Some(false)
    {
        return Err(AMBIGUOUS);
    }
    public_key(block, wanted)
}

/// Whether a block holds `key`; unknown if the block is damaged.
fn holds(block: &Block<'_>, key: &PublicKey) -> Option<bool> {
    match public_key(block, Wanted::Any) {
        Ok(found) => Some(found.as_raw() == key.as_raw()),
        Err(error) => (error.kind() == ErrorKind::Unsupported).then_some(false),
    }
}

fn private_key(block: &Block<'_>, wanted: Wanted, password: Option<&[u8]>) -> Result<PrivateKey> {
    if block.label == openssh::private::LABEL {
        openssh::private::decode(&block.der()?, wanted, password)
    } else if old_pem::is_used(block) {
        der_file::read_decrypted(&old_pem::decrypt(block, password)?, wanted)
    } else {
        der_file::read_private(&der(block)?, wanted, password)
    }
}

fn public_key(block: &Block<'_>, wanted: Wanted) -> Result<PublicKey> {
    if block.label == openssh::private::LABEL || old_pem::is_used(block) {
        return Err(PRIVATE_FOR_PUBLIC);
    }
    der_file::read_public(&der(block)?, wanted)
}

fn labelled<'a>(
    blocks: &'a [Block<'a>],
    suffix: &'static str,
) -> impl Iterator<Item = &'a Block<'a>> {
    let is_wanted = move |label: &str| label.ends_with(suffix) && foreign::label(label).is_none();
    blocks.iter().filter(move |block| is_wanted(&block.label))
}

fn public_blocks<'a>(blocks: &'a [Block<'a>]) -> impl Iterator<Item = &'a Block<'a>> {
    labelled(blocks, PUBLIC).chain(labelled(blocks, CERTIFICATE))
}

fn only<'a>(blocks: &'a [Block<'a>], suffix: &'static str) -> Result<Option<&'a Block<'a>>> {
    let mut found = labelled(blocks, suffix);
    match (found.next(), found.next()) {
        (block, None) => Ok(block),
        _ => Err(ErrorKind::InvalidKey.with(format!(
            "the file holds more than one {suffix} block; keep the one that you mean"
        ))),
    }
}

fn not_a_key(blocks: &[Block<'_>]) -> Error {
    let named = blocks
        .iter()
        .rev()
        .find_map(|block| foreign::label(&block.label));
    named.unwrap_or_else(|| {
        let label = blocks.first().map_or("", |block| &block.label);
        ErrorKind::InvalidKey.with(format!("the PEM block {} is not a key", quoted(label)))
    })
}

/// OpenSSL's trust settings follow the certificate inside its block.
fn der(block: &Block<'_>) -> Result<SecretBytes> {
    let der = block.der()?;
    match Element::first(&der) {
        Some(first) if block.label == "TRUSTED CERTIFICATE" => Ok(first.whole.to_vec().into()),
        _ => Ok(der),
    }
}
