//! Verifying a message that arrives in pieces, under the policy.

use std::fmt;

use super::entry::KeyringEntry;
use super::ring::Keyring;
use crate::key::Prehash;
use crate::{Algorithm, Error, ErrorKind, Result, VerifyingKey};

/// A verification in progress against the keys of a [`Keyring`]. Trust no piece until
/// [`verify`](Self::verify) has passed.
#[derive(Clone)]
pub struct KeyringVerifier {
    ring: Keyring,
    context: Vec<u8>,
    hashes: Vec<Prehash>,
    /// Each key that can stream, and which of `hashes` is its own.
    candidates: Vec<(KeyringEntry, usize)>,
    /// The algorithms of the accepted keys that cannot stream.
    untried: Vec<&'static Algorithm>,
}

impl Keyring {
    /// Starts [`Self::verify`] on a message that arrives in pieces. Keys that begin with the same
    /// hash share one pass over it.
    ///
    /// Keys that [cannot stream](Algorithm::can_stream) are not tried. It is
    /// [`ErrorKind::Unsupported`] if the policy accepts only such keys.
    pub fn verifier(&self, context: &[u8]) -> Result<KeyringVerifier> {
        self.verifier_of(self.candidates(context), context)
    }

    /// Starts [`Self::verify_by`] on a message that arrives in pieces. It is
    /// [`ErrorKind::Unsupported`] if the key [cannot stream](Algorithm::can_stream).
    pub fn verifier_by(&self, fingerprint: &[u8], context: &[u8]) -> Result<KeyringVerifier> {
        self.verifier_of(self.candidate(fingerprint, context)?, context)
    }

    fn verifier_of<'e>(
        &self,
        entries: impl IntoIterator<Item = &'e KeyringEntry>,
        context: &[u8],
    ) -> Result<KeyringVerifier> {
        let (mut hashes, mut candidates, mut untried) = (Vec::new(), Vec::new(), Vec::new());
        for entry in entries {
            if entry.algorithm().can_stream() {
                let hash = VerifyingKey::try_from(entry.public_key().clone())?.begin(context)?;
                candidates.push((entry.clone(), share(&mut hashes, hash)));
            } else if self.accepts(entry) {
                untried.push(entry.algorithm());
            }
        }
        match untried.first() {
            Some(algorithm) if !candidates.iter().any(|(entry, _)| self.accepts(entry)) => {
                Err(cannot_stream(algorithm))
            }
            _ => Ok(KeyringVerifier {
                ring: self.clone(),
                context: context.to_vec(),
                hashes,
                candidates,
                untried,
            }),
        }
    }
}

/// The position in `hashes` of one that does the work of `hash`, which is added if none does.
fn share(hashes: &mut Vec<Prehash>, hash: Prehash) -> usize {
    let shared = hashes
        .iter()
        .position(|other| other.is_interchangeable_with(&hash));
    shared.unwrap_or_else(|| {
        hashes.push(hash);
        hashes.len() - 1
    })
}

impl KeyringVerifier {
    /// Adds the next piece of the message.
    pub fn update(&mut self, chunk: &[u8]) {
        self.hashes.iter_mut().for_each(|hash| hash.update(chunk));
    }

    /// Checks `signature` against all the pieces, joined, and returns the key that made it.
    ///
    /// A signature that could be by a key that was not tried is [`ErrorKind::Unsupported`].
    pub fn verify(self, signature: &[u8]) -> Result<KeyringEntry> {
        let digests: Vec<_> = self.hashes.into_iter().map(Prehash::finish).collect();
        let entries = self.candidates.iter().map(|(entry, _)| entry);
        let verdict = self.ring.first_to_verify(entries, |position, key| {
            key.verify_prehashed(
                &digests[self.candidates[position].1],
                signature,
                &self.context,
            )
        });
        let mut untried = self.untried.iter();
        match untried.find(|algorithm| algorithm.admits_signature(signature)) {
            Some(algorithm) if verdict.as_ref().err() == Some(&Error::INVALID_SIGNATURE) => {
                Err(cannot_stream(algorithm))
            }
            _ => verdict.cloned(),
        }
    }
}

fn cannot_stream(algorithm: &Algorithm) -> Error {
    ErrorKind::Unsupported.with(format!(
        "the keyring's {algorithm} key needs the whole message at once, so the signature \
         cannot be checked in pieces; verify it in one call"
    ))
}

impl fmt::Debug for KeyringVerifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "KeyringVerifier({} keys)", self.candidates.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Policy, SigningKey};

    const NAMES: [&str; 6] = [
        "MLDSA65-Ed25519-SHA512",
        "MLDSA65-ECDSA-P256-SHA512",
        "MLDSA44-ECDSA-P256-SHA256",
        "ECDSA-P256-SHA256",
        "ML-DSA-44",
        "ML-DSA-44",
    ];

    fn accepting(names: &[&str]) -> Policy {
        let algorithms: Vec<_> = names
            .iter()
            .map(|name| Algorithm::find(name).unwrap())
            .collect();
        Policy::new(&[], &algorithms, false).unwrap()
    }

    fn ring_of(names: &[&str]) -> (Keyring, Vec<SigningKey>) {
        let keys: Vec<_> = names
            .iter()
            .map(|name| SigningKey::generate(name).unwrap())
            .collect();
        let add =
            |ring: Keyring, key: &SigningKey| ring.add_public(key.public_key().into()).unwrap();
        (keys.iter().fold(Keyring::new(&accepting(names)), add), keys)
    }

    fn streamed(ring: &Keyring, signature: &[u8], context: &[u8]) -> Result<[u8; 32]> {
        let mut verifier = ring.verifier(context)?;
        b"message"
            .chunks(3)
            .for_each(|chunk| verifier.update(chunk));
        verifier.verify(signature).map(|entry| entry.fingerprint())
    }

    #[test]
    fn a_stream_gets_the_verdict_of_one_call() {
        let (all, keys) = ring_of(&NAMES);
        for ring in [all.with_policy(&accepting(&NAMES[1..4])), all.clone()] {
            for key in &keys {
                let own: &[u8] = if key.algorithm().takes_context() {
                    b"context"
                } else {
                    b""
                };
                for message in [b"message", b"another"] {
                    let signature = key.sign(message, own).unwrap();
                    for context in [own, b"other"] {
                        let whole = ring.verify(b"message", &signature, context);
                        assert_eq!(
                            streamed(&ring, &signature, context),
                            whole.map(KeyringEntry::fingerprint)
                        );
                    }
                }
            }
        }
        let signature = keys[0].sign(b"message", b"").unwrap();
        assert_eq!(
            streamed(&all, &signature, b""),
            keys[0].public_key().fingerprint()
        );
        let dropped = streamed(&all.with_policy(&accepting(&NAMES[1..])), &signature, b"");
        assert_eq!(dropped.unwrap_err().kind(), ErrorKind::PolicyViolation);
    }

    #[test]
    fn keys_with_one_hash_share_a_pass() {
        // SHA-512, SHA-256, and each ML-DSA key's own.
        assert_eq!(ring_of(&NAMES).0.verifier(b"").unwrap().hashes.len(), 4);
    }

    #[test]
    fn a_key_that_cannot_stream_is_neither_passed_nor_called_wrong() {
        let (ring, keys) = ring_of(&["Ed25519", "ML-DSA-44"]);
        let kind = |key: &SigningKey, message| {
            streamed(&ring, &key.sign(message, b"").unwrap(), b"")
                .map_err(|error| error.kind())
                .err()
        };
        assert_eq!(kind(&keys[0], b"message"), Some(ErrorKind::Unsupported));
        assert_eq!(kind(&keys[1], b"message"), None);
        assert_eq!(
            kind(&keys[1], b"another"),
            Some(ErrorKind::InvalidSignature)
        );
        let alone = ring.with_policy(&accepting(&["Ed25519"])).verifier(b"");
        assert_eq!(alone.unwrap_err().kind(), ErrorKind::Unsupported);
    }
}
