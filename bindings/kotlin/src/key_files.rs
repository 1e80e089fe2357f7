//! What the keys of every role share: making, reading and writing them.

/// Defines the classes of one role, around the core's types of the same names.
macro_rules! key_pair {
    ($(#[$private_doc:meta])* $private:ident, $(#[$public_doc:meta])* $public:ident) => {
        $(#[$private_doc])*
        #[derive(uniffi::Object)]
        pub struct $private(pub(crate) pqhybrid::$private);

        #[uniffi::export]
        impl $private {
            /// A fresh key of the named algorithm.
            #[uniffi::constructor]
            pub fn generate(name: &str) -> Result<Self> {
                Ok(Self(pqhybrid::$private::generate(name)?))
            }

            /// Reads what `toRaw` wrote.
            #[uniffi::constructor]
            pub fn from_raw(name: &str, raw: Vec<u8>) -> Result<Self> {
                Ok(Self(pqhybrid::$private::from_raw(name, &raw)?))
            }

            /// Reads a private key file: PKCS#8, SEC1, PKCS#1, PKCS#12, OpenSSH or a JSON Web Key.
            #[uniffi::constructor(default(password = None))]
            pub fn parse(data: Vec<u8>, password: Option<Vec<u8>>) -> Result<Self> {
                Ok(Self(pqhybrid::$private::parse(&data, password.as_deref())?))
            }

            /// `parse`, where a file that cannot be of the named algorithm is `WrongKind`. This is
            /// also how an ordinary RSA key is read as `RSA-PSS-SHA256`.
            #[uniffi::constructor(default(password = None))]
            pub fn parse_as(name: &str, data: Vec<u8>, password: Option<Vec<u8>>) -> Result<Self> {
                Ok(Self(pqhybrid::$private::parse_as(name, &data, password.as_deref())?))
            }

            /// The key's algorithm.
            pub fn algorithm(&self) -> Algorithm {
                self.0.algorithm().into()
            }

            /// The matching public key.
            pub fn public_key(&self) -> $public {
                $public(self.0.public_key())
            }

            /// The seed or scalar, in the clear.
            pub fn to_raw(&self) -> Result<Vec<u8>> {
                Ok(self.0.to_raw()?.to_vec())
            }

            /// PKCS#8, in the clear.
            pub fn to_der(&self) -> Result<Vec<u8>> {
                Ok(self.0.to_der()?.to_vec())
            }

            /// PKCS#8 as PEM, in the clear.
            pub fn to_pem(&self) -> Result<Vec<u8>> {
                Ok(self.0.to_pem()?.to_vec())
            }

            /// A JSON Web Key that holds the private key too, in the clear, as UTF-8.
            pub fn to_jwk(&self) -> Result<Vec<u8>> {
                Ok(self.0.to_jwk()?.to_vec())
            }

            /// PKCS#8 under a password, which must not be empty.
            pub fn to_encrypted_der(&self, password: Vec<u8>) -> Result<Vec<u8>> {
                Ok(self.0.to_encrypted_der(&password)?)
            }

            /// PKCS#8 as PEM under a password, which must not be empty.
            pub fn to_encrypted_pem(&self, password: Vec<u8>) -> Result<Vec<u8>> {
                Ok(self.0.to_encrypted_pem(&password)?.into_bytes())
            }
        }

        $(#[$public_doc])*
        #[derive(PartialEq, Eq, Hash, uniffi::Object)]
        #[uniffi::export(Eq, Hash)]
        pub struct $public(pub(crate) pqhybrid::$public);

        #[uniffi::export]
        impl $public {
            /// Reads what `toRaw` wrote.
            #[uniffi::constructor]
            pub fn from_raw(name: &str, raw: Vec<u8>) -> Result<Self> {
                Ok(Self(pqhybrid::$public::from_raw(name, &raw)?))
            }

            /// Reads a public key file, also of OpenSSH or a JSON Web Key, or a certificate's key.
            #[uniffi::constructor]
            pub fn parse(data: Vec<u8>) -> Result<Self> {
                Ok(Self(pqhybrid::$public::parse(&data)?))
            }

            /// `parse`, where a file that cannot be of the named algorithm is `WrongKind`. This is
            /// also how an ordinary RSA key is read as `RSA-PSS-SHA256`.
            #[uniffi::constructor]
            pub fn parse_as(name: &str, data: Vec<u8>) -> Result<Self> {
                Ok(Self(pqhybrid::$public::parse_as(name, &data)?))
            }

            /// The key's algorithm.
            pub fn algorithm(&self) -> Algorithm {
                self.0.algorithm().into()
            }

            /// The key alone, without its algorithm.
            pub fn to_raw(&self) -> Vec<u8> {
                self.0.as_raw().to_vec()
            }

            /// The standard public key file (SubjectPublicKeyInfo), binary.
            pub fn to_der(&self) -> Result<Vec<u8>> {
                Ok(self.0.to_der()?)
            }

            /// The standard public key file, as PEM text.
            pub fn to_pem(&self) -> Result<Vec<u8>> {
                Ok(self.0.to_pem()?.into_bytes())
            }

            /// A JSON Web Key, as UTF-8. It is `Unsupported` if the algorithm has no such form.
            pub fn to_jwk(&self) -> Result<Vec<u8>> {
                Ok(self.0.to_jwk()?.into_bytes())
            }

            /// The 32 bytes that identify the key: SHA-256 of `toDer()`.
            pub fn fingerprint(&self) -> Result<Vec<u8>> {
                Ok(self.0.fingerprint()?.into())
            }
        }
    };
}

pub(crate) use key_pair;
