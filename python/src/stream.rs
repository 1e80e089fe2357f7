//! Signing and verifying a message that arrives in pieces.

use pyo3::prelude::*;

use crate::convert::{BULK_LEN, Bytes, PyBytesResult, bytes};
use crate::entry::KeyringEntry;
use crate::error::{detached, detached_if, invalid_input};
use crate::shared::Shared;

/// The state of a stream, until it is finished.
struct Stream<T>(Shared<Option<T>>);

impl<T: Send> Stream<T> {
    fn new(state: T) -> Self {
        Self(Shared::new(Some(state)))
    }

    fn update(&self, py: Python<'_>, chunk: &[u8], absorb: fn(&mut T, &[u8])) -> PyResult<()> {
        let mut slot = self.0.lock(py);
        let state = slot.as_mut().ok_or_else(finished)?;
        detached_if(chunk.len() >= BULK_LEN, py, || {
            absorb(state, chunk);
            Ok(())
        })
        // After a panic, nobody knows how much of the chunk went in.
        .inspect_err(|_| *slot = None)
    }

    fn take(&self, py: Python<'_>) -> PyResult<T> {
        self.0.lock(py).take().ok_or_else(finished)
    }
}

fn finished() -> PyErr {
    invalid_input("this stream is finished; start a new one")
}

/// A signature in the making, from `SigningKey.signer`.
#[pyclass(module = "pqhybrid", frozen)]
pub struct Signer(Stream<pqhybrid::Signer>);

impl From<pqhybrid::Signer> for Signer {
    fn from(signer: pqhybrid::Signer) -> Self {
        Self(Stream::new(signer))
    }
}

#[pymethods]
impl Signer {
    /// Adds the next piece of the message.
    fn update(&self, py: Python<'_>, chunk: Bytes<'_, '_>) -> PyResult<()> {
        self.0.update(py, &chunk, pqhybrid::Signer::update)
    }

    /// The ordinary signature of all the pieces. This ends the stream.
    fn finish<'py>(&self, py: Python<'py>) -> PyBytesResult<'py> {
        let signer = self.0.take(py)?;
        Ok(bytes(py, detached(py, || signer.finish())?))
    }
}

/// A verification in the making, from `VerifyingKey.verifier`.
#[pyclass(module = "pqhybrid", frozen)]
pub struct Verifier(Stream<pqhybrid::Verifier>);

impl From<pqhybrid::Verifier> for Verifier {
    fn from(verifier: pqhybrid::Verifier) -> Self {
        Self(Stream::new(verifier))
    }
}

#[pymethods]
impl Verifier {
    /// Adds the next piece of the message.
    fn update(&self, py: Python<'_>, chunk: Bytes<'_, '_>) -> PyResult<()> {
        self.0.update(py, &chunk, pqhybrid::Verifier::update)
    }

    /// Returns None, or raises InvalidSignature. This ends the stream.
    fn verify(&self, py: Python<'_>, signature: Bytes<'_, '_>) -> PyResult<()> {
        let (verifier, signature) = (self.0.take(py)?, &*signature);
        detached(py, || verifier.verify(signature))
    }
}

/// A verification in the making against every key of a ring, from `Keyring.verifier`.
#[pyclass(module = "pqhybrid", frozen)]
pub struct KeyringVerifier(Stream<pqhybrid::KeyringVerifier>);

impl From<pqhybrid::KeyringVerifier> for KeyringVerifier {
    fn from(verifier: pqhybrid::KeyringVerifier) -> Self {
        Self(Stream::new(verifier))
    }
}

#[pymethods]
impl KeyringVerifier {
    /// Adds the next piece of the message.
    fn update(&self, py: Python<'_>, chunk: Bytes<'_, '_>) -> PyResult<()> {
        self.0.update(py, &chunk, pqhybrid::KeyringVerifier::update)
    }

    /// The key that made the signature, or the error of `Keyring.verify`. This ends the stream.
    ///
    /// Raises Unsupported if the signature could be by a key that cannot stream.
    fn verify(&self, py: Python<'_>, signature: Bytes<'_, '_>) -> PyResult<KeyringEntry> {
        let (verifier, signature) = (self.0.take(py)?, &*signature);
        detached(py, || verifier.verify(signature)).map(KeyringEntry)
    }
}
