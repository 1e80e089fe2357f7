//! Little-endian lengths and matrices, of which every format here is made.

use std::marker::PhantomData;

use super::MAX_KEY_LEN;
use crate::engine::pairing::Element;
use crate::{ErrorKind, Result};

/// A value, or why its bytes are malformed. The cause is a constant, so it cannot quote a key.
pub(super) type Parsed<T> = std::result::Result<T, &'static str>;

/// The most that a 16-bit length can describe.
pub(super) const MAX_FIELD_LEN: usize = u16::MAX as usize;

const TOO_SHORT: &str = "it is cut short, or a length in it is wrong";

pub(super) fn require(condition: bool, cause: &'static str) -> Parsed<()> {
    if condition { Ok(()) } else { Err(cause) }
}

/// Runs `read`, which must use up `bytes`.
pub(super) fn read_all<'a, T>(
    bytes: &'a [u8],
    read: impl FnOnce(&mut Reader<'a>) -> Parsed<T>,
) -> Parsed<T> {
    let mut reader = Reader(bytes);
    let value = read(&mut reader)?;
    require(reader.0.is_empty(), "it has surplus bytes")?;
    Ok(value)
}

/// [`read_all`] for a key of the kind `name`.
pub(super) fn read_key<'a, T>(
    name: &str,
    bytes: &'a [u8],
    read: impl FnOnce(&mut Reader<'a>) -> Parsed<T>,
) -> Result<T> {
    if bytes.len() > MAX_KEY_LEN {
        return Err(
            ErrorKind::LimitExceeded.with(format!("an ABE {name} has at most {MAX_KEY_LEN} bytes"))
        );
    }
    read_all(bytes, read)
        .map_err(|cause| ErrorKind::InvalidKey.with(format!("not an ABE {name}: {cause}")))
}

/// The bytes that are still to be read.
pub(super) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub(super) fn take(&mut self, len: usize) -> Parsed<&'a [u8]> {
        self.0.split_off(..len).ok_or(TOO_SHORT)
    }

    fn array<const N: usize>(&mut self) -> Parsed<[u8; N]> {
        self.take(N)?.try_into().or(Err(TOO_SHORT))
    }

    pub(super) fn flag(&mut self) -> Parsed<bool> {
        let [byte] = self.array()?;
        require(byte <= 1, "a flag is neither 0 nor 1")?;
        Ok(byte == 1)
    }

    pub(super) fn u16(&mut self) -> Parsed<usize> {
        Ok(u16::from_le_bytes(self.array()?).into())
    }

    /// Bytes behind a 16-bit length.
    pub(super) fn field(&mut self) -> Parsed<&'a [u8]> {
        let len = self.u16()?;
        self.take(len)
    }

    /// Bytes behind a 32-bit length.
    pub(super) fn long_field(&mut self) -> Parsed<&'a [u8]> {
        let len = u32::from_le_bytes(self.array()?);
        self.take(len.try_into().or(Err(TOO_SHORT))?)
    }

    /// `count` items. The list grows as they are read, so a false count allocates nothing.
    pub(super) fn list<T>(
        &mut self,
        count: usize,
        mut read: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        (0..count).map(|_| read(self)).collect()
    }

    /// A field that holds a matrix of `R` rows and `C` columns, whose entries stay undecoded.
    pub(super) fn matrix<T: Element, const R: usize, const C: usize>(
        &mut self,
    ) -> Parsed<Encoded<'a, T, R, C>> {
        read_all(self.field()?, |matrix| {
            let shape = (matrix.u16()?, matrix.u16()?);
            require(shape == (R, C), "a matrix has the wrong dimensions")?;
            Ok(Encoded(matrix.take(R * C * T::LEN)?, PhantomData))
        })
    }
}

/// The entries of a matrix of the right shape. Decoding is separate because it is the costly part.
pub(super) struct Encoded<'a, T, const R: usize, const C: usize = 1>(&'a [u8], PhantomData<T>);

impl<T: Element, const R: usize, const C: usize> Encoded<'_, T, R, C> {
    pub(super) fn rows(&self) -> Parsed<[[T; C]; R]> {
        let mut rows = [[T::default(); C]; R];
        for (entry, bytes) in rows
            .as_flattened_mut()
            .iter_mut()
            .zip(self.0.chunks(T::LEN))
        {
            *entry = T::decode(bytes).ok_or("an element is not in its group")?;
        }
        Ok(rows)
    }
}

impl<T: Element, const R: usize> Encoded<'_, T, R> {
    pub(super) fn column(&self) -> Parsed<[T; R]> {
        Ok(self.rows()?.map(|[entry]| entry))
    }
}

/// The length of a field that holds a matrix with this many entries.
pub(super) const fn matrix_len<T: Element>(entries: usize) -> usize {
    2 + 4 + entries * T::LEN
}

/// Writes a length known beforehand, so that no reallocation leaves a copy of a key behind.
pub(super) struct Writer {
    bytes: Vec<u8>,
    len: usize,
}

impl Writer {
    pub(super) fn new(len: usize) -> Self {
        Self {
            bytes: Vec::with_capacity(len),
            len,
        }
    }

    pub(super) fn flag(&mut self, flag: bool) {
        self.bytes.push(flag.into());
    }

    pub(super) fn u16(&mut self, value: usize) {
        let value = u16::try_from(value).expect("policies and attributes are bounded when made");
        self.bytes.extend(value.to_le_bytes());
    }

    pub(super) fn field(&mut self, bytes: &[u8]) {
        self.u16(bytes.len());
        self.bytes.extend(bytes);
    }

    pub(super) fn element(&mut self, element: &impl Element) {
        element.encode(&mut self.bytes);
    }

    pub(super) fn rows<T: Element, const C: usize>(&mut self, rows: &[[T; C]]) {
        self.u16(matrix_len::<T>(rows.len() * C) - 2);
        self.u16(rows.len());
        self.u16(C);
        for entry in rows.as_flattened() {
            self.element(entry);
        }
    }

    pub(super) fn column<T: Element>(&mut self, column: &[T]) {
        self.rows::<T, 1>(column.as_chunks().0);
    }

    pub(super) fn finish(self) -> Vec<u8> {
        assert_eq!(self.bytes.len(), self.len);
        self.bytes
    }
}
