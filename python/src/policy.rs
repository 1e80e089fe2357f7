//! The algorithm policy.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::algorithm::{Algorithm, Name, Names};
use crate::convert::{BytesOrText, Flag, Text};
use crate::error::guard;

/// Which algorithms a keyring uses, and which it still accepts.
///
/// Those in `use` sign and seal. Those in `accept` only verify and open. With
/// `require_post_quantum`, naming a classical algorithm raises InvalidPolicy.
#[pyclass(module = "pqhybrid", frozen, eq)]
#[derive(PartialEq)]
pub struct Policy(pub pqhybrid::Policy);

#[pymethods]
impl Policy {
    #[new]
    #[pyo3(
        signature = (*, r#use=Names::NONE, accept=Names::NONE, require_post_quantum=Flag(false)),
        text_signature = "(*, use=(), accept=(), require_post_quantum=False)"
    )]
    fn new(r#use: Names, accept: Names, require_post_quantum: Flag) -> PyResult<Self> {
        guard(|| pqhybrid::Policy::new(&r#use.0, &accept.0, require_post_quantum.0)).map(Self)
    }

    /// Reads a policy file, which is TOML. Raises InvalidPolicy, with the line and the cause.
    #[staticmethod]
    fn parse(text: BytesOrText<'_, '_>) -> PyResult<Self> {
        guard(|| pqhybrid::Policy::parse(&*text)).map(Self)
    }

    /// Whether `require_post_quantum` is set.
    #[getter]
    fn requires_post_quantum(&self) -> bool {
        self.0.requires_post_quantum()
    }

    /// The algorithm under `use`, for the kind "signature" or "kem".
    fn algorithm(&self, kind: Text<'_>) -> PyResult<Option<Algorithm>> {
        guard(|| Ok(self.0.algorithm(kind.0.parse()?).map(Algorithm)))
    }

    /// The algorithms under `accept`, for the kind "signature" or "kem".
    fn accepted<'py>(&self, py: Python<'py>, kind: Text<'_>) -> PyResult<Bound<'py, PyTuple>> {
        let accepted = guard(|| Ok(self.0.accepted(kind.0.parse()?)))?;
        PyTuple::new(py, accepted.iter().copied().map(Algorithm))
    }

    /// What keys of this algorithm may do: "use", "accept" or "refuse".
    fn permission(&self, name: Name<'_>) -> PyResult<&'static str> {
        guard(|| Ok(self.0.permission(pqhybrid::Algorithm::find(name.0)?).name()))
    }

    fn __copy__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        slf
    }
}
