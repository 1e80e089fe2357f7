//! State that changes, in an object that Python threads may share.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::sync::MutexExt;

pub struct Shared<T>(Mutex<T>);

impl<T> Shared<T> {
    pub fn new(state: T) -> Self {
        Self(Mutex::new(state))
    }

    /// Waits without the GIL, which the holder of the lock may need before it lets go.
    pub fn lock(&self, py: Python<'_>) -> MutexGuard<'_, T> {
        // Panics are caught inside the lock, so it is never poisoned.
        self.0
            .lock_py_attached(py)
            .unwrap_or_else(PoisonError::into_inner)
    }
}
