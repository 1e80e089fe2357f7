//! The registry.

use pqhybrid::Kind;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::convert::Text;
use crate::error::guard;

/// A row of the registry. It compares equal to its name, and goes wherever a name does.
#[pyclass(module = "pqhybrid", frozen)]
pub struct Algorithm(pub &'static pqhybrid::Algorithm);

#[pymethods]
impl Algorithm {
    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    #[getter]
    fn aliases<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.aliases())
    }

    /// "kem", "signature" or "agreement".
    #[getter]
    fn kind(&self) -> &'static str {
        self.0.kind().name()
    }

    /// "standard", "draft" or "legacy".
    #[getter]
    fn status(&self) -> &'static str {
        self.0.status().name()
    }

    #[getter]
    fn oid(&self) -> Option<&'static str> {
        self.0.oid()
    }

    #[getter]
    fn tls_code_point(&self) -> Option<u16> {
        self.0.tls_code_point()
    }

    #[getter]
    fn hpke_id(&self) -> Option<u16> {
        self.0.hpke_id()
    }

    #[getter]
    fn nist_category(&self) -> Option<u8> {
        self.0.nist_category()
    }

    #[getter]
    fn post_quantum(&self) -> bool {
        self.0.is_post_quantum()
    }

    #[getter]
    fn hybrid(&self) -> bool {
        self.0.is_hybrid()
    }

    /// Whether its secret is safe only inside a TLS handshake. Such keys have no key files.
    #[getter]
    fn tls_only(&self) -> bool {
        self.0.is_tls_only()
    }

    #[getter]
    fn takes_context(&self) -> bool {
        self.0.takes_context()
    }

    #[getter]
    fn can_stream(&self) -> bool {
        self.0.can_stream()
    }

    #[getter]
    fn public_key_len(&self) -> usize {
        self.0.public_key_len()
    }

    #[getter]
    fn private_key_len(&self) -> Option<usize> {
        self.0.private_key_len()
    }

    #[getter]
    fn max_signature_len(&self) -> Option<usize> {
        self.0.max_signature_len()
    }

    #[getter]
    fn ciphertext_len(&self) -> Option<usize> {
        self.0.ciphertext_len()
    }

    #[getter]
    fn shared_secret_len(&self) -> Option<usize> {
        self.0.shared_secret_len()
    }

    fn __eq__(&self, other: Name<'_>) -> bool {
        self.0.name() == other.0
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        PyString::new(py, self.0.name()).hash()
    }

    fn __str__(&self) -> &'static str {
        self.0.name()
    }

    fn __repr__(&self) -> String {
        format!("pqhybrid.algorithm('{}')", self.0.name())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (&'static str,))> {
        Ok((py.import("pqhybrid")?.getattr("algorithm")?, (self.name(),)))
    }
}

/// An argument that names an algorithm: a `str` or an [`Algorithm`].
pub struct Name<'a>(pub &'a str);

impl<'a> FromPyObject<'a, '_> for Name<'a> {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, '_, PyAny>) -> PyResult<Self> {
        match object.cast::<Algorithm>() {
            Ok(algorithm) => Ok(Self(algorithm.get().name())),
            Err(_) => Ok(Self(Text::extract(object)?.0)),
        }
    }
}

/// Every algorithm, or those of one kind: "kem", "signature" or "agreement".
#[pyfunction]
#[pyo3(signature = (kind=None))]
pub fn algorithms(kind: Option<Text<'_>>) -> PyResult<Vec<Algorithm>> {
    let kind: Option<Kind> = guard(|| kind.map(|kind| kind.0.parse()).transpose())?;
    Ok(pqhybrid::Algorithm::all()
        .iter()
        .filter(|algorithm| kind.is_none_or(|kind| algorithm.kind() == kind))
        .map(Algorithm)
        .collect())
}

/// Finds an algorithm by its name in any letter case, an alias or a dotted OID.
#[pyfunction]
pub fn algorithm(name: Name<'_>) -> PyResult<Algorithm> {
    guard(|| pqhybrid::Algorithm::find(name.0)).map(Algorithm)
}
