//! Hybrid public key encryption (RFC 9180).

#![expect(
    clippy::too_many_arguments,
    reason = "these are Python's keyword arguments"
)]

use pqhybrid::hpke::{self, Options, TAG_LEN};
use pyo3::prelude::*;

use crate::convert::{
    BULK_LEN, Bytes, Instance, Length, PyBytesResult, Text, bytes, bytes_filled_by,
};
use crate::error::{detached, guard};
use crate::kem::{DecapsulationKey, EncapsulationKey};
use crate::shared::Shared;

const KDF: Text<'_> = Text("HKDF-SHA256");
const AEAD: Text<'_> = Text("AES-256-GCM");

fn options<'a>(
    info: &'a [u8],
    psk: Option<&'a [u8]>,
    psk_id: &'a [u8],
    kdf: Text<'_>,
    aead: Text<'_>,
) -> PyResult<Options<'a>> {
    guard(|| {
        let (kdf, aead) = (kdf.0.parse()?, aead.0.parse()?);
        Ok(Options {
            kdf,
            aead,
            info,
            psk,
            psk_id,
        })
    })
}

/// Encrypts one message to `key`. The result is the encapsulated key, then the ciphertext.
///
/// `info` names the purpose, and `aad` is data that the message is bound to. `psk` is a pre-shared
/// key of 32 bytes or more, named by `psk_id`. No option is stored: `open` needs the same ones.
#[pyfunction]
#[pyo3(
    signature = (
        key, plaintext, *, info=Bytes::EMPTY, aad=Bytes::EMPTY, psk=None, psk_id=Bytes::EMPTY,
        kdf=KDF, aead=AEAD
    ),
    text_signature = "(key, plaintext, *, info=b'', aad=b'', psk=None, psk_id=b'', \
                      kdf='HKDF-SHA256', aead='AES-256-GCM')"
)]
pub fn seal<'py>(
    py: Python<'py>,
    key: Instance<'_, EncapsulationKey>,
    plaintext: Bytes<'_, '_>,
    info: Bytes<'_, '_>,
    aad: Bytes<'_, '_>,
    psk: Option<Bytes<'_, '_>>,
    psk_id: Bytes<'_, '_>,
    kdf: Text<'_>,
    aead: Text<'_>,
) -> PyBytesResult<'py> {
    let options = options(&info, psk.as_deref(), &psk_id, kdf, aead)?;
    let (Instance(EncapsulationKey(key)), plaintext, aad) = (key, &*plaintext, &*aad);
    let len = guard(|| hpke::sealed_len(key.algorithm(), plaintext.len()))?;
    bytes_filled_by(py, len, true, |out| {
        hpke::seal_into(key, plaintext, aad, &options, out)
    })
}

/// Decrypts what `seal` made with the same options, or raises DecryptionFailed.
#[pyfunction]
#[pyo3(
    signature = (
        key, sealed, *, info=Bytes::EMPTY, aad=Bytes::EMPTY, psk=None, psk_id=Bytes::EMPTY,
        kdf=KDF, aead=AEAD
    ),
    text_signature = "(key, sealed, *, info=b'', aad=b'', psk=None, psk_id=b'', \
                      kdf='HKDF-SHA256', aead='AES-256-GCM')"
)]
pub fn open<'py>(
    py: Python<'py>,
    key: Instance<'_, DecapsulationKey>,
    sealed: Bytes<'_, '_>,
    info: Bytes<'_, '_>,
    aad: Bytes<'_, '_>,
    psk: Option<Bytes<'_, '_>>,
    psk_id: Bytes<'_, '_>,
    kdf: Text<'_>,
    aead: Text<'_>,
) -> PyBytesResult<'py> {
    let options = options(&info, psk.as_deref(), &psk_id, kdf, aead)?;
    let (Instance(DecapsulationKey(key)), sealed, aad) = (key, &*sealed, &*aad);
    let len = guard(|| hpke::opened_len(key.algorithm(), sealed.len()))?;
    bytes_filled_by(py, len, true, |out| {
        hpke::open_into(key, sealed, aad, &options, out)
    })
}

/// Encrypts a sequence of messages to `key` under one encapsulated key, `enc`.
///
/// The options are those of `seal`.
#[pyclass(module = "pqhybrid.hpke", frozen)]
pub struct Sender(Shared<hpke::Sender>);

#[pymethods]
impl Sender {
    #[new]
    #[pyo3(
        signature = (key, *, info=Bytes::EMPTY, psk=None, psk_id=Bytes::EMPTY, kdf=KDF, aead=AEAD),
        text_signature = "(key, *, info=b'', psk=None, psk_id=b'', \
                          kdf='HKDF-SHA256', aead='AES-256-GCM')"
    )]
    fn new(
        py: Python<'_>,
        key: Instance<'_, EncapsulationKey>,
        info: Bytes<'_, '_>,
        psk: Option<Bytes<'_, '_>>,
        psk_id: Bytes<'_, '_>,
        kdf: Text<'_>,
        aead: Text<'_>,
    ) -> PyResult<Self> {
        let options = options(&info, psk.as_deref(), &psk_id, kdf, aead)?;
        let Instance(EncapsulationKey(key)) = key;
        detached(py, || hpke::Sender::new(key, &options)).map(|sender| Self(Shared::new(sender)))
    }

    /// The encapsulated key, which the recipient needs first.
    #[getter]
    fn enc<'py>(&self, py: Python<'py>) -> PyBytesResult<'py> {
        Ok(bytes(py, self.0.lock(py).enc()))
    }

    /// Encrypts the next message.
    #[pyo3(
        signature = (plaintext, aad=Bytes::EMPTY),
        text_signature = "($self, plaintext, aad=b'')"
    )]
    fn seal<'py>(
        &self,
        py: Python<'py>,
        plaintext: Bytes<'_, '_>,
        aad: Bytes<'_, '_>,
    ) -> PyBytesResult<'py> {
        let (sender, plaintext, aad) = (&mut *self.0.lock(py), &*plaintext, &*aad);
        let len = plaintext.len() + TAG_LEN;
        bytes_filled_by(py, len, len >= BULK_LEN, |out| {
            sender.seal_into(plaintext, aad, out)
        })
    }

    /// Derives `length` secret bytes. The recipient gets the same from the same `context`.
    fn export<'py>(
        &self,
        py: Python<'py>,
        context: Bytes<'_, '_>,
        length: Length,
    ) -> PyBytesResult<'py> {
        let sender = self.0.lock(py);
        Ok(bytes(py, guard(|| sender.export(&context, length.0))?))
    }
}

/// Decrypts a sender's messages, in the order that they were sealed.
///
/// `enc` and the options are the sender's. Wrong ones show only when a message fails to open.
#[pyclass(module = "pqhybrid.hpke", frozen)]
pub struct Recipient(Shared<hpke::Recipient>);

#[pymethods]
impl Recipient {
    #[new]
    #[pyo3(
        signature = (
            key, enc, *, info=Bytes::EMPTY, psk=None, psk_id=Bytes::EMPTY, kdf=KDF, aead=AEAD
        ),
        text_signature = "(key, enc, *, info=b'', psk=None, psk_id=b'', \
                          kdf='HKDF-SHA256', aead='AES-256-GCM')"
    )]
    fn new(
        py: Python<'_>,
        key: Instance<'_, DecapsulationKey>,
        enc: Bytes<'_, '_>,
        info: Bytes<'_, '_>,
        psk: Option<Bytes<'_, '_>>,
        psk_id: Bytes<'_, '_>,
        kdf: Text<'_>,
        aead: Text<'_>,
    ) -> PyResult<Self> {
        let options = options(&info, psk.as_deref(), &psk_id, kdf, aead)?;
        let (Instance(DecapsulationKey(key)), enc) = (key, &*enc);
        let recipient = detached(py, || hpke::Recipient::new(key, enc, &options))?;
        Ok(Self(Shared::new(recipient)))
    }

    /// Decrypts the next message, or raises DecryptionFailed.
    #[pyo3(
        signature = (ciphertext, aad=Bytes::EMPTY),
        text_signature = "($self, ciphertext, aad=b'')"
    )]
    fn open<'py>(
        &self,
        py: Python<'py>,
        ciphertext: Bytes<'_, '_>,
        aad: Bytes<'_, '_>,
    ) -> PyBytesResult<'py> {
        let (recipient, ciphertext, aad) = (&mut *self.0.lock(py), &*ciphertext, &*aad);
        let len = ciphertext.len().saturating_sub(TAG_LEN);
        bytes_filled_by(py, len, len >= BULK_LEN, |out| {
            recipient.open_into(ciphertext, aad, out)
        })
    }

    /// Derives `length` secret bytes. The sender gets the same from the same `context`.
    fn export<'py>(
        &self,
        py: Python<'py>,
        context: Bytes<'_, '_>,
        length: Length,
    ) -> PyBytesResult<'py> {
        let recipient = self.0.lock(py);
        Ok(bytes(py, guard(|| recipient.export(&context, length.0))?))
    }
}
