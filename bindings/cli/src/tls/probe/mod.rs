//! `tls probe`: which key exchanges a server takes.

mod greeting;
mod offer;
mod starttls;

use std::io;
use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use rustls::pki_types::ServerName;
use rustls::{NamedGroup, ProtocolVersion};
use serde_json::json;

use self::offer::{Answer, Offer, TLS12_SUITES};
use super::connection::{Timed, time_left};
use super::groups;
use crate::failure::{Context, Failure, Result};
use crate::text;

#[derive(clap::Args)]
pub struct Probe {
    /// The server; an IPv6 address goes in brackets
    #[arg(value_name = "HOST:PORT", value_parser = host_and_port)]
    target: (String, u16),
    /// The name to ask for (SNI), if it is not HOST
    #[arg(long, value_name = "NAME")]
    servername: Option<String>,
    /// Ask for TLS in this protocol first, on a port that starts in plain text
    #[arg(long, value_name = "PROTOCOL", ignore_case = true)]
    starttls: Option<starttls::Protocol>,
    /// Also fail if the server takes a classical key exchange
    #[arg(long)]
    require_pq: bool,
    /// How long the whole probe may take
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = crate::seconds)]
    timeout: Duration,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn host_and_port(text: &str) -> std::result::Result<(String, u16), &'static str> {
    const EXPECTED: &str = "give a host and a port, such as localhost:443 or [::1]:443";
    if let Ok(address) = text.parse::<SocketAddr>() {
        return Ok((address.ip().to_string(), address.port()));
    }
    let (host, port) = text.split_once(':').ok_or(EXPECTED)?;
    ServerName::try_from(host).map_err(|_| EXPECTED)?;
    Ok((host.to_owned(), port.parse().map_err(|_| EXPECTED)?))
}

struct Findings {
    address: SocketAddr,
    post_quantum: Vec<NamedGroup>,
    classical_tls13: Option<NamedGroup>,
    tls12: bool,
    /// Every classical offer was answered with an alert.
    refuses_classical: bool,
    /// What a client gets that offers everything, hybrids first.
    preferred: Option<NamedGroup>,
}

impl Probe {
    pub fn run(self) -> Result {
        let name = self
            .servername
            .clone()
            .unwrap_or_else(|| self.target.0.clone());
        let name = ServerName::try_from(name)
            .map_err(|_| Failure::usage("--servername is not a host name"))?;
        let found = match self.survey(&name) {
            Ok(found) => found,
            Err(failure) => {
                if self.json {
                    text::json(&json!({"post_quantum": false, "error": failure.message}))?;
                }
                return Err(failure);
            }
        };
        self.report(&found)?;
        if found.post_quantum.is_empty() {
            Err(Failure::check("the server takes no post-quantum group"))
        } else if self.require_pq && found.takes_classical() {
            Err(Failure::check(
                "the server also takes a classical key exchange",
            ))
        } else if self.require_pq && !found.refuses_classical {
            Err(Failure::check(
                "the server may take a classical key exchange: it answered one with no TLS alert",
            ))
        } else {
            Ok(())
        }
    }

    fn survey(&self, name: &ServerName<'static>) -> Result<Findings> {
        let deadline = Instant::now() + self.timeout;
        let (host, port) = &self.target;
        let first = connect(self.target.clone(), deadline).map_err(|error| {
            Failure::check(format!("cannot connect to {host} port {port}: {error}"))
        })?;
        // Every handshake goes to the same address, so that the answers describe one server.
        let address = first.peer_addr()?;
        let mut first = Some(first);
        let mut ask = |offer: Offer, what: &str| -> Result<Answer> {
            let stream = first.take().map_or_else(
                || TcpStream::connect_timeout(&address, time_left(deadline)?),
                Ok,
            );
            stream
                .and_then(|stream| {
                    let mut socket = Timed { stream, deadline };
                    if let Some(protocol) = self.starttls {
                        protocol.start_tls(&mut socket).map_err(|error| {
                            io::Error::other(format!("no TLS after {protocol}: {error}"))
                        })?;
                    }
                    offer.make(name.clone(), &mut socket)
                })
                .map_err(|error| Failure::check(error.to_string()))
                .about(format!("{address}, offering {what}"))
        };

        let classical = ask(Offer::classical()?, "classical groups")?;
        let (mut tls12, mut refuses_classical) = (false, classical.is_refusal());
        for suites in TLS12_SUITES {
            let answer = ask(Offer::tls12(suites)?, "TLS 1.2")?;
            refuses_classical &= answer.is_refusal();
            tls12 = answer.version == Some(ProtocolVersion::TLSv1_2);
            if tls12 {
                break;
            }
        }
        let mut post_quantum = Vec::new();
        for group in groups::post_quantum() {
            let answer = ask(Offer::tls13(vec![group])?, &groups::name(group.name()))?;
            post_quantum.extend(answer.group.filter(|_| answer.keys_agree));
        }
        if let Some(error) = classical
            .error
            .filter(|_| classical.group.is_none() && !tls12 && post_quantum.is_empty())
        {
            return Err(Failure::check(format!(
                "{address} completed no TLS 1.2 or 1.3 handshake: {error}"
            )));
        }
        let everything = [&groups::post_quantum()[..], &groups::CLASSICAL].concat();
        let preferred = ask(Offer::tls13(everything)?, "every group")?.group;
        Ok(Findings {
            address,
            post_quantum,
            classical_tls13: classical.group,
            tls12,
            refuses_classical,
            preferred,
        })
    }

    fn report(&self, found: &Findings) -> Result {
        let names = |hybrid: bool| -> Vec<String> {
            let is_wanted = |group: &&NamedGroup| {
                groups::algorithm(**group).is_some_and(|a| a.is_hybrid() == hybrid)
            };
            found
                .post_quantum
                .iter()
                .filter(is_wanted)
                .map(|&group| groups::name(group))
                .collect()
        };
        let tls13 = !found.post_quantum.is_empty() || found.classical_tls13.is_some();
        let list = |names: Vec<String>| match (self.json, names.is_empty()) {
            (true, _) => json!(names),
            (false, true) => json!("none"),
            (false, false) => json!(names.join(", ")),
        };
        let classical = found.takes_classical();
        let classical = (classical || found.refuses_classical).then_some(classical);
        let fields = vec![
            ("address", json!(found.address.to_string())),
            ("version", json!(if tls13 { "TLSv1.3" } else { "TLSv1.2" })),
            ("post_quantum", json!(!found.post_quantum.is_empty())),
            ("hybrid_groups", list(names(true))),
            ("pure_groups", list(names(false))),
            ("preferred_group", json!(found.preferred.map(groups::name))),
            ("classical", json!(classical)),
            (
                "classical_group",
                json!(found.classical_tls13.map(groups::name)),
            ),
            ("tls12", json!(found.tls12)),
        ];
        text::fields(fields, self.json)
    }
}

impl Findings {
    fn takes_classical(&self) -> bool {
        self.classical_tls13.is_some() || self.tls12
    }
}

fn connect(target: (String, u16), deadline: Instant) -> io::Result<TcpStream> {
    // The system's resolver has no time-out of ours.
    let (send, resolved) = mpsc::channel();
    thread::spawn(move || send.send(target.to_socket_addrs()));
    let addresses = resolved
        .recv_timeout(time_left(deadline)?)
        .map_err(|_| io::ErrorKind::TimedOut)??;
    let mut result = Err(io::Error::other("the name has no address"));
    for (address, untried) in addresses.clone().zip((1..=addresses.len() as u32).rev()) {
        // An address that stays silent must leave time for the others.
        result = TcpStream::connect_timeout(&address, time_left(deadline)? / untried);
        if result.is_ok() {
            break;
        }
    }
    result
}
