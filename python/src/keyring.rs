//! The keyring.

use pyo3::prelude::*;

use crate::convert::{Bytes, BytesOrText, Instance, PyBytesResult, Text, bytes, bytes_filled_by};
use crate::entry::KeyringEntry;
use crate::error::{detached, guard, unpicklable, wrong_type};
use crate::kem::{DecapsulationKey, EncapsulationKey};
use crate::policy::Policy;
use crate::signature::{SigningKey, VerifyingKey};
use crate::stream::KeyringVerifier;

/// Signing and encryption keys under a policy. Every change returns a new ring.
///
/// In each of the two roles one key, the primary, signs or seals. The others verify or open.
/// `Keyring(policy)` is an empty ring, for keys that exist already.
#[pyclass(module = "pqhybrid", frozen)]
pub struct Keyring(pqhybrid::Keyring);

#[pymethods]
impl Keyring {
    #[new]
    fn new(policy: Instance<'_, Policy>) -> PyResult<Self> {
        let Instance(Policy(policy)) = policy;
        guard(|| Ok(Self(pqhybrid::Keyring::new(policy))))
    }

    /// A ring with a new primary key for each role of the policy.
    #[staticmethod]
    fn generate(py: Python<'_>, policy: Instance<'_, Policy>) -> PyResult<Self> {
        let Instance(Policy(policy)) = policy;
        detached(py, || pqhybrid::Keyring::generate(policy)).map(Self)
    }

    /// Reads a keyring file. Keys that the policy has dropped load too, and do nothing.
    #[staticmethod]
    #[pyo3(signature = (data, policy, password=None))]
    fn parse(
        py: Python<'_>,
        data: BytesOrText<'_, '_>,
        policy: Instance<'_, Policy>,
        password: Option<BytesOrText<'_, '_>>,
    ) -> PyResult<Self> {
        let (data, Instance(Policy(policy)), password) = (&*data, policy, password.as_deref());
        detached(py, || pqhybrid::Keyring::parse(data, policy, password)).map(Self)
    }

    /// The fingerprint of the key that `sealed` names. Only `open` authenticates it.
    #[staticmethod]
    fn sealed_fingerprint<'py>(py: Python<'py>, sealed: Bytes<'_, '_>) -> PyBytesResult<'py> {
        Ok(bytes(
            py,
            guard(|| pqhybrid::Keyring::sealed_fingerprint(&sealed))?,
        ))
    }

    /// The keyring file, with its private keys unencrypted.
    fn to_bytes<'py>(&self, py: Python<'py>) -> PyBytesResult<'py> {
        Ok(bytes(py, guard(|| self.0.to_bytes())?))
    }

    /// The keyring file under a password, which must not be empty.
    fn to_encrypted_bytes<'py>(
        &self,
        py: Python<'py>,
        password: BytesOrText<'_, '_>,
    ) -> PyBytesResult<'py> {
        let password = &*password;
        Ok(bytes(
            py,
            detached(py, || self.0.to_encrypted_bytes(password))?,
        ))
    }

    /// The ring without its private keys. It verifies and seals.
    fn public(&self) -> PyResult<Self> {
        guard(|| Ok(Self(self.0.public())))
    }

    /// The policy that the ring applies.
    #[getter]
    fn policy(&self) -> Policy {
        Policy(self.0.policy().clone())
    }

    /// The same keys under another policy.
    fn with_policy(&self, policy: Instance<'_, Policy>) -> PyResult<Self> {
        let Instance(Policy(policy)) = policy;
        guard(|| Ok(Self(self.0.with_policy(policy))))
    }

    /// Every key, oldest first.
    fn keys(&self) -> Vec<KeyringEntry> {
        self.0.keys().iter().cloned().map(KeyringEntry).collect()
    }

    /// The key that signs (kind "signature") or seals (kind "kem").
    fn primary(&self, kind: Text<'_>) -> PyResult<Option<KeyringEntry>> {
        guard(|| Ok(self.0.primary(kind.0.parse()?).cloned().map(KeyringEntry)))
    }

    /// A ring with `key` staged: it verifies and opens, and does not yet sign or seal.
    fn add(&self, key: &Bound<'_, PyAny>) -> PyResult<Self> {
        let ring = if let Ok(key) = key.cast::<SigningKey>() {
            guard(|| self.0.add(key.get().0.clone().into()))
        } else if let Ok(key) = key.cast::<DecapsulationKey>() {
            guard(|| self.0.add(key.get().0.clone().into()))
        } else if let Ok(key) = key.cast::<VerifyingKey>() {
            guard(|| self.0.add_public(key.get().0.clone().into()))
        } else if let Ok(key) = key.cast::<EncapsulationKey>() {
            guard(|| self.0.add_public(key.get().0.clone().into()))
        } else {
            Err(wrong_type("a signature or KEM key", key))
        };
        ring.map(Self)
    }

    /// A ring in which this key is the primary of its role.
    fn promote(&self, fingerprint: Bytes<'_, '_>) -> PyResult<Self> {
        guard(|| self.0.promote(&fingerprint)).map(Self)
    }

    /// A ring without this key, which must not be a primary.
    fn retire(&self, fingerprint: Bytes<'_, '_>) -> PyResult<Self> {
        guard(|| self.0.retire(&fingerprint)).map(Self)
    }

    /// A ring with new primary keys on the policy's algorithms. It keeps the old keys.
    fn rotate(&self, py: Python<'_>) -> PyResult<Self> {
        detached(py, || self.0.rotate()).map(Self)
    }

    /// The standard signature of the primary key.
    #[pyo3(
        signature = (message, context=Bytes::EMPTY),
        text_signature = "($self, message, context=b'')"
    )]
    fn sign<'py>(
        &self,
        py: Python<'py>,
        message: Bytes<'_, '_>,
        context: Bytes<'_, '_>,
    ) -> PyBytesResult<'py> {
        let (message, context) = (&*message, &*context);
        Ok(bytes(py, detached(py, || self.0.sign(message, context))?))
    }

    /// The key that made the signature. Raises InvalidSignature, or PolicyViolation for the
    /// signature of a key that the policy has dropped.
    #[pyo3(
        signature = (message, signature, context=Bytes::EMPTY),
        text_signature = "($self, message, signature, context=b'')"
    )]
    fn verify(
        &self,
        py: Python<'_>,
        message: Bytes<'_, '_>,
        signature: Bytes<'_, '_>,
        context: Bytes<'_, '_>,
    ) -> PyResult<KeyringEntry> {
        let (message, signature, context) = (&*message, &*signature, &*context);
        detached(py, || self.0.verify(message, signature, context).cloned()).map(KeyringEntry)
    }

    /// Starts `verify` on a message that arrives in pieces.
    ///
    /// Keys that cannot stream are not tried. Raises Unsupported if the policy accepts no others.
    #[pyo3(signature = (context=Bytes::EMPTY), text_signature = "($self, context=b'')")]
    fn verifier(&self, context: Bytes<'_, '_>) -> PyResult<KeyringVerifier> {
        guard(|| self.0.verifier(&context)).map(KeyringVerifier::from)
    }

    /// The primary signing key, if the policy lets it sign. For streams.
    fn signing_key(&self) -> PyResult<SigningKey> {
        guard(|| self.0.signing_key()).map(SigningKey)
    }

    /// The keys that the policy lets verify, oldest first.
    fn verifying_keys(&self) -> PyResult<Vec<VerifyingKey>> {
        guard(|| {
            Ok(self
                .0
                .verifying_keys()
                .into_iter()
                .map(VerifyingKey)
                .collect())
        })
    }

    /// Encrypts to the primary key. `open` needs the same `aad`, which is not stored.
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
        let (plaintext, aad) = (&*plaintext, &*aad);
        let len = guard(|| self.0.sealed_len(plaintext.len()))?;
        bytes_filled_by(py, len, true, |out| self.0.seal_into(plaintext, aad, out))
    }

    /// Decrypts with the key that `sealed` names, or raises DecryptionFailed.
    #[pyo3(signature = (sealed, aad=Bytes::EMPTY), text_signature = "($self, sealed, aad=b'')")]
    fn open<'py>(
        &self,
        py: Python<'py>,
        sealed: Bytes<'_, '_>,
        aad: Bytes<'_, '_>,
    ) -> PyBytesResult<'py> {
        let (sealed, aad) = (&*sealed, &*aad);
        let len = guard(|| self.0.opened_len(sealed))?;
        bytes_filled_by(py, len, true, |out| self.0.open_into(sealed, aad, out))
    }

    /// Seals the data again, to the primary key. The plaintext never reaches Python.
    #[pyo3(signature = (sealed, aad=Bytes::EMPTY), text_signature = "($self, sealed, aad=b'')")]
    fn rewrap<'py>(
        &self,
        py: Python<'py>,
        sealed: Bytes<'_, '_>,
        aad: Bytes<'_, '_>,
    ) -> PyBytesResult<'py> {
        let (sealed, aad) = (&*sealed, &*aad);
        let len = guard(|| self.0.rewrapped_len(sealed))?;
        bytes_filled_by(py, len, true, |out| self.0.rewrap_into(sealed, aad, out))
    }

    fn __repr__(&self) -> String {
        format!("<pqhybrid.Keyring of {} keys>", self.0.keys().len())
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(unpicklable("Keyring"))
    }

    fn __copy__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        slf
    }
}
