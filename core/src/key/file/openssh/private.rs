//! The contents of an `OPENSSH PRIVATE KEY` block.

use subtle::ConstantTimeEq;

use super::wire::{self, Reader, damaged};
use super::{KeyType, Layout, public};
use crate::engine::password_kdf;
use crate::engine::ssh_cipher::{self, Cipher};
use crate::error::quoted;
use crate::key::file::encryption::{self, PASSWORD_REQUIRED, WRONG_PASSWORD};
use crate::key::file::wanted::Wanted;
use crate::key::file::{NOT_ENCRYPTED, fixed_width};
use crate::scheme::rsa_key;
use crate::sys::random::{System, draw};
use crate::{Error, ErrorKind, PrivateKey, PublicKey, Result, SecretBytes};

pub(crate) const LABEL: &str = "OPENSSH PRIVATE KEY";
const MAGIC: &[u8] = b"openssh-key-v1\0";
const NONE: &[u8] = b"none";
const BCRYPT: &[u8] = b"bcrypt";

/// What `ssh-keygen` uses unless told otherwise.
const ROUNDS: u32 = 24;
const MAX_ROUNDS: u32 = 1024;
const PLAIN_BLOCK_LEN: usize = 8;

pub(crate) fn decode(data: &[u8], wanted: Wanted, password: Option<&[u8]>) -> Result<PrivateKey> {
    let mut reader = Reader(data.strip_prefix(MAGIC).ok_or_else(damaged)?);
    let [cipher, kdf, options] = reader.strings()?;
    if reader.u32()? != 1 {
        return Err(damaged());
    }
    let [public, section] = reader.strings()?;
    // It is in the clear, so nobody types a password for a key that cannot be used.
    let public = public::decode(public, wanted)?;
    match (cipher, kdf) {
        (NONE, NONE) if password.is_some() => Err(NOT_ENCRYPTED),
        (NONE, NONE) => {
            reader.finish()?;
            decode_section(section, &public, damaged())
        }
        (NONE, _) | (_, NONE) => Err(damaged()),
        (_, BCRYPT) => {
            let cipher = Cipher::find(cipher).ok_or_else(|| unsupported(cipher))?;
            let plain = decrypt(cipher, options, section, reader.0, password)?;
            decode_section(&plain, &public, WRONG_PASSWORD)
        }
        _ => Err(unsupported(kdf)),
    }
}

fn unsupported(name: &[u8]) -> Error {
    // With a damaged length, the name could run on into the key.
    if name.len() > 40 || !name.iter().all(u8::is_ascii_graphic) {
        return damaged();
    }
    ErrorKind::Unsupported.with(format!(
        "the OpenSSH key is protected with {}, which is not supported; \
         encrypt it again with `ssh-keygen -p -Z aes256-ctr`",
        quoted(&String::from_utf8_lossy(name))
    ))
}

fn decrypt(
    cipher: Cipher,
    options: &[u8],
    section: &[u8],
    tag: &[u8],
    password: Option<&[u8]>,
) -> Result<SecretBytes> {
    let mut options = Reader(options);
    let (salt, rounds) = (encryption::salt(options.string()?)?, options.u32()?);
    options.finish()?;
    let is_whole =
        section.len().is_multiple_of(cipher.block_len()) && tag.len() == cipher.tag_len();
    if !is_whole || salt.is_empty() || rounds == 0 {
        return Err(damaged());
    }
    if rounds > MAX_ROUNDS {
        return Err(ErrorKind::LimitExceeded.with(format!(
            "the key asks for {rounds} bcrypt rounds, and the limit is {MAX_ROUNDS}; \
             lower them with `ssh-keygen -p -a 100`"
        )));
    }
    // To OpenSSH an empty passphrase means no encryption.
    let password = password.ok_or(PASSWORD_REQUIRED)?;
    if password.is_empty() {
        return Err(WRONG_PASSWORD);
    }
    let secret = password_kdf::bcrypt(password, salt, rounds, cipher.secret_len())?;
    cipher.decrypt(&secret, section, tag).ok_or(WRONG_PASSWORD)
}

/// The section starts with one number twice, which a wrong password will have garbled.
fn decode_section(section: &[u8], public: &PublicKey, garbled: Error) -> Result<PrivateKey> {
    let mut reader = Reader(section);
    if reader.u32()? != reader.u32()? {
        return Err(garbled);
    }
    let algorithm = public.algorithm();
    let key_type = KeyType::named(reader.string()?).map_err(|_| damaged())?;
    if !key_type.algorithms.contains(&algorithm.name()) {
        return Err(Error::INCONSISTENT_KEY);
    }
    let raw = decode_raw_key(&mut reader, key_type.layout, public.as_raw())?;
    let _comment = reader.string()?;
    if !reader
        .0
        .iter()
        .zip(1usize..)
        .all(|(&byte, count)| usize::from(byte) == count)
    {
        return Err(damaged());
    }
    let key = PrivateKey::from_raw(algorithm, &raw)?;
    if key.public_key() != *public {
        return Err(Error::INCONSISTENT_KEY);
    }
    Ok(key)
}

fn decode_raw_key(reader: &mut Reader<'_>, layout: Layout, public: &[u8]) -> Result<SecretBytes> {
    let (stated, raw) = match layout {
        Layout::Raw => {
            let [stated, raw] = reader.strings()?;
            (stated, Some(raw.to_vec().into()))
        }
        Layout::Ed25519 => {
            let [stated, both] = reader.strings()?;
            let (seed, again) = both.split_at(both.len() / 2);
            (
                stated,
                bool::from(again.ct_eq(stated)).then(|| seed.to_vec().into()),
            )
        }
        Layout::Ecdsa { curve } => {
            let [named, stated, scalar] = reader.strings()?;
            let scalar = fixed_width(scalar, public.len() / 2);
            (stated, scalar.filter(|_| named == curve.as_bytes()))
        }
        Layout::Rsa => {
            let [n, e, d, _inverse, p, q] = reader.strings()?;
            return rsa_key::complete(n, e, d, p, q);
        }
    };
    raw.filter(|_| stated == public)
        .ok_or(Error::INCONSISTENT_KEY)
}

pub(crate) fn encode(key: &PrivateKey, password: Option<&[u8]>) -> Result<SecretBytes> {
    let public = public::encode(&key.public_key())?;
    let (header, section) = match password {
        // With no cipher there is nothing to check, and a fixed number gives one key one file.
        None => (
            wire::strings(&[NONE, NONE, b""]),
            encode_section(key, [0; 4], PLAIN_BLOCK_LEN)?,
        ),
        Some(password) => {
            encryption::check_new_password(password)?;
            let (cipher, salt) = (Cipher::USUAL, draw::<16>(&mut System)?);
            let mut section = encode_section(key, *draw(&mut System)?, cipher.block_len())?;
            let secret = password_kdf::bcrypt(password, &*salt, ROUNDS, cipher.secret_len())?;
            ssh_cipher::encrypt(&secret, section.as_mut_slice())?;
            let options = [&*wire::strings(&[&*salt]), &ROUNDS.to_be_bytes()].concat();
            (
                wire::strings(&[cipher.name().as_bytes(), BCRYPT, &options]),
                section,
            )
        }
    };
    let keys = wire::strings(&[&public, &section]);
    Ok(SecretBytes::concat(&[
        MAGIC,
        &header,
        &1u32.to_be_bytes(),
        &keys,
    ]))
}

fn encode_section(key: &PrivateKey, check: [u8; 4], block_len: usize) -> Result<SecretBytes> {
    let key_type = KeyType::of(key.algorithm())?;
    let (raw, public) = (key.to_raw()?, key.public_key());
    let (name, public) = (wire::strings(&[key_type.name.as_bytes()]), public.as_raw());
    let fields = match key_type.layout {
        Layout::Raw => wire::strings(&[public, &raw]),
        Layout::Ed25519 => wire::strings(&[public, &SecretBytes::concat(&[&raw, public])]),
        Layout::Ecdsa { curve } => wire::strings(&[curve.as_bytes(), public, &wire::number(&raw)]),
        Layout::Rsa => {
            let key = rsa_key::PrivateParts::decode(&raw)?;
            let numbers = [key.n, key.e, key.d, key.qinv, key.p, key.q].map(wire::number);
            wire::strings(&numbers.each_ref().map(|number| &**number))
        }
    };
    let comment = wire::strings(&[b""]);
    let section = SecretBytes::concat(&[&check, &check, &name, &fields, &comment]);
    let padding_len = section.len().next_multiple_of(block_len) - section.len();
    let padding: Vec<u8> = (1..).take(padding_len).collect();
    Ok(SecretBytes::concat(&[&section, &padding]))
}
