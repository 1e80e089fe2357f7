//! Takes the one private key out of a PKCS#12 file (RFC 7292). Its certificates are not read.

use der::Decode;
use der::asn1::{AnyRef, ObjectIdentifier};

use super::ber::Element;
use super::encryption::{self, PASSWORD_REQUIRED, WRONG_PASSWORD, info, pbes1, pbes2};
use super::{NOT_ENCRYPTED, malformed};
use crate::engine::password_kdf::{self, Hash, Purpose};
use crate::{Error, ErrorKind, Result, SecretBytes};

const DATA: &str = "1.2.840.113549.1.7.1";
const ENCRYPTED_DATA: &str = "1.2.840.113549.1.7.6";
const KEY_BAG: &str = "1.2.840.113549.1.12.10.1.1";
const SHROUDED_KEY_BAG: &str = "1.2.840.113549.1.12.10.1.2";
const PBMAC1: &str = "1.2.840.113549.1.5.14";

const VERSION: &[u8] = &[0x02, 0x01, 0x03];
/// Each costs a key derivation.
const MAX_ENCRYPTED_SAFES: usize = 4;
/// For all the key derivations of one file together.
const MAX_ITERATIONS: u64 = 20_000_000;
/// The same, when we only guess that the password is empty.
const MAX_ITERATIONS_TO_GUESS: u64 = 300_000;

/// The password, to be had only against the file's budget of work.
struct Password<'a> {
    given: Option<&'a [u8]>,
    spent: u64,
}

impl<'a> Password<'a> {
    fn spend(&mut self, iterations: u32) -> Result<&'a [u8]> {
        self.spent += u64::from(iterations);
        match self.given {
            None if self.spent > MAX_ITERATIONS_TO_GUESS => Err(PASSWORD_REQUIRED),
            Some(_) if self.spent > MAX_ITERATIONS => Err(ErrorKind::LimitExceeded.with(format!(
                "the PKCS#12 file asks for more than {MAX_ITERATIONS} iterations on its password in all"
            ))),
            given => Ok(given.unwrap_or_default()),
        }
    }
}

enum Bag {
    Plain(SecretBytes),
    Shrouded(SecretBytes),
}

/// Looks only at the start, so that a file that is cut short is still called by its name.
pub(super) fn is_one(data: &[u8]) -> bool {
    let contents = match data {
        [0x30, 0..=0x80, rest @ ..] => Some(rest),
        [0x30, len @ 0x81..=0x84, rest @ ..] => rest.get(usize::from(len - 0x80)..),
        _ => None,
    };
    let after_version = contents.and_then(|contents| contents.strip_prefix(VERSION));
    after_version.is_some_and(|rest| rest.starts_with(&[0x30]))
}

/// The PKCS#8 of the key. CBC has no integrity and the MAC is optional, so the caller checks it.
pub(super) fn private_key(data: &[u8], password: Option<&[u8]>) -> Result<SecretBytes> {
    // Many tools cannot leave the password out, and write an empty one to mean none.
    open(data, password).map_err(|error| match (error.kind(), password) {
        (ErrorKind::WrongPassword, None) => PASSWORD_REQUIRED,
        _ => error,
    })
}

fn open(data: &[u8], given: Option<&[u8]>) -> Result<SecretBytes> {
    let password = &mut Password { given, spent: 0 };
    let (content, mac) = match children(first(data)?)?[..] {
        [_, content] => (content, None),
        [_, content, mac] => (content, Some(mac)),
        _ => return Err(damaged()),
    };
    let (kind, content) = typed(content)?;
    if kind != DATA {
        return Err(ErrorKind::Unsupported.with(
            "the PKCS#12 file is protected by a signature, and only passwords are supported",
        ));
    }
    let safes = content.octets().ok_or_else(damaged)?;
    if let Some(mac) = mac {
        check_mac(mac, &safes, password)?;
    }
    let (bags, was_encrypted) = key_bags(&safes, password)?;
    match <[Bag; 1]>::try_from(bags) {
        Ok([Bag::Plain(key)]) if mac.is_some() || was_encrypted || given.is_none() => Ok(key),
        Ok([Bag::Plain(_)]) => Err(NOT_ENCRYPTED),
        Ok([Bag::Shrouded(bag)]) => match children(first(&bag)?)?[..] {
            [scheme, data] => decrypt(scheme, data, password).map_err(|error| {
                if mac.is_some() && error.kind() == ErrorKind::WrongPassword {
                    return ErrorKind::Unsupported.with(
                        "the password opens the PKCS#12 file, but its key has a second password; \
                         export it again with one password for both",
                    );
                }
                error
            }),
            _ => Err(damaged()),
        },
        Err(bags) if bags.is_empty() => Err(ErrorKind::InvalidKey.with(
            "the PKCS#12 file holds no private key; `openssl pkcs12 -nokeys` extracts its certificates",
        )),
        Err(bags) => Err(ErrorKind::InvalidKey.with(format!(
            "the PKCS#12 file holds {} private keys; export the one that you mean, \
             as `keytool -importkeystore -srcalias NAME` does",
            bags.len()
        ))),
    }
}

/// The keys, and whether they lay in an encrypted safe.
fn key_bags(safes: &[u8], password: &mut Password<'_>) -> Result<(Vec<Bag>, bool)> {
    let (mut bags, mut encrypted) = (Vec::new(), Vec::new());
    for safe in children(first(safes)?)? {
        let (kind, content) = typed(safe)?;
        match &*kind {
            DATA => collect_keys(&content.octets().ok_or_else(damaged)?, &mut bags)?,
            ENCRYPTED_DATA => encrypted.push(content),
            _ => {}
        }
    }
    // As a rule the encrypted safes hold only certificates, and the key has its own encryption.
    if !bags.is_empty() {
        return Ok((bags, false));
    }
    if encrypted.len() > MAX_ENCRYPTED_SAFES {
        return Err(ErrorKind::LimitExceeded.with(format!(
            "the PKCS#12 file has {} encrypted parts to search, and the limit is {MAX_ENCRYPTED_SAFES}",
            encrypted.len()
        )));
    }
    for content in encrypted {
        let info = *children(content)?.get(1).ok_or_else(damaged)?;
        let [_, scheme, data] = children(info)?[..] else {
            return Err(damaged());
        };
        collect_keys(&decrypt(scheme, data, password)?, &mut bags)?;
    }
    Ok((bags, true))
}

fn collect_keys(safe: &[u8], bags: &mut Vec<Bag>) -> Result<()> {
    for bag in children(first(safe)?)? {
        let (kind, value) = typed(bag)?;
        match &*kind {
            KEY_BAG => bags.push(Bag::Plain(value.whole.to_vec().into())),
            SHROUDED_KEY_BAG => bags.push(Bag::Shrouded(value.whole.to_vec().into())),
            _ => {}
        }
    }
    Ok(())
}

fn decrypt(
    scheme: Element<'_>,
    data: Element<'_>,
    password: &mut Password<'_>,
) -> Result<SecretBytes> {
    let data = data.octets().ok_or_else(damaged)?;
    let scheme = as_der(scheme)?;
    let password = password.spend(info::cost(scheme).unwrap_or(0))?;
    let plain = info::decrypt_with(scheme, &data, Some(password))?;
    match Element::first(&plain) {
        Some(element) if element.whole.len() == plain.len() => Ok(plain),
        _ => Err(WRONG_PASSWORD),
    }
}

fn check_mac(mac: Element<'_>, message: &[u8], password: &mut Password<'_>) -> Result<()> {
    let (digest_info, salt, count) = match children(mac)?[..] {
        [digest_info, salt] => (digest_info, salt, None),
        [digest_info, salt, count] => (digest_info, salt, Some(count)),
        _ => return Err(damaged()),
    };
    let [algorithm, stored] = children(digest_info)?[..] else {
        return Err(damaged());
    };
    let (stored, salt) = stored.octets().zip(salt.octets()).ok_or_else(damaged)?;
    let (oid, parameters) = encryption::identifier(as_der(algorithm)?)?;
    if oid == PBMAC1 {
        let matches = pbmac1(parameters, message, password)? == stored;
        return if matches { Ok(()) } else { Err(WRONG_PASSWORD) };
    }
    let (hash, salt) = (mac_hash(&oid)?, encryption::salt(&salt)?);
    let count = count.map_or(Ok(1), |count| encryption::iterations(as_der(count)?))?;
    for password in pbes1::wide_spellings(password.spend(count)?) {
        let key = password_kdf::pkcs12(
            hash,
            Purpose::Mac,
            &password,
            salt,
            count,
            hash.output_len(),
        );
        if hash.hmac(&key, message)? == stored {
            return Ok(());
        }
    }
    Err(WRONG_PASSWORD)
}

/// RFC 9579.
fn pbmac1(
    parameters: AnyRef<'_>,
    message: &[u8],
    password: &mut Password<'_>,
) -> Result<SecretBytes> {
    let [kdf, hmac] = encryption::fields(parameters)?[..] else {
        return Err(damaged());
    };
    let (kdf, hash) = (pbes2::Kdf::decode(kdf)?, pbes2::hmac_hash(hmac)?);
    let password = password.spend(kdf.cost())?;
    // Any password would have a fair chance of giving a very short key.
    let key_len = kdf.key_len.filter(|len| (20..=64).contains(len));
    hash.hmac(
        &kdf.derive(password, key_len.ok_or_else(damaged)?)?,
        message,
    )
}

fn mac_hash(oid: &str) -> Result<Hash> {
    match oid {
        "1.2.840.113549.2.5" => Ok(Hash::Md5),
        "1.3.14.3.2.26" => Ok(Hash::Sha1),
        "2.16.840.1.101.3.4.2.4" => Ok(Hash::Sha224),
        "2.16.840.1.101.3.4.2.1" => Ok(Hash::Sha256),
        "2.16.840.1.101.3.4.2.2" => Ok(Hash::Sha384),
        "2.16.840.1.101.3.4.2.3" => Ok(Hash::Sha512),
        _ => Err(ErrorKind::Unsupported.with(format!(
            "the PKCS#12 file has a MAC with the hash {oid}, which is not supported; \
             extract the key with `openssl pkcs12 -nocerts`"
        ))),
    }
}

/// The dotted type and the value of a ContentInfo or a SafeBag.
fn typed(element: Element<'_>) -> Result<(String, Element<'_>)> {
    let [kind, tagged, ..] = children(element)?[..] else {
        return Err(damaged());
    };
    match (
        <ObjectIdentifier>::from_der(kind.whole),
        &children(tagged)?[..],
    ) {
        (Ok(kind), [value]) => Ok((kind.to_string(), *value)),
        _ => Err(damaged()),
    }
}

fn first(data: &[u8]) -> Result<Element<'_>> {
    Element::first(data).ok_or_else(damaged)
}

fn children(element: Element<'_>) -> Result<Vec<Element<'_>>> {
    element.children().ok_or_else(damaged)
}

fn as_der(element: Element<'_>) -> Result<AnyRef<'_>> {
    AnyRef::from_der(element.whole).map_err(|_| damaged())
}

fn damaged() -> Error {
    malformed("PKCS#12 file")
}
