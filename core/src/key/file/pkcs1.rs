//! What RSA keys have in common in every container. Their raw form is PKCS#1.

pub(super) const PKCS15: &str = "RSA-PKCS15-SHA256";
pub(super) const PSS: &str = "RSA-PSS-SHA256";

/// The algorithms of a key whose file names no padding, the usual one first.
pub(super) const EITHER_PADDING: &[&str] = &[PKCS15, PSS];

/// Refuses every key, until the registry has RSA.
pub(super) mod rsa_key {
    use crate::{Error, ErrorKind, Result, SecretBytes};

    pub(crate) const ABSENT: Error =
        Error::fixed(ErrorKind::Unsupported, "RSA keys are not supported");

    pub(crate) struct PublicParts<'a> {
        pub(crate) n: &'a [u8],
        pub(crate) e: &'a [u8],
    }

    pub(crate) struct PrivateParts<'a> {
        pub(crate) n: &'a [u8],
        pub(crate) e: &'a [u8],
        pub(crate) d: &'a [u8],
        pub(crate) p: &'a [u8],
        pub(crate) q: &'a [u8],
        pub(crate) dp: &'a [u8],
        pub(crate) dq: &'a [u8],
        pub(crate) qinv: &'a [u8],
    }

    impl PublicParts<'_> {
        pub(crate) fn decode(_: &[u8]) -> Result<Self> {
            Err(ABSENT)
        }
        pub(crate) fn encode(&self) -> Result<Vec<u8>> {
            Err(ABSENT)
        }
    }

    impl PrivateParts<'_> {
        pub(crate) fn decode(_: &[u8]) -> Result<Self> {
            Err(ABSENT)
        }
    }

    pub(crate) fn complete(
        _: &[u8],
        _: &[u8],
        _: &[u8],
        _: &[u8],
        _: &[u8],
    ) -> Result<SecretBytes> {
        Err(ABSENT)
    }
}
