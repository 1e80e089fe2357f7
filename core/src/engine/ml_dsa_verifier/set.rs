//! Table 1 of FIPS 204, under its names.

use crate::parameters::MlDsa;

pub(super) const Q: i32 = 8_380_417;
/// The bits dropped from t.
pub(super) const D: usize = 13;

/// The hash of the public key.
pub(super) type Tr = [u8; MlDsa::TR_LEN];
/// The hash of tr and the message.
pub(super) type Mu = [u8; MlDsa::MU_LEN];

pub(super) struct Set {
    /// The rows of A.
    pub(super) k: usize,
    /// The columns of A.
    pub(super) l: usize,
    /// How many coefficients of c are not zero.
    pub(super) tau: usize,
    /// lambda / 4.
    pub(super) c_tilde_len: usize,
    pub(super) gamma1: i32,
    pub(super) gamma2: i32,
    pub(super) beta: i32,
    /// The most hints in a signature.
    pub(super) omega: usize,
}

impl Set {
    pub(super) fn of(set: MlDsa) -> &'static Self {
        match set {
            MlDsa::MlDsa44 => &Self {
                k: 4,
                l: 4,
                tau: 39,
                c_tilde_len: 32,
                gamma1: 1 << 17,
                gamma2: (Q - 1) / 88,
                beta: 78,
                omega: 80,
            },
            MlDsa::MlDsa65 => &Self {
                k: 6,
                l: 5,
                tau: 49,
                c_tilde_len: 48,
                gamma1: 1 << 19,
                gamma2: (Q - 1) / 32,
                beta: 196,
                omega: 55,
            },
            MlDsa::MlDsa87 => &Self {
                k: 8,
                l: 7,
                tau: 60,
                c_tilde_len: 64,
                gamma1: 1 << 19,
                gamma2: (Q - 1) / 32,
                beta: 120,
                omega: 75,
            },
        }
    }

    /// How many values a coefficient of w1 can take: 44 or 16.
    pub(super) fn m(&self) -> i32 {
        (Q - 1) / (2 * self.gamma2)
    }

    /// The width of a packed coefficient of z: 18 or 20.
    pub(super) fn z_bits(&self) -> usize {
        bit_length(2 * self.gamma1 - 1)
    }

    /// The width of a packed coefficient of w1: 6 or 4.
    pub(super) fn w1_bits(&self) -> usize {
        bit_length(self.m() - 1)
    }
}

pub(super) const fn bit_length(value: i32) -> usize {
    value.ilog2() as usize + 1
}
