//! ML-KEM and Kyber from libcrux. Keys stay unpacked, so the matrix is expanded once.

use libcrux_ml_kem::{MlKemCiphertext, MlKemPrivateKey, MlKemPublicKey};

use super::keys::{Private, Public, SharedSecret};
use crate::engine::FAULT;
use crate::parameters::LatticeKem;
use crate::{Result, SecretBytes};

/// Overwrites a libcrux value, which has no wiping of its own.
///
/// # Safety
/// `T` holds only integers and SIMD vectors.
#[allow(unsafe_code)]
unsafe fn wipe<T>(value: &mut T) {
    // SAFETY: by the contract above, `T` owns nothing, and all zeros is a valid `T`.
    unsafe { zeroize::zeroize_flat_type(value) }
}

#[allow(unsafe_code)]
fn wipe_packed<const N: usize>(key: &mut MlKemPrivateKey<N>) {
    // SAFETY: the type is a byte array.
    unsafe { wipe(key) }
}

macro_rules! ml_kem {
    ($module:ident, $set:ident, $backend:ident, $public:ident, $pair:ident) => {
        mod $module {
            use libcrux_ml_kem::$set::$backend::{self, unpacked};

            use crate::engine::lattice_kem::libcrux::*;

            struct Pair(unpacked::$pair);

            pub(super) fn from_seed(seed: &[u8; 64]) -> Box<dyn Private> {
                let mut pair = Box::new(Pair(unpacked::init_key_pair()));
                unpacked::generate_key_pair_mut(*seed, &mut pair.0);
                pair
            }

            pub(super) fn from_expanded(bytes: &[u8]) -> Option<Box<dyn Private>> {
                let mut packed = MlKemPrivateKey::try_from(bytes).ok()?;
                let hash_matches = $backend::validate_private_key_only(&packed);
                let mut pair = Box::new(Pair(unpacked::init_key_pair()));
                unpacked::key_pair_from_private_mut(&packed, &mut pair.0);
                wipe_packed(&mut packed);
                hash_matches.then_some(pair)
            }

            pub(super) fn public(bytes: &[u8]) -> Option<Box<dyn Public>> {
                let packed = MlKemPublicKey::try_from(bytes).ok()?;
                let mut key = Box::new(unpacked::init_public_key());
                unpacked::unpacked_public_key(&packed, &mut key);
                Some(key)
            }

            impl Public for unpacked::$public {
                fn encapsulate(
                    &self,
                    randomness: &[u8; 32],
                    output: &mut Vec<u8>,
                ) -> Result<SharedSecret> {
                    let (ciphertext, secret) = unpacked::encapsulate(self, *randomness);
                    output.extend_from_slice(ciphertext.as_slice());
                    Ok(secret.into())
                }
            }

            impl Private for Pair {
                fn decapsulate(&self, ciphertext: &[u8]) -> Result<SharedSecret> {
                    let ciphertext = MlKemCiphertext::try_from(ciphertext).or(Err(FAULT))?;
                    Ok(unpacked::decapsulate(&self.0, &ciphertext).into())
                }

                fn append_public(&self, output: &mut Vec<u8>) {
                    let packed = unpacked::key_pair_serialized_public_key(&self.0);
                    output.extend_from_slice(packed.as_slice());
                }

                fn public(&self) -> Box<dyn Public> {
                    Box::new(self.0.public_key.clone())
                }

                fn expanded(&self) -> Result<SecretBytes> {
                    let mut packed = unpacked::key_pair_serialized_private_key(&self.0);
                    let bytes = packed.as_slice().to_vec().into();
                    wipe_packed(&mut packed);
                    Ok(bytes)
                }
            }

            impl Drop for Pair {
                #[allow(unsafe_code)]
                fn drop(&mut self) {
                    // SAFETY: the private half is arrays of coefficients, and the 32 bytes of z.
                    unsafe { wipe(&mut self.0.private_key) }
                }
            }
        }
    };
}

macro_rules! ml_kem_backend {
    ($backend:ident) => {
        mod $backend {
            use crate::engine::lattice_kem::libcrux::*;
            ml_kem!(
                k512,
                mlkem512,
                $backend,
                MlKem512PublicKeyUnpacked,
                MlKem512KeyPairUnpacked
            );
            ml_kem!(
                k768,
                mlkem768,
                $backend,
                MlKem768PublicKeyUnpacked,
                MlKem768KeyPairUnpacked
            );
            ml_kem!(
                k1024,
                mlkem1024,
                $backend,
                MlKem1024PublicKeyUnpacked,
                MlKem1024KeyPairUnpacked
            );

            pub(crate) fn constructors(set: LatticeKem) -> Constructors {
                match set {
                    LatticeKem::MlKem512 => constructors_of!(k512),
                    LatticeKem::MlKem768 => constructors_of!(k768),
                    LatticeKem::MlKem1024 => constructors_of!(k1024),
                    LatticeKem::Kyber512 => constructors_of!(kyber512),
                    LatticeKem::Kyber768 => constructors_of!(kyber768),
                }
            }
        }
    };
}

// Kyber has no unpacked form, and libcrux picks its backend.
macro_rules! kyber {
    ($set:ident, $private_len:literal, $public_len:literal) => {
        mod $set {
            use libcrux_ml_kem::$set as libcrux;

            use crate::engine::lattice_kem::libcrux::*;

            #[derive(Clone)]
            struct KyberPublic(MlKemPublicKey<$public_len>);
            struct KyberPair(MlKemPrivateKey<$private_len>, KyberPublic);

            pub(super) fn from_seed(seed: &[u8; 64]) -> Box<dyn Private> {
                let (private, public) = libcrux::generate_key_pair(*seed).into_parts();
                Box::new(KyberPair(private, KyberPublic(public)))
            }

            /// Kyber keys live for one handshake, and are never imported.
            pub(super) fn from_expanded(_: &[u8]) -> Option<Box<dyn Private>> {
                None
            }

            pub(super) fn public(bytes: &[u8]) -> Option<Box<dyn Public>> {
                Some(Box::new(KyberPublic(MlKemPublicKey::try_from(bytes).ok()?)))
            }

            impl Public for KyberPublic {
                fn encapsulate(
                    &self,
                    randomness: &[u8; 32],
                    output: &mut Vec<u8>,
                ) -> Result<SharedSecret> {
                    let (ciphertext, secret) = libcrux::encapsulate(&self.0, *randomness);
                    output.extend_from_slice(ciphertext.as_slice());
                    Ok(secret.into())
                }
            }

            impl Private for KyberPair {
                fn decapsulate(&self, ciphertext: &[u8]) -> Result<SharedSecret> {
                    let ciphertext = MlKemCiphertext::try_from(ciphertext).or(Err(FAULT))?;
                    Ok(libcrux::decapsulate(&self.0, &ciphertext).into())
                }

                fn append_public(&self, output: &mut Vec<u8>) {
                    output.extend_from_slice(self.1.0.as_slice());
                }

                fn public(&self) -> Box<dyn Public> {
                    Box::new(self.1.clone())
                }

                fn expanded(&self) -> Result<SecretBytes> {
                    Ok(self.0.as_slice().to_vec().into())
                }
            }

            impl Drop for KyberPair {
                fn drop(&mut self) {
                    wipe_packed(&mut self.0);
                }
            }
        }
    };
}

/// The ways to make a key of one parameter set. A wrong length gives `None`.
pub(crate) struct Constructors {
    pub(crate) from_seed: fn(&[u8; 64]) -> Box<dyn Private>,
    /// Checks the stored hash of the public key, and nothing else.
    pub(crate) from_expanded: fn(&[u8]) -> Option<Box<dyn Private>>,
    /// Does not check the range of the coefficients.
    pub(crate) public: fn(&[u8]) -> Option<Box<dyn Public>>,
}

macro_rules! constructors_of {
    ($module:ident) => {
        Constructors {
            from_seed: $module::from_seed,
            from_expanded: $module::from_expanded,
            public: $module::public,
        }
    };
}

kyber!(kyber512, 1632, 800);
kyber!(kyber768, 2400, 1184);
#[cfg(any(test, not(all(target_arch = "aarch64", target_feature = "neon"))))]
ml_kem_backend!(portable);
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
ml_kem_backend!(neon);
#[cfg(target_arch = "x86_64")]
ml_kem_backend!(avx2);

/// Every 64-bit Arm system requires NEON, so there is nothing to check.
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
pub(crate) use neon::constructors;

/// The only way to a key, so libcrux's AVX2 code runs only behind this check.
#[cfg(not(all(target_arch = "aarch64", target_feature = "neon")))]
pub(crate) fn constructors(set: LatticeKem) -> Constructors {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("avx2") {
        return avx2::constructors(set);
    }
    portable::constructors(set)
}

#[cfg(all(test, feature = "aws-lc"))]
pub(crate) fn portable_constructors(set: LatticeKem) -> Constructors {
    portable::constructors(set)
}
