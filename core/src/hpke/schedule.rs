//! The key schedule: RFC 9180 section 5.1 for HKDF, and draft-ietf-hpke-pq's for SHAKE.

use super::{Kdf, Options};
use crate::engine::aead::NONCE_LEN;
use crate::engine::hpke_kdf::{self, OneStage, TwoStage};
use crate::{ErrorKind, Result, SecretBytes};

const VERSION: &[u8] = b"HPKE-v1";

/// The labelled derivations of one suite.
pub(super) struct Schedule {
    function: Function,
    suite_id: [u8; 10],
}

#[derive(Clone, Copy)]
enum Function {
    Hkdf(&'static TwoStage),
    Shake(&'static OneStage),
}

impl Schedule {
    pub(super) fn new(kem_id: u16, options: &Options) -> Self {
        let mut suite_id = *b"HPKE\0\0\0\0\0\0";
        let ids = [kem_id, options.kdf.id(), options.aead.id()].map(u16::to_be_bytes);
        suite_id[4..].copy_from_slice(ids.as_flattened());
        let function = match options.kdf {
            Kdf::HkdfSha256 => Function::Hkdf(&hpke_kdf::HKDF_SHA256),
            Kdf::HkdfSha384 => Function::Hkdf(&hpke_kdf::HKDF_SHA384),
            Kdf::HkdfSha512 => Function::Hkdf(&hpke_kdf::HKDF_SHA512),
            Kdf::Shake128 => Function::Shake(&hpke_kdf::SHAKE128),
            Kdf::Shake256 => Function::Shake(&hpke_kdf::SHAKE256),
        };
        Self { function, suite_id }
    }

    /// The key, base nonce and exporter secret. With export-only, the first two are empty.
    pub(super) fn secrets(&self, shared: &[u8], options: &Options) -> Result<[SecretBytes; 3]> {
        let (key_len, nonce_len) = match options.aead.cipher() {
            Some(cipher) => (cipher.key_len(), NONCE_LEN),
            None => (0, 0),
        };
        let Options { info, psk_id, .. } = *options;
        let mode = [u8::from(options.psk.is_some())];
        let psk = options.psk.unwrap_or_default();
        match self.function {
            Function::Hkdf(hkdf) => {
                let psk_id_hash = self.extract(hkdf, &[], b"psk_id_hash", psk_id);
                let info_hash = self.extract(hkdf, &[], b"info_hash", info);
                let context = [&mode[..], &psk_id_hash, &info_hash].concat();
                let secret = self.extract(hkdf, shared, b"secret", psk);
                Ok([
                    self.expand(hkdf, &secret, b"key", &context, key_len)?,
                    self.expand(hkdf, &secret, b"base_nonce", &context, nonce_len)?,
                    self.expand(hkdf, &secret, b"exp", &context, hkdf.hash_len)?,
                ])
            }
            Function::Shake(shake) => {
                let psk_len = length("psk", psk.len())?;
                let shared_len = length("shared secret", shared.len())?;
                let id_len = length("psk_id", psk_id.len())?;
                let info_len = length("info", info.len())?;
                let ikm = SecretBytes::concat(&[&psk_len, psk, &shared_len, shared]);
                let context = [&mode[..], &id_len, psk_id, &info_len, info].concat();
                let len = key_len + nonce_len + shake.hash_len;
                let all = self.derive(shake, &ikm, b"secret", &context, len)?;
                let (key, rest) = all.split_at(key_len);
                let (nonce, exporter) = rest.split_at(nonce_len);
                Ok([key, nonce, exporter].map(|part| part.to_vec().into()))
            }
        }
    }

    pub(super) fn export(&self, secret: &[u8], context: &[u8], len: usize) -> Result<SecretBytes> {
        let max_len = match self.function {
            Function::Hkdf(hkdf) => 255 * hkdf.hash_len,
            Function::Shake(_) => u16::MAX.into(),
        };
        if len > max_len {
            return Err(ErrorKind::LimitExceeded
                .with(format!("this KDF exports at most {max_len} bytes at once")));
        }
        match self.function {
            Function::Hkdf(hkdf) => self.expand(hkdf, secret, b"sec", context, len),
            Function::Shake(shake) => self.derive(shake, secret, b"sec", context, len),
        }
    }

    fn extract(&self, hkdf: &TwoStage, salt: &[u8], label: &[u8], ikm: &[u8]) -> SecretBytes {
        (hkdf.extract)(salt, &[VERSION, &self.suite_id, label, ikm])
    }

    fn expand(
        &self,
        hkdf: &TwoStage,
        prk: &[u8],
        label: &[u8],
        context: &[u8],
        len: usize,
    ) -> Result<SecretBytes> {
        let out_len = length("output", len)?;
        let mut out = SecretBytes::zeroed(len);
        let info = [&out_len, VERSION, &self.suite_id, label, context];
        (hkdf.expand)(prk, &info, out.as_mut_slice())?;
        Ok(out)
    }

    fn derive(
        &self,
        shake: &OneStage,
        ikm: &[u8],
        label: &[u8],
        context: &[u8],
        len: usize,
    ) -> Result<SecretBytes> {
        let (label_len, out_len) = (length("label", label.len())?, length("output", len)?);
        let mut out = SecretBytes::zeroed(len);
        let suite = &self.suite_id;
        let input = [ikm, VERSION, suite, &label_len, label, &out_len, context];
        (shake.derive)(&input, out.as_mut_slice());
        Ok(out)
    }
}

/// A length as the schedule encodes it.
fn length(what: &str, len: usize) -> Result<[u8; 2]> {
    u16::try_from(len).map(u16::to_be_bytes).map_err(|_| {
        ErrorKind::LimitExceeded.with(format!("with this KDF, {what} is at most 65535 bytes"))
    })
}
