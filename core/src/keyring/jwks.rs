//! A ring as a JWK set, which is how a service publishes the keys that verify its tokens.

use super::entry::{KeyringEntry, Member};
use super::policy::Policy;
use super::record::Text;
use super::ring::{Format, Keyring, check_count};
use crate::key::file::jwk::read::{Document, Jwk};
use crate::key::file::jwk::write;
use crate::key::file::wanted::Wanted;
use crate::{ErrorKind, Kind, Result};

impl Keyring {
    /// The public keys that the policy lets verify, as a JWK set on one line. Each has a `kid`: the
    /// one that it came with, or else its thumbprint (RFC 7638).
    ///
    /// It is an error if one of them has no JWK form.
    pub fn to_jwks(&self) -> Result<String> {
        let entries = self
            .role(Kind::Signature)
            .filter(|entry| self.accepts(entry));
        let keys = entries.map(|entry| write::for_set(entry.public_key(), entry.kid()));
        let keys = keys.collect::<Result<Vec<_>>>()?;
        Ok(format!("{{\"keys\":[{}]}}", keys.join(",")))
    }
}

/// Every key is staged. Those that we do not support are left out, as RFC 7517 asks, unless all are.
pub(super) fn read(set: &Document<'_>, policy: &Policy) -> Result<Keyring> {
    check_count(set.keys().len())?;
    let (mut members, mut unsupported) = (Vec::<Member>::new(), None);
    for (number, jwk) in (1..).zip(set.keys()) {
        match member(&jwk?).and_then(|new| insert(&mut members, new)) {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::Unsupported => {
                unsupported.get_or_insert(error);
            }
            Err(error) => {
                return Err(error
                    .kind()
                    .with(format!("key {number} of the JWK set: {error}")));
            }
        }
    }
    match unsupported {
        Some(error) if members.is_empty() => Err(error),
        _ => Keyring::assemble(policy, Format::Two, members),
    }
}

/// A ring holds a key once, under its first `kid`. A second copy can add only the private half.
fn insert(members: &mut Vec<Member>, mut new: Member) -> Result<()> {
    let fingerprint = new.record().fingerprint;
    match members
        .iter_mut()
        .find(|held| held.record().fingerprint == fingerprint)
    {
        None => members.push(new),
        Some(held) if held.record().algorithm != new.record().algorithm => {
            return Err(ErrorKind::InvalidKey.with(format!(
                "it is already in the set as {}, and a keyring holds a key for one purpose",
                held.record().algorithm
            )));
        }
        Some(held) => {
            new.record_mut().kid = held.record().kid.clone().or(new.record().kid.clone());
            if held.record().pkcs8.is_none() {
                *held = new;
            }
        }
    }
    Ok(())
}

fn member(jwk: &Jwk<'_>) -> Result<Member> {
    let role = Wanted::Kind(if jwk.can_sign()? {
        Kind::Signature
    } else {
        Kind::Kem
    });
    let mut member = Member::Known(if jwk.is_private() {
        KeyringEntry::from_private(jwk.private_key(role)?)?
    } else {
        KeyringEntry::from_public(jwk.public_key(role)?)?
    });
    member.record_mut().kid = Text::KID.check(&jwk.kid()?.unwrap_or_default())?;
    Ok(member)
}
