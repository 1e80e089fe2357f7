//! What RSA keys have in common in every container. Their raw form is PKCS#1.

pub(super) const PKCS15: &str = "RSA-PKCS15-SHA256";
pub(super) const PSS: &str = "RSA-PSS-SHA256";

/// The algorithms of a key whose file names no padding, the usual one first.
pub(super) const EITHER_PADDING: &[&str] = &[PKCS15, PSS];
