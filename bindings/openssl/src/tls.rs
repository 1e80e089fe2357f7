//! What libssl learns from us: the `TLS-GROUP` and `TLS-SIGALG` capabilities.

use std::ffi::c_int;

use pqhybrid::{Algorithm, Kind};

use crate::abi::{Opaque, Text};
use crate::config::Config;
use crate::failure::Result;
use crate::params::{Callback, Param, Params};
use crate::provider::{Provider, c_string, security_bits};

const TLS_1_3: c_int = 0x0304;
const NO_LIMIT: c_int = 0;
const NEVER: c_int = -1;

/// Groups that were deployed under another number first: (current, former). The bytes are the
/// same, and the former one's name ends in `Old`.
const RENUMBERED_GROUPS: [(u16, u16); 1] = [(0x6399, 0xFE31)];

/// An algorithm under its name and number in TLS.
struct Entry {
    algorithm: &'static Algorithm,
    name: String,
    code_point: u16,
}

/// The algorithms of a kind that have a number of their own. TLS spells them without hyphens.
fn assigned(config: &Config, kind: Kind) -> impl Iterator<Item = Entry> {
    let of_kind = config
        .algorithms
        .iter()
        .filter(move |algorithm| algorithm.kind() == kind);
    of_kind.filter_map(|&algorithm| {
        Some(Entry {
            algorithm,
            name: algorithm.name().replace('-', ""),
            code_point: algorithm.tls_code_point()?,
        })
    })
}

fn groups(config: &Config) -> impl Iterator<Item = Entry> {
    let former = assigned(config, Kind::Kem).filter_map(|group| {
        let (_, former) = RENUMBERED_GROUPS
            .iter()
            .find(|(now, _)| *now == group.code_point)?;
        Some(Entry {
            name: group.name + "Old",
            code_point: *former,
            ..group
        })
    });
    assigned(config, Kind::Kem).chain(former)
}

fn signatures(config: &Config) -> impl Iterator<Item = Entry> {
    let private = config
        .private_signatures
        .iter()
        .map(|&(algorithm, code_point)| Entry {
            algorithm,
            name: algorithm.name().to_owned(),
            code_point,
        });
    let lower_case = |entry: Entry| Entry {
        name: entry.name.to_ascii_lowercase(),
        ..entry
    };
    assigned(config, Kind::Signature)
        .map(lower_case)
        .chain(private)
}

fn give_group(group: &Entry, give: Callback, to: Opaque) -> Result<bool> {
    let name = c_string(&*group.name)?;
    let key_type = c_string(group.algorithm.name())?;
    let (id, bits) = (
        group.code_point.into(),
        security_bits(group.algorithm).into(),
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

fn give_signature(signature: &Entry, give: Callback, to: Opaque) -> Result<bool> {
    // Without an OID there is no certificate to authenticate with.
    let Some(oid) = signature.algorithm.oid() else {
        return Ok(true);
    };
    let (name, oid) = (c_string(&*signature.name)?, c_string(oid)?);
    let key_type = c_string(signature.algorithm.name())?;
    let (id, bits) = (
        signature.code_point.into(),
        security_bits(signature.algorithm).into(),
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
            groups(&provider.config).try_fold(true, |ok, it| Ok(ok && give_group(&it, give, to)?))
        } else if is("TLS-SIGALG") {
            signatures(&provider.config)
                .try_fold(true, |ok, it| Ok(ok && give_signature(&it, give, to)?))
        } else {
            Ok(false)
        }
    })
}
