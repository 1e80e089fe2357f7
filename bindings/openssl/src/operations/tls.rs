//! What libssl learns from us: the `TLS-GROUP` and `TLS-SIGALG` capabilities.

use std::ffi::c_int;

use pqhybrid::{Algorithm, Kind};

use crate::abi::params::{Callback, Param, Params};
use crate::abi::types::{Opaque, Text, c_string};
use crate::failure::Result;
use crate::provider::{Offer, Provider};
use crate::strength::security_bits;

const TLS_1_3: c_int = 0x0304;
const NO_LIMIT: c_int = 0;
const NEVER: c_int = -1;

/// Groups that were deployed under another number first: (current, former). The bytes are the
/// same, and the former one's name ends in `Old`.
const RENUMBERED_GROUPS: [(u16, u16); 1] = [(0x6399, 0xFE31)];

/// An algorithm under its name and number in TLS.
struct Entry<'a> {
    offer: &'a Offer,
    name: String,
    code_point: u16,
}

fn of_kind(offers: &[Offer], kind: Kind) -> impl Iterator<Item = &Offer> {
    offers
        .iter()
        .filter(move |offer| offer.algorithm.kind() == kind)
}

fn groups(offers: &[Offer]) -> impl Iterator<Item = Entry<'_>> {
    let current = || {
        of_kind(offers, Kind::Kem).filter_map(|offer| {
            Some(Entry {
                offer,
                name: offer.algorithm.name().replace('-', ""),
                code_point: offer.algorithm.tls_code_point()?,
            })
        })
    };
    let former = current().filter_map(|group| {
        let (_, former) = RENUMBERED_GROUPS
            .iter()
            .find(|(now, _)| *now == group.code_point)?;
        Some(Entry {
            name: group.name + "Old",
            code_point: *former,
            ..group
        })
    });
    current().chain(former)
}

/// One number for each, since libssl signs with a type of key only under its first number.
fn signatures(provider: &Provider) -> impl Iterator<Item = Entry<'_>> {
    let numbered = &provider.private_signatures;
    let assigned = of_kind(&provider.offers, Kind::Signature)
        // Offering a signature whose certificates nobody here can read would end handshakes.
        .filter(|offer| provider.key_files || provider.release.has_key_files_of(offer.algorithm))
        .filter(|offer| numbered.iter().all(|(it, _)| *it != offer.algorithm))
        .filter_map(|offer| {
            Some(Entry {
                offer,
                name: scheme_name(offer.algorithm),
                code_point: offer.algorithm.tls_code_point()?,
            })
        });
    let private = numbered.iter().filter_map(|&(algorithm, code_point)| {
        Some(Entry {
            offer: provider
                .offers
                .iter()
                .find(|it| it.algorithm == algorithm)?,
            name: algorithm.name().to_owned(),
            code_point,
        })
    });
    assigned.chain(private)
}

/// TLS spells ML-DSA-65 as `mldsa65`, and SLH-DSA-SHA2-128s as `slhdsa_sha2_128s`.
fn scheme_name(algorithm: &Algorithm) -> String {
    let name = algorithm.name().to_ascii_lowercase().replacen('-', "", 1);
    let separator = if name.matches('-').count() > 1 {
        "_"
    } else {
        ""
    };
    name.replace('-', separator)
}

fn give_group(group: &Entry<'_>, give: Callback, to: Opaque) -> Result<bool> {
    let name = c_string(&*group.name)?;
    let key_type = c_string(group.offer.algorithm.name())?;
    let (id, bits) = (
        group.code_point.into(),
        security_bits(group.offer.algorithm).into(),
    );
    let list = [
        Param::text(c"tls-group-name", &name),
        Param::text(c"tls-group-name-internal", &key_type),
        Param::text(c"tls-group-alg", &key_type),
        Param::int(c"tls-group-id", &id),
        Param::int(c"tls-group-sec-bits", &bits),
        Param::int(c"tls-group-is-kem", &1),
        Param::int(c"tls-min-tls", &TLS_1_3),
        Param::int(c"tls-max-tls", &NO_LIMIT),
        Param::int(c"tls-min-dtls", &NEVER),
        Param::int(c"tls-max-dtls", &NEVER),
        Param::END,
    ];
    Ok(give(Params::new(&list), to) > 0)
}

fn give_signature(signature: &Entry<'_>, give: Callback, to: Opaque) -> Result<bool> {
    // Without an OID there is no certificate to authenticate with.
    let Some(oid) = signature.offer.algorithm.oid() else {
        return Ok(true);
    };
    let (name, oid) = (c_string(&*signature.name)?, c_string(oid)?);
    let key_type = c_string(&*signature.offer.names[0])?;
    let (id, bits) = (
        signature.code_point.into(),
        security_bits(signature.offer.algorithm).into(),
    );
    let list = [
        Param::text(c"tls-sigalg-iana-name", &name),
        Param::text(c"tls-sigalg-name", &key_type),
        Param::text(c"tls-sigalg-oid", &oid),
        Param::int(c"tls-sigalg-code-point", &id),
        Param::int(c"tls-sigalg-sec-bits", &bits),
        Param::int(c"tls-min-tls", &TLS_1_3),
        Param::int(c"tls-max-tls", &NO_LIMIT),
        Param::int(c"tls-min-dtls", &NEVER),
        Param::int(c"tls-max-dtls", &NEVER),
        Param::END,
    ];
    Ok(give(Params::new(&list), to) > 0)
}

pub extern "C" fn get_capabilities(
    provider: &Provider,
    capability: Text<'_>,
    give: Callback,
    to: Opaque,
) -> c_int {
    let is = |name: &str| capability.bytes().eq_ignore_ascii_case(name.as_bytes());
    provider.host.verdict(|| {
        if let Some(refusal) = &provider.refusal {
            Err(refusal.clone())
        } else if is("TLS-GROUP") {
            groups(&provider.offers).try_fold(true, |ok, it| Ok(ok && give_group(&it, give, to)?))
        } else if is("TLS-SIGALG") {
            signatures(provider).try_fold(true, |ok, it| Ok(ok && give_signature(&it, give, to)?))
        } else {
            Ok(false)
        }
    })
}
