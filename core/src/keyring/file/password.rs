//! A keyring's body under a password: scrypt, then AES-256-GCM.
//!
//! PKCS#8's usual encryption is not authenticated, and a ring's pins and states must be.

use super::reader::{Reader, unknown_version};
use crate::engine::aead::{Cipher, Key, NONCE_LEN, TAG_LEN};
use crate::engine::scrypt;
use crate::keyring::record::damaged;
use crate::sys::random::{self, System};
use crate::{ErrorKind, Result, SecretBytes};

const MAGIC: &[u8; 4] = b"PQHE";
const VERSION: u8 = 1;
const SALT_LEN: usize = 16;
const LOG_N: u8 = 17;
const MAX_LOG_N: u8 = 18;
/// Each salt, and so each key, encrypts once.
const NONCE: [u8; NONCE_LEN] = [0; NONCE_LEN];

pub(super) fn encrypt(body: &[u8], password: &[u8]) -> Result<Vec<u8>> {
    if password.is_empty() {
        return Err(ErrorKind::InvalidInput.with("the password is empty"));
    }
    let salt = random::draw::<SALT_LEN>(&mut System)?;
    let mut data = [&MAGIC[..], &[VERSION, LOG_N], &*salt].concat();
    let header_len = data.len();
    data.resize(header_len + body.len() + TAG_LEN, 0);
    let (header, ciphertext) = data.split_at_mut(header_len);
    key(password, &*salt, LOG_N)?.seal(NONCE, body, header, ciphertext)?;
    Ok(data)
}

pub(super) fn decrypt(data: &[u8], password: Option<&[u8]>) -> Result<SecretBytes> {
    let (mut reader, version) = Reader::open(data, MAGIC)?;
    if version != VERSION {
        return Err(unknown_version(version));
    }
    let [log_n] = reader.array()?;
    let salt = reader.array::<SALT_LEN>()?;
    let ciphertext = reader.rest();
    let header = &data[..data.len() - ciphertext.len()];
    if log_n > MAX_LOG_N {
        return Err(ErrorKind::LimitExceeded.with(format!(
            "the keyring asks for an scrypt cost of 2^{log_n}, and the limit is 2^{MAX_LOG_N}"
        )));
    }
    if log_n == 0 || ciphertext.len() < TAG_LEN {
        return Err(damaged("its encryption is malformed"));
    }
    // With an unset variable for a password, anyone could write a ring that opens.
    let password = password.filter(|password| !password.is_empty());
    let password =
        password.ok_or(ErrorKind::PasswordRequired.with("the keyring needs a password"))?;
    let mut body = SecretBytes::zeroed(ciphertext.len() - TAG_LEN);
    key(password, &salt, log_n)?
        .open(NONCE, ciphertext, header, body.as_mut_slice())
        .map_err(|_| {
            ErrorKind::WrongPassword.with("the password is wrong, or the keyring is damaged")
        })?;
    Ok(body)
}

fn key(password: &[u8], salt: &[u8], log_n: u8) -> Result<Key> {
    Key::new(Cipher::Aes256Gcm, &scrypt::derive(password, salt, log_n)?)
}
