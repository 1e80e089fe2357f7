//! Signatures on a message that arrives in pieces.

use pqhybrid::{SigningKey, VerifyingKey};
use pqhybrid_export::export;

use crate::algorithm::size;
use crate::boundary::{Buffer, release};
use crate::keys::{PrivateKey, PublicKey};
use crate::status::{Failure, Result};

const ENDED: Failure = Failure::invalid_input("the stream has finished or failed");

/// The state of a stream. It is taken out for each update and put back on success, so that a piece
/// can never go missing unseen.
pub(crate) struct Stream<T>(Option<Box<T>>);

impl<T> Stream<T> {
    pub(crate) fn new(state: T) -> Self {
        Self(Some(Box::new(state)))
    }

    pub(crate) fn update(&mut self, piece: Result<&[u8]>, add: fn(&mut T, &[u8])) -> Result<()> {
        let mut state = self.end()?;
        add(&mut state, piece?);
        self.0 = Some(state);
        Ok(())
    }

    pub(crate) fn end(&mut self) -> Result<Box<T>> {
        self.0.take().ok_or(ENDED)
    }
}

/// A signature in the making.
pub struct Signer {
    stream: Stream<pqhybrid::Signer>,
    max_signature_len: usize,
}

/// A verification in progress.
pub struct Verifier(Stream<pqhybrid::Verifier>);

/// Starts a signature. The result is an ordinary one, which pqh_verify accepts.
/// PQH_ERR_UNSUPPORTED unless pqh_alg_can_stream.
#[export(since = "1.0", detail)]
fn pqh_signer_new(key: &PrivateKey, ctx: &[u8]) -> Result<Signer> {
    let key: SigningKey = key.role()?;
    Ok(Signer {
        stream: Stream::new(key.signer(ctx)?),
        max_signature_len: size(key.algorithm().max_signature_len())?,
    })
}

/// Adds the next piece of the message. After a failure the signer refuses every call.
#[export(since = "1.0")]
fn pqh_signer_update(signer: &mut Signer, data: Result<&[u8]>) -> Result<()> {
    signer.stream.update(data, pqhybrid::Signer::update)
}

/// Signs what was added, once; later calls are PQH_ERR_INVALID_INPUT. A buffer that is too small
/// leaves the signer as it was. The signer must still be freed.
#[export(since = "1.0")]
fn pqh_signer_finish(signer: &mut Signer, sig: Buffer) -> Result<()> {
    signer.stream.0.as_ref().ok_or(ENDED)?;
    sig.require(signer.max_signature_len)?;
    sig.copy(&signer.stream.end()?.finish()?)
}

/// Frees the signer, finished or not.
#[export(since = "1.0")]
fn pqh_signer_free(signer: Option<Box<Signer>>) {
    release(signer);
}

/// Starts a verification. PQH_ERR_UNSUPPORTED unless pqh_alg_can_stream.
#[export(since = "1.0", detail)]
fn pqh_verifier_new(key: &PublicKey, ctx: &[u8]) -> Result<Verifier> {
    let key: VerifyingKey = key.role()?;
    Ok(Verifier(Stream::new(key.verifier(ctx)?)))
}

/// Adds the next piece of the message. After a failure the verifier refuses every call.
#[export(since = "1.0")]
fn pqh_verifier_update(verifier: &mut Verifier, data: Result<&[u8]>) -> Result<()> {
    verifier.0.update(data, pqhybrid::Verifier::update)
}

/// Checks `sig` against what was added, once, as pqh_verify does. Until this returns PQH_OK, no
/// piece of the message can be trusted. The verifier must still be freed.
#[export(since = "1.0")]
fn pqh_verifier_verify(verifier: &mut Verifier, sig: Result<&[u8]>) -> Result<()> {
    Ok(verifier.0.end()?.verify(sig?)?)
}

/// Frees the verifier, finished or not.
#[export(since = "1.0")]
fn pqh_verifier_free(verifier: Option<Box<Verifier>>) {
    release(verifier);
}
