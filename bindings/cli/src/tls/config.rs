//! `tls config`: an openssl.cnf for the installed module.

use std::path::{Path, PathBuf};

use super::groups;
use crate::failure::{Context, Failure, Result};
use crate::output::{Access, Output};

/// Relative to the installation prefix.
const MODULE: &str = "lib/ossl-modules/pqhybrid.so";
/// TLS 1.2 also needs the curve of an ECDSA certificate to be on the list.
const CLASSICAL_GROUPS: &str = "X25519:P-256:P-384:P-521:X448";

#[derive(clap::Args)]
pub struct Config {
    /// Leave no classical key exchange, and turn TLS 1.2 off
    #[arg(long)]
    require_pq: bool,
    /// The provider module, if it is not the one installed with this command
    #[arg(long, value_name = "FILE")]
    module: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl Config {
    pub fn run(self) -> Result {
        let module = match &self.module {
            Some(path) => std::path::absolute(path).about("--module")?,
            None => installed_module()?,
        };
        // OpenSSL 3.0 would pass over a missing module in silence.
        if !module.is_file() {
            return Err(Failure::usage(
                "there is no provider module here; name it with --module",
            ))
            .in_file(&module);
        }
        self.output.write(
            render(&quote(&module)?, self.require_pq).as_bytes(),
            Access::Public,
        )
    }
}

fn installed_module() -> Result<PathBuf> {
    let command = std::env::current_exe().about("cannot find this command's own path")?;
    Ok(command
        .ancestors()
        .nth(2)
        .unwrap_or(Path::new("/"))
        .join(MODULE))
}

/// Inside quotes OpenSSL expands no `$` and starts no comment.
fn quote(path: &Path) -> Result<String> {
    let text = path
        .to_str()
        .filter(|text| !text.contains(char::is_control))
        .ok_or_else(|| Failure::usage("openssl.cnf cannot hold this path"))
        .in_file(path)?;
    if text
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "/._-+".contains(c))
    {
        return Ok(text.to_owned());
    }
    Ok(format!(
        "\"{}\"",
        text.replace('\\', "\\\\").replace('"', "\\\"")
    ))
}

fn render(module: &str, require_pq: bool) -> String {
    let hybrids = groups::recommended()
        .into_iter()
        .map(groups::name)
        .collect::<Vec<_>>()
        .join(":");
    let tls = if require_pq {
        format!(
            "# Post-quantum key exchange only. If the module fails to load, OpenSSL 3.0 ignores\n\
             # this line and goes classical.\n\
             Groups = {hybrids}\n\
             # Groups does not govern RSA key transport, so the older versions must go. Protocol\n\
             # still holds in programs that set their own minimum, as Python does.\n\
             MinProtocol = TLSv1.3\n\
             Protocol = -ALL, TLSv1.3"
        )
    } else {
        format!(
            "# Hybrids first. TLS 1.2 and classical peers need the curves after them.\n\
             Groups = {hybrids}:{CLASSICAL_GROUPS}"
        )
    };
    format!(
        "\
# Point OPENSSL_CONF at this file, then confirm the result with `pqhybrid tls check`.
openssl_conf = openssl_init
config_diagnostics = 1
# Otherwise OpenSSL 4.0's `x509 -req` reads these lines as certificate extensions.
extensions = no_extensions

[no_extensions]

[openssl_init]
providers = provider_sect
ssl_conf = ssl_sect

# With `default` first, OpenSSL 3.5 and later keep their own code for the algorithms they have.
[provider_sect]
default = default_sect
pqhybrid = pqhybrid_sect

[default_sect]
activate = 1

[pqhybrid_sect]
module = {module}
activate = 1

[ssl_sect]
system_default = system_default_sect

[system_default_sect]
{tls}

# What `openssl req` expects of a configuration file.
[req]
distinguished_name = req_distinguished_name
x509_extensions = v3_ca

[req_distinguished_name]
commonName = Common Name

[v3_ca]
subjectKeyIdentifier = hash
authorityKeyIdentifier = keyid:always,issuer
basicConstraints = critical,CA:true
"
    )
}
