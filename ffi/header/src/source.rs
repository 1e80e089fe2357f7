//! Reads the C library's source, and expands `#[export]` as the compiler does.

use std::fs;
use std::path::Path;

use quote::ToTokens;
use syn::{Item, ItemFn};

use crate::Result;
use crate::export::Export;

pub(crate) struct Symbol {
    pub(crate) name: String,
    pub(crate) since: String,
}

#[derive(Default)]
pub(crate) struct Source {
    /// Every module's items, in the order of `lib.rs`.
    pub(crate) expanded: String,
    /// Sorted by name.
    pub(crate) symbols: Vec<Symbol>,
}

impl Source {
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let mut source = Self::default();
        source.add_file(folder, "lib")?;
        source.symbols.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(source)
    }

    fn add_file(&mut self, folder: &Path, module: &str) -> Result<()> {
        let path = folder.join(module).with_extension("rs");
        let located = |cause: &dyn std::fmt::Display| format!("{}: {cause}", path.display());
        let text = fs::read_to_string(&path).map_err(|cause| located(&cause))?;
        for item in syn::parse_file(&text).map_err(|e| located(&e))?.items {
            match item {
                Item::Mod(inner) if inner.content.is_none() => {
                    self.add_file(folder, &inner.ident.to_string())?;
                }
                Item::Fn(function) => self.add_function(function).map_err(|e| located(&e))?,
                other => self.expanded += &format!("{}\n", other.to_token_stream()),
            }
        }
        Ok(())
    }

    fn add_function(&mut self, mut function: ItemFn) -> syn::Result<()> {
        let mut attributes = function.attrs.iter();
        let Some(position) = attributes.position(|each| each.path().is_ident("export")) else {
            return Ok(());
        };
        let attribute = function.attrs.remove(position);
        let name = function.sig.ident.to_string();
        let export = Export::new(attribute.meta.require_list()?.tokens.clone(), function)?;
        self.expanded += &format!("{}\n", export.expand());
        self.symbols.push(Symbol {
            name,
            since: export.since,
        });
        Ok(())
    }
}
