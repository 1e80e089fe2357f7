//! Signatures.

use pyo3::prelude::*;

use crate::algorithm::{Algorithm, Name, is_slow};
use crate::convert::{Bytes, BytesOrText, PyBytesResult, bytes};
use crate::error::{detached, detached_if, guard, unpicklable};
use crate::key::{private_key_class, public_key_class};
use crate::stream::{Signer, Verifier};

private_key_class! {
    /// The private key of a signature algorithm.
    SigningKey, VerifyingKey, {
        /// Signs `message`.
        ///
        /// A `context` of up to 255 bytes names the signature's purpose, and the verifier must give
        /// the same. An algorithm without contexts refuses one that is not empty.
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
            let slow = is_slow(self.0.algorithm(), message.len());
            Ok(bytes(py, detached_if(slow, py, || self.0.sign(message, context))?))
        }

        /// Signs the hash of a message. Only ECDSA and RSA can.
        fn sign_digest<'py>(&self, py: Python<'py>, digest: Bytes<'_, '_>) -> PyBytesResult<'py> {
            let (digest, slow) = (&*digest, is_slow(self.0.algorithm(), 0));
            Ok(bytes(py, detached_if(slow, py, || self.0.sign_digest(digest))?))
        }

        /// Starts to sign a message that arrives in pieces.
        #[pyo3(signature = (context=Bytes::EMPTY), text_signature = "($self, context=b'')")]
        fn signer(&self, context: Bytes<'_, '_>) -> PyResult<Signer> {
            guard(|| self.0.signer(&context)).map(Signer::from)
        }

        /// A private key file for OpenSSH, unencrypted.
        fn to_openssh<'py>(&self, py: Python<'py>) -> PyBytesResult<'py> {
            Ok(bytes(py, guard(|| self.0.to_openssh())?))
        }

        /// `to_openssh` under a password, which must not be empty.
        fn to_encrypted_openssh<'py>(
            &self,
            py: Python<'py>,
            password: BytesOrText<'_, '_>,
        ) -> PyBytesResult<'py> {
            let password = &*password;
            Ok(bytes(py, detached(py, || self.0.to_encrypted_openssh(password))?))
        }
    }
}

public_key_class! {
    /// The public key of a signature algorithm.
    VerifyingKey, {
        /// Returns None if this key signed `message` under `context`, or raises InvalidSignature.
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
        ) -> PyResult<()> {
            let (message, signature, context) = (&*message, &*signature, &*context);
            let slow = is_slow(self.0.algorithm(), message.len());
            detached_if(slow, py, || self.0.verify(message, signature, context))
        }

        /// Verifies against the hash of a message. Only ECDSA and RSA can.
        fn verify_digest(
            &self,
            py: Python<'_>,
            digest: Bytes<'_, '_>,
            signature: Bytes<'_, '_>,
        ) -> PyResult<()> {
            let (digest, signature) = (&*digest, &*signature);
            let slow = is_slow(self.0.algorithm(), 0);
            detached_if(slow, py, || self.0.verify_digest(digest, signature))
        }

        /// Starts to verify a message that arrives in pieces.
        #[pyo3(signature = (context=Bytes::EMPTY), text_signature = "($self, context=b'')")]
        fn verifier(&self, context: Bytes<'_, '_>) -> PyResult<Verifier> {
            guard(|| self.0.verifier(&context)).map(Verifier::from)
        }

        /// The line for `authorized_keys`. Raises Unsupported if OpenSSH lacks the algorithm.
        fn to_openssh<'py>(&self, py: Python<'py>) -> PyBytesResult<'py> {
            Ok(bytes(py, guard(|| self.0.to_openssh())?))
        }
    }
}

/// Rewrites an ECDSA signature in DER as r and s at fixed width, for JOSE and WebCrypto.
#[pyfunction]
pub fn der_to_p1363<'py>(
    py: Python<'py>,
    name: Name<'_>,
    signature: Bytes<'_, '_>,
) -> PyBytesResult<'py> {
    let convert = || pqhybrid::ecdsa::der_to_p1363(pqhybrid::Algorithm::find(name.0)?, &signature);
    Ok(bytes(py, guard(convert)?))
}

/// Rewrites r and s at fixed width as an ECDSA signature in DER.
#[pyfunction]
pub fn p1363_to_der<'py>(
    py: Python<'py>,
    name: Name<'_>,
    signature: Bytes<'_, '_>,
) -> PyBytesResult<'py> {
    let convert = || pqhybrid::ecdsa::p1363_to_der(pqhybrid::Algorithm::find(name.0)?, &signature);
    Ok(bytes(py, guard(convert)?))
}
