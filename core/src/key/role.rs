//! What the key types of every role have in common.

/// Defines a private and a public key type that hold only keys of one kind.
macro_rules! role {
    ($kind:ident, $(#[$private_doc:meta])* $private:ident, $(#[$public_doc:meta])* $public:ident) => {
        $(#[$private_doc])*
        #[derive(Clone, Debug)]
        pub struct $private(PrivateKey);

        $(#[$public_doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub struct $public(PublicKey);

        impl $private {
            /// Makes a new key for the algorithm with this name.
            pub fn generate(name: &str) -> Result<Self> {
                PrivateKey::generate(Algorithm::find(name)?.require_kind(Kind::$kind)?).map(Self)
            }

            /// See [`PrivateKey::from_raw`].
            pub fn from_raw(name: &str, raw: &[u8]) -> Result<Self> {
                PrivateKey::from_raw(Algorithm::find(name)?.require_kind(Kind::$kind)?, raw).map(Self)
            }

            /// The matching public key.
            pub fn public_key(&self) -> $public {
                $public(self.0.public_key())
            }

            /// See [`PrivateKey::to_raw`].
            pub fn to_raw(&self) -> Result<SecretBytes> {
                self.0.to_raw()
            }
        }

        impl $public {
            /// See [`PublicKey::from_raw`].
            pub fn from_raw(name: &str, raw: &[u8]) -> Result<Self> {
                PublicKey::from_raw(Algorithm::find(name)?.require_kind(Kind::$kind)?, raw).map(Self)
            }

            /// See [`PublicKey::as_raw`].
            pub fn as_raw(&self) -> &[u8] {
                self.0.as_raw()
            }
        }

        role!(@wraps $kind, $private, PrivateKey);
        role!(@wraps $kind, $public, PublicKey);
    };

    (@wraps $kind:ident, $typed:ident, $any:ident) => {
        impl $typed {
            /// The key's algorithm.
            pub fn algorithm(&self) -> &'static Algorithm {
                self.0.algorithm()
            }
        }

        impl TryFrom<$any> for $typed {
            type Error = Error;

            fn try_from(key: $any) -> Result<Self> {
                key.algorithm().require_kind(Kind::$kind)?;
                Ok(Self(key))
            }
        }

        impl From<$typed> for $any {
            fn from(key: $typed) -> Self {
                key.0
            }
        }

        impl AsRef<$any> for $typed {
            fn as_ref(&self) -> &$any {
                &self.0
            }
        }
    };
}

pub(super) use role;
