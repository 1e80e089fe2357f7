//! As much of BER as PKCS#12 files use beyond DER: open lengths, and strings in pieces.

use crate::SecretBytes;

const MAX_DEPTH: usize = 24;
const CONSTRUCTED: u8 = 0x20;
const END_OF_CONTENTS: &[u8] = &[0, 0];

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    /// With its tag and length.
    pub(super) whole: &'a [u8],
    contents: &'a [u8],
    depth: usize,
}

impl<'a> Element<'a> {
    /// The element at the start of `data`.
    pub(super) fn first(data: &'a [u8]) -> Option<Self> {
        Self::read(data, 0)
    }

    fn read(data: &'a [u8], depth: usize) -> Option<Self> {
        let ([tag, first], rest) = data.split_first_chunk()?;
        if depth > MAX_DEPTH {
            return None;
        }
        let (contents, rest) = match first {
            0..0x80 => rest.split_at_checked(usize::from(*first))?,
            0x80 if tag & CONSTRUCTED != 0 => {
                let mut len = 0;
                while !rest[len..].starts_with(END_OF_CONTENTS) {
                    len += Self::read(&rest[len..], depth + 1)?.whole.len();
                }
                (&rest[..len], &rest[len + END_OF_CONTENTS.len()..])
            }
            0x81..=0x84 => {
                let (len, rest) = rest.split_at_checked(usize::from(first - 0x80))?;
                let len = len
                    .iter()
                    .fold(0, |len, &byte| len << 8 | usize::from(byte));
                rest.split_at_checked(len)?
            }
            _ => return None,
        };
        let whole = &data[..data.len() - rest.len()];
        Some(Self {
            whole,
            contents,
            depth,
        })
    }

    pub(super) fn children(self) -> Option<Vec<Self>> {
        if self.whole[0] & CONSTRUCTED == 0 {
            return None;
        }
        let (mut children, mut rest) = (Vec::new(), self.contents);
        while !rest.is_empty() {
            let child = Self::read(rest, self.depth + 1)?;
            rest = &rest[child.whole.len()..];
            children.push(child);
        }
        Some(children)
    }

    /// The bytes of a string, whatever tags enclose it.
    pub(super) fn octets(self) -> Option<SecretBytes> {
        let mut pieces = Vec::new();
        self.collect_pieces(&mut pieces)?;
        Some(SecretBytes::concat(&pieces))
    }

    fn collect_pieces(self, pieces: &mut Vec<&'a [u8]>) -> Option<()> {
        if self.whole[0] & CONSTRUCTED == 0 {
            pieces.push(self.contents);
            return Some(());
        }
        let mut children = self.children()?.into_iter();
        children.try_for_each(|child| child.collect_pieces(pieces))
    }
}
