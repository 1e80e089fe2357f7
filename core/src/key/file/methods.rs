//! The methods that read and write key files.

use super::{key_file, pbes2, pem, pkcs8, spki};
use crate::engine::{FAULT, hash};
use crate::parameters::Sha2;
use crate::{Kind, PrivateKey, PublicKey, Result, SecretBytes};

impl PrivateKey {
    /// Reads PKCS#8, encrypted or not, or a SEC1 key, in DER or PEM.
    ///
    /// A password for a key that is not encrypted is an error.
    pub fn parse(kind: Kind, data: &[u8], password: Option<&[u8]>) -> Result<Self> {
        key_file::read_private(Some(kind), data, password)
    }

    /// Like [`parse`](Self::parse), taking P-256 and P-384 keys as ECDSA and X25519 as agreement.
    pub fn parse_any(data: &[u8], password: Option<&[u8]>) -> Result<Self> {
        key_file::read_private(None, data, password)
    }

    /// Unencrypted PKCS#8 in DER, in the seed form wherever the key has a seed.
    pub fn to_der(&self) -> Result<SecretBytes> {
        pkcs8::encode(self)
    }

    /// Unencrypted PKCS#8 in PEM.
    pub fn to_pem(&self) -> Result<SecretBytes> {
        Ok(pem::encode(
            pkcs8::pem_label(self.algorithm()),
            &self.to_der()?,
        ))
    }

    /// PKCS#8 under a password, in DER. An empty password is an error.
    pub fn to_encrypted_der(&self, password: &[u8]) -> Result<Vec<u8>> {
        pbes2::encrypt(&self.to_der()?, password)
    }

    /// PKCS#8 under a password, in PEM. An empty password is an error.
    pub fn to_encrypted_pem(&self, password: &[u8]) -> Result<String> {
        pem::encode_public("ENCRYPTED PRIVATE KEY", &self.to_encrypted_der(password)?)
    }
}

impl PublicKey {
    /// Reads an SPKI, or the key of a certificate, in DER or PEM. The certificate is not checked.
    pub fn parse(kind: Kind, data: &[u8]) -> Result<Self> {
        key_file::read_public(Some(kind), data)
    }

    /// Like [`parse`](Self::parse), taking P-256 and P-384 keys as ECDSA and X25519 as agreement.
    pub fn parse_any(data: &[u8]) -> Result<Self> {
        key_file::read_public(None, data)
    }

    /// The SPKI in DER. TLS-only keys have none.
    pub fn to_der(&self) -> Result<Vec<u8>> {
        spki::encode(self)
    }

    /// The SPKI in PEM.
    pub fn to_pem(&self) -> Result<String> {
        pem::encode_public("PUBLIC KEY", &self.to_der()?)
    }

    /// SHA-256 of the SPKI, as in certificate pinning.
    pub fn fingerprint(&self) -> Result<[u8; 32]> {
        hash::sha2(Sha2::Sha256, &self.to_der()?)
            .try_into()
            .or(Err(FAULT))
    }
}
