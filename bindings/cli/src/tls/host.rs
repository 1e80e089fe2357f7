//! The host's `openssl` command, run under the caller's environment.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use super::server::{Handshake, Server};
use crate::failure::{Context, Failure, Result};

const POLL_INTERVAL: Duration = Duration::from_millis(2);
const MAX_OUTPUT_LEN: u64 = 64 << 10;

pub struct Host {
    program: PathBuf,
    timeout: Duration,
    server: Server,
    /// Such as "OpenSSL 3.0.19".
    pub version: String,
    pub config: PathBuf,
}

impl Host {
    pub fn new(program: &Path, timeout: Duration) -> Result<Self> {
        let mut host = Self {
            program: program.to_owned(),
            timeout,
            server: Server::new()?,
            version: String::new(),
            config: PathBuf::new(),
        };
        // Without a configuration, since a broken one can stop even this.
        let about = host.run(
            host.command(&["version", "-v", "-d"])
                .env("OPENSSL_CONF", "/dev/null"),
            |_| Ok(()),
        )?;
        let folder = about
            .lines()
            .find_map(|line| line.strip_prefix("OPENSSLDIR: "))
            .ok_or_else(|| Failure::usage("this is not OpenSSL's command"))
            .in_file(program)?;
        host.config = std::env::var_os("OPENSSL_CONF").map_or_else(
            || Path::new(folder.trim_matches('"')).join("openssl.cnf"),
            PathBuf::from,
        );
        host.version = about
            .split_whitespace()
            .take(2)
            .collect::<Vec<_>>()
            .join(" ");
        Ok(host)
    }

    /// Whether the version is below `major.minor`.
    pub fn is_before(&self, major: u32, minor: u32) -> bool {
        let numbers: Vec<u32> = self
            .version
            .split([' ', '.'])
            .skip(1)
            .map_while(|part| part.parse().ok())
            .collect();
        numbers.as_slice() < [major, minor].as_slice()
    }

    /// One `s_client` handshake with our server, and the first error that OpenSSL printed.
    pub fn connect(&self, options: &[&str]) -> Result<(Handshake, Option<String>)> {
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).about("cannot listen on loopback")?;
        listener.set_nonblocking(true)?;
        let mut command =
            self.command(&["s_client", "-connect", &listener.local_addr()?.to_string()]);
        let mut seen = Handshake::default();
        let output = self.run(command.args(options), |deadline| match listener.accept() {
            Ok((stream, _)) => {
                stream.set_nonblocking(false)?;
                seen = self.server.serve(stream, deadline);
                Ok(())
            }
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(()),
            Err(error) => Err(error),
        })?;
        Ok((seen, first_error(&output)))
    }

    /// What OpenSSL's own parser has against the configuration. At start-up it keeps that to itself.
    pub fn syntax_error(&self) -> Result<Option<String>> {
        let mut command = self.command(&["asn1parse", "-noout", "-genconf"]);
        command.arg(&self.config).env("OPENSSL_CONF", "/dev/null");
        let output = self.run(&mut command, |_| Ok(()))?;
        Ok(output
            .contains("Error on line")
            .then(|| first_error(&output).unwrap_or(output)))
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command.args(arguments).stdin(Stdio::null());
        command
    }

    /// Calls `meanwhile` until the command ends, and returns what it printed.
    fn run(
        &self,
        command: &mut Command,
        mut meanwhile: impl FnMut(Instant) -> io::Result<()>,
    ) -> Result<String> {
        // A file, because a full pipe would stall the command.
        let mut log: File = tempfile::tempfile()?;
        command.stdout(log.try_clone()?).stderr(log.try_clone()?);
        let mut child = command
            .spawn()
            .about(format!("cannot run {}", self.program.display()))?;
        let deadline = Instant::now() + self.timeout;
        while child.try_wait()?.is_none() {
            let waited = super::connection::time_left(deadline).and_then(|_| meanwhile(deadline));
            if waited.is_err() {
                child.kill()?;
                child.wait()?;
            }
            waited.in_file(&self.program)?;
            thread::sleep(POLL_INTERVAL);
        }
        let mut output = Vec::new();
        log.rewind()?;
        log.take(MAX_OUTPUT_LEN).read_to_end(&mut output)?;
        Ok(String::from_utf8_lossy(&output).into_owned())
    }
}

/// The part before the marker is a thread id.
fn first_error(output: &str) -> Option<String> {
    let (_, text) = output.lines().find_map(|line| line.split_once(":error:"))?;
    Some(text.to_owned())
}
