//! DHKEM, from RFC 9180 section 4.1.

use crate::agreement::{Private, Public};
use crate::engine::hash;
use crate::parameters::{Curve, NistCurve, Sha2};
use crate::sys::random::Random;
use crate::{Result, SecretBytes};

pub(crate) const fn id(curve: Curve) -> u16 {
    match curve {
        Curve::Nist(NistCurve::P256) => 0x0010,
        Curve::Nist(NistCurve::P384) => 0x0011,
        Curve::X25519 => 0x0020,
    }
}

pub(super) fn encapsulate(
    curve: Curve,
    recipient: &Public,
    random: &mut dyn Random,
) -> Result<(SecretBytes, Vec<u8>)> {
    let ephemeral = Private::generate(curve, random)?;
    let agreed = ephemeral.agree(recipient)?;
    let secret = derive(curve, &agreed, ephemeral.point(), recipient.point())?;
    Ok((secret, ephemeral.point().to_vec()))
}

pub(super) fn decapsulate(key: &Private, ciphertext: &[u8]) -> Result<SecretBytes> {
    let agreed = key.agree_with_share(ciphertext)?;
    derive(key.curve(), &agreed, ciphertext, key.point())
}

pub(crate) fn derive(
    curve: Curve,
    agreed: &[u8],
    ephemeral: &[u8],
    recipient: &[u8],
) -> Result<SecretBytes> {
    let hash = match curve {
        Curve::X25519 => Sha2::Sha256,
        Curve::Nist(curve) => curve.hash(),
    };
    let id = id(curve).to_be_bytes();
    let len = (curve.scalar_len() as u16).to_be_bytes();
    hash::hkdf(
        hash,
        &[b"HPKE-v1KEM", &id, b"eae_prk", agreed],
        &[
            &len,
            b"HPKE-v1KEM",
            &id,
            b"shared_secret",
            ephemeral,
            recipient,
        ],
    )
}
