//! The `OSSL_ALGORITHM` lists that tell the host what we implement.

use std::ffi::{CStr, CString, c_char, c_int};
use std::{iter, ptr};

use pqhybrid::{Algorithm, Kind};

use crate::abi::{Dispatch, Selection};
use crate::failure::{Reason, Result};
use crate::key::Key;
use crate::keygen::Generator;
use crate::params::Params;
use crate::provider::{Provider, c_string};
use crate::{decoder, encoder, kem, keymgmt, signature};

const KEYMGMT: c_int = 10;
const SIGNATURE: c_int = 12;
const KEM: c_int = 14;
const ENCODER: c_int = 20;
const DECODER: c_int = 21;

const PROPERTIES: &CStr = c"provider=pqhybrid";

/// The callbacks that start from nothing but the provider.
///
/// The host does not tell them which algorithm is meant, so each needs its own address. Slot `n`
/// stands for the `n`th algorithm that this load offers; everything else learns it from the key.
pub struct Constructors {
    pub key: extern "C" fn(&'static Provider) -> Option<Box<Key>>,
    pub generator:
        extern "C" fn(&'static Provider, Selection, Params<'_>) -> Option<Box<Generator>>,
}

extern "C" fn new_key<const SLOT: usize>(provider: &'static Provider) -> Option<Box<Key>> {
    Key::new(provider, SLOT)
}

extern "C" fn new_generator<const SLOT: usize>(
    provider: &'static Provider,
    selection: Selection,
    params: Params<'_>,
) -> Option<Box<Generator>> {
    Generator::new(provider, SLOT, selection, params)
}

macro_rules! slots {
    ($($slot:literal)*) => {
        &[$(Constructors { key: new_key::<$slot>, generator: new_generator::<$slot> }),*]
    };
}

static SLOTS: &[Constructors] = slots!(
     0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
    32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63
);

/// `OSSL_ALGORITHM`.
#[repr(C)]
pub struct Implementation {
    names: *const c_char,
    properties: *const c_char,
    functions: *const Dispatch,
    description: *const c_char,
}

impl Implementation {
    const END: Self = Self {
        names: ptr::null(),
        properties: ptr::null(),
        functions: ptr::null(),
        description: ptr::null(),
    };
}

/// The lists by operation, and the heap memory that they point into.
#[derive(Default)]
pub struct Tables {
    lists: Vec<(c_int, Vec<Implementation>)>,
    names: Vec<CString>,
    functions: Vec<Vec<Dispatch>>,
}

impl Tables {
    pub fn new(algorithms: &[&'static Algorithm]) -> Result<Self> {
        if algorithms.len() > SLOTS.len() {
            let limit = SLOTS.len();
            return Err(Reason::Configuration.with(format!("more than {limit} algorithms are on")));
        }
        let mut tables = Self::default();
        for (algorithm, constructors) in algorithms.iter().zip(SLOTS) {
            tables.add_algorithm(algorithm, constructors)?;
        }
        for (_, list) in &mut tables.lists {
            list.push(Implementation::END);
        }
        Ok(tables)
    }

    /// The terminated list for an operation, or NULL.
    pub fn of(&self, operation: c_int) -> *const Implementation {
        let found = self.lists.iter().find(|(id, _)| *id == operation);
        found.map_or(ptr::null(), |(_, list)| list.as_ptr())
    }

    fn add_algorithm(&mut self, algorithm: &Algorithm, constructors: &Constructors) -> Result<()> {
        let names = iter::once(algorithm.name())
            .chain(algorithm.aliases().iter().copied())
            .chain(algorithm.oid());
        self.names
            .push(c_string(names.collect::<Vec<_>>().join(":"))?);

        self.add(KEYMGMT, PROPERTIES, keymgmt::functions(constructors));
        match algorithm.kind() {
            Kind::Kem => self.add(KEM, PROPERTIES, kem::FUNCTIONS.to_vec()),
            Kind::Signature => self.add(SIGNATURE, PROPERTIES, signature::FUNCTIONS.to_vec()),
            _ => {}
        }
        if algorithm.oid().is_some() {
            for (properties, functions) in encoder::all() {
                self.add(ENCODER, properties, functions);
            }
            for (properties, functions) in decoder::all(constructors) {
                self.add(DECODER, properties, functions);
            }
        }
        Ok(())
    }

    /// Adds an implementation under the names that were stored last.
    fn add(&mut self, operation: c_int, properties: &'static CStr, functions: Vec<Dispatch>) {
        let implementation = Implementation {
            names: self
                .names
                .last()
                .map_or(ptr::null(), |names| names.as_ptr()),
            properties: properties.as_ptr(),
            functions: functions.as_ptr(),
            description: ptr::null(),
        };
        self.functions.push(functions);
        match self.lists.iter_mut().find(|(id, _)| *id == operation) {
            Some((_, list)) => list.push(implementation),
            None => self.lists.push((operation, vec![implementation])),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_whole_registry_can_be_turned_on() {
        let all: Vec<_> = Algorithm::all()
            .iter()
            .filter(|a| a.is_post_quantum())
            .collect();
        assert!(Tables::new(&all).is_ok());
    }
}
