//! The keyring file: one PEM block around a versioned body. docs/keyring.md has the layout.

mod body;
mod format1;
mod format2;
mod password;
mod reader;

use super::jwks;
use super::policy::{Permission, Policy};
use super::record::KeyState;
use super::ring::Keyring;
use crate::key::file::jwk::read::Document;
use crate::key::file::pem;
use crate::sys::stack;
use crate::{Error, ErrorKind, Result, SecretBytes};

const PLAIN_LABEL: &str = "PQHYBRID KEYRING";
const PUBLIC_LABEL: &str = "PQHYBRID PUBLIC KEYRING";
const ENCRYPTED_LABEL: &str = "PQHYBRID ENCRYPTED KEYRING";

const NOT_ENCRYPTED: Error = Error::fixed(
    ErrorKind::InvalidInput,
    "a password was given, but the keyring is not encrypted",
);

impl Keyring {
    /// The longest file that [`Self::parse`] reads. Every ring fits, even saved with CRLF.
    pub const MAX_FILE_LEN: usize = 4 << 20;

    /// Reads a keyring file. Keys that the policy has dropped load too, so that they can be replaced.
    /// A JWK set is read too: its keys are staged, with their `kid`s.
    ///
    /// A password for a file that has none is an error: whoever can replace the file must not be
    /// able to substitute keys without knowing the password.
    pub fn parse(data: &[u8], policy: &Policy, password: Option<&[u8]>) -> Result<Self> {
        stack::ensure(|| {
            check_len(data)?;
            let block = match (Document::parse(data), only_block(data)) {
                (Some(Ok(_)), _) if password.is_some() => return Err(NOT_ENCRYPTED),
                (Some(Ok(set)), _) => return jwks::read(&set, policy),
                (Some(Err(flaw)), Err(_)) => return Err(flaw),
                (_, block) => block?,
            };
            let ring = if block.label == ENCRYPTED_LABEL {
                body::read(&password::decrypt(&block.der()?, password)?, false, policy)?
            } else if password.is_some() {
                return Err(NOT_ENCRYPTED);
            } else {
                body::read(&block.der()?, block.label == PUBLIC_LABEL, policy)?
            };
            // A service learns of a fault in these at its start, and not at its first request.
            for entry in ring.keys() {
                let is_used = policy.permission(entry.algorithm()) == Permission::Use;
                if is_used && entry.state() == KeyState::Primary {
                    entry.check_private_key()?;
                }
            }
            Ok(ring)
        })
    }

    /// The file, as PEM text, with any private keys in the clear. The policy is not stored.
    pub fn to_bytes(&self) -> Result<SecretBytes> {
        stack::ensure(|| self.block(None))
    }

    /// The file, as PEM text, encrypted and authenticated under a password that is not empty.
    pub fn to_encrypted_bytes(&self, password: &[u8]) -> Result<Vec<u8>> {
        stack::ensure(|| Ok(self.block(Some(password))?.to_vec()))
    }

    /// `file`, with this ring in place of the one that it holds. Whatever else is in the file, such
    /// as certificates or notes, stays as it is. With a password, the ring is encrypted.
    pub fn rewrite(&self, file: &[u8], password: Option<&[u8]>) -> Result<SecretBytes> {
        stack::ensure(|| {
            if let Some(Ok(_)) = Document::parse(file) {
                return Err(ErrorKind::Unsupported.with(
                    "a JWK set cannot hold a keyring's states, and is not changed in place",
                ));
            }
            let old = only_block(file)?.span;
            let new = self.block(password)?;
            let file =
                SecretBytes::concat(&[&file[..old.start], new.trim_ascii_end(), &file[old.end..]]);
            check_len(&file)?;
            Ok(file)
        })
    }

    fn block(&self, password: Option<&[u8]>) -> Result<SecretBytes> {
        let body = body::write(self)?;
        Ok(match password {
            Some(password) => pem::encode(ENCRYPTED_LABEL, &password::encrypt(&body, password)?),
            None if self.has_private_keys() => pem::encode(PLAIN_LABEL, &body),
            None => pem::encode(PUBLIC_LABEL, &body),
        })
    }
}

fn check_len(file: &[u8]) -> Result<()> {
    if file.len() > Keyring::MAX_FILE_LEN {
        return Err(ErrorKind::LimitExceeded.with(format!(
            "a keyring file is at most {} bytes",
            Keyring::MAX_FILE_LEN
        )));
    }
    Ok(())
}

fn only_block(data: &[u8]) -> Result<pem::Block<'_>> {
    check_len(data)?;
    let mut blocks = pem::blocks(data)?;
    blocks.retain(|block| [PLAIN_LABEL, PUBLIC_LABEL, ENCRYPTED_LABEL].contains(&&*block.label));
    if blocks.len() > 1 {
        return Err(ErrorKind::InvalidKey.with("the file holds more than one keyring"));
    }
    blocks.pop().ok_or(ErrorKind::InvalidKey.with(
        "this is not a keyring: expected UTF-8 text with a -----BEGIN PQHYBRID KEYRING----- block",
    ))
}
