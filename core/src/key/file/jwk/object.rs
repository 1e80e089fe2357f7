//! A JSON object whose values stay in the caller's buffer, so that parsing copies no secret.

use std::collections::BTreeMap;

use base64ct::{Base64UrlUnpadded, Encoding};
use serde_json::value::RawValue;

use crate::{Error, ErrorKind, Result, SecretBytes};

/// Of two members with one name the last counts, as RFC 7517 allows.
pub(super) struct Object<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Object<'a> {
    /// `text` starts with a brace.
    pub(super) fn parse(text: &'a [u8]) -> Result<Self> {
        // The crate's messages can quote the text, so only the place is passed on.
        serde_json::from_slice(text).map(Self).map_err(|error| {
            ErrorKind::InvalidKey.with(if error.is_eof() {
                "the JSON is cut short".into()
            } else {
                let (line, column) = (error.line(), error.column());
                format!("the JSON has a mistake at line {line}, column {column}")
            })
        })
    }

    /// Some writers give an absent member as null.
    fn get(&self, name: &str) -> Option<&'a str> {
        let value = self.0.get(name)?.get();
        (!value.starts_with('n')).then_some(value)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// For members that are not secret.
    pub(super) fn text(&self, name: &str) -> Result<Option<String>> {
        let text = self.get(name).map(serde_json::from_str).transpose();
        text.map_err(|_| bad_member(name, "is not a string"))
    }

    pub(super) fn texts(&self, name: &str) -> Result<Vec<String>> {
        let texts = self.get(name).map_or(Ok(Vec::new()), serde_json::from_str);
        texts.map_err(|_| bad_member(name, "is not a list of strings"))
    }

    /// Reads the objects of a list only as they are asked for.
    pub(super) fn objects(&self, name: &'a str) -> Result<Vec<&'a [u8]>> {
        let list = self.get(name).filter(|list| list.starts_with('['));
        let items = list.and_then(|list| serde_json::from_str::<Vec<&RawValue>>(list).ok());
        match items {
            Some(items) if items.iter().all(|item| item.get().starts_with('{')) => {
                Ok(items.iter().map(|item| item.get().as_bytes()).collect())
            }
            _ => Err(bad_member(name, "is not a list of objects")),
        }
    }

    /// A member in base64url. Padding, which the standard forbids and some writers add, is ignored.
    pub(super) fn bytes(&self, name: &str) -> Result<SecretBytes> {
        let value = self
            .get(name)
            .ok_or_else(|| bad_member(name, "is missing"))?;
        let text = value
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'));
        let text = text.ok_or_else(|| bad_member(name, "is not a string"))?;
        let text = text.trim_end_matches('=').trim_end_matches("\\u003d");
        let mut buffer = SecretBytes::from(text.as_bytes().to_vec());
        match Base64UrlUnpadded::decode_in_place(buffer.as_mut_slice()) {
            Ok(bytes) => Ok(bytes.to_vec().into()),
            Err(_) => Err(bad_member(
                name,
                "is not base64url, which has - and _ for + and /",
            )),
        }
    }
}

pub(super) fn bad_member(name: &str, flaw: &str) -> Error {
    ErrorKind::InvalidKey.with(format!("the member \"{name}\" of the JWK {flaw}"))
}
