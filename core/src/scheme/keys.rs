//! What every kind of scheme has: keys, and their sizes.
//!
//! Each key is a struct of its own on the heap. Keep secrets out of its enums and options, whose
//! unused bytes come from the stack and are not wiped.

use std::fmt;
use std::ops::Add;

use crate::sys::random::Random;
use crate::{Error, ErrorKind, Result, SecretBytes};

/// The answer of each optional ability that a scheme lacks.
pub(crate) const UNABLE: Error =
    Error::fixed(ErrorKind::Unsupported, "this algorithm cannot do that");

const NO_PRIVATE_KEYS: Error = Error::fixed(
    ErrorKind::Unsupported,
    "this algorithm only verifies, so it has no private keys here",
);

/// A length in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Size {
    Exactly(usize),
    AtMost(usize),
}

impl Size {
    pub(crate) fn max(self) -> usize {
        let (Self::Exactly(len) | Self::AtMost(len)) = self;
        len
    }

    pub(crate) fn admits(self, len: usize) -> bool {
        match self {
            Self::Exactly(wanted) => len == wanted,
            Self::AtMost(bound) => len <= bound,
        }
    }
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        match (self, other) {
            (Self::Exactly(first), Self::Exactly(second)) => Self::Exactly(first + second),
            _ => Self::AtMost(self.max() + other.max()),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(len) => write!(f, "{len} bytes"),
            Self::AtMost(len) => write!(f, "at most {len} bytes"),
        }
    }
}

/// The size of each form of a key. A form that the scheme lacks is `None`.
#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    pub(crate) public: Size,
    pub(crate) private: Option<Size>,
    pub(crate) expanded: Option<Size>,
    /// A private key as it stands inside a composite.
    pub(crate) component: Option<Size>,
}

impl Sizes {
    /// For a scheme with one form of each key.
    pub(super) fn exactly(public: usize, private: usize) -> Self {
        Self {
            public: Size::Exactly(public),
            private: Some(Size::Exactly(private)),
            expanded: None,
            component: Some(Size::Exactly(private)),
        }
    }

    /// For a composite, whose keys are those of its halves, side by side.
    pub(super) fn beside(self, second: Self) -> Self {
        Self {
            public: self.public + second.public,
            private: self.component.zip(second.component).map(|(a, b)| a + b),
            expanded: None,
            component: None,
        }
    }

    /// Cuts a composite's private key after this, its first half, whose size never varies.
    pub(super) fn split_component(self, joined: &[u8]) -> Result<(&[u8], &[u8])> {
        split(joined, self.component.ok_or(UNABLE)?)
    }

    /// The same for a public key.
    pub(super) fn split_public(self, joined: &[u8]) -> Result<(&[u8], &[u8])> {
        split(joined, self.public)
    }
}

fn split(joined: &[u8], first: Size) -> Result<(&[u8], &[u8])> {
    joined
        .split_at_checked(first.max())
        .ok_or_else(|| ErrorKind::InvalidKey.with("the key is too short"))
}

/// The ways to get a key. Each checks its input in full. A scheme that only verifies has just the
/// first two.
pub(crate) trait Keys<Public: ?Sized, Private: ?Sized>: Sync {
    fn sizes(&self) -> Sizes;

    fn public(&'static self, raw: &[u8]) -> Result<Box<Public>>;

    fn generate(&'static self, _: &mut dyn Random) -> Result<Box<Private>> {
        Err(NO_PRIVATE_KEYS)
    }

    fn private(&'static self, _raw: &[u8]) -> Result<Box<Private>> {
        Err(NO_PRIVATE_KEYS)
    }

    /// `expanded` has the size that [`Self::sizes`] gives.
    fn private_from_expanded(&'static self, _expanded: &[u8]) -> Result<Box<Private>> {
        Err(UNABLE)
    }

    fn private_from_component(&'static self, component: &[u8]) -> Result<Box<Private>> {
        self.private(component)
    }
}

/// The forms in which a private key of any kind is written. One that it lacks is `None`.
pub(crate) trait Secret: Send + Sync {
    fn raw(&self) -> Result<Option<SecretBytes>>;

    fn expanded(&self) -> Result<Option<SecretBytes>> {
        Ok(None)
    }

    fn component(&self) -> Result<Option<SecretBytes>> {
        self.raw()
    }
}

/// A composite's raw private key.
pub(super) fn join_components(
    first: &dyn Secret,
    second: &dyn Secret,
) -> Result<Option<SecretBytes>> {
    let both = first.component()?.zip(second.component()?);
    Ok(both.map(|(first, second)| SecretBytes::concat(&[&first, &second])))
}

/// The seed of a key that may have come without one, in which case it is empty.
#[derive(Clone)]
pub(super) struct Seed(SecretBytes);

impl Seed {
    pub(super) fn new(seed: &[u8]) -> Self {
        Self(seed.to_vec().into())
    }

    pub(super) fn absent() -> Self {
        Self::new(&[])
    }

    pub(super) fn get(&self) -> Option<SecretBytes> {
        (!self.0.is_empty()).then(|| self.0.clone())
    }
}
