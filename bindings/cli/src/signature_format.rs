//! The forms that a signature file can take, and telling when it is in another one.

use base64ct::{Base64, Base64Unpadded, Base64UrlUnpadded, Encoding};
use pqhybrid::{Algorithm, ErrorKind, ecdsa};

use crate::failure::{Failure, Result};

/// Shorter text is no signature in any form, and gets no hint.
const MIN_TEXT_LEN: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum SignatureFormat {
    /// The algorithm's standard bytes, which for ECDSA are DER, as in OpenSSL
    Der,
    /// ECDSA's raw r and s, side by side, as in WebCrypto and PKCS#11
    P1363,
    /// The standard bytes, as base64 text
    Base64,
}

impl SignatureFormat {
    /// Fails unless one of `algorithms` has this form.
    pub fn check(self, algorithms: &[&Algorithm]) -> Result {
        let is_ecdsa = |algorithm: &&Algorithm| {
            !ecdsa::p1363_to_der(algorithm, &[]).is_err_and(|e| e.kind() == ErrorKind::Unsupported)
        };
        match algorithms.first() {
            Some(first) if self == Self::P1363 && !algorithms.iter().any(is_ecdsa) => {
                Err(Failure::usage(format!(
                    "only ECDSA has the p1363 form, and {first} does not"
                )))
            }
            _ => Ok(()),
        }
    }

    pub fn encode(self, signature: Vec<u8>, algorithm: &Algorithm) -> Result<Vec<u8>> {
        Ok(match self {
            Self::Der => signature,
            Self::P1363 => ecdsa::der_to_p1363(algorithm, &signature)?,
            Self::Base64 => (Base64::encode_string(&signature) + "\n").into_bytes(),
        })
    }

    /// The standard bytes, if `file` is in this form for one of `algorithms`.
    pub fn decode(self, file: &[u8], algorithms: &[&Algorithm]) -> Option<Vec<u8>> {
        match self {
            Self::Der => Some(file.to_vec()),
            Self::P1363 => from_p1363(file, algorithms),
            Self::Base64 => from_base64(file),
        }
    }

    /// For a `file` that did not verify in this form. The other form is named, and never tried:
    /// the data that is being checked does not choose how it is checked.
    pub fn hint(self, file: &[u8], algorithms: &[&Algorithm]) -> Option<&'static str> {
        let fits_p1363 = |bytes: &[u8]| from_p1363(bytes, algorithms).is_some();
        // An Ed25519 signature is as long as P-256's r and s, and a keyring may hold both keys.
        let is_p1363 = |bytes: &[u8]| {
            let is_as_long = |a: &&Algorithm| a.max_signature_len() == Some(bytes.len());
            fits_p1363(bytes) && !algorithms.iter().any(is_as_long)
        };
        let is_der = |a: &&Algorithm| ecdsa::der_to_p1363(a, file).is_ok();
        let is_long = file.len() >= MIN_TEXT_LEN;
        let decoded = from_base64(file).filter(|_| is_long);
        Some(match (self, decoded) {
            _ if is_long && is_utf16_base64(file) => {
                "it looks like base64 saved as UTF-16: save it as UTF-8, and pass \
                 --signature-format base64"
            }
            _ if is_long && is_hex(file) => {
                "it looks like hexadecimal: decode it first, as `xxd -r -p` does"
            }
            (_, Some(bytes)) if is_p1363(&bytes) => {
                "it looks like base64 of ECDSA's raw r and s: decode it, and pass \
                 --signature-format p1363"
            }
            (Self::Der | Self::P1363, Some(_)) => {
                "it looks like base64: pass --signature-format base64"
            }
            (Self::Der | Self::Base64, None) if is_p1363(file) => {
                "it looks like ECDSA's raw r and s: pass --signature-format p1363"
            }
            (Self::Der, None) if fits_p1363(file) => {
                "if it is ECDSA's raw r and s, pass --signature-format p1363"
            }
            (Self::P1363, None) if algorithms.iter().any(is_der) => {
                "it looks like DER: leave out --signature-format"
            }
            (Self::Base64, None) if from_base64(file).is_none() => "it is not base64",
            _ => return None,
        })
    }
}

/// As Windows PowerShell's `>` saves text.
fn is_utf16_base64(file: &[u8]) -> bool {
    let ([0xff, 0xfe, text @ ..] | [0xfe, 0xff, text @ ..]) = file else {
        return false;
    };
    let narrow: Vec<u8> = text.iter().copied().filter(|&byte| byte != 0).collect();
    from_base64(&narrow).is_some()
}

fn is_hex(file: &[u8]) -> bool {
    file.iter()
        .all(|c| c.is_ascii_hexdigit() || c.is_ascii_whitespace())
}

/// Each curve has a length of its own, so at most one fits.
fn from_p1363(bytes: &[u8], algorithms: &[&Algorithm]) -> Option<Vec<u8>> {
    algorithms
        .iter()
        .find_map(|algorithm| ecdsa::p1363_to_der(algorithm, bytes).ok())
}

/// In either alphabet, with or without padding, and however an editor or a tool wrapped it.
fn from_base64(file: &[u8]) -> Option<Vec<u8>> {
    let text = str::from_utf8(file).ok()?.trim_start_matches('\u{feff}');
    let joined: String = text.split_ascii_whitespace().collect();
    let digits = joined.trim_end_matches('=');
    Base64Unpadded::decode_vec(digits)
        .or_else(|_| Base64UrlUnpadded::decode_vec(digits))
        .ok()
}
