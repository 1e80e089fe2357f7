//! Enough of the openssl.cnf syntax to point at a faulty line.
//!
//! It only ever explains a verdict, which comes from the handshake. What it cannot read, it skips.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use crate::failure::Result;
use crate::input;

const DEFAULT_SECTION: &str = "default";
const MAX_FILE_LEN: usize = 1 << 20;
const MAX_FILES: usize = 64;
/// OpenSSL's own limit on a value after expansion.
const MAX_VALUE_LEN: usize = 64 << 10;
const MAX_TOTAL_LEN: usize = 16 << 20;

pub struct Setting {
    pub name: String,
    pub value: String,
    /// The file and line.
    pub place: String,
    order: usize,
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{} = {}` ({})", self.name, self.value, self.place)
    }
}

#[derive(Default)]
pub struct Conf {
    sections: HashMap<String, HashMap<String, Setting>>,
    files: HashSet<PathBuf>,
    /// The length of all settings so far, which also gives each its place in the order.
    total_len: usize,
}

impl Conf {
    pub fn load(path: &Path) -> Result<Self> {
        let mut conf = Self::default();
        conf.read(path, &mut DEFAULT_SECTION.to_owned())?;
        Ok(conf)
    }

    pub fn get(&self, section: &str, name: &str) -> Option<&Setting> {
        self.sections.get(section)?.get(name)
    }

    /// Each listed provider: its name, and the name of its section.
    pub fn providers(&self) -> Vec<&Setting> {
        self.module("providers")
            .map_or_else(Vec::new, |section| self.settings(section))
    }

    /// The commands that every TLS context starts with, among `names`, in order.
    pub fn tls_commands(&self, names: &[&str]) -> Vec<&Setting> {
        let mut settings = self
            .tls_section()
            .map_or_else(Vec::new, |section| self.settings(section));
        settings.retain(|setting| is_command(setting, names));
        settings
    }

    pub fn has_empty_tls_section(&self) -> bool {
        self.tls_section()
            .is_some_and(|section| self.settings(section).is_empty())
    }

    /// Such a command in any section, whether or not OpenSSL gets there.
    pub fn anywhere(&self, names: &[&str]) -> Option<&Setting> {
        let all = self.sections.values().flat_map(HashMap::values);
        all.filter(|setting| is_command(setting, names))
            .min_by_key(|setting| setting.order)
    }

    fn tls_section(&self) -> Option<&str> {
        Some(&self.get(self.module("ssl_conf")?, "system_default")?.value)
    }

    fn module(&self, name: &str) -> Option<&str> {
        let init = self.get(DEFAULT_SECTION, "openssl_conf")?;
        Some(&self.get(&init.value, name)?.value)
    }

    fn settings(&self, section: &str) -> Vec<&Setting> {
        let mut settings: Vec<_> = self
            .sections
            .get(section)
            .into_iter()
            .flat_map(HashMap::values)
            .collect();
        settings.sort_by_key(|setting| setting.order);
        settings
    }

    fn read(&mut self, path: &Path, section: &mut String) -> Result {
        if !path.is_file() || self.files.len() == MAX_FILES || !self.files.insert(path.to_owned()) {
            return Ok(());
        }
        let data = input::read_from(&fs::File::open(path)?, MAX_FILE_LEN, "a configuration file")?;
        let text = String::from_utf8_lossy(&data);
        let mut lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
        while let Some((first, number)) = lines.next() {
            let mut line = first.to_owned();
            while line.ends_with('\\') && !line.ends_with("\\\\") {
                line.pop();
                line += lines.next().map_or("", |(next, _)| next);
            }
            self.read_line(
                line.trim(),
                format!("{}, line {number}", path.display()),
                section,
            );
        }
        Ok(())
    }

    fn read_line(&mut self, line: &str, place: String, section: &mut String) {
        if line.starts_with('#') || self.total_len > MAX_TOTAL_LEN {
            return;
        }
        if let Some((name, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            *section = name.trim().to_owned();
        } else if let Some(rest) = line.strip_prefix(".include") {
            let path = self.expand(rest.trim_start().trim_start_matches('='), section);
            self.include(Path::new(&path), section);
        } else if let Some((name, value)) = line.split_once('=') {
            let (owner, name) = name
                .trim()
                .split_once("::")
                .unwrap_or((section, name.trim()));
            let value = self.expand(value, owner);
            self.total_len += 1 + value.len() + owner.len();
            let setting = Setting {
                name: name.to_owned(),
                value,
                place,
                order: self.total_len,
            };
            self.sections
                .entry(owner.to_owned())
                .or_default()
                .insert(name.to_owned(), setting);
        }
    }

    fn include(&mut self, path: &Path, section: &mut String) {
        let mut files = vec![path.to_owned()];
        if let Ok(entries) = fs::read_dir(path) {
            files = entries.flatten().map(|entry| entry.path()).collect();
            files.retain(|file| {
                file.extension()
                    .is_some_and(|end| end == "cnf" || end == "conf")
            });
        }
        for file in files {
            // OpenSSL passes over an include that it cannot open, too.
            let _ = self.read(&file, section);
        }
    }

    /// Resolves quotes, escapes and variables, and drops a trailing comment.
    fn expand(&self, text: &str, section: &str) -> String {
        let (mut value, mut quote) = (String::new(), None);
        let mut chars = text.trim_start().chars();
        while let Some(c) = chars.next().filter(|_| value.len() < MAX_VALUE_LEN) {
            match (c, quote) {
                ('\\', _) => value.extend(chars.next()),
                (_, Some(open)) if c == open => quote = None,
                ('"' | '\'', None) => quote = Some(c),
                ('#', None) => break,
                ('$', None) => {
                    let (name, rest) = split_variable(chars.as_str());
                    value += &self.variable(name, section).unwrap_or_default();
                    chars = rest.chars();
                }
                _ => value.push(c),
            }
        }
        value.trim_end().to_owned()
    }

    fn variable(&self, name: &str, section: &str) -> Option<String> {
        let (section, name) = name.split_once("::").unwrap_or((section, name));
        let stored = |section| self.get(section, name).map(|setting| setting.value.clone());
        stored(section)
            .or_else(|| std::env::var(name).ok().filter(|_| section == "ENV"))
            .or_else(|| stored(DEFAULT_SECTION))
    }
}

/// The name after a `$`, bare or in brackets, and what follows it.
fn split_variable(text: &str) -> (&str, &str) {
    if let Some(inner) = text.strip_prefix(['{', '(']) {
        return inner.split_once(['}', ')']).unwrap_or((inner, ""));
    }
    let word_len = |text: &str| {
        text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .unwrap_or(text.len())
    };
    let first = word_len(text);
    text.split_at(
        text[first..]
            .strip_prefix("::")
            .map_or(first, |rest| first + 2 + word_len(rest)),
    )
}

/// OpenSSL ignores the case of a command, and anything up to a dot in front of it.
fn is_command(setting: &Setting, names: &[&str]) -> bool {
    let command = setting
        .name
        .split_once('.')
        .map_or(&*setting.name, |(_, command)| command);
    names.iter().any(|name| command.eq_ignore_ascii_case(name))
}
