//! A set of attributes: one value for each label.

use zeroize::Zeroizing;

use super::BK_LABEL;
use super::hashes::value_hash;
use super::wire::{MAX_FIELD_LEN, Parsed, Reader, Writer, require};
use crate::engine::pairing::{Element, Scalar};
use crate::error::quoted;
use crate::{ErrorKind, Result};

/// The attributes of a key, with the Boneh-Katz wildcard in its sorted place among them.
pub(super) struct Attributes {
    /// Sorted, without repeats.
    labels: Vec<Vec<u8>>,
    /// The hash of each label's value; zero for the wildcard.
    values: Zeroizing<Vec<Scalar>>,
}

fn entry_len(label: &[u8]) -> usize {
    2 + label.len() + 1 + Scalar::LEN
}

impl Attributes {
    pub(super) fn new<L: AsRef<[u8]>, V: AsRef<[u8]>>(
        pairs: impl IntoIterator<Item = (L, V)>,
    ) -> Result<Self> {
        let mut entries = vec![(BK_LABEL.to_vec(), None)];
        let mut len = 2 + entry_len(BK_LABEL);
        for (label, value) in pairs {
            let label = label.as_ref();
            len += entry_len(label);
            if len > MAX_FIELD_LEN {
                return Err(ErrorKind::LimitExceeded.with(format!(
                    "the attributes would take over {MAX_FIELD_LEN} bytes in a key"
                )));
            }
            entries.push((label.to_vec(), Some(value)));
        }
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        if let Some([(label, _), _]) = entries.array_windows().find(|[a, b]| a.0 == b.0) {
            let fault = if label == BK_LABEL {
                "is reserved"
            } else {
                "is given twice"
            };
            let label = quoted(&String::from_utf8_lossy(label));
            return Err(ErrorKind::InvalidInput.with(format!("the label {label} {fault}")));
        }
        let values = entries.iter().map(|(_, value)| {
            value
                .as_ref()
                .map_or_else(Scalar::default, |value| value_hash(value.as_ref()))
        });
        Ok(Self {
            values: Zeroizing::new(values.collect()),
            labels: entries.into_iter().map(|(label, _)| label).collect(),
        })
    }

    pub(super) fn labels(&self) -> &[Vec<u8>] {
        &self.labels
    }

    pub(super) fn values(&self) -> &[Scalar] {
        &self.values
    }

    pub(super) fn position(&self, label: &[u8]) -> Option<usize> {
        self.labels
            .binary_search_by(|held| held.as_slice().cmp(label))
            .ok()
    }

    pub(super) fn value_of(&self, label: &[u8]) -> Option<&Scalar> {
        Some(&self.values[self.position(label)?])
    }

    pub(super) fn encoded_len(&self) -> usize {
        2 + self
            .labels
            .iter()
            .map(|label| entry_len(label))
            .sum::<usize>()
    }

    pub(super) fn write(&self, writer: &mut Writer) {
        writer.u16(self.labels.len());
        for (label, value) in self.labels.iter().zip(self.values()) {
            writer.field(label);
            writer.flag(label == BK_LABEL);
            writer.element(value);
        }
    }

    /// Takes the entries in any order, as CIRCL wrote them before v1.3.2.
    pub(super) fn read(reader: &mut Reader) -> Parsed<Self> {
        let count = reader.u16()?;
        let mut entries = reader.list(count, |reader| {
            let label = reader.field()?;
            require(
                reader.flag()? == (label == BK_LABEL),
                "the reserved label must be its only wildcard",
            )?;
            Ok((label, reader.take(Scalar::LEN)?))
        })?;
        entries.sort_unstable_by_key(|&(label, _)| label);
        require(
            entries.array_windows().all(|[a, b]| a.0 != b.0),
            "it repeats a label",
        )?;

        let mut values = Zeroizing::new(Vec::with_capacity(count));
        for (_, value) in &entries {
            values.push(Scalar::decode(value).ok_or("an attribute's value is out of range")?);
        }
        let labels = entries.iter().map(|(label, _)| label.to_vec()).collect();
        let attributes = Self { labels, values };
        require(
            attributes.value_of(BK_LABEL) == Some(&Scalar::default()),
            "its wildcard is missing or has a value",
        )?;
        Ok(attributes)
    }
}
