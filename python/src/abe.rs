//! Attribute-based encryption.

use pqhybrid::abe;
use pyo3::prelude::*;
use pyo3::types::PyMapping;

use crate::convert::{Bytes, BytesOrText, PyBytesResult, Text, bytes, bytes_filled_by};
use crate::error::{detached, guard, unpicklable, wrong_type};

/// A mapping of labels to values, each `str` or bytes.
pub struct Attributes(Vec<(Vec<u8>, Vec<u8>)>);

impl FromPyObject<'_, '_> for Attributes {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let mapping = object
            .cast::<PyMapping>()
            .map_err(|_| wrong_type("a mapping of labels to values", &object))?;
        let pairs = mapping.items()?.iter().map(|item| {
            let (label, value): (BytesOrText<'_, '_>, BytesOrText<'_, '_>) = item.extract()?;
            Ok((label.to_vec(), value.to_vec()))
        });
        pairs.collect::<PyResult<_>>().map(Self)
    }
}

/// A formula over attributes, such as `country: NL or (region: EU and not tier: dev)`.
#[pyclass(module = "pqhybrid.abe", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub struct Policy(abe::Policy);

#[pymethods]
impl Policy {
    /// Reads a formula. Raises InvalidPolicy, with the column and the cause.
    #[staticmethod]
    fn parse(text: Text<'_>) -> PyResult<Self> {
        guard(|| abe::Policy::parse(text.0)).map(Self)
    }

    /// The policy that a ciphertext claims. Only decryption authenticates it.
    #[staticmethod]
    fn from_ciphertext(ciphertext: Bytes<'_, '_>) -> PyResult<Self> {
        guard(|| abe::Policy::from_ciphertext(&ciphertext)).map(Self)
    }

    /// Whether a key with these attributes, a mapping of labels to values, could decrypt.
    fn is_satisfied_by(&self, attributes: Attributes) -> PyResult<bool> {
        guard(|| self.0.is_satisfied_by(attributes.0))
    }

    fn __str__(&self) -> PyResult<String> {
        guard(|| Ok(self.0.to_string()))
    }

    fn __repr__(&self) -> PyResult<String> {
        Ok(format!("<pqhybrid.abe.Policy {}>", self.__str__()?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.get_type::<Self>().getattr("parse")?, (self.__str__()?,)))
    }
}

/// An argument that is a [`Policy`] or its text.
pub struct PolicyOrText(abe::Policy);

impl FromPyObject<'_, '_> for PolicyOrText {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match object.cast::<Policy>() {
            Ok(policy) => Ok(Self(policy.get().0.clone())),
            Err(_) => Ok(Self(Policy::parse(Text::extract(object)?)?.0)),
        }
    }
}

/// The public key of an authority. It encrypts under any policy.
#[pyclass(module = "pqhybrid.abe", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub struct PublicKey(abe::PublicKey);

#[pymethods]
impl PublicKey {
    /// Reads what `to_bytes` wrote, and checks it.
    #[staticmethod]
    fn from_bytes(py: Python<'_>, data: Bytes<'_, '_>) -> PyResult<Self> {
        let data = &*data;
        detached(py, || abe::PublicKey::from_bytes(data)).map(Self)
    }

    /// The key, for storing or sending.
    fn to_bytes<'py>(&self, py: Python<'py>) -> PyBytesResult<'py> {
        Ok(bytes(py, guard(|| Ok(self.0.to_bytes()))?))
    }

    /// Encrypts for the keys that satisfy `policy`, which anyone can read from the result.
    fn encrypt<'py>(
        &self,
        py: Python<'py>,
        policy: PolicyOrText,
        plaintext: Bytes<'_, '_>,
    ) -> PyBytesResult<'py> {
        let (policy, plaintext) = (&policy.0, &*plaintext);
        let len = guard(|| abe::ciphertext_len(policy, plaintext.len()))?;
        bytes_filled_by(py, len, true, |out| {
            self.0.encrypt_into(policy, plaintext, out)
        })
    }

    fn __repr__(&self) -> &'static str {
        "<pqhybrid.abe.PublicKey>"
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let from_bytes = py.get_type::<Self>().getattr("from_bytes")?;
        let arguments = (self.to_bytes(py)?,);
        Ok((from_bytes, arguments).into_pyobject(py)?.into_any())
    }
}

/// The secret of an authority. It issues attribute keys, and so can read everything.
#[pyclass(module = "pqhybrid.abe", frozen)]
pub struct MasterKey(abe::MasterKey);

#[pymethods]
impl MasterKey {
    /// Reads what `to_bytes` wrote, and checks it.
    #[staticmethod]
    fn from_bytes(py: Python<'_>, data: Bytes<'_, '_>) -> PyResult<Self> {
        let data = &*data;
        detached(py, || abe::MasterKey::from_bytes(data)).map(Self)
    }

    /// The key, unencrypted.
    fn to_bytes<'py>(&self, py: Python<'py>) -> PyBytesResult<'py> {
        Ok(bytes(py, guard(|| Ok(self.0.to_bytes()))?))
    }

    /// A key for the holder of these attributes, a mapping of labels to values.
    fn issue(&self, py: Python<'_>, attributes: Attributes) -> PyResult<AttributeKey> {
        detached(py, || self.0.issue(attributes.0)).map(AttributeKey)
    }

    fn __repr__(&self) -> &'static str {
        "<pqhybrid.abe.MasterKey>"
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(unpicklable("MasterKey"))
    }

    fn __copy__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        slf
    }
}

/// Decrypts what was encrypted under a policy that its attributes satisfy.
#[pyclass(module = "pqhybrid.abe", frozen)]
pub struct AttributeKey(abe::AttributeKey);

#[pymethods]
impl AttributeKey {
    /// Reads what `to_bytes` wrote, and checks it.
    #[staticmethod]
    fn from_bytes(py: Python<'_>, data: Bytes<'_, '_>) -> PyResult<Self> {
        let data = &*data;
        detached(py, || abe::AttributeKey::from_bytes(data)).map(Self)
    }

    /// The key, unencrypted.
    fn to_bytes<'py>(&self, py: Python<'py>) -> PyBytesResult<'py> {
        Ok(bytes(py, guard(|| Ok(self.0.to_bytes()))?))
    }

    /// The plaintext. Every failure raises DecryptionFailed.
    fn decrypt<'py>(&self, py: Python<'py>, ciphertext: Bytes<'_, '_>) -> PyBytesResult<'py> {
        let ciphertext = &*ciphertext;
        let len = guard(|| abe::plaintext_len(ciphertext))?;
        bytes_filled_by(py, len, true, |out| self.0.decrypt_into(ciphertext, out))
    }

    /// Whether the key's attributes satisfy the ciphertext's policy. It decrypts nothing.
    fn can_decrypt(&self, ciphertext: Bytes<'_, '_>) -> PyResult<bool> {
        guard(|| self.0.can_decrypt(&ciphertext))
    }

    /// Whether a stored ciphertext must be encrypted again. It returns no plaintext.
    fn audit<'py>(
        &self,
        py: Python<'py>,
        ciphertext: Bytes<'_, '_>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let ciphertext = &*ciphertext;
        let verdict = detached(py, || self.0.audit(ciphertext))?;
        py.import("pqhybrid.abe")?
            .call_method1("Audit", (verdict.name(),))
    }

    fn __repr__(&self) -> &'static str {
        "<pqhybrid.abe.AttributeKey>"
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(unpicklable("AttributeKey"))
    }

    fn __copy__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        slf
    }
}

/// A new public key, and the master key that goes with it.
#[pyfunction]
pub fn setup(py: Python<'_>) -> PyResult<(PublicKey, MasterKey)> {
    let (public, master) = detached(py, abe::setup)?;
    Ok((PublicKey(public), MasterKey(master)))
}
