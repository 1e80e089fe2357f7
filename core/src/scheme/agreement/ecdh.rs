//! Diffie-Hellman on X25519 and the NIST curves.

use std::any::Any;

use super::{Agreement, Private, Public};
use crate::engine::{self, FAULT};
use crate::parameters::Curve;
use crate::scheme::keys::{Keys, Secret, Size, Sizes};
use crate::scheme::{ec_private_key, nist};
use crate::sys::random::Random;
use crate::{ErrorKind, Result, SecretBytes};

pub(crate) struct Ecdh(pub(crate) Curve);

impl Agreement for Ecdh {
    fn secret_len(&self) -> usize {
        self.0.scalar_len()
    }
}

impl Keys<dyn Public, dyn Private> for Ecdh {
    fn sizes(&self) -> Sizes {
        let mut sizes = Sizes::exactly(self.0.point_len(), self.0.scalar_len());
        if let Curve::Nist(curve) = self.0 {
            sizes.component = Some(Size::Exactly(ec_private_key::component_len(curve)));
        }
        sizes
    }

    fn public(&'static self, point: &[u8]) -> Result<Box<dyn Public>> {
        match self.0 {
            Curve::Nist(curve) => nist::check_point(curve, point)?,
            Curve::X25519 if point.len() != self.0.point_len() => {
                return Err(ErrorKind::InvalidKey.with("an X25519 public key is 32 bytes"));
            }
            Curve::X25519 => {}
        }
        Ok(Box::new(engine::DhPublic::new(self.0, point)?))
    }

    fn generate(&'static self, random: &mut dyn Random) -> Result<Box<dyn Private>> {
        self.key_of(match self.0 {
            Curve::Nist(curve) => nist::random_scalar(curve, random)?,
            Curve::X25519 => SecretBytes::random(self.0.scalar_len(), random)?,
        })
    }

    fn private(&'static self, scalar: &[u8]) -> Result<Box<dyn Private>> {
        match self.0 {
            Curve::Nist(curve) => nist::check_scalar(curve, scalar)?,
            Curve::X25519 if scalar.len() != self.0.scalar_len() => {
                return Err(ErrorKind::InvalidKey.with("an X25519 private key is 32 bytes"));
            }
            Curve::X25519 => {}
        }
        self.key_of(scalar.to_vec().into())
    }

    fn private_from_component(&'static self, component: &[u8]) -> Result<Box<dyn Private>> {
        let Curve::Nist(curve) = self.0 else {
            return self.private(component);
        };
        let parsed = ec_private_key::decode(component, Some(curve))?;
        let key = self.private(&parsed.scalar)?;
        parsed.check_point(key.public_raw())?;
        Ok(key)
    }
}

impl Ecdh {
    fn key_of(&self, scalar: SecretBytes) -> Result<Box<dyn Private>> {
        let engine = engine::DhPrivate::new(self.0, &scalar)?;
        Ok(Box::new(Key {
            curve: self.0,
            scalar,
            point: engine.public_point()?,
            engine,
        }))
    }
}

impl Public for engine::DhPublic {}

struct Key {
    curve: Curve,
    scalar: SecretBytes,
    point: Vec<u8>,
    engine: engine::DhPrivate,
}

impl Secret for Key {
    fn raw(&self) -> Result<Option<SecretBytes>> {
        Ok(Some(self.scalar.clone()))
    }

    fn component(&self) -> Result<Option<SecretBytes>> {
        match self.curve {
            Curve::Nist(curve) => ec_private_key::encode_component(curve, &self.scalar).map(Some),
            Curve::X25519 => self.raw(),
        }
    }
}

impl Private for Key {
    fn public_raw(&self) -> &[u8] {
        &self.point
    }

    fn agree(&self, peer: &dyn Public) -> Result<SecretBytes> {
        self.engine
            .agree((peer as &dyn Any).downcast_ref().ok_or(FAULT)?)
    }
}
