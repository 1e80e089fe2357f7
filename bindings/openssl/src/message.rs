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

    /// Signs what has been received, followed by `rest`.
    pub fn sign(&mut self, role: &Role, context: &[u8], rest: &[u8]) -> Result<Vec<u8>> {
        let Role::Sign(key) = role else {
            return Err(out_of_order());
        };
        if let Self::NotStarted = self {
            return Ok(key.sign(rest, context)?);
        }
        self.update(role, context, rest)?;
        match self {
            Self::Buffered(message) => Ok(key.sign(message, context)?),
            Self::Signing(signer) => Ok(Signer::clone(signer).finish()?),
            _ => Err(out_of_order()),
        }
    }

    /// Verifies what has been received, followed by `rest`. A bad signature is `false`, no error.
    pub fn verify(
        &mut self,
        role: &Role,
        context: &[u8],
        rest: &[u8],
        signature: &[u8],
    ) -> Result<bool> {
        let Role::Verify(key) = role else {
            return Err(out_of_order());
        };
        let outcome = if let Self::NotStarted = self {
            key.verify(rest, signature, context)
        } else {
            self.update(role, context, rest)?;
            match self {
                Self::Buffered(message) => key.verify(message, signature, context),
                Self::Verifying(verifier) => Verifier::clone(verifier).verify(signature),
                _ => return Err(out_of_order()),
            }
        };
        match outcome {
            Ok(()) => Ok(true),
            Err(error) if error.kind() == ErrorKind::InvalidSignature => Ok(false),
            Err(error) => Err(error.into()),
        }
    }
}
