//! A decryption key, and its encoding.

use std::fmt;
use std::sync::Arc;

use zeroize::Zeroizing;

use super::BK_LABEL;
use super::attributes::Attributes;
use super::wire::{Parsed, Reader, Writer, matrix_len, read_all, read_key, require};
use crate::engine::pairing::{FixedBase, G1, G2};
use crate::sys::stack::{self, Depth};
use crate::{Result, SecretBytes};

/// A key for a set of attributes, which decrypts whatever has a policy that they satisfy.
///
/// Keep it rather than parse it again: parsing checks every point, and a kept key gets faster
/// over its first few uses. Clones share that.
#[derive(Clone)]
pub struct AttributeKey(pub(super) Arc<Parts>);

pub(super) struct Parts {
    pub(super) attributes: Attributes,
    pub(super) k1: Zeroizing<[G2; 3]>,
    pub(super) k2: Zeroizing<[G1; 4]>,
    /// In the order of the labels.
    pub(super) k3: Zeroizing<Vec<[G1; 4]>>,
    /// The wildcard's K3 once more, since every decryption multiplies it.
    pub(super) wildcard_k3: [FixedBase<G1>; 4],
    pub(super) wildcard_k4: Zeroizing<[G1; 4]>,
}

impl AttributeKey {
    pub(super) fn new(
        attributes: Attributes,
        k1: [G2; 3],
        k2: [G1; 4],
        k3: Zeroizing<Vec<[G1; 4]>>,
        k4: [G1; 4],
    ) -> Self {
        let wildcard = attributes
            .position(BK_LABEL)
            .expect("every set has the wildcard");
        Self(Arc::new(Parts {
            attributes,
            k1: Zeroizing::new(k1),
            k2: Zeroizing::new(k2),
            wildcard_k3: k3[wildcard].map(FixedBase::new),
            wildcard_k4: Zeroizing::new(k4),
            k3,
        }))
    }

    /// Reads and checks a key in CIRCL's form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        stack::wiped(Depth::ABE, || read_key("attribute key", bytes, Self::read))
    }

    fn read(reader: &mut Reader) -> Parsed<Self> {
        const MISMATCH: &str = "its components do not match its attributes";

        let attributes = read_all(reader.field()?, Attributes::read)?;
        let labels = attributes.labels();
        let (k1, k2) = (reader.matrix()?, reader.matrix()?);
        require(reader.u16()? == labels.len(), MISMATCH)?;
        let mut entries = reader.list(labels.len(), |reader| {
            Ok((reader.field()?, reader.matrix()?))
        })?;
        entries.sort_unstable_by_key(|&(label, _)| label);
        require(entries.iter().map(|&(label, _)| label).eq(labels), MISMATCH)?;
        require(reader.u16()? == 1 && reader.field()? == BK_LABEL, MISMATCH)?;
        let k4 = reader.matrix()?;

        let mut k3 = Zeroizing::new(Vec::with_capacity(entries.len()));
        for (_, component) in &entries {
            k3.push(component.column()?);
        }
        Ok(Self::new(
            attributes,
            k1.column()?,
            k2.column()?,
            k3,
            k4.column()?,
        ))
    }

    /// The key in CIRCL's form, unencrypted.
    pub fn to_bytes(&self) -> SecretBytes {
        stack::wiped(Depth::ABE, || self.write())
    }

    fn write(&self) -> SecretBytes {
        let parts = &*self.0;
        let labels = parts.attributes.labels();
        let entry_len = |label: &[u8]| 2 + label.len() + matrix_len::<G1>(4);
        let mut writer = Writer::new(
            (2 + parts.attributes.encoded_len())
                + matrix_len::<G2>(3)
                + matrix_len::<G1>(4)
                + (2 + labels.iter().map(|label| entry_len(label)).sum::<usize>())
                + (2 + entry_len(BK_LABEL)),
        );
        writer.u16(parts.attributes.encoded_len());
        parts.attributes.write(&mut writer);
        writer.column(&*parts.k1);
        writer.column(&*parts.k2);
        writer.u16(labels.len());
        for (label, component) in labels.iter().zip(parts.k3.iter()) {
            writer.field(label);
            writer.column(component);
        }
        writer.u16(1);
        writer.field(BK_LABEL);
        writer.column(&*parts.wildcard_k4);
        writer.finish().into()
    }
}

impl fmt::Debug for AttributeKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AttributeKey").finish_non_exhaustive()
    }
}
