//! RSA from AWS-LC.

use aws_lc_rs::digest::{Digest, SHA256};
use aws_lc_rs::encoding::AsDer;
use aws_lc_rs::rsa::{KeyPair, KeyPairComponents, KeySize, PublicKeyComponents};
use aws_lc_rs::signature::{self, ParsedPublicKey, RsaParameters, RsaPssSaltLength};
use der::Decode;
use der::asn1::UintRef;
use pkcs8::PrivateKeyInfoRef;

use crate::engine::FAULT;
use crate::parameters::RsaPadding;
use crate::sys::random::{Random, draw};
use crate::{Result, SecretBytes};

static PSS_LONGEST_SALT: RsaParameters =
    signature::RSA_PSS_2048_8192_SHA256.copy_with_pss_salt_length(RsaPssSaltLength::Max);

/// The n, e, d, p and q of a new key of 3072 bits.
pub(crate) fn generate(random: &mut dyn Random) -> Result<[SecretBytes; 5]> {
    // AWS-LC draws for itself, and would end the process if the system's generator failed.
    draw::<1>(random)?;
    let key = KeyPair::generate(KeySize::Rsa3072).or(Err(FAULT))?;
    let pkcs8 = key.as_der().or(Err(FAULT))?;
    let info = PrivateKeyInfoRef::from_der(pkcs8.as_ref()).or(Err(FAULT))?;
    let numbers = Vec::<UintRef<'_>>::from_der(info.private_key.as_bytes()).or(Err(FAULT))?;
    let [_version, n, e, d, p, q, ..] = numbers[..] else {
        return Err(FAULT);
    };
    Ok([n, e, d, p, q].map(|number| number.as_bytes().to_vec().into()))
}

/// One key for each length of salt.
pub(crate) struct Public(Vec<ParsedPublicKey>);

impl Public {
    pub(crate) fn new(padding: RsaPadding, n: &[u8], e: &[u8]) -> Result<Self> {
        let forms: &[&'static RsaParameters] = match padding {
            RsaPadding::Pkcs15 => &[&signature::RSA_PKCS1_2048_8192_SHA256],
            RsaPadding::Pss => &[&signature::RSA_PSS_2048_8192_SHA256, &PSS_LONGEST_SALT],
        };
        let parse = |form: &&'static _| {
            PublicKeyComponents { n, e }
                .to_parsed_public_key(form)
                .or(Err(FAULT))
        };
        forms.iter().map(parse).collect::<Result<_>>().map(Self)
    }

    pub(crate) fn verifies(&self, digest: &[u8], signature: &[u8]) -> bool {
        Digest::import_less_safe(digest, &SHA256).is_ok_and(|digest| {
            self.0
                .iter()
                .any(|key| key.verify_digest_sig(&digest, signature).is_ok())
        })
    }
}

pub(crate) struct Private(RsaPadding, KeyPair);

impl Private {
    /// Takes the numbers in PKCS#1's order. `None` if they do not agree.
    pub(crate) fn new(
        padding: RsaPadding,
        [n, e, d, p, q, dp, dq, qinv]: [&[u8]; 8],
    ) -> Option<Self> {
        let public_key = PublicKeyComponents { n, e };
        let parts = KeyPairComponents {
            public_key,
            d,
            p,
            q,
            dP: dp,
            dQ: dq,
            qInv: qinv,
        };
        Some(Self(padding, KeyPair::from_components(&parts).ok()?))
    }

    /// AWS-LC salts and blinds with its own generator.
    pub(crate) fn sign(&self, digest: &[u8], _: &mut dyn Random) -> Result<Vec<u8>> {
        let encoding = match self.0 {
            RsaPadding::Pkcs15 => &signature::RSA_PKCS1_SHA256,
            RsaPadding::Pss => &signature::RSA_PSS_SHA256,
        };
        let digest = Digest::import_less_safe(digest, &SHA256).or(Err(FAULT))?;
        let mut signature = vec![0; self.1.public_modulus_len()];
        let signed = self.1.sign_digest(encoding, &digest, &mut signature);
        signed.and(Ok(signature)).or(Err(FAULT))
    }
}
