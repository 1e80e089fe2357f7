//! The ClientHello messages that the probe sends.
//!
//! They are written here, and not by rustls, because they name much that rustls lacks. A probe that
//! left out RSA key transport, say, would call a server post-quantum-only when it is not. The
//! server's choice is the answer, so nothing that is offered has to be implemented.

use std::io;
use std::ops::RangeInclusive;

use pqhybrid::{Algorithm, Kind};
use rustls::crypto::ActiveKeyExchange;
use rustls::crypto::aws_lc_rs::{self, kx_group};
use rustls::pki_types::ServerName;
use rustls::{NamedGroup, ProtocolVersion};

use crate::tls::groups::{self, Group};

type Numbers = &'static [RangeInclusive<u16>];

/// The usual five, AEGIS, SM4, the two without encryption, and GOST.
const TLS13_SUITES: Numbers = &[
    0x1301..=0x1307,
    0x00c6..=0x00c7,
    0xc0b4..=0xc0b5,
    0xc103..=0xc106,
];

/// The suites of TLS 1.2 and older, the most common first. Some servers read only the first 128 of
/// a list, so each list goes into a ClientHello of its own.
#[rustfmt::skip]
const OLDER_SUITES: [Numbers; 6] = [
    &[0xc02b..=0xc03b, 0xcca8..=0xccae, 0x009c..=0x00a7, 0xc001..=0xc02a, 0x002f..=0x0046],
    &[0x0001..=0x002e, 0x0060..=0x006d, 0x0080..=0x009b, 0x00a8..=0x00c5],
    &[0xc03c..=0xc0b3],
    &[0xc100..=0xc102, 0xcc13..=0xcc15, 0xd001..=0xd005, 0xff85..=0xff85],
    // A server may choose a suite, find that it cannot sign for it, and give up. So those that need
    // no signature come again by themselves: RSA key transport, then the anonymous ones.
    &[
        0x009c..=0x009d, 0x002f..=0x002f, 0x0035..=0x0035, 0x003b..=0x003d, 0x0001..=0x000a,
        0x0041..=0x0041, 0x0084..=0x0084, 0x0096..=0x0096, 0x00ba..=0x00ba, 0x00c0..=0x00c0,
        0xc03c..=0xc03d, 0xc050..=0xc051, 0xc07a..=0xc07b, 0xc09c..=0xc09d, 0xc0a0..=0xc0a1,
    ],
    &[
        0x00a6..=0x00a7, 0xc015..=0xc019, 0x0034..=0x0034, 0x003a..=0x003a, 0x006c..=0x006d,
        0x0017..=0x001b, 0x0046..=0x0046, 0x0089..=0x0089, 0x009b..=0x009b, 0x00bf..=0x00bf,
        0x00c5..=0x00c5, 0xc046..=0xc047, 0xc05a..=0xc05b, 0xc084..=0xc085,
    ],
];

/// Every curve and finite field that has a number, the most common first.
const CLASSICAL_GROUPS: Numbers = &[
    0x001d..=0x001e,
    0x0017..=0x001c,
    0x001f..=0x0029,
    0x0100..=0x0104,
    0x0001..=0x0016,
    0xff01..=0xff02,
];

const SIGNATURE_SCHEMES: Numbers = &[
    0x0804..=0x080b, // RSA-PSS with either kind of key, Ed25519, Ed448
    0x0401..=0x0403, // RSA, DSA and ECDSA with SHA-256,
    0x0501..=0x0503, // SHA-384,
    0x0601..=0x0603, // SHA-512
    0x0904..=0x091c, // ML-DSA, the drafts' composites, SLH-DSA
    0x081a..=0x081c, // brainpool in TLS 1.3
    0x0704..=0x070f, // identity-based, SM2, GOST in TLS 1.3
    0x0840..=0x0841, // GOST in TLS 1.2, and under its three older numbers
    0xeded..=0xeded,
    0xeeee..=0xeeee,
    0xefef..=0xefef,
    0x0301..=0x0303, // RSA, DSA and ECDSA with SHA-224,
    0x0201..=0x0203, // SHA-1,
    0x0101..=0x0103, // MD5
];

pub mod extension {
    pub const SERVER_NAME: u16 = 0;
    pub const SUPPORTED_GROUPS: u16 = 10;
    pub const EC_POINT_FORMATS: u16 = 11;
    pub const SIGNATURE_ALGORITHMS: u16 = 13;
    pub const ENCRYPT_THEN_MAC: u16 = 22;
    pub const EXTENDED_MASTER_SECRET: u16 = 23;
    pub const SUPPORTED_VERSIONS: u16 = 43;
    pub const COOKIE: u16 = 44;
    pub const PSK_KEY_EXCHANGE_MODES: u16 = 45;
    pub const KEY_SHARE: u16 = 51;
    pub const RENEGOTIATION_INFO: u16 = 0xff01;
}

fn each(numbers: Numbers) -> impl Iterator<Item = u16> {
    numbers.iter().cloned().flatten()
}

fn classical_groups() -> impl Iterator<Item = NamedGroup> {
    each(CLASSICAL_GROUPS).map(NamedGroup::from)
}

/// With those of the registry, which a server that loads our provider may need.
pub fn signature_schemes() -> Vec<u16> {
    let mut schemes: Vec<_> = each(SIGNATURE_SCHEMES).collect();
    let signatures = Algorithm::all()
        .iter()
        .filter(|algorithm| algorithm.kind() == Kind::Signature);
    for scheme in signatures.filter_map(Algorithm::tls_code_point) {
        if !schemes.contains(&scheme) {
            schemes.push(scheme);
        }
    }
    schemes
}

pub struct Offer {
    /// TLS 1.3 alone, or any version up to this older one.
    pub version: ProtocolVersion,
    pub suites: Vec<u16>,
    pub groups: Vec<NamedGroup>,
    /// Those of `groups` that come with a key share.
    shared: Vec<Group>,
}

impl Offer {
    fn tls13(shared: Vec<Group>, groups: impl IntoIterator<Item = NamedGroup>) -> Self {
        Self {
            version: ProtocolVersion::TLSv1_3,
            suites: each(TLS13_SUITES).collect(),
            groups: groups.into_iter().collect(),
            shared,
        }
    }

    pub fn only(group: Group) -> Self {
        Self::tls13(vec![group], [group.name()])
    }

    pub fn classical() -> Self {
        Self::tls13(vec![kx_group::X25519], classical_groups())
    }

    /// For a server that refuses, where it ought to ask for the key share that it lacks.
    pub fn nist_curves() -> Self {
        let shared = [kx_group::SECP256R1, kx_group::SECP384R1];
        Self::tls13(shared.to_vec(), shared.map(|group| group.name()))
    }

    /// Like a browser: hybrids first, with key shares for the first of them and for X25519.
    pub fn everything() -> Self {
        let post_quantum = groups::post_quantum();
        let shared = post_quantum.first().copied().into_iter();
        let names = post_quantum.iter().map(|group| group.name());
        Self::tls13(
            shared.chain([kx_group::X25519]).collect(),
            names.chain(classical_groups()),
        )
    }

    /// The server must ask again if it wants a hybrid.
    pub fn x25519_share() -> Self {
        let names = groups::post_quantum().into_iter().map(|group| group.name());
        Self::tls13(
            vec![kx_group::X25519],
            [NamedGroup::X25519].into_iter().chain(names),
        )
    }

    /// Together, every way to ask for `version` or an older one.
    ///
    /// Each list of suites comes once more without groups. A server with Diffie-Hellman parameters
    /// of its own must turn down a client that lists standard ones (RFC 7919, section 4).
    pub fn older(version: ProtocolVersion) -> impl Iterator<Item = Self> {
        [classical_groups().collect(), Vec::new()]
            .into_iter()
            .flat_map(move |groups: Vec<_>| {
                OLDER_SUITES.map(|suites| Self {
                    version,
                    suites: each(suites).collect(),
                    groups: groups.clone(),
                    shared: Vec::new(),
                })
            })
    }
}

/// An offer with fresh random values and keys.
pub struct ClientHello<'a> {
    pub offer: &'a Offer,
    pub session: [u8; 32],
    pub shares: Vec<Box<dyn ActiveKeyExchange>>,
    name: &'a ServerName<'a>,
    random: [u8; 32],
}

impl<'a> ClientHello<'a> {
    pub fn new(offer: &'a Offer, name: &'a ServerName<'a>) -> io::Result<Self> {
        let random = || {
            let mut bytes = [0; 32];
            let filled = aws_lc_rs::default_provider().secure_random.fill(&mut bytes);
            filled.map(|()| bytes).map_err(rustls::Error::from)
        };
        let new = || -> Result<Self, rustls::Error> {
            let shares = offer.shared.iter().map(|group| group.start());
            Ok(Self {
                offer,
                session: random()?,
                shares: shares.collect::<Result<_, _>>()?,
                name,
                random: random()?,
            })
        };
        new().map_err(io::Error::other)
    }

    /// As TLS records. `cookie` is the extension's whole body, from a HelloRetryRequest.
    pub fn encode(&self, cookie: Option<&[u8]>) -> Vec<u8> {
        const CLIENT_HELLO: u8 = 1;
        const NO_COMPRESSION: u8 = 0;
        let version = u16::from(self.offer.version).min(ProtocolVersion::TLSv1_2.into());
        let body = [
            &version.to_be_bytes()[..],
            &self.random,
            &with_length(1, &self.session),
            &with_length(2, &numbers(self.offer.suites.iter().copied())),
            &with_length(1, &[NO_COMPRESSION]),
            &with_length(2, &self.extensions(cookie)),
        ];
        let message = [&[CLIENT_HELLO], &with_length(3, &body.concat())[..]].concat();
        // Old servers expect the first record to say TLS 1.0.
        let header = [0x16, 3, if cookie.is_some() { 3 } else { 1 }];
        message
            .chunks(1 << 14)
            .flat_map(|chunk| [&header, &with_length(2, chunk)[..]].concat())
            .collect()
    }

    fn extensions(&self, cookie: Option<&[u8]>) -> Vec<u8> {
        let mut all = Vec::new();
        let mut add = |kind: u16, body: &[u8]| {
            all.extend(kind.to_be_bytes());
            all.extend(with_length(2, body));
        };
        if let ServerName::DnsName(name) = self.name {
            let name = with_length(2, name.as_ref().trim_end_matches('.').as_bytes());
            let entry = [&[0], &name[..]].concat();
            add(extension::SERVER_NAME, &with_length(2, &entry));
        }
        // A strict server refuses a client that lacks one of these three.
        add(extension::EXTENDED_MASTER_SECRET, &[]);
        add(extension::ENCRYPT_THEN_MAC, &[]);
        add(extension::RENEGOTIATION_INFO, &[0]);
        // A certificate may hold a compressed point.
        add(extension::EC_POINT_FORMATS, &[3, 0, 1, 2]);
        if !self.offer.groups.is_empty() {
            let groups = numbers(self.offer.groups.iter().map(|&group| group.into()));
            add(extension::SUPPORTED_GROUPS, &with_length(2, &groups));
        }
        if self.offer.version != ProtocolVersion::TLSv1_1 {
            let schemes = numbers(signature_schemes());
            add(extension::SIGNATURE_ALGORITHMS, &with_length(2, &schemes));
        }
        if self.offer.version == ProtocolVersion::TLSv1_3 {
            add(extension::SUPPORTED_VERSIONS, &[2, 3, 4]);
            add(extension::PSK_KEY_EXCHANGE_MODES, &[1, 1]);
            let shares = self.shares.iter().flat_map(|share| {
                [
                    numbers([share.group().into()]),
                    with_length(2, share.pub_key()),
                ]
                .concat()
            });
            let shares: Vec<_> = shares.collect();
            add(extension::KEY_SHARE, &with_length(2, &shares));
        }
        if let Some(cookie) = cookie {
            add(extension::COOKIE, cookie);
        }
        all
    }
}

pub fn numbers(numbers: impl IntoIterator<Item = u16>) -> Vec<u8> {
    numbers.into_iter().flat_map(u16::to_be_bytes).collect()
}

/// `body` behind its length in `width` bytes.
pub fn with_length(width: usize, body: &[u8]) -> Vec<u8> {
    let len = body.len().to_be_bytes();
    [&len[len.len() - width..], body].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_list_is_too_long_for_a_server_to_read() {
        for suites in OLDER_SUITES {
            assert!(each(suites).count() <= 128);
        }
        assert!(signature_schemes().len() <= 128);
        assert!(Offer::everything().groups.len() <= 128);
    }
}
