//! ML-DSA in pure Rust: libcrux for whole messages, and RustCrypto's crate for a ready-made mu,
//! which libcrux does not take. `aws_lc` has the same items.

use zeroize::Zeroize;

use super::mu::Mu;
use crate::engine::kept::Kept;
use crate::engine::{FAULT, external_mu};
use crate::parameters::MlDsa;
use crate::sys::random::{Random, draw};
use crate::{ErrorKind, Result, SecretBytes};

macro_rules! with_set {
    ($set:expr, $module:ident => $body:expr) => {
        match $set {
            MlDsa::MlDsa44 => {
                use libcrux_ml_dsa::ml_dsa_44 as $module;
                $body
            }
            MlDsa::MlDsa65 => {
                use libcrux_ml_dsa::ml_dsa_65 as $module;
                $body
            }
            MlDsa::MlDsa87 => {
                use libcrux_ml_dsa::ml_dsa_87 as $module;
                $body
            }
        }
    };
}

pub(crate) struct Private {
    set: MlDsa,
    expanded: SecretBytes,
    public: Vec<u8>,
    for_mu: Kept<Result<Box<dyn external_mu::Private>>, 2>,
}

impl Private {
    pub(crate) fn from_seed(set: MlDsa, seed: &[u8; 32]) -> Result<Self> {
        with_set!(set, libcrux => {
            let mut pair = libcrux::generate_key_pair(*seed);
            let expanded = pair.signing_key.as_slice().to_vec().into();
            pair.signing_key.as_mut_slice().zeroize();
            let public = pair.verification_key.as_slice().to_vec();
            Ok(Self { set, expanded, public, for_mu: Kept::new() })
        })
    }

    pub(crate) fn from_expanded(_: MlDsa, _: &[u8]) -> Result<Self> {
        Err(ErrorKind::Unsupported.with(
            "this private key has no seed, and the portable engine cannot check such a key; \
             use a build with the aws-lc feature",
        ))
    }

    pub(crate) fn expanded(&self) -> Result<SecretBytes> {
        Ok(self.expanded.clone())
    }

    pub(crate) fn public_key(&self) -> &[u8] {
        &self.public
    }

    pub(crate) fn sign(
        &self,
        message: &[u8],
        context: &[u8],
        random: &mut dyn Random,
    ) -> Result<Vec<u8>> {
        let hedge = draw::<32>(random)?;
        with_set!(self.set, libcrux => {
            let mut key = libcrux_ml_dsa::MLDSASigningKey::zero();
            key.as_mut_slice().copy_from_slice(&self.expanded);
            let signature = libcrux::sign(&key, message, context, *hedge);
            key.as_mut_slice().zeroize();
            Ok(signature.or(Err(FAULT))?.as_slice().to_vec())
        })
    }

    pub(crate) fn sign_mu(&self, mu: &Mu, random: &mut dyn Random) -> Result<Vec<u8>> {
        self.for_mu.with(
            || external_mu::private(self.set, &self.expanded),
            |key| key.as_ref().or(Err(FAULT))?.sign(mu, random),
        )
    }
}

pub(crate) struct Public {
    set: MlDsa,
    key: Vec<u8>,
    for_mu: Kept<Result<Box<dyn external_mu::Public>>, 2>,
}

impl Public {
    pub(crate) fn new(set: MlDsa, key: &[u8]) -> Result<Self> {
        Ok(Self {
            set,
            key: key.to_vec(),
            for_mu: Kept::new(),
        })
    }

    pub(crate) fn key(&self) -> &[u8] {
        &self.key
    }

    pub(crate) fn verifies(&self, message: &[u8], signature: &[u8], context: &[u8]) -> bool {
        with_set!(self.set, libcrux => {
            let (Ok(key), Ok(signature)) = (self.key[..].try_into(), signature.try_into()) else {
                return false;
            };
            let key = libcrux_ml_dsa::MLDSAVerificationKey::new(key);
            let signature = libcrux_ml_dsa::MLDSASignature::new(signature);
            libcrux::verify(&key, message, context, &signature).is_ok()
        })
    }

    pub(crate) fn verifies_mu(&self, mu: &Mu, signature: &[u8]) -> bool {
        self.for_mu.with(
            || external_mu::public(self.set, &self.key),
            |key| key.as_ref().is_ok_and(|key| key.verifies(mu, signature)),
        )
    }
}
