//! Which algorithms a deployment uses, and which it still accepts.

use std::fmt;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use crate::error::quoted;
use crate::{Algorithm, Error, ErrorKind, Kind, Result, hpke};

/// An immutable choice of algorithms, read from TOML.
///
/// ```
/// use pqhybrid::{Kind, Policy};
///
/// let policy = Policy::parse(r#"
///     [encryption]
///     use = "X-Wing"
///     accept = ["DHKEM-X25519"]  # decrypt only
/// "#)?;
/// assert_eq!(policy.algorithm(Kind::Kem).unwrap().name(), "X-Wing");
/// # Ok::<(), pqhybrid::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Policy(Arc<Rules>);

#[derive(Debug, Default, PartialEq, Eq)]
struct Rules {
    require_post_quantum: bool,
    signature: Section,
    encryption: Section,
}

#[derive(Debug, Default, PartialEq, Eq)]
struct Section {
    used: Option<&'static Algorithm>,
    accepted: Vec<&'static Algorithm>,
}

/// What a policy lets the keys of an algorithm do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Permission {
    /// Everything.
    Use,
    /// Verify and decrypt.
    Accept,
    /// Nothing.
    Refuse,
}

impl Permission {
    /// `use`, `accept` or `refuse`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Use => "use",
            Self::Accept => "accept",
            Self::Refuse => "refuse",
        }
    }
}

impl fmt::Display for Permission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Policy {
    /// The longest text that [`Self::parse`] reads.
    pub const MAX_LEN: usize = 64 << 10;

    /// Reads a policy. An unknown key or algorithm is an error that names its line.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self> {
        let text = text.as_ref();
        if text.len() > Self::MAX_LEN {
            return Err(ErrorKind::LimitExceeded
                .with(format!("a policy is at most {} bytes", Self::MAX_LEN)));
        }
        // The TOML parser recurses into nested values.
        let rules = crate::stack::ensure(|| Source(text).rules())?;
        Ok(Self(Arc::new(rules)))
    }

    /// The policy that allows nothing, to load a keyring only to list or store it.
    pub fn refuse_all() -> Self {
        Self(Arc::default())
    }

    /// Whether the text set `require_post_quantum`.
    pub fn requires_post_quantum(&self) -> bool {
        self.0.require_post_quantum
    }

    /// The algorithm that signs ([`Kind::Signature`]) or seals ([`Kind::Kem`]).
    pub fn algorithm(&self, kind: Kind) -> Option<&'static Algorithm> {
        self.section(kind)?.used
    }

    /// The further algorithms that may verify or decrypt.
    pub fn accepted(&self, kind: Kind) -> &[&'static Algorithm] {
        self.section(kind).map_or(&[], |section| &section.accepted)
    }

    /// What keys of this algorithm may do.
    pub fn permission(&self, algorithm: &Algorithm) -> Permission {
        if self.algorithm(algorithm.kind()) == Some(algorithm) {
            Permission::Use
        } else if self.accepted(algorithm.kind()).contains(&algorithm) {
            Permission::Accept
        } else {
            Permission::Refuse
        }
    }

    /// Why the policy does not let this algorithm do everything, for a message.
    pub(crate) fn objection(&self, algorithm: &Algorithm) -> String {
        if self.permission(algorithm) == Permission::Accept {
            match self.algorithm(algorithm.kind()) {
                Some(used) => format!("the policy only accepts {algorithm}, and uses {used}"),
                None => format!("the policy only accepts {algorithm}"),
            }
        } else if self.requires_post_quantum() && !algorithm.is_post_quantum() {
            format!("the policy requires post-quantum algorithms, and {algorithm} is classical")
        } else {
            format!("the policy neither uses nor accepts {algorithm}")
        }
    }

    fn section(&self, kind: Kind) -> Option<&Section> {
        match kind {
            Kind::Signature => Some(&self.0.signature),
            Kind::Kem => Some(&self.0.encryption),
            _ => None,
        }
    }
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
        Ok(Rules {
            require_post_quantum,
            signature: self.section(signature, Kind::Signature, require_post_quantum)?,
            encryption: self.section(encryption, Kind::Kem, require_post_quantum)?,
        })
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

    fn section(&self, value: Option<&Value>, kind: Kind, post_quantum: bool) -> Result<Section> {
        let Some(value) = value else {
            return Ok(Section::default());
        };
        let table = value.get_ref().as_table().ok_or_else(|| {
            self.error_at(
                value,
                "expected a section, such as [signature] or [encryption]",
            )
        })?;
        let [used, accept] = self.fields(table, ["use", "accept"])?;
        let read = |name| self.algorithm(name, kind, post_quantum);
        let used = used.map(read).transpose()?;
        let mut accepted = Vec::new();
        if let Some(accept) = accept {
            let names = accept.get_ref().as_array().ok_or_else(|| {
                self.error_at(accept, "accept must be a list of names in square brackets")
            })?;
            for name in names {
                let algorithm = read(name)?;
                if used != Some(algorithm) && !accepted.contains(&algorithm) {
                    accepted.push(algorithm);
                }
            }
        }
        if used.is_none() && accepted.is_empty() {
            return Err(self.error_at(value, "this section names no algorithm in use or accept"));
        }
        Ok(Section { used, accepted })
    }

    fn algorithm(
        &self,
        name: &Value,
        kind: Kind,
        post_quantum: bool,
    ) -> Result<&'static Algorithm> {
        let Some(text) = name.get_ref().as_str() else {
            return Err(self.error_at(name, "expected one algorithm's name, in quotes"));
        };
        let algorithm = Algorithm::find(text).map_err(|error| self.error_at(name, error))?;
        if kind == Kind::Kem {
            hpke::kem_of(algorithm).map_err(|error| self.error_at(name, error))?;
        } else if algorithm.kind() != kind {
            return Err(self.error_at(name, format!("{algorithm} is not a signature algorithm")));
        }
        if post_quantum && !algorithm.is_post_quantum() {
            let problem = format!("{algorithm} is classical, and require_post_quantum is true");
            return Err(self.error_at(name, problem));
        }
        Ok(algorithm)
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

#[cfg(test)]
mod tests {
    use super::*;

    const HYBRID: &str = "require_post_quantum = false\n\
        [signature]\nuse = \"MLDSA65-Ed25519-SHA512\"\naccept = [\"ECDSA-P256-SHA256\"] # verify\n\
        [encryption]\nuse = \"X-Wing\"\naccept = [\"DHKEM-X25519\"]\n";

    #[test]
    fn permissions_follow_the_text() {
        let policy = Policy::parse(HYBRID).unwrap();
        for algorithm in Algorithm::all() {
            let expected = match algorithm.name() {
                "MLDSA65-Ed25519-SHA512" | "X-Wing" => Permission::Use,
                "ECDSA-P256-SHA256" | "DHKEM-X25519" => Permission::Accept,
                _ => Permission::Refuse,
            };
            assert_eq!(policy.permission(algorithm), expected, "{algorithm}");
            assert_eq!(
                Policy::refuse_all().permission(algorithm),
                Permission::Refuse
            );
        }
    }

    #[test]
    fn the_way_a_file_was_saved_changes_nothing() {
        for text in [
            HYBRID.replace('\n', "\r\n"),
            format!("\u{feff}{HYBRID}"),
            HYBRID.replace('\n', " \t\n\n"),
            HYBRID.to_lowercase(),
            HYBRID.replace("X-Wing", "MLKEM768-X25519"),
            HYBRID.replace("[\"DHKEM", "[\"X-Wing\", \"dhkem-x25519\", \"DHKEM"),
        ] {
            assert_eq!(Policy::parse(&text), Policy::parse(HYBRID), "{text}");
        }
    }

    #[test]
    fn a_mistake_is_reported_with_its_line() {
        for (from, to, line, cause) in [
            (
                "require_post_quantum",
                "require_pq",
                1,
                "unknown key \"require_pq\"",
            ),
            ("false", "\"true\"", 1, "true or false"),
            ("false", "true", 4, "ECDSA-P256-SHA256 is classical"),
            ("[signature]", "[Signature]", 2, "unknown key"),
            ("[signature]", "[[signature]]", 2, "expected a section"),
            ("MLDSA65-Ed25519-SHA512", "Dilithium3", 3, "ML-DSA-65"),
            ("MLDSA65-Ed25519-SHA512", "X-Wing", 3, "not a signature"),
            ("\"X-Wing\"", "[\"X-Wing\"]", 6, "one algorithm"),
            ("\"X-Wing\"", "X-Wing", 6, "not TOML"),
            ("X-Wing", "X25519MLKEM768", 6, "only inside TLS"),
            ("X-Wing", "MLKEM768-ECDH-P384-SHA3-256", 6, "no HPKE id"),
            ("DHKEM-X25519", "X25519", 7, "not a KEM"),
            ("[\"DHKEM-X25519\"]", "\"DHKEM-X25519\"", 7, "a list"),
            ("accept = [\"DH", "acept = [\"DH", 7, "unknown key"),
            ("accept = [\"DH", "use = [\"DH", 7, "duplicate"),
            (
                "accept = [\"DH",
                "require_post_quantum = true #",
                7,
                "above the first",
            ),
            ("use = \"X-Wing\"\naccept", "#", 5, "no algorithm"),
        ] {
            let error = Policy::parse(HYBRID.replace(from, to)).unwrap_err();
            let message = error.to_string();
            assert_eq!(error.kind(), ErrorKind::InvalidPolicy);
            assert!(message.starts_with(&format!("line {line}: ")), "{message}");
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn empty_binary_and_huge_texts_are_refused() {
        let kind = |text: &[u8]| Policy::parse(text).unwrap_err().kind();
        assert_eq!(kind(b""), ErrorKind::InvalidPolicy);
        assert_eq!(kind(b"\xff\xfe[\0"), ErrorKind::InvalidPolicy);
        assert_eq!(
            kind(&vec![b'#'; Policy::MAX_LEN + 1]),
            ErrorKind::LimitExceeded
        );
    }

    #[test]
    fn deep_nesting_is_refused_on_any_stack() {
        let key = format!("{}a", "a.".repeat(79));
        let nested = |depth| {
            let (open, close) = (format!("{{{key}=").repeat(depth), "}".repeat(depth));
            format!("[{key}]\n{key} = {open}1{close}")
        };
        let arrays = format!("a = {}", "[".repeat(60_000));
        let dots = format!("{}a = 1", "a.".repeat(30_000));
        for text in [arrays, dots, nested(8), nested(80)] {
            // The second size is just too large to be swapped for a larger stack.
            for kib in [64, 540] {
                let text = text.clone();
                let thread = std::thread::Builder::new().stack_size(kib << 10);
                let parsing = thread.spawn(|| Policy::parse(text)).unwrap();
                let error = parsing.join().unwrap().unwrap_err();
                assert_eq!(error.kind(), ErrorKind::InvalidPolicy);
            }
        }
    }
}
