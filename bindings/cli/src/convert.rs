//! `keygen`, `pubkey` and `convert`: writing keys.

use std::path::PathBuf;

use pqhybrid::{Algorithm, MAX_KEY_FILE_LEN, PrivateKey, PublicKey, SecretBytes};

use crate::failure::{Context, Failure, Result};
use crate::input;
use crate::key::{Half, Key};
use crate::output::{Access, Output};
use crate::password::{self, Password, Protect, Reprotect, Unlock};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// PKCS#8 or SubjectPublicKeyInfo, as text
    Pem,
    /// The same, in binary
    Der,
    /// The algorithm's own bytes, which do not name it
    Raw,
    /// The long form of an ML-KEM or ML-DSA private key, without the seed
    Expanded,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum BareFormat {
    RawPrivate,
    RawPublic,
    Expanded,
}

#[derive(clap::Args)]
pub struct Keygen {
    /// A name from `pqhybrid list`
    algorithm: String,
    /// The form to write
    #[arg(long, value_enum, default_value = "pem")]
    format: Format,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    protect: Protect,
}

impl Keygen {
    pub fn run(self) -> Result {
        let algorithm = Algorithm::find(&self.algorithm)?;
        self.output.check()?;
        let password = self.protect.get()?;
        write(
            &Key::Private(PrivateKey::generate(algorithm)?),
            self.format,
            &password,
            &self.output,
        )
    }
}

#[derive(clap::Args)]
pub struct Pubkey {
    /// A private key, a public key or a certificate
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The form to write
    #[arg(long, value_enum, default_value = "pem")]
    format: Format,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    unlock: Unlock,
}

impl Pubkey {
    pub fn run(self) -> Result {
        self.output.check()?;
        let (key, _) = Key::load(&self.file, Half::Either, &self.unlock)?;
        write(
            &Key::Public(key.public_key()),
            self.format,
            &None,
            &self.output,
        )
    }
}

#[derive(clap::Args)]
pub struct Convert {
    /// A private key, a public key or a certificate
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The form to write
    #[arg(long, value_enum, default_value = "pem")]
    format: Format,
    /// The input is bare bytes of this form, not PEM or DER
    #[arg(
        long,
        value_enum,
        value_name = "FORM",
        requires = "algorithm",
        conflicts_with = "Unlock"
    )]
    from: Option<BareFormat>,
    /// The algorithm of those bytes
    #[arg(short, long, value_name = "NAME", requires = "from")]
    algorithm: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    unlock: Unlock,
    #[command(flatten)]
    reprotect: Reprotect,
}

impl Convert {
    pub fn run(self) -> Result {
        self.output.check()?;
        let (key, was_encrypted) = match (self.from, &self.algorithm) {
            (Some(form), Some(name)) => (self.read_bare(form, Algorithm::find(name)?)?, false),
            _ => Key::load(&self.file, Half::Either, &self.unlock)?,
        };
        let password = self.reprotect.get()?;
        if was_encrypted && password.is_none() && !self.reprotect.no_password {
            return Err(Failure::usage(
                "the key is encrypted: give the result a password with --new-password-prompt, \
                 --new-password-file or --new-password-env, or pass --no-password",
            ));
        }
        write(&key, self.format, &password, &self.output)
    }

    fn read_bare(&self, form: BareFormat, algorithm: &'static Algorithm) -> Result<Key> {
        let data = input::read(&self.file, MAX_KEY_FILE_LEN, "a key file")?;
        match form {
            BareFormat::RawPrivate => PrivateKey::from_raw(algorithm, &data).map(Key::Private),
            BareFormat::RawPublic => PublicKey::from_raw(algorithm, &data).map(Key::Public),
            BareFormat::Expanded => PrivateKey::from_expanded(algorithm, &data).map(Key::Private),
        }
        .in_file(&self.file)
    }
}

fn write(key: &Key, format: Format, password: &Option<Password>, output: &Output) -> Result {
    match (key, password::bytes(password)) {
        (Key::Private(key), password) => {
            output.write(&encode_private(key, format, password)?, Access::Secret)
        }
        (Key::Public(key), None) => output.write(&encode_public(key, format)?, Access::Public),
        (Key::Public(_), Some(_)) => Err(Failure::usage("a public key takes no password")),
    }
}

fn encode_private(
    key: &PrivateKey,
    format: Format,
    password: Option<&[u8]>,
) -> Result<SecretBytes> {
    Ok(match (format, password) {
        (Format::Pem, None) => key.to_pem()?,
        (Format::Der, None) => key.to_der()?,
        (Format::Raw, None) => key.to_raw()?,
        (Format::Expanded, None) => key.to_expanded()?,
        (Format::Pem, Some(password)) => key.to_encrypted_pem(password)?.into_bytes().into(),
        (Format::Der, Some(password)) => key.to_encrypted_der(password)?.into(),
        (Format::Raw | Format::Expanded, Some(_)) => {
            return Err(Failure::usage(
                "only the pem and der formats take a password",
            ));
        }
    })
}

fn encode_public(key: &PublicKey, format: Format) -> Result<Vec<u8>> {
    match format {
        Format::Pem => Ok(key.to_pem()?.into_bytes()),
        Format::Der => Ok(key.to_der()?),
        Format::Raw => Ok(key.as_raw().to_vec()),
        Format::Expanded => Err(Failure::usage("only a private key has an expanded form")),
    }
}
