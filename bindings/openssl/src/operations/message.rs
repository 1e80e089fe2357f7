//! Signing or verifying one message, whether it arrives whole or in pieces.

use pqhybrid::{Algorithm, ErrorKind, Signer, SigningKey, Verifier, VerifyingKey};

use crate::failure::{Failure, Reason, Result};

/// The most that is kept in memory for an algorithm that needs its message twice.
const MAX_BUFFERED_LEN: usize = 1 << 30;

#[derive(Clone)]
pub enum Role {
    Sign(SigningKey),
    Verify(VerifyingKey),
}

/// What has been received so far.
#[derive(Clone, Default)]
pub enum Message {
    #[default]
    NotStarted,
    Buffered(Vec<u8>),
    Signing(Box<Signer>),
    Verifying(Box<Verifier>),
    /// A piece was lost. A caller who missed that error must not get a result for the rest.
    Broken,
}

impl Role {
    pub fn algorithm(&self) -> &'static Algorithm {
        match self {
            Self::Sign(key) => key.algorithm(),
            Self::Verify(key) => key.algorithm(),
        }
    }

    /// The core's rules for a context, applied early. It checks them before it reads a signature.
    pub fn check_context(&self, context: &[u8]) -> Result<()> {
        if context.is_empty() {
            return Ok(());
        }
        let outcome = match self {
            Self::Sign(key) => key.public_key().verify(b"", b"", context),
            Self::Verify(key) => key.verify(b"", b"", context),
        };
        is_valid(outcome).map(drop)
    }
}

fn out_of_order() -> Failure {
    Reason::InvalidArgument.with("the operation must be initialised again")
}

impl Message {
    pub fn update(&mut self, role: &Role, context: &[u8], piece: &[u8]) -> Result<()> {
        let mut message = match (std::mem::replace(self, Self::Broken), role) {
            (Self::NotStarted, _) if !role.algorithm().can_stream() => Self::Buffered(Vec::new()),
            (Self::NotStarted, Role::Sign(key)) => Self::Signing(key.signer(context)?.into()),
            (Self::NotStarted, Role::Verify(key)) => Self::Verifying(key.verifier(context)?.into()),
            (started, _) => started,
        };
        match &mut message {
            Self::Signing(signer) => signer.update(piece),
            Self::Verifying(verifier) => verifier.update(piece),
            Self::Buffered(buffer) => {
                if piece.len() > MAX_BUFFERED_LEN - buffer.len()
                    || buffer.try_reserve(piece.len()).is_err()
                {
                    return Err(Reason::InvalidArgument.with(format!(
                        "{} holds the message in memory, up to 1 GiB; this one does not fit",
                        role.algorithm()
                    )));
                }
                buffer.extend_from_slice(piece);
            }
            Self::NotStarted | Self::Broken => return Err(out_of_order()),
        }
        *self = message;
        Ok(())
    }

    /// Signs `whole` or, without it, the pieces that have been received.
    pub fn sign(&mut self, role: &Role, context: &[u8], whole: Option<&[u8]>) -> Result<Vec<u8>> {
        let Role::Sign(key) = role else {
            return Err(out_of_order());
        };
        self.refuse_mixing(whole)?;
        Ok(match self {
            Self::NotStarted => key.sign(whole.unwrap_or_default(), context)?,
            Self::Buffered(message) => key.sign(message, context)?,
            Self::Signing(signer) => Signer::clone(signer).finish()?,
            Self::Verifying(_) | Self::Broken => return Err(out_of_order()),
        })
    }

    /// Verifies `whole` or, without it, the pieces. A bad signature is `false`, and no error.
    pub fn verify(
        &mut self,
        role: &Role,
        context: &[u8],
        whole: Option<&[u8]>,
        signature: &[u8],
    ) -> Result<bool> {
        let Role::Verify(key) = role else {
            return Err(out_of_order());
        };
        self.refuse_mixing(whole)?;
        is_valid(match self {
            Self::NotStarted => key.verify(whole.unwrap_or_default(), signature, context),
            Self::Buffered(message) => key.verify(message, signature, context),
            Self::Verifying(verifier) => Verifier::clone(verifier).verify(signature),
            Self::Signing(_) | Self::Broken => return Err(out_of_order()),
        })
    }

    /// A one-shot call is about its own input alone. To join it to earlier pieces, or to drop
    /// those, would each vouch for a message that some caller did not mean.
    fn refuse_mixing(&mut self, whole: Option<&[u8]>) -> Result<()> {
        if whole.is_none() || matches!(self, Self::NotStarted) {
            return Ok(());
        }
        *self = Self::Broken;
        Err(Reason::InvalidArgument
            .with("a one-shot call cannot follow an update; end the message with the final call"))
    }
}

fn is_valid(outcome: pqhybrid::Result<()>) -> Result<bool> {
    match outcome {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::InvalidSignature => Ok(false),
        Err(error) => Err(error.into()),
    }
}
