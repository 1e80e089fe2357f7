//! Arguments and results. A wrong type raises `InvalidType`, so that it too is a `pqhybrid.Error`.

use std::ops::Deref;

use pyo3::PyClass;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pyclass::boolean_struct::True;
use pyo3::types::{PyByteArray, PyBytes, PyMemoryView, PyString};

use crate::error::{detached_if, invalid_input, wrong_type};

/// From this many bytes, hashing or encrypting takes long enough to release the GIL for.
pub const BULK_LEN: usize = 8 * 1024;

/// A bytes-like argument that cannot change during the call.
///
/// Only `bytes` is borrowed. Ed25519 reads a message twice, and one that another thread or process
/// changes in between leaks the key. Even a read-only view may look at memory that changes.
pub enum Bytes<'a, 'py> {
    Borrowed(&'a [u8]),
    Copied(PrivateCopy<'py>),
}

/// A `bytearray` that no Python code has a reference to, wiped when dropped. The stable ABI of
/// Python 3.10 has no buffer protocol, and this takes a buffer's contents in a single copy.
pub struct PrivateCopy<'py>(Bound<'py, PyByteArray>);

impl Drop for PrivateCopy<'_> {
    fn drop(&mut self) {
        // SAFETY: nobody else can reach the array, and `&mut self` ends all borrows of it.
        // The compiler must keep the stores, since the interpreter owns the memory.
        unsafe { self.0.as_bytes_mut() }.fill(0);
    }
}

impl Bytes<'_, '_> {
    pub const EMPTY: Self = Self::Borrowed(&[]);
}

impl Deref for Bytes<'_, '_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Borrowed(bytes) => bytes,
            // SAFETY: nobody else can reach the array, so nothing resizes or changes it.
            Self::Copied(copy) => unsafe { copy.0.as_bytes() },
        }
    }
}

impl<'a, 'py> FromPyObject<'a, 'py> for Bytes<'a, 'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        if let Ok(bytes) = <&[u8]>::extract(object) {
            return Ok(Self::Borrowed(bytes));
        }
        // The view comes first because bytearray() would also take a number or a list.
        let view = PyMemoryView::from(&object).map_err(|error| {
            if error.is_instance_of::<PyTypeError>(object.py()) {
                wrong_type("a bytes-like object", &object)
            } else {
                invalid_input(&error.value(object.py()).to_string())
            }
        })?;
        Ok(Self::Copied(PrivateCopy(PyByteArray::from(&view)?)))
    }
}

/// A `str` argument.
pub struct Text<'a>(pub &'a str);

impl<'a> FromPyObject<'a, '_> for Text<'a> {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, '_, PyAny>) -> PyResult<Self> {
        if !object.is_instance_of::<PyString>() {
            return Err(wrong_type("str", &object));
        }
        // Python's own error would carry the text, which may be a password.
        object
            .extract()
            .map(Self)
            .map_err(|_| invalid_input("the text holds a surrogate, which UTF-8 cannot encode"))
    }
}

/// A file's contents or a password: bytes, or a `str` that stands for its UTF-8.
pub struct BytesOrText<'a, 'py>(Bytes<'a, 'py>);

impl Deref for BytesOrText<'_, '_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl<'a, 'py> FromPyObject<'a, 'py> for BytesOrText<'a, 'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        if object.is_instance_of::<PyString>() {
            Ok(Self(Bytes::Borrowed(Text::extract(object)?.0.as_bytes())))
        } else {
            Bytes::extract(object).map(Self)
        }
    }
}

/// A key's fingerprint: its bytes, or a `str` of them in hex. The core checks the length.
pub struct Fingerprint(pub Vec<u8>);

impl FromPyObject<'_, '_> for Fingerprint {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if !object.is_instance_of::<PyString>() {
            return Ok(Self(Bytes::extract(object)?.to_vec()));
        }
        let class = object.py().get_type::<PyBytes>();
        let decoded = class
            .call_method1("fromhex", (object,))
            .map_err(|_| invalid_input("a fingerprint in text is 64 hex digits"))?;
        decoded.extract().map(Self)
    }
}

/// A count of bytes.
pub struct Length(pub usize);

impl FromPyObject<'_, '_> for Length {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        object.extract().map(Self).map_err(|error: PyErr| {
            if error.is_instance_of::<PyTypeError>(object.py()) {
                wrong_type("int", &object)
            } else {
                invalid_input("the length is negative or far too large")
            }
        })
    }
}

/// A `bool` argument. Nothing else stands for one, since the text "false" is true.
pub struct Flag(pub bool);

impl FromPyObject<'_, '_> for Flag {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let flag = object.extract().map(Self);
        flag.map_err(|_: PyErr| wrong_type("bool", &object))
    }
}

/// An instance of one of our classes.
pub struct Instance<'a, T>(pub &'a T);

impl<'a, T: PyClass<Frozen = True> + Sync> FromPyObject<'a, '_> for Instance<'a, T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, '_, PyAny>) -> PyResult<Self> {
        match object.cast::<T>() {
            Ok(instance) => Ok(Self(instance.get())),
            Err(_) => Err(wrong_type(<T as PyClass>::NAME, &object)),
        }
    }
}

pub type PyBytesResult<'py> = PyResult<Bound<'py, PyBytes>>;

/// Copies a result into `bytes`. Dropping `value` then wipes it, if it is a secret.
pub fn bytes(py: Python<'_>, value: impl AsRef<[u8]>) -> Bound<'_, PyBytes> {
    PyBytes::new(py, value.as_ref())
}

/// Has the core write bulk output straight into a new `bytes`, so that it is never copied.
/// `len` is the exact length, from the core's function for it.
pub fn bytes_filled_by(
    py: Python<'_>,
    len: usize,
    slow: bool,
    fill: impl FnOnce(&mut [u8]) -> pqhybrid::Result<usize> + Send,
) -> PyBytesResult<'_> {
    PyBytes::new_with(py, len, |out| {
        detached_if(slow, py, || {
            assert_eq!(fill(out)?, len, "the core announced another length");
            Ok(())
        })
    })
}
