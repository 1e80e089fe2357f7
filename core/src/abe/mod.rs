//! Attribute-based encryption, byte for byte as in CIRCL's `abe/cpabe/tkn20`.
//!
//! Data is encrypted once under a [`Policy`], and every [`AttributeKey`] whose attributes satisfy
//! that policy can decrypt it. The scheme rests on pairings and is **not post-quantum**. Anyone
//! can read the policy of a ciphertext.
//!
//! ```
//! use pqhybrid::abe::{self, Policy};
//!
//! let (public, master) = abe::setup()?;
//! let policy = Policy::parse("country: NL or (region: EU and not tier: dev)")?;
//! let ciphertext = public.encrypt(&policy, b"secret")?;
//!
//! let key = master.issue([("region", "EU"), ("tier", "prod")])?;
//! assert_eq!(&*key.decrypt(&ciphertext)?, b"secret");
//! # Ok::<(), pqhybrid::Error>(())
//! ```

// The scheme is that of Tomida, Kawahara and Nishimaki (ePrint 2019/966) with k = 2, under the
// Boneh-Katz transform (ePrint 2004/261). docs/abe-format.md defines the symbols used here.

mod attribute_key;
mod attributes;
mod ciphertext;
mod decrypt;
mod envelope;
mod formula;
mod hashes;
mod lexer;
mod master_key;
mod matrix;
mod parser;
mod policy;
mod printer;
mod public_key;
#[cfg(test)]
mod tests;
mod wire;

pub use attribute_key::AttributeKey;
pub use ciphertext::{ciphertext_len, plaintext_len};
pub use decrypt::Audit;
pub use master_key::{MasterKey, setup};
pub use policy::Policy;
pub use public_key::PublicKey;

/// No encoded key is longer than this, in bytes.
pub const MAX_KEY_LEN: usize = 1 << 20;

/// The longest text that [`Policy::parse`] reads, in bytes.
pub const MAX_POLICY_LEN: usize = 1 << 20;

/// The label of the leaf that the Boneh-Katz transform adds to every policy. Every key holds it
/// as a wildcard.
const BK_LABEL: &[u8] = b"internal-boneh-katz-transform-attribute";
