//! One ClientHello, and what the server made of it.
//!
//! rustls lacks some classical key exchanges, RSA key transport among them. A probe that left them
//! out would call a server post-quantum-only when it is not. So they are offered by name: the
//! server's choice is the answer, and the handshake need go no further.

use std::io;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::aws_lc_rs::{self, cipher_suite};
use rustls::crypto::{ActiveKeyExchange, CipherSuiteCommon, CryptoProvider, SupportedKxGroup};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{
    CipherSuite, ClientConfig, ClientConnection, DigitallySignedStruct, NamedGroup,
    ProtocolVersion, SignatureScheme, SupportedCipherSuite, SupportedProtocolVersion,
    Tls12CipherSuite, version,
};

use crate::tls::connection::Timed;
use crate::tls::groups::{self, Group};

type Result<T> = std::result::Result<T, rustls::Error>;

/// Every curve and finite field that has a number.
const NAMED_GROUPS: [RangeInclusive<u16>; 2] = [0x0001..=0x0029, 0x0100..=0x0104];

/// The numbers of the TLS 1.2 cipher suites. Some servers read only the start of a long list, so
/// each range goes into a ClientHello of its own.
pub const TLS12_SUITES: [RangeInclusive<u16>; 5] = [
    0xc001..=0xc057,
    0x0001..=0x006d,
    0x0084..=0x00c5,
    0xc058..=0xc0af,
    0xcca8..=0xccae,
];

const DSA_WITH_SHA256: u16 = 0x0402;

pub struct Offer {
    config: ClientConfig,
    /// Set when the server asks for a group that is offered by name only.
    asked_for: Arc<OnceLock<NamedGroup>>,
}

pub struct Answer {
    /// Set once a ServerHello has chosen a cipher suite.
    pub version: Option<ProtocolVersion>,
    pub group: Option<NamedGroup>,
    /// The server's encrypted messages could be read, so both ends hold the same secret.
    pub keys_agree: bool,
    pub error: Option<io::Error>,
}

impl Answer {
    /// Only an alert says no. A server that hangs up may merely be busy.
    pub fn is_refusal(&self) -> bool {
        let cause = self.error.as_ref().and_then(io::Error::get_ref);
        self.version.is_none()
            && matches!(
                cause.and_then(|cause| cause.downcast_ref()),
                Some(rustls::Error::AlertReceived(_))
            )
    }
}

impl Offer {
    pub fn tls13(kx_groups: Vec<Group>) -> Result<Self> {
        Self::new(
            CryptoProvider {
                kx_groups,
                ..aws_lc_rs::default_provider()
            },
            &version::TLS13,
            Arc::default(),
        )
    }

    pub fn classical() -> Result<Self> {
        let asked_for = Arc::default();
        let provider = CryptoProvider {
            kx_groups: classical_groups(&asked_for),
            ..aws_lc_rs::default_provider()
        };
        Self::new(provider, &version::TLS13, asked_for)
    }

    pub fn tls12(suites: RangeInclusive<u16>) -> Result<Self> {
        let asked_for = Arc::default();
        let mut provider = CryptoProvider {
            kx_groups: classical_groups(&asked_for),
            ..aws_lc_rs::default_provider()
        };
        let working = provider.cipher_suites.clone();
        let lacking = suites.filter(|&id| !working.iter().any(|s| u16::from(s.suite()) == id));
        provider
            .cipher_suites
            .extend(lacking.filter_map(suite_by_name));
        Self::new(provider, &version::TLS12, asked_for)
    }

    fn new(
        provider: CryptoProvider,
        version: &'static SupportedProtocolVersion,
        asked_for: Arc<OnceLock<NamedGroup>>,
    ) -> Result<Self> {
        let mut schemes = provider
            .signature_verification_algorithms
            .supported_schemes();
        schemes.extend([
            SignatureScheme::ED448,
            SignatureScheme::from(DSA_WITH_SHA256),
        ]);
        let config = ClientConfig::builder_with_provider(Arc::new(provider))
            .with_protocol_versions(&[version])?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(AnyCertificate(schemes)))
            .with_no_client_auth();
        Ok(Self { config, asked_for })
    }

    /// A refusal is an answer; running out of time is an error.
    pub fn make(self, name: ServerName<'static>, socket: &mut Timed) -> io::Result<Answer> {
        let mut connection =
            ClientConnection::new(Arc::new(self.config), name).map_err(io::Error::other)?;
        let mut error = None;
        while connection.is_handshaking() && error.is_none() {
            error = connection.complete_io(socket).err();
        }
        if let Some(timeout) = error.take_if(|error| error.kind() == io::ErrorKind::TimedOut) {
            return Err(timeout);
        }
        if error.is_none() {
            // A courtesy that keeps the server's log clean; it may have hung up already.
            connection.send_close_notify();
            let _ = connection.write_tls(socket);
        }
        let version = connection
            .negotiated_cipher_suite()
            .and(connection.protocol_version());
        let group = version
            .and(connection.negotiated_key_exchange_group())
            .map(|group| group.name());
        Ok(Answer {
            version,
            group: self.asked_for.get().copied().or(group),
            keys_agree: connection.peer_certificates().is_some(),
            error,
        })
    }
}

fn classical_groups(asked_for: &Arc<OnceLock<NamedGroup>>) -> Vec<Group> {
    let by_name = |name| -> Group {
        Box::leak(Box::new(GroupByName {
            name,
            asked_for: Arc::clone(asked_for),
        }))
    };
    let lacking = NAMED_GROUPS
        .into_iter()
        .flatten()
        .map(NamedGroup::from)
        .filter(|&name| !groups::CLASSICAL.iter().any(|group| group.name() == name));
    groups::CLASSICAL
        .into_iter()
        .chain(lacking.map(by_name))
        .collect()
}

#[derive(Debug)]
struct GroupByName {
    name: NamedGroup,
    asked_for: Arc<OnceLock<NamedGroup>>,
}

impl SupportedKxGroup for GroupByName {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>> {
        self.asked_for.get_or_init(|| self.name);
        Err(rustls::Error::General(
            "this group is offered by name only".to_owned(),
        ))
    }

    fn name(&self) -> NamedGroup {
        self.name
    }
}

/// A working suite under another number: good for a ServerHello, and for nothing after it.
fn suite_by_name(id: u16) -> Option<SupportedCipherSuite> {
    let SupportedCipherSuite::Tls12(model) = cipher_suite::TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256
    else {
        return None;
    };
    let common = CipherSuiteCommon {
        suite: CipherSuite::from(id),
        ..model.common
    };
    Some(SupportedCipherSuite::Tls12(Box::leak(Box::new(
        Tls12CipherSuite { common, ..*model },
    ))))
}

/// The probe asks about key exchange, not identity, and sends no data.
#[derive(Debug)]
struct AnyCertificate(Vec<SignatureScheme>);

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.clone()
    }
}
