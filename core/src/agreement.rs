//! Diffie-Hellman on X25519, P-256 and P-384: alone, and as the classical half of a KEM.

use crate::engine::{self, nist_curves};
use crate::parameters::{Curve, NistCurve};
use crate::sys::random::Random;
use crate::{ErrorKind, Result, SecretBytes};

pub(crate) struct Public {
    point: Vec<u8>,
    engine: engine::DhPublic,
}

impl Public {
    pub(crate) fn new(curve: Curve, point: &[u8]) -> Result<Self> {
        match curve {
            Curve::Nist(curve) => check_point(curve, point)?,
            Curve::X25519 if point.len() != curve.point_len() => {
                return Err(ErrorKind::InvalidKey.with("an X25519 public key is 32 bytes"));
            }
            Curve::X25519 => {}
        }
        Ok(Self {
            point: point.to_vec(),
            engine: engine::DhPublic::new(curve, point)?,
        })
    }

    pub(crate) fn point(&self) -> &[u8] {
        &self.point
    }
}

pub(crate) struct Private {
    curve: Curve,
    scalar: SecretBytes,
    point: Vec<u8>,
    engine: engine::DhPrivate,
}

impl Private {
    pub(crate) fn generate(curve: Curve, random: &mut dyn Random) -> Result<Self> {
        let scalar = match curve {
            Curve::Nist(curve) => random_scalar(curve, random)?,
            Curve::X25519 => SecretBytes::random(curve.scalar_len(), random)?,
        };
        Self::from_checked(curve, scalar)
    }

    pub(crate) fn new(curve: Curve, scalar: &[u8]) -> Result<Self> {
        match curve {
            Curve::Nist(curve) => check_scalar(curve, scalar)?,
            Curve::X25519 if scalar.len() != curve.scalar_len() => {
                return Err(ErrorKind::InvalidKey.with("an X25519 private key is 32 bytes"));
            }
            Curve::X25519 => {}
        }
        Self::from_checked(curve, scalar.to_vec().into())
    }

    fn from_checked(curve: Curve, scalar: SecretBytes) -> Result<Self> {
        let engine = engine::DhPrivate::new(curve, &scalar)?;
        Ok(Self {
            curve,
            scalar,
            point: engine.public_point()?,
            engine,
        })
    }

    pub(crate) fn curve(&self) -> Curve {
        self.curve
    }

    pub(crate) fn scalar(&self) -> &SecretBytes {
        &self.scalar
    }

    pub(crate) fn point(&self) -> &[u8] {
        &self.point
    }

    pub(crate) fn public(&self) -> Result<Public> {
        Public::new(self.curve, &self.point)
    }

    pub(crate) fn agree(&self, peer: &Public) -> Result<SecretBytes> {
        self.engine.agree(&peer.engine)
    }

    /// Agrees with the ephemeral key inside a ciphertext.
    pub(crate) fn agree_with_share(&self, share: &[u8]) -> Result<SecretBytes> {
        let secret = Public::new(self.curve, share).and_then(|peer| self.agree(&peer));
        secret.map_err(|error| match error.kind() {
            ErrorKind::InvalidKey => {
                ErrorKind::InvalidInput.with("the ciphertext holds an invalid curve point")
            }
            _ => error,
        })
    }
}

pub(crate) fn check_point(curve: NistCurve, point: &[u8]) -> Result<()> {
    if nist_curves::is_point(curve, point) {
        return Ok(());
    }
    Err(ErrorKind::InvalidKey.with("the public key is not an uncompressed point on its curve"))
}

pub(crate) fn check_scalar(curve: NistCurve, scalar: &[u8]) -> Result<()> {
    if nist_curves::is_scalar(curve, scalar) {
        return Ok(());
    }
    Err(ErrorKind::InvalidKey.with("the private scalar is out of range for its curve"))
}

pub(crate) fn random_scalar(curve: NistCurve, random: &mut dyn Random) -> Result<SecretBytes> {
    // A draw is out of range once in 2^32 at most, so only a broken generator uses these up.
    const ATTEMPTS: usize = 8;
    for _ in 0..ATTEMPTS {
        let scalar = SecretBytes::random(curve.scalar_len(), random)?;
        if nist_curves::is_scalar(curve, &scalar) {
            return Ok(scalar);
        }
    }
    Err(ErrorKind::Randomness.with("the system's random generator returns constant bytes"))
}
