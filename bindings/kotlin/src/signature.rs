//! Signatures, of whole messages and of streams.

use crate::algorithm::Algorithm;
use crate::error::Result;
use crate::key_files::key_pair;
use crate::stream::Stream;

key_pair! {
    /// The private key of a signature algorithm. Immutable and thread-safe.
    SigningKey,
    /// The public key of a signature algorithm. Immutable and thread-safe.
    VerifyingKey
}

#[uniffi::export]
impl SigningKey {
    /// Signs. A context that is not empty is an error unless the algorithm takes one.
    #[uniffi::method(default(context))]
    pub fn sign(&self, message: Vec<u8>, context: Vec<u8>) -> Result<Vec<u8>> {
        Ok(self.0.sign(&message, &context)?)
    }

    /// Starts signing a message that comes in pieces.
    #[uniffi::method(default(context))]
    pub fn signer(&self, context: Vec<u8>) -> Result<Signer> {
        Ok(Signer(Stream::new(self.0.signer(&context)?)))
    }

    /// A private key file for OpenSSH, in the clear.
    pub fn to_openssh(&self) -> Result<Vec<u8>> {
        Ok(self.0.to_openssh()?.to_vec())
    }

    /// A private key file for OpenSSH under a password, which must not be empty.
    pub fn to_encrypted_openssh(&self, password: Vec<u8>) -> Result<Vec<u8>> {
        Ok(self.0.to_encrypted_openssh(&password)?.into_bytes())
    }
}

#[uniffi::export]
impl VerifyingKey {
    /// Returns if the signature is valid, and otherwise throws.
    #[uniffi::method(default(context))]
    pub fn verify(&self, message: Vec<u8>, signature: Vec<u8>, context: Vec<u8>) -> Result<()> {
        Ok(self.0.verify(&message, &signature, &context)?)
    }

    /// Starts verifying a message that comes in pieces.
    #[uniffi::method(default(context))]
    pub fn verifier(&self, context: Vec<u8>) -> Result<Verifier> {
        Ok(Verifier(Stream::new(self.0.verifier(&context)?)))
    }

    /// The line for `authorized_keys`. It is `Unsupported` if OpenSSH lacks the algorithm.
    pub fn to_openssh(&self) -> Result<Vec<u8>> {
        Ok(self.0.to_openssh()?.into_bytes())
    }
}

/// One signature in the making.
#[derive(uniffi::Object)]
pub struct Signer(Stream<pqhybrid::Signer>);

#[uniffi::export]
impl Signer {
    /// Adds the next piece of the message.
    pub fn update(&self, chunk: Vec<u8>) -> Result<()> {
        self.0.step(|signer| signer.update(&chunk))
    }

    /// The ordinary signature of all the pieces. It ends the stream.
    pub fn finish(&self) -> Result<Vec<u8>> {
        Ok(self.0.end()?.finish()?)
    }
}

/// One verification in progress.
#[derive(uniffi::Object)]
pub struct Verifier(Stream<pqhybrid::Verifier>);

#[uniffi::export]
impl Verifier {
    /// Adds the next piece of the message.
    pub fn update(&self, chunk: Vec<u8>) -> Result<()> {
        self.0.step(|verifier| verifier.update(&chunk))
    }

    /// Returns if the signature is valid, and otherwise throws. It ends the stream.
    pub fn verify(&self, signature: Vec<u8>) -> Result<()> {
        Ok(self.0.end()?.verify(&signature)?)
    }
}
