//! Key generation: the `gen_*` half of `provider-keymgmt(7)`.

use std::ffi::c_int;

use pqhybrid::{Algorithm, PrivateKey, SecretBytes};

use crate::abi::params::{Param, Params};
use crate::abi::types::Selection;
use crate::failure::Result;
use crate::key::Key;
use crate::provider::Provider;

pub struct Generator {
    empty: Key,
    selection: Selection,
    seed: Option<SecretBytes>,
}

impl Generator {
    pub fn new(
        provider: &'static Provider,
        slot: usize,
        selection: Selection,
        params: Params<'_>,
    ) -> Option<Box<Self>> {
        provider.host.object(|| {
            let mut generator = Self {
                empty: Key::empty(provider, slot),
                selection,
                seed: None,
            };
            generator.apply(params)?;
            Ok(generator)
        })
    }

    fn apply(&mut self, params: Params<'_>) -> Result<()> {
        for param in params {
            match param.name() {
                b"seed" => self.seed = Some(param.get_octets()?.to_vec().into()),
                // libssl repeats the group's name here; its own hybrids have an empty one.
                b"group" => {
                    let group = param.get_text()?;
                    if !group.is_empty()
                        && Algorithm::find(group).ok() != Some(self.empty.algorithm)
                    {
                        return Err(param.unsupported("names another algorithm"));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

pub extern "C" fn set_params(generator: &mut Generator, params: Params<'_>) -> c_int {
    let provider = generator.empty.provider;
    provider.host.status(|| generator.apply(params))
}

pub extern "C" fn settable_params() -> Params<'static> {
    static LIST: &[Param] = &[
        Param::describe_octets(c"seed"),
        Param::describe_text(c"group"),
        Param::END,
    ];
    Params::new(LIST)
}

/// Our keys have no domain parameters, so a template has nothing to give.
pub extern "C" fn set_template() -> c_int {
    1
}

pub extern "C" fn generate(generator: &mut Generator) -> Option<Box<Key>> {
    let empty = &generator.empty;
    empty.provider.host.object(|| {
        // A TLS server asks for parameters alone, and then sets the client's share.
        if !generator.selection.key_material() {
            return Ok(empty.clone());
        }
        let key = match &generator.seed {
            Some(seed) => PrivateKey::from_raw(empty.algorithm, seed)?,
            None => PrivateKey::generate(empty.algorithm)?,
        };
        // A seed makes one key, as in OpenSSL's own ML-KEM.
        generator.seed = None;
        Ok(empty.with_private(key))
    })
}
