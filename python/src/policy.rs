//! The algorithm policy.

use pqhybrid::Kind;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::algorithm::{Algorithm, Name, Names, Role};
use crate::convert::{BytesOrText, Flag};
use crate::error::guard;

/// Which algorithms a keyring uses, and which it still accepts.
///
/// Those in `use` may sign and seal, and new keys get the first of each role. Those in `accept`
/// only verify and open. With `require_post_quantum`, naming a classical algorithm raises
/// InvalidPolicy.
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

    /// The algorithm that new keys get, for the role "signature" or "encryption".
    fn algorithm(&self, kind: Role) -> Option<Algorithm> {
        self.0.algorithm(kind.0).map(Algorithm)
    }

    /// The algorithms under `use`, in order, for the role "signature" or "encryption".
    fn used<'py>(&self, py: Python<'py>, kind: Role) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.used(kind.0).iter().copied().map(Algorithm))
    }

    /// The algorithms under `accept`, for the role "signature" or "encryption".
    fn accepted<'py>(&self, py: Python<'py>, kind: Role) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.accepted(kind.0).iter().copied().map(Algorithm))
    }

    /// What keys of this algorithm may do: "use", "accept" or "refuse".
    fn permission(&self, name: Name<'_>) -> PyResult<&'static str> {
        guard(|| Ok(self.0.permission(pqhybrid::Algorithm::find(name.0)?).name()))
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)> {
        let names = |lists: [&[&'static pqhybrid::Algorithm]; 2]| -> Vec<_> {
            lists.concat().iter().map(|each| each.name()).collect()
        };
        let roles = [Kind::Signature, Kind::Kem];
        let values = PyDict::new(py);
        values.set_item("use", names(roles.map(|role| self.0.used(role))))?;
        values.set_item("accept", names(roles.map(|role| self.0.accepted(role))))?;
        values.set_item("require_post_quantum", self.0.requires_post_quantum())?;
        // A pickle passes arguments only by position.
        let partial = py.import("functools")?.getattr("partial")?;
        let build = partial.call((py.get_type::<Self>(),), Some(&values))?;
        Ok((build, PyTuple::empty(py)))
    }

    fn __copy__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        slf
    }
}
