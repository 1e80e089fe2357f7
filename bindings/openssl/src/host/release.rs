//! What differs between the releases of OpenSSL.

use std::ops::RangeInclusive;

use pqhybrid::Algorithm;

use crate::strength::security_bits;

/// The OIDs of the post-quantum keys that OpenSSL has itself: since when, the arc, and the last
/// numbers. They are ML-DSA with SLH-DSA, and ML-KEM.
const NATIVE_KEYS: [(Release, &str, RangeInclusive<u32>); 2] = [
    (Release(3, 5), "2.16.840.1.101.3.4.3.", 17..=31),
    (Release(3, 5), "2.16.840.1.101.3.4.4.", 1..=3),
];

/// The major and minor version.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Release(u32, u32);

impl Release {
    pub fn parse(version: &str) -> Option<Self> {
        let mut numbers = version.split('.').map(str::parse);
        Some(Self(numbers.next()?.ok()?, numbers.next()?.ok()?))
    }

    /// The names of the digest that the host believes this signature to use.
    ///
    /// Before 3.2, OpenSSL rates a certificate's signature by its digest alone, and refuses one
    /// without a digest at every security level above 0. So on those hosts we name one that is
    /// rated as the algorithm is. Nothing is ever hashed with it.
    pub fn nominal_digest(self, algorithm: &Algorithm) -> Option<[&'static str; 2]> {
        (self < Self(3, 2)).then(|| match security_bits(algorithm) {
            256 => ["SHA512", "SHA2-512"],
            192 => ["SHA384", "SHA2-384"],
            _ => ["SHA256", "SHA2-256"],
        })
    }

    /// Whether OpenSSL reads and writes this algorithm's key files itself.
    pub fn has_key_files_of(self, algorithm: &Algorithm) -> bool {
        NATIVE_KEYS.iter().any(|(since, arc, numbers)| {
            let last = algorithm
                .oid()
                .and_then(|oid| oid.strip_prefix(arc)?.parse().ok());
            self >= *since && last.is_some_and(|last| numbers.contains(&last))
        })
    }
}
