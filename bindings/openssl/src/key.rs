//! The object behind an `EVP_PKEY`, and its parts under OpenSSL's names.

use pqhybrid::{Algorithm, PrivateKey, PublicKey, SecretBytes};

use crate::abi::params::Params;
use crate::failure::{Reason, Result};
use crate::provider::Provider;

#[derive(Clone)]
pub struct Key {
    pub provider: &'static Provider,
    pub algorithm: &'static Algorithm,
    /// Both are `None` until the key is generated or imported, and never change afterwards.
    public: Option<PublicKey>,
    private: Option<PrivateKey>,
}

/// A private key as OpenSSL names its forms.
#[derive(Default)]
pub struct PrivateParts {
    /// `seed`: only where there is an expanded form too, and the key came with its seed.
    pub seed: Option<SecretBytes>,
    /// `priv`: the expanded form where there is one, otherwise the raw key.
    pub private: Option<SecretBytes>,
}

impl Key {
    pub fn empty(provider: &'static Provider, slot: usize) -> Self {
        Self {
            provider,
            algorithm: provider.offers[slot].algorithm,
            public: None,
            private: None,
        }
    }

    pub fn new(provider: &'static Provider, slot: usize) -> Option<Box<Self>> {
        provider.host.object(|| Ok(Self::empty(provider, slot)))
    }

    pub fn with_public(&self, public: Option<PublicKey>) -> Self {
        Self {
            public,
            private: None,
            ..*self
        }
    }

    pub fn with_private(&self, private: PrivateKey) -> Self {
        Self {
            public: Some(private.public_key()),
            private: Some(private),
            ..*self
        }
    }

    pub fn public(&self) -> Option<&PublicKey> {
        self.public.as_ref()
    }

    pub fn private(&self) -> Option<&PrivateKey> {
        self.private.as_ref()
    }

    pub fn require_public(&self) -> Result<&PublicKey> {
        self.public()
            .ok_or_else(|| Reason::InvalidKey.with("the key is empty"))
    }

    pub fn require_private(&self) -> Result<&PrivateKey> {
        self.private()
            .ok_or_else(|| Reason::InvalidKey.with("this needs a private key"))
    }

    pub fn require_empty(&self) -> Result<()> {
        match self.public {
            None => Ok(()),
            Some(_) => Err(Reason::Unsupported.with("a key cannot be changed once it is set")),
        }
    }

    /// Empty for a public key, and for a TLS key share, whose private half never leaves the core.
    pub fn private_parts(&self) -> Result<PrivateParts> {
        let Some(key) = self.private().filter(|_| !self.algorithm.is_tls_only()) else {
            return Ok(PrivateParts::default());
        };
        let (seed, private) = match self.algorithm.expanded_private_key_len() {
            Some(_) => (key.to_raw().ok(), key.to_expanded()?),
            None => (None, key.to_raw()?),
        };
        Ok(PrivateParts {
            seed,
            private: Some(private),
        })
    }

    /// A key of this type from `seed`, `priv` and `pub`. Parts that repeat each other must agree.
    pub fn import(&self, params: Params<'_>, with_private: bool) -> Result<Self> {
        let (mut seed, mut private, mut public) = (None, None, None);
        for param in params {
            match param.name() {
                b"seed" if with_private => seed = Some(param.get_octets()?),
                b"priv" if with_private => private = Some(param.get_octets()?),
                b"pub" => public = Some(param.get_octets()?),
                _ => {}
            }
        }

        let algorithm = self.algorithm;
        let key = match (seed, private, public) {
            (Some(seed), ..) => self.with_private(PrivateKey::from_raw(algorithm, seed)?),
            (_, Some(private), _) if algorithm.expanded_private_key_len().is_some() => {
                self.with_private(PrivateKey::from_expanded(algorithm, private)?)
            }
            (_, Some(private), _) => self.with_private(PrivateKey::from_raw(algorithm, private)?),
            (.., Some(public)) => self.with_public(Some(PublicKey::from_raw(algorithm, public)?)),
            _ => return Err(Reason::InvalidKey.with("none of seed, priv and pub was given")),
        };

        if let (Some(_), Some(private)) = (seed, private)
            && key.private_parts()?.private != Some(private.to_vec().into())
        {
            return Err(Reason::InvalidKey.with("priv does not follow from seed"));
        }
        if let Some(public) = public
            && key.require_public()?.as_raw() != public
        {
            return Err(Reason::InvalidKey.with("pub does not belong to the private key"));
        }
        Ok(key)
    }
}
