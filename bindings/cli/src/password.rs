//! Passwords, from a prompt, a file or a variable. An argument would show in `ps`.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use pqhybrid::ErrorKind;
use zeroize::Zeroizing;

use crate::failure::{Context, Failure, Result};
use crate::input;

pub type Password = Zeroizing<Vec<u8>>;

const MAX_FILE_LEN: usize = 64 << 10;
const HEADING: &str = "Passwords";

/// The password of an input.
#[derive(clap::Args)]
pub struct Unlock {
    /// Read the password from the first line of this file instead of asking
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    password_file: Option<PathBuf>,
    /// Read the password from this environment variable instead of asking
    #[arg(long, value_name = "NAME", conflicts_with = "password_file", help_heading = HEADING)]
    password_env: Option<OsString>,
}

/// The password of a key that is imported into a keyring.
#[derive(clap::Args)]
pub struct UnlockImport {
    /// Read the password of --key from the first line of this file
    #[arg(long, value_name = "FILE", requires = "key", help_heading = HEADING)]
    key_password_file: Option<PathBuf>,
    /// Read the password of --key from this environment variable
    #[arg(long, value_name = "NAME", requires = "key", conflicts_with = "key_password_file", help_heading = HEADING)]
    key_password_env: Option<OsString>,
}

/// The password of something made from nothing.
#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Protect {
    /// Encrypt under a password typed at the terminal
    #[arg(long, help_heading = HEADING)]
    password_prompt: bool,
    /// Encrypt under the first line of this file
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    password_file: Option<PathBuf>,
    /// Encrypt under the value of this environment variable
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    password_env: Option<OsString>,
}

/// The password of an output whose input may have one too.
#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Reprotect {
    /// Encrypt the result under a password typed at the terminal
    #[arg(long, help_heading = HEADING)]
    new_password_prompt: bool,
    /// Encrypt the result under the first line of this file
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    new_password_file: Option<PathBuf>,
    /// Encrypt the result under the value of this environment variable
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    new_password_env: Option<OsString>,
    /// Write the result in the clear although the input is encrypted
    #[arg(long, help_heading = HEADING)]
    pub no_password: bool,
}

impl Unlock {
    pub fn given(&self) -> Result<Option<Password>> {
        stored(&self.password_file, &self.password_env)
    }

    /// Parses the file at `path`, and asks for a password only if it turns out to need one.
    pub fn parse<T>(
        &self,
        path: &Path,
        parse: impl Fn(Option<&[u8]>) -> pqhybrid::Result<T>,
    ) -> Result<(T, Option<Password>)> {
        let mut password = self.given()?;
        let mut parsed = parse(bytes(&password));
        if parsed
            .as_ref()
            .is_err_and(|error| error.kind() == ErrorKind::PasswordRequired)
        {
            let name = crate::text::printable(&path.to_string_lossy());
            password = Some(ask(&format!("Password for {name}: ")).in_file(path)?);
            parsed = parse(bytes(&password));
        }
        Ok((parsed.in_file(path)?, password))
    }
}

impl UnlockImport {
    pub fn unlock(&self) -> Unlock {
        Unlock {
            password_file: self.key_password_file.clone(),
            password_env: self.key_password_env.clone(),
        }
    }
}

impl Protect {
    pub fn get(&self) -> Result<Option<Password>> {
        if self.password_prompt {
            ask_twice().map(Some)
        } else {
            stored(&self.password_file, &self.password_env)
        }
    }
}

impl Reprotect {
    pub fn get(&self) -> Result<Option<Password>> {
        if self.new_password_prompt {
            ask_twice().map(Some)
        } else {
            stored(&self.new_password_file, &self.new_password_env)
        }
    }
}

pub fn bytes(password: &Option<Password>) -> Option<&[u8]> {
    password.as_ref().map(|password| password.as_slice())
}

fn stored(file: &Option<PathBuf>, variable: &Option<OsString>) -> Result<Option<Password>> {
    if let Some(path) = file {
        let text = input::read(path, MAX_FILE_LEN, "a password file")?;
        return not_empty(first_line(&text).to_vec())
            .map(Some)
            .in_file(path);
    }
    let Some(name) = variable else {
        return Ok(None);
    };
    // The name is not repeated: a slip such as `--password-env $PASSWORD` makes it the password.
    std::env::var_os(name)
        .ok_or_else(|| Failure::usage("the environment variable named for the password is not set"))
        .and_then(|value| not_empty(value.into_vec()))
        .map(Some)
}

fn first_line(text: &[u8]) -> &[u8] {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
    line.strip_suffix(b"\r").unwrap_or(line)
}

fn not_empty(password: Vec<u8>) -> Result<Password> {
    if password.is_empty() {
        return Err(Failure::usage("the password is empty"));
    }
    Ok(Zeroizing::new(password))
}

fn ask(prompt: &str) -> Result<Password> {
    let typed = rpassword::prompt_password(prompt).map_err(|error| {
        Failure::usage(format!(
            "a password is needed, and the terminal gave none ({error}); \
             see --help for reading it from a file or a variable"
        ))
    })?;
    not_empty(typed.into_bytes())
}

pub fn ask_twice() -> Result<Password> {
    let password = ask("New password: ")?;
    if password != ask("Again: ")? {
        return Err(Failure::usage("the two passwords differ"));
    }
    Ok(password)
}
