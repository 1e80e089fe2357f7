//! The keyring file: one PEM block around a versioned body. docs/keyring.md has the layout.

use subtle::ConstantTimeEq;

use super::{KeyState, Keyring, KeyringEntry, check_count, check_role, password, push};
use crate::engine::hash::sha2;
use crate::key::file::pem;
use crate::parameters::Sha2;
use crate::{Algorithm, Error, ErrorKind, Policy, PrivateKey, PublicKey, Result, SecretBytes};

const PLAIN_LABEL: &str = "PQHYBRID KEYRING";
const PUBLIC_LABEL: &str = "PQHYBRID PUBLIC KEYRING";
const ENCRYPTED_LABEL: &str = "PQHYBRID ENCRYPTED KEYRING";

const MAGIC: &[u8; 4] = b"PQHK";
const VERSION: u8 = 1;
const CHECKSUM_LEN: usize = 32;

const STAGED: u8 = 0;
const PRIMARY: u8 = 1;
const FORMER: u8 = 2;
const SPKI: u8 = 0;
const PKCS8: u8 = 1;

impl Keyring {
    /// The longest file that [`Self::parse`] reads. The fullest ring takes less than half of it.
    pub const MAX_FILE_LEN: usize = 4 << 20;

    /// Reads a keyring file. Keys that the policy has dropped load too, so that they can be replaced.
    ///
    /// A password for a file that has none is an error: whoever can replace the file must not be
    /// able to substitute keys without knowing the password.
    pub fn parse(data: &[u8], policy: &Policy, password: Option<&[u8]>) -> Result<Self> {
        let block = only_block(data)?;
        let entries = if block.label == ENCRYPTED_LABEL {
            read_body(&password::decrypt(&block.der()?, password)?, false)?
        } else if password.is_some() {
            return Err(ErrorKind::InvalidInput
                .with("a password was given, but the keyring is not encrypted"));
        } else {
            read_body(&block.der()?, block.label == PUBLIC_LABEL)?
        };
        Ok(Self::new(policy).with_entries(entries))
    }

    /// The file, as PEM text, with any private keys in the clear. The policy is not stored.
    pub fn to_bytes(&self) -> Result<SecretBytes> {
        let label = if self.has_private_keys() {
            PLAIN_LABEL
        } else {
            PUBLIC_LABEL
        };
        Ok(pem::encode(label, &self.body()?))
    }

    /// The file, as PEM text, encrypted and authenticated under a password that is not empty.
    pub fn to_encrypted_bytes(&self, password: &[u8]) -> Result<Vec<u8>> {
        let encrypted = password::encrypt(&self.body()?, password)?;
        Ok(pem::encode(ENCRYPTED_LABEL, &encrypted).to_vec())
    }

    fn body(&self) -> Result<SecretBytes> {
        let count = length(self.entries.len())?;
        let records = self.entries.iter().map(write_entry);
        let records = records.collect::<Result<Vec<_>>>()?;
        let mut parts = vec![&MAGIC[..], &[VERSION], &count];
        parts.extend(records.iter().map(|record| &**record));
        let content = SecretBytes::concat(&parts);
        Ok(SecretBytes::concat(&[
            &content,
            &sha2(Sha2::Sha256, &content),
        ]))
    }
}

fn only_block(data: &[u8]) -> Result<pem::Block<'_>> {
    if data.len() > Keyring::MAX_FILE_LEN {
        return Err(ErrorKind::LimitExceeded.with(format!(
            "a keyring file is at most {} bytes",
            Keyring::MAX_FILE_LEN
        )));
    }
    let mut blocks = pem::blocks(data)?;
    blocks.retain(|block| [PLAIN_LABEL, PUBLIC_LABEL, ENCRYPTED_LABEL].contains(&&*block.label));
    if blocks.len() > 1 {
        return Err(ErrorKind::InvalidKey.with("the file holds more than one keyring"));
    }
    blocks.pop().ok_or(ErrorKind::InvalidKey.with(
        "this is not a keyring: expected UTF-8 text with a -----BEGIN PQHYBRID KEYRING----- block",
    ))
}

fn write_entry(entry: &KeyringEntry) -> Result<SecretBytes> {
    let state = match entry.state {
        KeyState::Staged => STAGED,
        KeyState::Primary => PRIMARY,
        KeyState::Former => FORMER,
    };
    let (form, der) = match &entry.private {
        Some(private) => (PKCS8, private.to_der()?),
        None => (SPKI, entry.public.to_der()?.into()),
    };
    let name = entry.algorithm().name().as_bytes();
    let (name_len, der_len) = (length(name.len())?, length(der.len())?);
    Ok(SecretBytes::concat(&[
        &[state, form],
        &name_len,
        name,
        &der_len,
        &der,
    ]))
}

fn length(len: usize) -> Result<[u8; 2]> {
    let len = u16::try_from(len).map_err(|_| ErrorKind::Internal.with("a key is too long"))?;
    Ok(len.to_be_bytes())
}

fn read_body(body: &[u8], public_only: bool) -> Result<Vec<KeyringEntry>> {
    let (content, checksum) = body.split_at(body.len().saturating_sub(CHECKSUM_LEN));
    let mut reader = Reader::open(content, MAGIC, VERSION)?;
    // Any seed is a valid key, so without this a damaged file would load as other keys.
    if sha2(Sha2::Sha256, content).ct_ne(checksum).into() {
        return Err(damaged("its checksum does not match"));
    }
    let mut entries = Vec::new();
    let count = usize::from(u16::from_be_bytes(reader.array()?));
    check_count(count)?;
    for _ in 0..count {
        push(&mut entries, read_entry(&mut reader, public_only)?)?;
    }
    if !reader.rest().is_empty() {
        return Err(damaged("bytes follow its last key"));
    }
    Ok(entries)
}

fn read_entry(reader: &mut Reader, public_only: bool) -> Result<KeyringEntry> {
    let [state, form] = reader.array()?;
    let state = match state {
        STAGED => KeyState::Staged,
        PRIMARY => KeyState::Primary,
        FORMER => KeyState::Former,
        _ => return Err(damaged("a key has an unknown state")),
    };
    let name = str::from_utf8(reader.field()?).map_err(|_| damaged("a name is not text"))?;
    let algorithm = Algorithm::find(name)?;
    let (kind, der) = (algorithm.kind(), reader.field()?);
    let entry = match form {
        SPKI => KeyringEntry::from_public(PublicKey::parse(kind, der)?, state)?,
        PKCS8 if public_only => {
            return Err(damaged("it is labelled public and holds private keys"));
        }
        PKCS8 => KeyringEntry::from_private(PrivateKey::parse(kind, der, None)?, state)?,
        _ => return Err(damaged("a key has an unknown form")),
    };
    if entry.algorithm() != algorithm {
        return Err(damaged("a key is not of the algorithm named for it"));
    }
    check_role(&entry.public)?;
    Ok(entry)
}

pub(super) fn damaged(how: &str) -> Error {
    ErrorKind::InvalidKey.with(format!("the keyring is damaged: {how}"))
}

/// The unread part of a stored structure.
pub(super) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// Starts after the magic and the version, which must be the given ones.
    pub(super) fn open(data: &'a [u8], magic: &[u8; 4], version: u8) -> Result<Self> {
        let mut reader = Self(data);
        if reader.array()? != *magic {
            return Err(damaged("its content does not match its label"));
        }
        let [found] = reader.array()?;
        if found != version {
            return Err(ErrorKind::Unsupported.with(format!(
                "the keyring has version {found}, and this release reads version {version}"
            )));
        }
        Ok(reader)
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N)?);
        Ok(array)
    }

    pub(super) fn rest(self) -> &'a [u8] {
        self.0
    }

    /// Bytes that follow their length.
    fn field(&mut self) -> Result<&'a [u8]> {
        let len = u16::from_be_bytes(self.array()?);
        self.take(len.into())
    }

    fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        let taken = self.0.split_off(..len);
        taken.ok_or_else(|| damaged("it is cut short"))
    }
}
