//! OpenSSH's keys: public lines (RFC 4253, 5656 and 8709), and private files (its `PROTOCOL.key`).

pub(super) mod line;
pub(super) mod private;
pub(super) mod public;
mod wire;

use super::pkcs1;
use crate::error::quoted;
use crate::{Algorithm, ErrorKind, Result};

/// How a type of key lays out its fields.
#[derive(Clone, Copy)]
enum Layout {
    /// One string for each half, as our raw keys.
    Raw,
    /// The same, with the public key again after the seed.
    Ed25519,
    Ecdsa {
        curve: &'static str,
    },
    Rsa,
}

struct KeyType {
    name: &'static str,
    /// The usual one first.
    algorithms: &'static [&'static str],
    layout: Layout,
}

/// Of two names for one algorithm, the first is written.
#[rustfmt::skip]
const KEY_TYPES: &[KeyType] = &[
    KeyType { name: "ssh-ed25519", algorithms: &["Ed25519"], layout: Layout::Ed25519 },
    KeyType { name: "ecdsa-sha2-nistp256", algorithms: &["ECDSA-P256-SHA256"], layout: Layout::Ecdsa { curve: "nistp256" } },
    KeyType { name: "ecdsa-sha2-nistp384", algorithms: &["ECDSA-P384-SHA384"], layout: Layout::Ecdsa { curve: "nistp384" } },
    KeyType { name: "ssh-rsa", algorithms: pkcs1::EITHER_PADDING, layout: Layout::Rsa },
    KeyType { name: "ssh-mldsa44-ed25519@openssh.com", algorithms: &["MLDSA44-Ed25519-SHA512"], layout: Layout::Raw },
    KeyType { name: "ssh-mldsa44-ed25519", algorithms: &["MLDSA44-Ed25519-SHA512"], layout: Layout::Raw },
];

impl KeyType {
    fn named(name: &[u8]) -> Result<&'static Self> {
        let found = KEY_TYPES.iter().find(|known| known.name.as_bytes() == name);
        found.ok_or_else(|| {
            let name = String::from_utf8_lossy(name);
            ErrorKind::Unsupported.with(match &*name {
                "ssh-dss" => "DSA keys are not supported".into(),
                "ecdsa-sha2-nistp521" => "P-521 keys are not supported".into(),
                _ if name.starts_with("sk-") => {
                    "this SSH key lives on a FIDO security key, which is not supported".into()
                }
                _ if name.contains("-cert") => {
                    "this is an SSH certificate; use the file of the key that it certifies".into()
                }
                _ => format!("SSH keys of the type {} are not supported", quoted(&name)),
            })
        })
    }

    fn of(algorithm: &Algorithm) -> Result<&'static Self> {
        let found = KEY_TYPES
            .iter()
            .find(|known| known.algorithms[0] == algorithm.name());
        found.ok_or_else(|| {
            let mut names: Vec<_> = KEY_TYPES.iter().map(|known| known.algorithms[0]).collect();
            names.dedup();
            let names = names.join(", ");
            ErrorKind::Unsupported.with(format!("OpenSSH has no {algorithm} keys; it has {names}"))
        })
    }
}
