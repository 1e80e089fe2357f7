//! One key of a keyring.

use pqhybrid::Kind;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::algorithm::Algorithm;
use crate::convert::{PyBytesResult, bytes};
use crate::error::guard;
use crate::kem::EncapsulationKey;
use crate::signature::VerifyingKey;

/// What a keyring tells of one of its keys. Entries that tell the same are equal.
#[pyclass(module = "pqhybrid", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub struct KeyringEntry(pub pqhybrid::KeyringEntry);

#[pymethods]
impl KeyringEntry {
    /// The key's algorithm.
    #[getter]
    fn algorithm(&self) -> Algorithm {
        Algorithm(self.0.algorithm())
    }

    /// One of "primary" (it signs or seals), "staged" (never promoted) or "former".
    #[getter]
    fn state(&self) -> &'static str {
        self.0.state().name()
    }

    /// Whether the ring holds the private key too.
    #[getter]
    fn has_private_key(&self) -> bool {
        self.0.has_private_key()
    }

    /// The note that `Keyring.add` or `Keyring.with_label` put on the key.
    #[getter]
    fn label(&self) -> Option<&str> {
        self.0.label()
    }

    /// The key id that the key had in the JSON Web Key set that it came from.
    #[getter]
    fn kid(&self) -> Option<&str> {
        self.0.kid()
    }

    /// When the key was added to the ring, in UTC. A ring in format 1 does not record it.
    #[getter]
    fn created<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let module = py.import("datetime")?;
        let (class, utc) = (
            module.getattr("datetime")?,
            module.getattr("timezone")?.getattr("utc")?,
        );
        let convert = |seconds| class.call_method1("fromtimestamp", (seconds, utc));
        self.0.created().map(convert).transpose()
    }

    /// The same as `public_key().fingerprint()`.
    fn fingerprint<'py>(&self, py: Python<'py>) -> PyBytesResult<'py> {
        Ok(bytes(py, self.0.fingerprint()))
    }

    /// The public key.
    fn public_key<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let key = self.0.public_key().clone();
        match key.algorithm().kind() {
            Kind::Signature => VerifyingKey(guard(|| key.try_into())?).into_bound_py_any(py),
            _ => EncapsulationKey(guard(|| key.try_into())?).into_bound_py_any(py),
        }
    }

    fn __repr__(&self) -> String {
        format!(
            "<pqhybrid.KeyringEntry {} {}>",
            self.0.algorithm(),
            self.0.state()
        )
    }
}
