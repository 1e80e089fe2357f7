//! Diffie-Hellman key agreement.

use pyo3::prelude::*;

use crate::algorithm::{Algorithm, Name, is_slow};
use crate::convert::{Bytes, BytesOrText, Instance, PyBytesResult, bytes};
use crate::error::{detached, detached_if, guard, unpicklable};
use crate::key::{private_key_class, public_key_class};

private_key_class! {
    /// The private key of a Diffie-Hellman algorithm.
    AgreementKey, AgreementPublicKey, {
        /// The raw shared secret. Pass it through a key derivation function before use.
        fn agree<'py>(
            &self,
            py: Python<'py>,
            peer: Instance<'_, AgreementPublicKey>,
        ) -> PyBytesResult<'py> {
            let (Instance(peer), slow) = (peer, is_slow(self.0.algorithm(), 0));
            Ok(bytes(py, detached_if(slow, py, || self.0.agree(&peer.0))?))
        }
    }
}

public_key_class! {
    /// The public key of a Diffie-Hellman algorithm.
    AgreementPublicKey, {}
}
