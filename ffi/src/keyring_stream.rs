//! Verifying a message that arrives in pieces, under a keyring's policy.

use pqhybrid_export::export;

use crate::boundary::{Index, release};
use crate::keyring::Keyring;
use crate::status::Result;
use crate::stream::Stream;

/// A verification in progress, against the keys of a keyring and under its policy.
pub struct KeyringVerifier {
    ring: Keyring,
    stream: Stream<pqhybrid::KeyringVerifier>,
}

impl KeyringVerifier {
    fn new(ring: &Keyring, verifier: pqhybrid::KeyringVerifier) -> Self {
        Self {
            ring: Keyring(ring.0.clone()),
            stream: Stream::new(verifier),
        }
    }
}

/// Starts pqh_keyring_verify on a message that arrives in pieces. A key is tried only if
/// pqh_alg_can_stream. It is PQH_ERR_UNSUPPORTED if the policy accepts only keys that cannot.
#[export(since = "1.1", detail)]
fn pqh_keyring_verifier_new(ring: &Keyring, ctx: &[u8]) -> Result<KeyringVerifier> {
    Ok(KeyringVerifier::new(ring, ring.0.verifier(ctx)?))
}

/// Starts pqh_keyring_verify_by on a message that arrives in pieces.
#[export(since = "1.1", detail)]
fn pqh_keyring_verifier_new_by(
    ring: &Keyring,
    fingerprint: &[u8],
    ctx: &[u8],
) -> Result<KeyringVerifier> {
    let verifier = ring.0.verifier_by(fingerprint, ctx)?;
    Ok(KeyringVerifier::new(ring, verifier))
}

/// Adds the next piece of the message. After a failure the verifier refuses every call.
#[export(since = "1.1")]
fn pqh_keyring_verifier_update(verifier: &mut KeyringVerifier, data: Result<&[u8]>) -> Result<()> {
    let add = pqhybrid::KeyringVerifier::update;
    verifier.stream.update(data, add)
}

/// Checks `sig` against what was added, once. `index` is as for pqh_keyring_verify. A signature
/// that could be by a key that was not tried is PQH_ERR_UNSUPPORTED. Until this returns PQH_OK, no
/// piece of the message can be trusted. The verifier must still be freed.
#[export(since = "1.1", detail)]
fn pqh_keyring_verifier_verify(
    verifier: &mut KeyringVerifier,
    sig: Result<&[u8]>,
    index: Index,
) -> Result<()> {
    let signer = verifier.stream.end()?.verify(sig?)?;
    index.set(verifier.ring.index_of(&signer)?);
    Ok(())
}

/// Frees the verifier, finished or not. Until then it holds the ring's keys.
#[export(since = "1.1")]
fn pqh_keyring_verifier_free(verifier: Option<Box<KeyringVerifier>>) {
    release(verifier);
}
