//! The keyring.

use std::sync::Arc;

use crate::entry::KeyringEntry;
use crate::error::Result;
use crate::kem::{DecapsulationKey, EncapsulationKey};
use crate::policy::Policy;
use crate::signature::{SigningKey, VerifyingKey};
use crate::stream::Stream;

/// Signing and encryption keys under a policy. In each of the two roles one key, the primary,
/// signs or seals, and the others verify or open. Thread-safe: every change returns a new ring.
#[derive(uniffi::Object)]
pub struct Keyring(pqhybrid::Keyring);

#[uniffi::export]
impl Keyring {
    /// An empty ring, for keys that exist already.
    #[uniffi::constructor]
    pub fn new(policy: &Policy) -> Self {
        Self(pqhybrid::Keyring::new(&policy.0))
    }

    /// A ring with a new primary key for each role of the policy.
    #[uniffi::constructor]
    pub fn generate(policy: &Policy) -> Result<Self> {
        Ok(Self(pqhybrid::Keyring::generate(&policy.0)?))
    }

    /// Reads a keyring file. Keys that the policy has dropped load too, and do nothing.
    #[uniffi::constructor(default(password = None))]
    pub fn parse(data: Vec<u8>, policy: &Policy, password: Option<Vec<u8>>) -> Result<Self> {
        let ring = pqhybrid::Keyring::parse(&data, &policy.0, password.as_deref())?;
        Ok(Self(ring))
    }

    /// The keyring file, with its private keys unencrypted.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(self.0.to_bytes()?.to_vec())
    }

    /// The keyring file under a password, which must not be empty.
    pub fn to_encrypted_bytes(&self, password: Vec<u8>) -> Result<Vec<u8>> {
        Ok(self.0.to_encrypted_bytes(&password)?)
    }

    /// The ring without its private keys. It verifies and seals.
    // Java could not call a method named `public`.
    pub fn public_ring(&self) -> Self {
        Self(self.0.public())
    }

    /// The policy that the ring applies.
    pub fn policy(&self) -> Policy {
        Policy(self.0.policy().clone())
    }

    /// The same keys under another policy.
    pub fn with_policy(&self, policy: &Policy) -> Self {
        Self(self.0.with_policy(&policy.0))
    }

    /// Every key, oldest first.
    pub fn keys(&self) -> Vec<Arc<KeyringEntry>> {
        self.0.keys().iter().map(shared).collect()
    }

    /// The key that signs (kind `signature`) or seals (kind `kem`).
    pub fn primary(&self, kind: &str) -> Result<Option<Arc<KeyringEntry>>> {
        Ok(self.0.primary(kind.parse()?).map(shared))
    }

    /// A ring with `key` staged: it verifies, and signs once it is promoted.
    pub fn add_signing_key(&self, key: &SigningKey) -> Result<Self> {
        Ok(Self(self.0.add(key.0.clone().into())?))
    }

    /// A ring with someone else's `key` staged: it verifies.
    pub fn add_verifying_key(&self, key: &VerifyingKey) -> Result<Self> {
        Ok(Self(self.0.add_public(key.0.clone().into())?))
    }

    /// A ring with `key` staged: it opens, and seals once it is promoted.
    pub fn add_decapsulation_key(&self, key: &DecapsulationKey) -> Result<Self> {
        Ok(Self(self.0.add(key.0.clone().into())?))
    }

    /// A ring with someone else's `key` staged: it seals once it is promoted.
    pub fn add_encapsulation_key(&self, key: &EncapsulationKey) -> Result<Self> {
        Ok(Self(self.0.add_public(key.0.clone().into())?))
    }

    /// A ring in which this key is the primary of its role.
    pub fn promote(&self, fingerprint: Vec<u8>) -> Result<Self> {
        Ok(Self(self.0.promote(&fingerprint)?))
    }

    /// A ring without this key, which must not be a primary.
    pub fn retire(&self, fingerprint: Vec<u8>) -> Result<Self> {
        Ok(Self(self.0.retire(&fingerprint)?))
    }

    /// A ring with new primary keys on the policy's algorithms. It keeps the old keys.
    pub fn rotate(&self) -> Result<Self> {
        Ok(Self(self.0.rotate()?))
    }

    /// The standard signature of the primary key.
    #[uniffi::method(default(context))]
    pub fn sign(&self, message: Vec<u8>, context: Vec<u8>) -> Result<Vec<u8>> {
        Ok(self.0.sign(&message, &context)?)
    }

    /// The key that made the signature. It throws `InvalidSignature`, or `PolicyViolation` for the
    /// signature of a key that the policy has dropped.
    #[uniffi::method(default(context))]
    pub fn verify(
        &self,
        message: Vec<u8>,
        signature: Vec<u8>,
        context: Vec<u8>,
    ) -> Result<Arc<KeyringEntry>> {
        Ok(shared(self.0.verify(&message, &signature, &context)?))
    }

    /// Starts `verify` on a message that comes in pieces. Keys that cannot stream are not tried,
    /// and it throws `Unsupported` if the policy accepts no others.
    #[uniffi::method(default(context))]
    pub fn verifier(&self, context: Vec<u8>) -> Result<KeyringVerifier> {
        Ok(KeyringVerifier(Stream::new(self.0.verifier(&context)?)))
    }

    /// The primary signing key, if the policy lets it sign. For streams.
    pub fn signing_key(&self) -> Result<SigningKey> {
        Ok(SigningKey(self.0.signing_key()?))
    }

    /// The keys that the policy lets verify, oldest first.
    pub fn verifying_keys(&self) -> Vec<Arc<VerifyingKey>> {
        let keys = self.0.verifying_keys().into_iter();
        keys.map(|key| Arc::new(VerifyingKey(key))).collect()
    }

    /// Encrypts to the primary key. `open` needs the same `aad`, which is not stored.
    #[uniffi::method(default(aad))]
    pub fn seal(&self, plaintext: Vec<u8>, aad: Vec<u8>) -> Result<Vec<u8>> {
        Ok(self.0.seal(&plaintext, &aad)?)
    }

    /// Decrypts with the key that `sealed` names, or throws `DecryptionFailed`.
    #[uniffi::method(default(aad))]
    pub fn open(&self, sealed: Vec<u8>, aad: Vec<u8>) -> Result<Vec<u8>> {
        Ok(self.0.open(&sealed, &aad)?.to_vec())
    }

    /// Seals the data again, to the primary key. The plaintext never reaches the JVM.
    #[uniffi::method(default(aad))]
    pub fn rewrap(&self, sealed: Vec<u8>, aad: Vec<u8>) -> Result<Vec<u8>> {
        Ok(self.0.rewrap(&sealed, &aad)?)
    }
}

/// The fingerprint of the key that `sealed` names. Only `Keyring.open` authenticates it.
#[uniffi::export]
pub fn sealed_fingerprint(sealed: Vec<u8>) -> Result<Vec<u8>> {
    Ok(pqhybrid::Keyring::sealed_fingerprint(&sealed)?.into())
}

fn shared(entry: &pqhybrid::KeyringEntry) -> Arc<KeyringEntry> {
    Arc::new(KeyringEntry(entry.clone()))
}

/// One verification in progress, against every key of a ring.
#[derive(uniffi::Object)]
pub struct KeyringVerifier(Stream<pqhybrid::KeyringVerifier>);

#[uniffi::export]
impl KeyringVerifier {
    /// Adds the next piece of the message.
    pub fn update(&self, chunk: Vec<u8>) -> Result<()> {
        self.0.step(|verifier| verifier.update(&chunk))
    }

    /// The key that made the signature, or the exception of `Keyring.verify`. It throws
    /// `Unsupported` if the signature could be by a key that cannot stream. It ends the stream.
    pub fn verify(&self, signature: Vec<u8>) -> Result<KeyringEntry> {
        Ok(KeyringEntry(self.0.end()?.verify(&signature)?))
    }
}
