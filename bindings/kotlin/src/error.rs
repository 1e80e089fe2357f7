//! One exception class for each kind of the core's errors.

use std::fmt;

use pqhybrid::ErrorKind;

pub type Result<T> = std::result::Result<T, PqhybridError>;

macro_rules! exceptions {
    ($($kind:ident),+) => {
        /// Every failure of the library. The message names the cause and quotes no secret.
        #[derive(Debug, uniffi::Error)]
        #[uniffi(flat_error)]
        pub enum PqhybridError {
            $($kind(String),)+
            Internal(String),
        }

        impl From<pqhybrid::Error> for PqhybridError {
            fn from(error: pqhybrid::Error) -> Self {
                match error.kind() {
                    $(ErrorKind::$kind => Self::$kind(error.to_string()),)+
                    _ => Self::Internal(error.to_string()),
                }
            }
        }

        impl fmt::Display for PqhybridError {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let ($(Self::$kind(message))|+ | Self::Internal(message)) = self;
                f.write_str(message)
            }
        }
    };
}

exceptions!(
    UnknownAlgorithm,
    WrongKind,
    InvalidKey,
    InvalidSignature,
    DecryptionFailed,
    InvalidInput,
    Unsupported,
    PasswordRequired,
    WrongPassword,
    LimitExceeded,
    InvalidPolicy,
    PolicyViolation,
    KeyNotFound,
    Randomness
);
