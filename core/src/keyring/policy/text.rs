//! A policy's TOML. Each mistake is reported with its line.

use std::{fmt, slice};

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use super::rules::Rules;
use crate::error::quoted;
use crate::sys::stack::{self, Depth};
use crate::{Algorithm, Error, ErrorKind, Kind, Result};

pub(super) fn read(text: &[u8]) -> Result<Rules> {
    // The TOML parser recurses into nested values.
    stack::with_room(Depth::PARSER, || Source(text).rules())
}

type Value<'a> = Spanned<DeValue<'a>>;

/// The text being read, kept to turn offsets into line numbers.
struct Source<'a>(&'a [u8]);

impl Source<'_> {
    fn rules(&self) -> Result<Rules> {
        let text = str::from_utf8(self.0)
            .map_err(|error| self.error(error.valid_up_to(), "a policy must be saved as UTF-8"))?;
        self.check_nesting(text)?;
        let document = DeTable::parse(text).map_err(|error| match error.span() {
            Some(span) => self.error(span.start, format!("not TOML: {}", error.message())),
            None => ErrorKind::InvalidPolicy.with(format!("not TOML: {}", error.message())),
        })?;
        let keys = ["require_post_quantum", "signature", "encryption"];
        let [required, signature, encryption] = self.fields(document.get_ref(), keys)?;
        let require_post_quantum = match required {
            Some(value) => value.get_ref().as_bool().ok_or_else(|| {
                self.error_at(
                    value,
                    "require_post_quantum must be true or false, unquoted",
                )
            })?,
            None => false,
        };
        if signature.is_none() && encryption.is_none() {
            return Err(ErrorKind::InvalidPolicy
                .with("a policy needs a [signature] or an [encryption] section"));
        }
        let mut rules = Rules::new(require_post_quantum);
        for (section, role) in [(signature, Kind::Signature), (encryption, Kind::Kem)] {
            if let Some(section) = section {
                self.section(section, role, &mut rules)?;
            }
        }
        Ok(rules)
    }

    /// The parser limits dotted keys and inline tables apart. Together they could still nest
    /// thousands deep, and dropping that would overflow the stack.
    fn check_nesting(&self, text: &str) -> Result<()> {
        const MAX_INLINE_TABLES: usize = 8;
        let tokens = toml_parser::Source::new(text).lex();
        let mut braces = tokens.filter(|token| token.kind() == TokenKind::LeftCurlyBracket);
        match braces.nth(MAX_INLINE_TABLES) {
            Some(brace) => Err(self.error(brace.span().start(), "too many inline tables")),
            None => Ok(()),
        }
    }

    fn section(&self, value: &Value, role: Kind, rules: &mut Rules) -> Result<()> {
        let table = value.get_ref().as_table().ok_or_else(|| {
            self.error_at(
                value,
                "expected a section, such as [signature] or [encryption]",
            )
        })?;
        let [used, accept] = self.fields(table, ["use", "accept"])?;
        let used: &[Value] = match used {
            Some(used) => (used.get_ref().as_array()).map_or(slice::from_ref(used), |names| names),
            None => &[],
        };
        for name in used {
            let added = rules.add_used(role, self.algorithm(name)?);
            added.map_err(|problem| self.error_at(name, problem))?;
        }
        let accepted: &[Value] = match accept {
            Some(accept) => accept.get_ref().as_array().ok_or_else(|| {
                self.error_at(accept, "accept must be a list of names in square brackets")
            })?,
            None => &[],
        };
        for name in accepted {
            let added = rules.add_accepted(role, self.algorithm(name)?);
            added.map_err(|problem| self.error_at(name, problem))?;
        }
        if used.is_empty() && accepted.is_empty() {
            return Err(self.error_at(value, "this section names no algorithm in use or accept"));
        }
        Ok(())
    }

    fn algorithm(&self, name: &Value) -> Result<&'static Algorithm> {
        let Some(text) = name.get_ref().as_str() else {
            return Err(self.error_at(name, "expected one algorithm's name, in quotes"));
        };
        Algorithm::find(text).map_err(|error| self.error_at(name, error))
    }

    /// The values of the `known` keys, in a table that must have no others.
    fn fields<'t, 'v, const N: usize>(
        &self,
        table: &'t DeTable<'v>,
        known: [&str; N],
    ) -> Result<[Option<&'t Value<'v>>; N]> {
        let unknown = table
            .keys()
            .filter(|key| !known.contains(&key.get_ref().as_ref()))
            .min_by_key(|key| key.span().start);
        let Some(key) = unknown else {
            return Ok(known.map(|key| table.get(key)));
        };
        let problem = match key.get_ref().as_ref() {
            "require_post_quantum" => "require_post_quantum belongs above the first section".into(),
            name => format!(
                "unknown key {}; the keys here are {}",
                quoted(name),
                known.join(", ")
            ),
        };
        Err(self.error_at(key, problem))
    }

    fn error_at<T>(&self, place: &Spanned<T>, problem: impl fmt::Display) -> Error {
        self.error(place.span().start, problem)
    }

    fn error(&self, offset: usize, problem: impl fmt::Display) -> Error {
        let before = self.0.iter().take(offset);
        let line = 1 + before.filter(|&&byte| byte == b'\n').count();
        ErrorKind::InvalidPolicy.with(format!("line {line}: {problem}"))
    }
}
