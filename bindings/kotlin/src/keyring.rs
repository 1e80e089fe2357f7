//! The keyring.

use std::sync::Arc;

use crate::entry::KeyringEntry;
use crate::error::Result;
use crate::kem::{DecapsulationKey, EncapsulationKey};
use crate::policy::{Policy, role};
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

    /// Reads a keyring file, or a JSON Web Key set. Keys that the policy has dropped load too,
    /// and do nothing.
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

    /// The public keys that may verify, as a JSON Web Key set in UTF-8. Each has a `kid`.
    pub fn to_jwks(&self) -> Result<Vec<u8>> {
        Ok(self.0.to_jwks()?.into_bytes())
    }

    /// The format of the ring's file, 1 or 2. A ring that was read in format 1 keeps it until
    /// `upgrade`, or a change that it cannot hold, such as a label.
    pub fn format(&self) -> i32 {
        self.0.format().into()
    }

    /// The same ring in format 2, which has labels and times. Release 0.1 cannot read it.
    pub fn upgrade(&self) -> Self {
        Self(self.0.upgrade())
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

    /// Every key, oldest first. Those on an algorithm of a later release are kept but not listed.
    pub fn keys(&self) -> Vec<Arc<KeyringEntry>> {
        self.0.keys().iter().map(shared).collect()
    }

    /// The key that signs (role `signature`) or seals (role `encryption`).
    pub fn primary(&self, kind: &str) -> Result<Option<Arc<KeyringEntry>>> {
        Ok(self.0.primary(role(kind)?).map(shared))
    }

    /// Takes a private signing key out of the ring, whatever the policy says of it.
    pub fn export_signing_key(&self, fingerprint: Vec<u8>) -> Result<SigningKey> {
        let key = self.0.export_private_key(&fingerprint)?;
        Ok(SigningKey(key.try_into()?))
    }

    /// Takes a private encryption key out of the ring, whatever the policy says of it.
    pub fn export_decapsulation_key(&self, fingerprint: Vec<u8>) -> Result<DecapsulationKey> {
        let key = self.0.export_private_key(&fingerprint)?;
        Ok(DecapsulationKey(key.try_into()?))
    }

    /// A ring with `key` staged: it verifies, and signs once it is promoted.
    #[uniffi::method(default(label = None))]
    pub fn add_signing_key(&self, key: &SigningKey, label: Option<String>) -> Result<Self> {
        let ring = self.0.add(key.0.clone().into())?;
        labelled(ring, &key.0.public_key().fingerprint()?, label)
    }

    /// A ring with someone else's `key` staged: it verifies.
    #[uniffi::method(default(label = None))]
    pub fn add_verifying_key(&self, key: &VerifyingKey, label: Option<String>) -> Result<Self> {
        let ring = self.0.add_public(key.0.clone().into())?;
        labelled(ring, &key.0.fingerprint()?, label)
    }

    /// A ring with `key` staged: it opens, and seals once it is promoted.
    #[uniffi::method(default(label = None))]
    pub fn add_decapsulation_key(
        &self,
        key: &DecapsulationKey,
        label: Option<String>,
    ) -> Result<Self> {
        let ring = self.0.add(key.0.clone().into())?;
        labelled(ring, &key.0.public_key().fingerprint()?, label)
    }

    /// A ring with someone else's `key` staged: it seals once it is promoted.
    #[uniffi::method(default(label = None))]
    pub fn add_encapsulation_key(
        &self,
        key: &EncapsulationKey,
        label: Option<String>,
    ) -> Result<Self> {
        let ring = self.0.add_public(key.0.clone().into())?;
        labelled(ring, &key.0.fingerprint()?, label)
    }

    /// A ring in which this key has a note of up to 255 bytes. An empty one removes the note.
    pub fn with_label(&self, fingerprint: Vec<u8>, label: &str) -> Result<Self> {
        Ok(Self(self.0.with_label(&fingerprint, label)?))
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

    /// `rotate`, for the role `signature` or `encryption` alone.
    pub fn rotate_role(&self, kind: &str) -> Result<Self> {
        Ok(Self(self.0.rotate_role(role(kind)?)?))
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

    /// `verify`, trying one key alone. It throws `KeyNotFound` if the ring lacks that key.
    #[uniffi::method(default(context))]
    pub fn verify_by(
        &self,
        fingerprint: Vec<u8>,
        message: Vec<u8>,
        signature: Vec<u8>,
        context: Vec<u8>,
    ) -> Result<Arc<KeyringEntry>> {
        let entry = self
            .0
            .verify_by(&fingerprint, &message, &signature, &context)?;
        Ok(shared(entry))
    }

    /// Starts `verify` on a message that comes in pieces. Keys that cannot stream are not tried,
    /// and it throws `Unsupported` if the policy accepts no others.
    #[uniffi::method(default(context))]
    pub fn verifier(&self, context: Vec<u8>) -> Result<KeyringVerifier> {
        Ok(KeyringVerifier(Stream::new(self.0.verifier(&context)?)))
    }

    /// Starts `verifyBy` on a message that comes in pieces.
    #[uniffi::method(default(context))]
    pub fn verifier_by(&self, fingerprint: Vec<u8>, context: Vec<u8>) -> Result<KeyringVerifier> {
        let verifier = self.0.verifier_by(&fingerprint, &context)?;
        Ok(KeyringVerifier(Stream::new(verifier)))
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

fn labelled(ring: pqhybrid::Keyring, fingerprint: &[u8], label: Option<String>) -> Result<Keyring> {
    Ok(Keyring(match label {
        Some(label) => ring.with_label(fingerprint, &label)?,
        None => ring,
    }))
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
