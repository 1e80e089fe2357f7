//! The tokens of a policy's text.

use crate::error::quoted;
use crate::{Error, ErrorKind, Result};

/// Never names in this spelling; operators in any other only where no name can stand.
const KEYWORDS: [&str; 3] = ["and", "or", "not"];

#[derive(Clone, PartialEq)]
pub(super) enum Token<'a> {
    Open,
    Close,
    Colon,
    Word(&'a str),
    Quoted(Vec<u8>),
    End,
}

impl Token<'_> {
    /// Whether this is `keyword`, in any letter case.
    pub(super) fn spells(&self, keyword: &str) -> bool {
        matches!(self, Token::Word(word) if word.eq_ignore_ascii_case(keyword))
    }

    /// The label or value that this can be.
    pub(super) fn name(&self) -> Option<&[u8]> {
        match self {
            Token::Word(word) if !KEYWORDS.contains(word) => Some(word.as_bytes()),
            Token::Quoted(bytes) => Some(bytes),
            _ => None,
        }
    }

    pub(super) fn describe(&self) -> String {
        match self {
            Token::Open => "'('".into(),
            Token::Close => "')'".into(),
            Token::Colon => "':'".into(),
            Token::Word(word) if KEYWORDS.contains(word) => format!("the keyword '{word}'"),
            Token::Word(word) => quoted(word),
            Token::Quoted(_) => "a quoted name".into(),
            Token::End => "the end of the policy".into(),
        }
    }
}

fn starts_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn continues_word(byte: u8) -> bool {
    starts_word(byte) || byte == b'-' || byte == b'.'
}

/// Whether `name` is read as a name without quotes.
pub(super) fn is_bare(name: &[u8]) -> bool {
    name.first().copied().is_some_and(starts_word)
        && name.iter().copied().all(continues_word)
        && !KEYWORDS.iter().any(|keyword| keyword.as_bytes() == name)
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            text: text.strip_prefix('\u{feff}').unwrap_or(text),
            offset: 0,
        }
    }

    /// The next token, and the offset where it starts.
    pub(super) fn next(&mut self) -> Result<(usize, Token<'a>)> {
        let rest = self.text[self.offset..].trim_start_matches([' ', '\t', '\r', '\n']);
        let start = self.text.len() - rest.len();
        let (token, len) = match rest.chars().next() {
            None => (Token::End, 0),
            Some('(') => (Token::Open, 1),
            Some(')') => (Token::Close, 1),
            Some(':') => (Token::Colon, 1),
            Some('"') => self.quoted_name(start)?,
            Some(_) if starts_word(rest.as_bytes()[0]) => {
                let len = rest
                    .bytes()
                    .take_while(|&byte| continues_word(byte))
                    .count();
                (Token::Word(&rest[..len]), len)
            }
            Some(other) => {
                let cause =
                    format!("unexpected {other:?}; a name that holds it needs double quotes");
                return Err(self.invalid(start, &cause));
            }
        };
        self.offset = start + len;
        Ok((start, token))
    }

    fn quoted_name(&self, start: usize) -> Result<(Token<'a>, usize)> {
        let bytes = &self.text.as_bytes()[start..];
        let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
        let mut name = Vec::new();
        let mut len = 1;
        loop {
            let (byte, width) = match bytes[len..] {
                [] => return Err(self.invalid(start, "this quote is never closed")),
                [b'"', ..] => return Ok((Token::Quoted(name), len + 1)),
                [b'\\', byte @ (b'"' | b'\\'), ..] => (byte, 2),
                [b'\\', b'x', high, low, ..]
                    if let (Some(high), Some(low)) = (digit(high), digit(low)) =>
                {
                    (high << 4 | low, 4)
                }
                [b'\\', ..] => {
                    let cause = r#"unknown escape; there are \", \\ and \x with two hex digits"#;
                    return Err(self.invalid(start + len, cause));
                }
                [byte, ..] => (byte, 1),
            };
            name.push(byte);
            len += width;
        }
    }

    pub(super) fn invalid(&self, offset: usize, cause: &str) -> Error {
        self.error(ErrorKind::InvalidPolicy, offset, cause)
    }

    /// An error that names the place of `offset`. Columns count characters, from 1.
    pub(super) fn error(&self, kind: ErrorKind, offset: usize, cause: &str) -> Error {
        let before = &self.text[..offset];
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        kind.with(match before.matches('\n').count() {
            0 => format!("column {column}: {cause}"),
            breaks => format!("line {}, column {column}: {cause}", breaks + 1),
        })
    }
}
