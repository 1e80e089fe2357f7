//! The authority's secret key: setup, and the issue of attribute keys.

use std::fmt;
use std::sync::Arc;

use zeroize::Zeroizing;

use super::attributes::Attributes;
use super::hashes::{LabelCache, label_prf};
use super::matrix::{
    Secret, add, inverse_transpose, product, random_column, random_rows, scale, times, transpose,
};
use super::wire::{Writer, matrix_len, read_key, require};
use super::{AttributeKey, BK_LABEL, PublicKey};
use crate::engine::pairing::{FixedBase, G1, G2, Gt, Scalar, Scale};
use crate::sys::random::{self, Random, System};
use crate::sys::stack::{self, Depth};
use crate::{ErrorKind, Result, SecretBytes};

const PRF_KEY_LEN: usize = 16;
const ENCODED_LEN: usize = matrix_len::<Scalar>(6)
    + 3 * matrix_len::<Scalar>(8)
    + matrix_len::<Scalar>(4)
    + 2
    + PRF_KEY_LEN;

/// Creates an authority. Store both keys: neither can be computed from the other.
pub fn setup() -> Result<(PublicKey, MasterKey)> {
    stack::wiped(Depth::ABE, || setup_with(&mut System))
}

pub(super) fn setup_with(random: &mut dyn Random) -> Result<(PublicKey, MasterKey)> {
    let diagonal = random_column(random)?;
    let basis = random_rows::<4, 4>(random)?;
    let w = random_rows::<3, 4>(random)?;
    let k = random_column(random)?;
    let prf_key = random::draw(random)?;

    let degenerate = || ErrorKind::Randomness.with("the random generator's output is not random");
    let dual = Zeroizing::new(inverse_transpose(&basis).ok_or_else(degenerate)?);
    let a = Zeroizing::new(matrix_a(&diagonal));
    let b = Zeroizing::new(basis.map(|row| [row[0], row[1]]));

    let (g1, g2) = (G1::generator(), G2::generator());
    let generator = Gt::pairing(&[g1], &[g2]).expect("the generators are not the identity");
    let power = |exponent| Gt::power_product(&[generator; 2], &[exponent, Scalar::default()]);
    let public = PublicKey::new(
        b.map(|row| row.map(|entry| g2.scale(&entry))),
        product(&w, &b).map(|row| row.map(|entry| g1.scale(&entry))),
        times(&transpose(&b), &k).map(power),
    );
    let master = MasterKey::new(Secrets {
        wta: Zeroizing::new(product(&transpose(&w), &a)),
        a,
        b_star: Zeroizing::new(dual.map(|row| [row[0], row[1]])),
        b_null: Zeroizing::new(dual.map(|row| [row[2], row[3]])),
        k,
        prf_key,
    });
    Ok((public, master))
}

fn matrix_a(&[a0, a1]: &[Scalar; 2]) -> [[Scalar; 2]; 3] {
    let (zero, one) = (Scalar::default(), Scalar::one());
    [[a0, zero], [zero, a1], [one, one]]
}

/// An authority's secret key, which issues attribute keys. Its holder can read every ciphertext.
///
/// Keep it rather than parse it again: it gets faster over its first few uses. Clones share that.
#[derive(Clone)]
pub struct MasterKey(Arc<Parts>);

struct Secrets {
    a: Zeroizing<[[Scalar; 2]; 3]>,
    wta: Zeroizing<[[Scalar; 2]; 4]>,
    b_star: Zeroizing<[[Scalar; 2]; 4]>,
    b_null: Zeroizing<[[Scalar; 2]; 4]>,
    k: Secret<4>,
    prf_key: Zeroizing<[u8; PRF_KEY_LEN]>,
}

struct Parts {
    secrets: Secrets,
    g1: FixedBase<G1>,
    g2: FixedBase<G2>,
    labels: LabelCache,
}

impl MasterKey {
    fn new(secrets: Secrets) -> Self {
        Self(Arc::new(Parts {
            secrets,
            g1: FixedBase::new(G1::generator()),
            g2: FixedBase::new(G2::generator()),
            labels: LabelCache::default(),
        }))
    }

    /// Reads and checks a key in CIRCL's form, where it is called the system secret key.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        stack::wiped(Depth::ABE, || {
            read_key("master key", bytes, |reader| {
                let a = Zeroizing::new(reader.matrix()?.rows()?);
                let diagonal = Zeroizing::new([a[0][0], a[1][1]]);
                require(
                    *a == matrix_a(&diagonal),
                    "its first matrix has the wrong form",
                )?;
                Ok(Self::new(Secrets {
                    a,
                    wta: Zeroizing::new(reader.matrix()?.rows()?),
                    b_star: Zeroizing::new(reader.matrix()?.rows()?),
                    b_null: Zeroizing::new(reader.matrix()?.rows()?),
                    k: Zeroizing::new(reader.matrix()?.column()?),
                    prf_key: Zeroizing::new(
                        reader
                            .field()?
                            .try_into()
                            .or(Err("its PRF key has the wrong length"))?,
                    ),
                }))
            })
        })
    }

    /// The key in CIRCL's form, unencrypted.
    pub fn to_bytes(&self) -> SecretBytes {
        stack::wiped(Depth::ABE, || self.write())
    }

    fn write(&self) -> SecretBytes {
        let secrets = &self.0.secrets;
        let mut writer = Writer::new(ENCODED_LEN);
        writer.rows(&*secrets.a);
        writer.rows(&*secrets.wta);
        writer.rows(&*secrets.b_star);
        writer.rows(&*secrets.b_null);
        writer.column(&*secrets.k);
        writer.field(&*secrets.prf_key);
        writer.finish().into()
    }

    /// Issues a key for `(label, value)` pairs. Labels and values are any bytes, and are compared
    /// exactly. A label has one value, so giving it twice is an error.
    pub fn issue<L: AsRef<[u8]>, V: AsRef<[u8]>>(
        &self,
        attributes: impl IntoIterator<Item = (L, V)>,
    ) -> Result<AttributeKey> {
        let attributes = Attributes::new(attributes)?;
        stack::wiped(Depth::ABE, || self.issue_with(attributes, &mut System))
    }

    pub(super) fn issue_with(
        &self,
        attributes: Attributes,
        random: &mut dyn Random,
    ) -> Result<AttributeKey> {
        let parts = &*self.0;
        let secrets = &parts.secrets;
        let s = random_column(random)?;
        let z = Zeroizing::new(times(&secrets.a, &s));
        let k1 = z.map(|entry| parts.g2.scale(&entry));
        let k2 = add(&secrets.k, &times(&secrets.wta, &s)).map(|entry| parts.g1.scale(&entry));

        let entries = attributes.labels().iter().zip(attributes.values());
        let k3 = entries.map(|(label, y)| {
            if label == BK_LABEL {
                parts.component(label, [Some(&z), None])
            } else {
                parts.component(label, [Some(&Zeroizing::new(scale(&z, y))), Some(&z)])
            }
        });
        let k3 = Zeroizing::new(k3.collect());
        let k4 = parts.component(BK_LABEL, [None, Some(&z)]);
        Ok(AttributeKey::new(attributes, k1, k2, k3, k4))
    }
}

impl Parts {
    /// D0 + D1 for `label`, each taken at its own column in place of z, or left out. The terms
    /// are summed before they meet B*, which then multiplies only once.
    fn component(&self, label: &[u8], columns: [Option<&[Scalar; 3]>; 2]) -> [G1; 4] {
        let u = self.labels.get(label);
        let v = label_prf(&*self.secrets.prf_key, label);
        let mut u_sum = Zeroizing::new([G1::default(); 2]);
        let mut v_sum = Zeroizing::new([Scalar::default(); 2]);
        for (index, column) in columns.into_iter().enumerate() {
            if let Some(column) = column {
                *u_sum = add(&u_sum, &times(&transpose(&u[index]), column));
                *v_sum = add(&v_sum, &times(&transpose(&v[index]), column));
            }
        }
        let u_term = self.secrets.b_star.map(|row| times(&[*u_sum], &row)[0]);
        let v_term = times(&self.secrets.b_null, &v_sum).map(|entry| self.g1.scale(&entry));
        add(&u_term, &v_term)
    }
}

impl fmt::Debug for MasterKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MasterKey").finish_non_exhaustive()
    }
}
