//! Loading: from the settings to a [`Provider`], with its OIDs registered and its lists built.

use std::iter;

use pqhybrid::{Algorithm, Kind};

use crate::abi::algorithms::Operation;
use crate::abi::types::c_string;
use crate::config::Config;
use crate::failure::{Reason, Result};
use crate::host::oid_names::OidNames;
use crate::host::release::Release;
use crate::host::upcalls::Host;
use crate::operations::{decoder, encoder, kem, keymgmt, signature, slots};
use crate::provider::{Offer, Provider};

pub fn provider(host: Host) -> Provider {
    configured(host).unwrap_or_else(|failure| Provider {
        refusal: Some(failure),
        ..Provider::empty(host)
    })
}

fn configured(host: Host) -> Result<Provider> {
    let setting = |name| host.setting(name).map(Option::unwrap_or_default);
    let config = Config::parse(
        &setting(c"extra-algorithms")?,
        &setting(c"tls-signatures")?,
        &setting(c"key-files")?,
    )?;
    let release = Release::parse(&setting(c"openssl-version")?)
        .ok_or_else(|| Reason::Unsupported.with("OpenSSL's version is unreadable"))?;
    let oid_names = OidNames::of(&host);

    let mut provider = Provider {
        release,
        private_signatures: config.private_signatures,
        key_files: config.key_files,
        ..Provider::empty(host)
    };
    for (slot, &algorithm) in config.algorithms.iter().enumerate() {
        let mut host_names = Vec::new();
        if let Some(oid) = algorithm.oid() {
            let oid = c_string(oid)?;
            host.add_object(&oid, &c_string(algorithm.name())?)?;
            if algorithm.kind() == Kind::Signature {
                let digest = release
                    .nominal_digest(algorithm)
                    .map_or("", |names| names[0]);
                host.add_signature(&oid, &c_string(digest)?)?;
            }
            host_names.extend(oid_names.iter().flat_map(|names| names.find(&oid)));
        }
        let offer = Offer {
            algorithm,
            names: names(algorithm, &host_names),
        };
        list(&mut provider, &offer, slot)?;
        provider.offers.push(offer);
    }
    Ok(provider)
}

/// Our names for an algorithm, and those that the host has for its OID.
fn names(algorithm: &'static Algorithm, host_names: &[String]) -> Vec<String> {
    let ours = iter::once(algorithm.name())
        .chain(algorithm.aliases().iter().copied())
        .chain(algorithm.oid());
    // A colon would split the name, and another algorithm's name would merge the two.
    let theirs = host_names.iter().map(String::as_str).filter(|name| {
        !name.contains(':') && Algorithm::find(name).ok().is_none_or(|it| it == algorithm)
    });
    // libcrypto goes from a key's first name back to its OID, so that must be one that it knows.
    let first = theirs.clone().find(|name| *name == algorithm.name());
    let first = first.or(theirs.clone().next());

    let mut names: Vec<String> = Vec::new();
    for name in first.into_iter().chain(ours).chain(theirs) {
        if !names.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            names.push(name.to_owned());
        }
    }
    names
}

fn list(provider: &mut Provider, offer: &Offer, slot: usize) -> Result<()> {
    let constructors = slots::constructors(slot)?;
    let names = c_string(offer.names.join(":"))?;
    let mut add = |operation, properties, functions| {
        provider.lists.add(operation, &names, properties, functions);
    };

    let ours = c"provider=pqhybrid";
    add(
        Operation::KeyManagement,
        ours,
        keymgmt::functions(constructors),
    );
    match offer.algorithm.kind() {
        Kind::Kem => add(Operation::Kem, ours, kem::FUNCTIONS.to_vec()),
        Kind::Signature => add(Operation::Signature, ours, signature::FUNCTIONS.to_vec()),
        _ => {}
    }
    let has_files = provider.key_files && offer.algorithm.oid().is_some();
    // The host tries the decoder that was loaded last, and leaves the key with that provider. So
    // ours would take over OpenSSL's own keys, and ignore its settings for their files. Where we
    // are the preferred provider, keys pass to and from those files by import and export.
    if has_files && !provider.release.has_key_files_of(offer.algorithm) {
        for (properties, functions) in encoder::all() {
            add(Operation::Encoder, properties, functions);
        }
        for (properties, functions) in decoder::all(constructors) {
            add(Operation::Decoder, properties, functions);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hosts_names_join_ours_unless_they_would_do_harm() {
        let x_wing = Algorithm::find("X-Wing").unwrap();
        let with = |theirs: [&str; 2]| names(x_wing, &theirs.map(String::from));
        let ours = names(x_wing, &[]);
        assert_eq!(ours[0], "X-Wing");
        assert_eq!(with(["XWing", "X-Wing"]), ours);
        assert_eq!(with(["ML-KEM-768", "a:RSA"]), ours);
        assert_eq!(
            with(["short", "Long name"]),
            [&["short".into()], &*ours, &["Long name".into()]].concat()
        );
    }
}
