//! The authority's public key, and encryption.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Neg;
use std::sync::Arc;

use zeroize::Zeroizing;

use super::ciphertext::{ciphertext_len, header_len};
use super::envelope::{self, Mask};
use super::formula::Formula;
use super::hashes::LabelCache;
use super::matrix::{add, random_column, scale, times};
use super::wire::{Writer, matrix_len, read_key};
use super::{BK_LABEL, Policy};
use crate::Result;
use crate::engine::pairing::{FixedBase, G1, G2, Gt, Scalar};
use crate::sys::random::{self, Random, System};
use crate::sys::stack::{self, Depth};

const ENCODED_LEN: usize = matrix_len::<G2>(8) + matrix_len::<G1>(6) + matrix_len::<Gt>(2);

/// An authority's public key, which encrypts.
///
/// Keep it rather than parse it again: it gets faster over its first few uses. Clones share that.
#[derive(Clone)]
pub struct PublicKey(Arc<Parts>);

struct Parts {
    encoded: Vec<u8>,
    b: [[FixedBase<G2>; 2]; 4],
    wb: [[FixedBase<G1>; 2]; 3],
    btk: [Gt; 2],
    labels: LabelCache,
}

impl PublicKey {
    pub(super) fn new(b: [[G2; 2]; 4], wb: [[G1; 2]; 3], btk: [Gt; 2]) -> Self {
        let mut writer = Writer::new(ENCODED_LEN);
        writer.rows(&b);
        writer.rows(&wb);
        writer.column(&btk);
        Self(Arc::new(Parts {
            encoded: writer.finish(),
            b: b.map(|row| row.map(FixedBase::new)),
            wb: wb.map(|row| row.map(FixedBase::new)),
            btk,
            labels: LabelCache::default(),
        }))
    }

    /// Reads and checks a key in CIRCL's form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        stack::with_room(Depth::ABE, || {
            read_key("public key", bytes, |reader| {
                let (b, wb, btk) = (reader.matrix()?, reader.matrix()?, reader.matrix()?);
                Ok(Self::new(b.rows()?, wb.rows()?, btk.column()?))
            })
        })
    }

    /// The key in CIRCL's form.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.encoded.clone()
    }

    /// Encrypts for every key of this authority that satisfies `policy`.
    pub fn encrypt(&self, policy: &Policy, plaintext: &[u8]) -> Result<Vec<u8>> {
        let mut ciphertext = vec![0; ciphertext_len(policy, plaintext.len())?];
        self.encrypt_into(policy, plaintext, &mut ciphertext)?;
        Ok(ciphertext)
    }

    /// Encrypts into `out`, which needs [`ciphertext_len`] bytes, and returns that length. A
    /// failure leaves `out` as it was.
    pub fn encrypt_into(&self, policy: &Policy, plaintext: &[u8], out: &mut [u8]) -> Result<usize> {
        stack::wiped(Depth::ABE, || {
            self.encrypt_with(policy, plaintext, out, &mut System)
        })
    }

    pub(super) fn encrypt_with(
        &self,
        policy: &Policy,
        plaintext: &[u8],
        out: &mut [u8],
        random: &mut dyn Random,
    ) -> Result<usize> {
        let out = envelope::output(out, ciphertext_len(policy, plaintext.len())?)?;
        let seed = random::draw(random)?;
        let id = Scalar::reduce(&*envelope::id(&seed));
        let (header, mask) = self.0.encapsulate(policy.formula(), &id, random)?;
        mask.seal(&header, &seed, plaintext, out);
        Ok(out.len())
    }
}

impl Parts {
    /// The header for (Boneh-Katz leaf with value `id` AND `formula`), and the mask that it hides.
    fn encapsulate(
        &self,
        formula: &Formula,
        id: &Scalar,
        random: &mut dyn Random,
    ) -> Result<(Vec<u8>, Mask)> {
        let r = random_column(random)?;
        let mut slot_secrets = Zeroizing::new(vec![[Scalar::default(); 2]; formula.slot_count()]);
        for secret in slot_secrets.iter_mut() {
            *secret = *random_column(random)?;
        }
        let shares = formula.share(&r, random)?;

        let mut writer = Writer::new(header_len(formula));
        writer.u16(formula.encoded_len());
        formula.write(&mut writer);
        writer.column(&times(&self.b, &r));
        writer.u16(slot_secrets.len());
        for secret in slot_secrets.iter() {
            writer.column(&times(&self.b, secret));
        }

        let leaves = formula.leaves.iter().zip(&formula.slots);
        let leaves = leaves
            .map(|(leaf, &slot)| (leaf.label.as_slice(), &leaf.value, leaf.positive, slot))
            .chain([(BK_LABEL, id, true, 0)]);
        let components: Vec<_> = leaves
            .zip(shares.iter())
            .map(|((label, x, positive, slot), share)| {
                self.leaf_components(label, x, positive, &slot_secrets[slot], share)
            })
            .collect();
        writer.u16(components.len());
        for (c3, _) in &components {
            writer.column(c3);
        }
        for (_, c4) in &components {
            match c4 {
                Some(c4) => writer.column(c4),
                None => writer.field(&[]),
            }
        }

        let shared = Zeroizing::new(Gt::power_product(&self.btk, &r));
        Ok((writer.finish(), Mask::new(&shared)))
    }

    /// C3, and C4 for a negated leaf. Scalars are multiplied first, which saves work on points.
    fn leaf_components(
        &self,
        label: &[u8],
        x: &Scalar,
        positive: bool,
        slot_secret: &[Scalar; 2],
        share: &[Scalar; 2],
    ) -> ([G1; 3], Option<[G1; 3]>) {
        let [u0, u1] = &*self.labels.get(label);
        let t = Zeroizing::new(times(&self.wb, share));
        let u1_term = Zeroizing::new(times(u1, slot_secret));
        if positive {
            let u0_term = times(u0, &Zeroizing::new(scale(slot_secret, x)));
            (add(&add(&u0_term, &u1_term), &t), None)
        } else {
            let c3 = add(&times(u0, slot_secret), &t.map(Neg::neg));
            (c3, Some(add(&u1_term, &scale(&t, x))))
        }
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PublicKey").finish_non_exhaustive()
    }
}

impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        self.0.encoded == other.0.encoded
    }
}

impl Eq for PublicKey {}

impl Hash for PublicKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.encoded.hash(state);
    }
}
