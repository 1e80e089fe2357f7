//! A whole handshake, to see that a group which the server chose also works.

use std::io;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, aws_lc_rs};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{
    ClientConfig, ClientConnection, DigitallySignedStruct, Error, InvalidMessage, PeerIncompatible,
    SignatureScheme, version,
};

use super::answer::{Doubt, alert_name, is_refusal};
use super::code_points::signature_schemes;
use crate::tls::connection::Timed;
use crate::tls::groups::Group;

/// All that is read of one handshake.
const LIMIT: usize = 256 << 10;

/// rustls lacks CCM and the rarer suites.
fn can_use(suite: u16) -> bool {
    let mut suites = aws_lc_rs::DEFAULT_CIPHER_SUITES.iter();
    suites.any(|ours| u16::from(ours.suite()) == suite)
}

/// Succeeds if the server's encrypted messages can be read, so that both ends hold the same secret.
///
/// `suite` is what the server chose before. If it has none that rustls can use, its ServerHello is
/// all there is to go by.
pub fn confirm(
    group: Group,
    suite: u16,
    name: &ServerName<'static>,
    socket: &mut Timed,
) -> Result<(), Doubt> {
    let provider = CryptoProvider {
        kx_groups: vec![group],
        ..aws_lc_rs::default_provider()
    };
    let config = ClientConfig::builder_with_provider(Arc::new(provider))
        .with_protocol_versions(&[&version::TLS13])?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(AnyCertificate))
        .with_no_client_auth();
    let mut connection = ClientConnection::new(Arc::new(config), name.clone())?;
    let mut received = 0;
    while connection.is_handshaking() {
        send_pending(&mut connection, socket)?;
        match connection.read_tls(socket)? {
            0 => return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into()),
            len => received += len,
        }
        if received > LIMIT {
            let why = format!("its handshake is longer than {} KiB", LIMIT >> 10);
            return Err(Doubt::Faulty(why));
        }
        match connection.process_new_packets() {
            Ok(_) => {}
            Err(Error::AlertReceived(alert))
                if !can_use(suite)
                    && is_refusal(alert)
                    && connection.negotiated_cipher_suite().is_none() =>
            {
                return Ok(());
            }
            // These are limits of rustls, which it meets only in messages that it has decrypted.
            Err(
                Error::InvalidMessage(
                    InvalidMessage::HandshakePayloadTooLarge
                    | InvalidMessage::CertificatePayloadTooLarge,
                )
                | Error::PeerIncompatible(
                    PeerIncompatible::NoCertificateRequestSignatureSchemesInCommon,
                ),
            ) if connection.negotiated_key_exchange_group().is_some() => return Ok(()),
            Err(error) => return Err(error.into()),
        }
    }
    // A courtesy that keeps the server's log clean; it may have hung up already.
    connection.send_close_notify();
    let _ = send_pending(&mut connection, socket);
    Ok(())
}

fn send_pending(connection: &mut ClientConnection, socket: &mut Timed) -> io::Result<()> {
    while connection.wants_write() {
        connection.write_tls(socket)?;
    }
    Ok(())
}

impl From<Error> for Doubt {
    fn from(error: Error) -> Self {
        Self::Faulty(match error {
            Error::DecryptError => "the two ends reached different secrets".to_owned(),
            Error::AlertReceived(alert) => format!("it sent the alert {}", alert_name(alert)),
            other => other.to_string(),
        })
    }
}

/// The probe asks about key exchange, not identity, and sends no data.
#[derive(Debug)]
struct AnyCertificate;

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        signature_schemes().into_iter().map(Into::into).collect()
    }
}
