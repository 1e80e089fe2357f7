//! A lattice KEM joined with Diffie-Hellman: X-Wing, the composite KEMs and the TLS groups.

use super::lattice;
use crate::engine::hash::{Shake256, sha3_256};
use crate::key::file::ec_private_key;
use crate::parameters::{Curve, LatticeKem};
use crate::sys::random::Random;
use crate::{ErrorKind, Result, SecretBytes, agreement};

pub(crate) const X_WING_LABEL: &[u8] = br"\.//^\";
const X_WING_SEED_LEN: usize = 32;

/// How the halves are laid out, stored and combined.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// Hashed secrets, and both private keys from one seed.
    XWing,
    /// Hashed secrets, and the two private keys side by side.
    Composite {
        label: &'static [u8],
    },
    /// Concatenated secrets, which only the TLS transcript binds to their ciphertext.
    TlsLatticeFirst,
    TlsCurveFirst,
}

#[derive(Clone, Copy)]
pub(crate) struct Hybrid {
    pub(crate) lattice: LatticeKem,
    pub(crate) curve: Curve,
    pub(crate) form: Form,
}

impl Hybrid {
    pub(super) fn is_tls_only(self) -> bool {
        matches!(self.form, Form::TlsLatticeFirst | Form::TlsCurveFirst)
    }

    pub(super) fn public_key_len(self) -> usize {
        self.lattice.public_key_len() + self.curve.point_len()
    }

    pub(super) fn private_key_len(self) -> Option<usize> {
        match (self.form, self.curve) {
            (Form::XWing, _) => Some(X_WING_SEED_LEN),
            (Form::Composite { .. }, Curve::X25519) => Some(LatticeKem::SEED_LEN + 32),
            (Form::Composite { .. }, Curve::Nist(curve)) => {
                Some(LatticeKem::SEED_LEN + ec_private_key::component_len(curve))
            }
            (Form::TlsLatticeFirst | Form::TlsCurveFirst, _) => None,
        }
    }

    pub(super) fn ciphertext_len(self) -> usize {
        self.lattice.ciphertext_len() + self.curve.point_len()
    }

    pub(super) fn shared_secret_len(self) -> usize {
        if self.is_tls_only() {
            LatticeKem::SECRET_LEN + self.curve.scalar_len()
        } else {
            32
        }
    }

    /// The lattice part and the curve point of a public key or ciphertext of the right length.
    fn split(self, joined: &[u8]) -> (&[u8], &[u8]) {
        if let Form::TlsCurveFirst = self.form {
            let (point, lattice) = joined.split_at(self.curve.point_len());
            (lattice, point)
        } else {
            joined.split_at(joined.len() - self.curve.point_len())
        }
    }

    fn join(self, mut lattice: Vec<u8>, point: &[u8]) -> Vec<u8> {
        lattice.extend_from_slice(point);
        if let Form::TlsCurveFirst = self.form {
            lattice.rotate_right(point.len());
        }
        lattice
    }

    pub(crate) fn combine(
        self,
        lattice: &[u8],
        agreed: &[u8],
        ephemeral: &[u8],
        recipient: &[u8],
    ) -> SecretBytes {
        match self.form {
            Form::XWing => sha3_256(&[lattice, agreed, ephemeral, recipient, X_WING_LABEL]),
            Form::Composite { label } => sha3_256(&[lattice, agreed, ephemeral, recipient, label]),
            Form::TlsLatticeFirst => SecretBytes::concat(&[lattice, agreed]),
            Form::TlsCurveFirst => SecretBytes::concat(&[agreed, lattice]),
        }
    }
}

pub(crate) struct Public {
    scheme: Hybrid,
    lattice: lattice::Public,
    classical: agreement::Public,
}

impl Public {
    pub(super) fn new(scheme: Hybrid, raw: &[u8]) -> Result<Self> {
        let (lattice, point) = scheme.split(raw);
        Ok(Self {
            scheme,
            lattice: lattice::Public::new(scheme.lattice, lattice)?,
            classical: agreement::Public::new(scheme.curve, point)?,
        })
    }

    pub(super) fn encapsulate(&self, random: &mut dyn Random) -> Result<(SecretBytes, Vec<u8>)> {
        let mut ciphertext = Vec::with_capacity(self.scheme.ciphertext_len());
        let lattice = self.lattice.encapsulate(random, &mut ciphertext)?;
        let ephemeral = agreement::Private::generate(self.scheme.curve, random)?;
        let agreed = ephemeral.agree(&self.classical)?;
        let (share, recipient) = (ephemeral.point(), self.classical.point());
        let secret = self.scheme.combine(&*lattice, &agreed, share, recipient);
        Ok((secret, self.scheme.join(ciphertext, share)))
    }
}

pub(crate) struct Private {
    scheme: Hybrid,
    x_wing_seed: Option<SecretBytes>,
    lattice: lattice::Private,
    classical: agreement::Private,
}

impl Private {
    pub(super) fn generate(scheme: Hybrid, random: &mut dyn Random) -> Result<Self> {
        if let Form::XWing = scheme.form {
            return Self::x_wing(scheme, &SecretBytes::random(X_WING_SEED_LEN, random)?);
        }
        Ok(Self {
            scheme,
            x_wing_seed: None,
            lattice: lattice::Private::generate(scheme.lattice, random)?,
            classical: agreement::Private::generate(scheme.curve, random)?,
        })
    }

    pub(super) fn new(scheme: Hybrid, raw: &[u8]) -> Result<Self> {
        if let Form::XWing = scheme.form {
            return Self::x_wing(scheme, raw);
        }
        let (seed, rest) = raw
            .split_at_checked(LatticeKem::SEED_LEN)
            .ok_or_else(|| ErrorKind::InvalidKey.with("the private key is too short"))?;
        let classical = match scheme.curve {
            Curve::X25519 => agreement::Private::new(scheme.curve, rest)?,
            Curve::Nist(curve) => {
                let parsed = ec_private_key::decode(rest, Some(curve))?;
                let key = agreement::Private::new(scheme.curve, &parsed.scalar)?;
                parsed.check_point(key.point())?;
                key
            }
        };
        Ok(Self {
            scheme,
            x_wing_seed: None,
            lattice: lattice::Private::from_seed(scheme.lattice, seed)?,
            classical,
        })
    }

    fn x_wing(scheme: Hybrid, seed: &[u8]) -> Result<Self> {
        if seed.len() != X_WING_SEED_LEN {
            return Err(ErrorKind::InvalidKey.with("an X-Wing private key is 32 bytes"));
        }
        let expanded = Shake256::of(&[seed]).finish(LatticeKem::SEED_LEN + 32);
        let (lattice, scalar) = expanded.split_at(LatticeKem::SEED_LEN);
        Ok(Self {
            scheme,
            x_wing_seed: Some(seed.to_vec().into()),
            lattice: lattice::Private::from_seed(scheme.lattice, lattice)?,
            classical: agreement::Private::new(scheme.curve, scalar)?,
        })
    }

    pub(super) fn raw(&self) -> Result<Option<SecretBytes>> {
        let (Form::Composite { .. }, Some(seed)) = (self.scheme.form, self.lattice.seed()) else {
            return Ok(self.x_wing_seed.clone());
        };
        let scalar = self.classical.scalar();
        let classical = match self.scheme.curve {
            Curve::X25519 => scalar.clone(),
            Curve::Nist(curve) => ec_private_key::encode_component(curve, scalar)?,
        };
        Ok(Some(SecretBytes::concat(&[seed, &classical])))
    }

    pub(super) fn public(&self) -> Result<(Public, Vec<u8>)> {
        let mut raw = Vec::with_capacity(self.scheme.public_key_len());
        let public = Public {
            scheme: self.scheme,
            lattice: self.lattice.public(&mut raw),
            classical: self.classical.public()?,
        };
        Ok((public, self.scheme.join(raw, self.classical.point())))
    }

    pub(super) fn decapsulate(&self, ciphertext: &[u8]) -> Result<SecretBytes> {
        let (lattice, share) = self.scheme.split(ciphertext);
        let agreed = self.classical.agree_with_share(share)?;
        let lattice = self.lattice.decapsulate(lattice)?;
        let recipient = self.classical.point();
        Ok(self.scheme.combine(&*lattice, &agreed, share, recipient))
    }
}
