//! `provider-keymgmt(7)`: inspecting, copying, importing and exporting keys.

use std::ffi::c_int;

use pqhybrid::{Kind, PublicKey};

use super::keygen::{self, Generator};
use super::slots::Constructors;
use crate::abi::params::{Callback, Param, Params, Request, Requests};
use crate::abi::types::{Dispatch, Opaque, Selection, dispatch, free};
use crate::failure::Result;
use crate::key::Key;
use crate::strength::{bits, security_bits};

pub fn functions(constructors: &Constructors) -> Vec<Dispatch> {
    Vec::from(dispatch! {
        NEW = 1 => constructors.key,
        GEN_INIT = 2 => constructors.generator,
        GEN_SET_TEMPLATE = 3 => keygen::set_template,
        GEN_SET_PARAMS = 4 => keygen::set_params,
        GEN_SETTABLE_PARAMS = 5 => keygen::settable_params,
        GEN = 6 => keygen::generate,
        GEN_CLEANUP = 7 => free::<Generator>,
        LOAD = 8 => load,
        FREE = 10 => free::<Key>,
        GET_PARAMS = 11 => get_params,
        GETTABLE_PARAMS = 12 => gettable_params,
        SET_PARAMS = 13 => set_params,
        SETTABLE_PARAMS = 14 => settable_params,
        HAS = 21 => has,
        // The core validated the key when it was made.
        VALIDATE = 22 => has,
        MATCH = 23 => matches,
        IMPORT = 40 => import,
        IMPORT_TYPES = 41 => part_types,
        EXPORT = 42 => export,
        EXPORT_TYPES = 43 => part_types,
        DUP = 44 => duplicate,
    })
}

/// The key behind a reference that one of our decoders passed to the host.
///
/// # Safety
///
/// A reference of the right size must come from a decoder that is still running.
pub unsafe fn referenced<'a>(reference: *const Key, size: usize) -> Option<&'a Key> {
    if size != size_of::<Key>() {
        return None;
    }
    // SAFETY: the caller's promise.
    unsafe { reference.as_ref() }
}

unsafe extern "C" fn load(reference: *const Key, size: usize) -> Option<Box<Key>> {
    // SAFETY: the host loads only our own references, from inside the decoder's callback.
    duplicate(unsafe { referenced(reference, size) }?, Selection::KEY_PAIR)
}

extern "C" fn duplicate(key: &Key, selection: Selection) -> Option<Box<Key>> {
    key.provider.host.object(|| {
        Ok(if selection.private() {
            key.clone()
        } else {
            key.with_public(key.public().filter(|_| selection.public()).cloned())
        })
    })
}

extern "C" fn has(key: Option<&Key>, selection: Selection) -> c_int {
    key.is_some_and(|key| {
        (!selection.public() || key.public().is_some())
            && (!selection.private() || key.private().is_some())
    })
    .into()
}

/// The core derives the public half of every private key, so that half decides.
extern "C" fn matches(one: &Key, other: &Key, selection: Selection) -> c_int {
    one.provider.host.verdict(|| {
        let same_material = one.public().is_some() && one.public() == other.public();
        Ok(one.algorithm == other.algorithm && (same_material || !selection.key_material()))
    })
}

extern "C" fn import(key: &mut Key, selection: Selection, params: Params<'_>) -> c_int {
    let provider = key.provider;
    provider.host.verdict(|| {
        if !selection.key_material() {
            return Ok(true);
        }
        // See `export`.
        let has_private = || params.into_iter().any(|param| param.name() == b"priv");
        if key.algorithm.is_tls_only() && selection.private() && has_private() {
            return Ok(false);
        }
        key.require_empty()?;
        *key = key.import(params, selection.private())?;
        Ok(true)
    })
}

pub extern "C" fn export(key: &Key, selection: Selection, give: Callback, to: Opaque) -> c_int {
    key.provider.host.verdict(|| {
        let with_private = selection.private() && key.private().is_some();
        // The private half of a TLS share cannot cross providers. The host takes a refusal as its
        // cue to use the key where it is, so this is no error.
        if with_private && key.algorithm.is_tls_only() {
            return Ok(false);
        }
        let parts = if with_private {
            key.private_parts()?
        } else {
            Default::default()
        };
        let public = key.public().filter(|_| selection.public());
        let list: Vec<Param> = [
            (c"seed", parts.seed.as_deref()),
            (c"priv", parts.private.as_deref()),
            (c"pub", public.map(PublicKey::as_raw)),
        ]
        .into_iter()
        .filter_map(|(name, value)| Some(Param::octets(name, value?)))
        .chain([Param::END])
        .collect();
        Ok(give(Params::new(&list), to) > 0)
    })
}

extern "C" fn part_types(selection: Selection) -> Params<'static> {
    static LIST: &[Param] = &[
        Param::describe_octets(c"seed"),
        Param::describe_octets(c"priv"),
        Param::describe_octets(c"pub"),
        Param::END,
    ];
    if selection.key_material() {
        Params::new(LIST)
    } else {
        Params::NONE
    }
}

extern "C" fn get_params(key: Option<&Key>, mut requests: Requests<'_>) -> c_int {
    let Some(key) = key else { return 0 };
    key.provider
        .host
        .status(|| requests.try_for_each(|request| answer(key, request)))
}

/// A part that the key lacks is left unanswered, which is how the host learns of it.
fn answer(key: &Key, mut request: Request<'_>) -> Result<()> {
    let algorithm = key.algorithm;
    let name = request.name();
    let mut set_octets = |value: Option<&[u8]>| value.map_or(Ok(()), |v| request.set_octets(v));
    match name {
        b"pub" | b"encoded-pub-key" => set_octets(key.public().map(PublicKey::as_raw)),
        b"priv" => set_octets(key.private_parts()?.private.as_deref()),
        b"seed" => set_octets(key.private_parts()?.seed.as_deref()),
        b"bits" => request.set_number(bits(algorithm, key.public())),
        b"security-bits" => request.set_number(security_bits(algorithm).into()),
        b"security-category" => request.set_number(algorithm.nist_category().unwrap_or(0).into()),
        b"max-size" => {
            let size = algorithm.max_signature_len().or(algorithm.ciphertext_len());
            request.set_number(size.unwrap_or(0))
        }
        b"mandatory-digest" if algorithm.kind() == Kind::Signature => request.set_text(c""),
        _ => Ok(()),
    }
}

extern "C" fn gettable_params() -> Params<'static> {
    static LIST: &[Param] = &[
        Param::describe_octets(c"pub"),
        Param::describe_octets(c"encoded-pub-key"),
        Param::describe_octets(c"priv"),
        Param::describe_octets(c"seed"),
        Param::describe_int(c"bits"),
        Param::describe_int(c"security-bits"),
        Param::describe_int(c"security-category"),
        Param::describe_int(c"max-size"),
        Param::describe_text(c"mandatory-digest"),
        Param::END,
    ];
    Params::new(LIST)
}

/// This is where a TLS server receives the client's share; a failure here becomes an alert.
extern "C" fn set_params(key: Option<&mut Key>, params: Params<'_>) -> c_int {
    let Some(key) = key else { return 0 };
    let provider = key.provider;
    provider.host.status(|| {
        for param in params.filter(|param| param.name() == b"encoded-pub-key") {
            key.require_empty()?;
            *key = key.with_public(Some(PublicKey::from_raw(
                key.algorithm,
                param.get_octets()?,
            )?));
        }
        Ok(())
    })
}

extern "C" fn settable_params() -> Params<'static> {
    static LIST: &[Param] = &[Param::describe_octets(c"encoded-pub-key"), Param::END];
    Params::new(LIST)
}
