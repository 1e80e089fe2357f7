//! Why the host's OpenSSL stayed classical. It never says so itself.
//!
//! The evidence is the ClientHello, further handshakes with `-groups`, and the configuration file.

use std::path::Path;

use rustls::NamedGroup;

use super::groups;
use super::host::Host;
use super::openssl_conf::{Conf, Setting};
use super::server::Hello;
use crate::failure::Result;

const GROUPS: &[&str] = &["Groups", "Curves"];
/// Each name costs a handshake.
const MAX_NAMES_TRIED: usize = 32;
const REMEDY: &str = "`pqhybrid tls config` prints a working configuration";

pub struct Cause {
    /// For scripts; the manual lists them.
    pub code: &'static str,
    pub message: String,
}

pub fn cause(code: &'static str, message: String) -> Cause {
    Cause { code, message }
}

/// Every cause that can be found. `hello` is `None` when OpenSSL did not get as far as sending one.
pub fn diagnose(host: &Host, hello: Option<&Hello>) -> Result<Vec<Cause>> {
    if host.is_before(3, 0) {
        return Ok(vec![cause(
            "openssl-too-old",
            format!(
                "{} has no providers; 3.0 is the first that does",
                host.version
            ),
        )]);
    }
    let conf = match std::fs::metadata(&host.config)
        .map_err(Into::into)
        .and_then(|_| Conf::load(&host.config))
    {
        Ok(conf) => conf,
        Err(failure) => {
            let message = format!(
                "cannot read the configuration {}: {}",
                host.config.display(),
                failure.message
            );
            return Ok(vec![cause("no-configuration", message)]);
        }
    };
    if let Some(complaint) = host.syntax_error()? {
        let config = host.config.display();
        let message =
            format!("OpenSSL cannot parse {config}, and so ignores all of it: {complaint}");
        return Ok(vec![cause("configuration-syntax", message)]);
    }
    let best = groups::recommended()
        .into_iter()
        .map(groups::name)
        .next()
        .unwrap_or_default();
    let doctor = Doctor { host, conf, best };
    let mut causes = Vec::new();

    let Some(hello) = hello else {
        causes.extend(doctor.missing_module());
        causes.extend(
            doctor
                .groups_line()
                .and_then(|line| doctor.newer_syntax(line)),
        );
        // OpenSSL refuses to start on an empty section, which is what deleting the line leaves.
        if doctor.conf.has_empty_tls_section() {
            causes.extend(doctor.faulty_groups_line(false)?);
        }
        return Ok(causes);
    };
    if !hello.offers_tls13 {
        // OpenSSL then leaves the post-quantum groups out, so the hello says nothing about them.
        causes.push(doctor.tls13_off());
        causes.extend(doctor.missing_module());
    } else if let Some(&offered) = hello
        .groups
        .iter()
        .find(|&&group| groups::is_post_quantum(group))
    {
        causes.extend(
            hello
                .classical_first()
                .map(|first| doctor.classical_first(first, offered)),
        );
    } else {
        let available = doctor.knows(&doctor.best)?;
        if !available {
            causes.push(
                doctor
                    .missing_module()
                    .unwrap_or_else(|| doctor.provider_not_loaded()),
            );
        }
        causes.extend(doctor.faulty_groups_line(available)?);
    }
    Ok(causes)
}

struct Doctor<'a> {
    host: &'a Host,
    conf: Conf,
    /// The group that should lead the list.
    best: String,
}

impl Doctor<'_> {
    /// `s_client` gives up before connecting when `-groups` names a group that it lacks.
    fn knows(&self, group: &str) -> Result<bool> {
        Ok(self.host.connect(&["-groups", group])?.0.hello.is_some())
    }

    fn groups_line(&self) -> Option<&Setting> {
        self.conf.tls_commands(GROUPS).pop()
    }

    /// Our provider's section, and its `module` line if it has one.
    fn provider(&self) -> Option<(&Setting, Option<&Setting>)> {
        self.conf
            .providers()
            .into_iter()
            .map(|provider| (provider, self.conf.get(&provider.value, "module")))
            .find(|(provider, module)| {
                provider.name.contains("pqhybrid")
                    || module.is_some_and(|module| module.value.contains("pqhybrid"))
            })
    }

    fn missing_module(&self) -> Option<Cause> {
        let module = self.provider()?.1?;
        let path = Path::new(&module.value);
        (path.is_absolute() && !path.is_file()).then(|| {
            cause(
                "module-path",
                format!("the module path is wrong: {module} names no file"),
            )
        })
    }

    fn provider_not_loaded(&self) -> Cause {
        let Some((provider, module)) = self.provider() else {
            let (version, config) = (&self.host.version, self.host.config.display());
            return cause(
                "no-provider",
                format!(
                    "{version} lacks {}, and {config} does not load the pqhybrid provider; {REMEDY}",
                    self.best
                ),
            );
        };
        if self.conf.get(&provider.value, "activate").is_none() {
            return cause(
                "not-activated",
                format!("the section of {provider} lacks `activate = 1`"),
            );
        }
        match module {
            Some(module) if Path::new(&module.value).is_absolute() => cause(
                "module-not-loaded",
                format!(
                    "OpenSSL could not load {module}: it is unreadable, or not the provider for this machine"
                ),
            ),
            _ => cause(
                "module-path",
                format!(
                    "the module path is wrong: for {}, OpenSSL looks in its own modules folder; give `module` the full path",
                    module.unwrap_or(provider)
                ),
            ),
        }
    }

    fn classical_first(&self, first: NamedGroup, offered: NamedGroup) -> Cause {
        let (first, offered) = (groups::name(first), groups::name(offered));
        let place = self
            .groups_line()
            .map_or(String::new(), |line| format!(" in {line}"));
        let message = format!(
            "{first} is listed first{place}, and an OpenSSL 3.0 server takes the first; \
             put {offered} in front"
        );
        cause("classical-first", message)
    }

    fn tls13_off(&self) -> Cause {
        let lines = self
            .conf
            .tls_commands(&["MaxProtocol", "Protocol", "Ciphersuites"]);
        let hint: String = lines.iter().map(|line| format!("; see {line}")).collect();
        cause(
            "tls13-off",
            format!("TLS 1.3 is turned off, and no older version has post-quantum groups{hint}"),
        )
    }

    /// `?` came with OpenSSL 3.3, and the rest with 3.5.
    fn newer_syntax(&self, line: &Setting) -> Option<Cause> {
        let (syntax, _) = [("?", 3), ("*", 5), ("/", 5), (":-", 5), ("DEFAULT", 5)]
            .into_iter()
            .find(|(syntax, since)| {
                line.value.contains(syntax) && self.host.is_before(3, *since)
            })?;
        let (syntax, version) = (syntax.trim_start_matches(':'), &self.host.version);
        Some(cause(
            "group-syntax",
            format!(
                "{version} does not know the `{syntax}` syntax, and so ignores all of {line}; list plain names"
            ),
        ))
    }

    /// With the provider missing, its group names are unknown too, which is no second fault.
    fn faulty_groups_line(&self, provider_available: bool) -> Result<Option<Cause>> {
        let Some(line) = self.groups_line() else {
            let advice = match self.conf.anywhere(GROUPS) {
                Some(stray) => format!(
                    "{stray} is not in the section that ssl_conf and system_default lead to"
                ),
                None => format!(
                    "a provider's groups stay off until it lists them, {} first",
                    self.best
                ),
            };
            let config = self.host.config.display();
            return Ok(Some(cause(
                "no-groups-line",
                format!("there is no Groups line in effect in {config}: {advice}"),
            )));
        };
        if let Some(cause) = self.newer_syntax(line) {
            return Ok(Some(cause));
        }
        if !provider_available {
            return Ok(None);
        }
        let names = line
            .value
            .split([':', '/'])
            .map(|name| name.trim().trim_start_matches('*'));
        for name in names
            .filter(|name| !name.starts_with(['?', '-']))
            .take(MAX_NAMES_TRIED)
        {
            if !self.knows(name)? {
                let message =
                    format!("OpenSSL has no group `{name}`, and so ignores all of {line}");
                return Ok(Some(cause("unknown-group", message)));
            }
        }
        Ok(Some(cause(
            "no-hybrid-group",
            format!(
                "{line} enables no post-quantum group; put {} in front",
                self.best
            ),
        )))
    }
}
