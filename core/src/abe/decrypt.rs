//! Decryption, and the audit of stored ciphertexts.

use std::fmt;
use std::ops::Neg;

use zeroize::Zeroizing;

use super::AttributeKey;
use super::ciphertext::{Ciphertext, plaintext_len};
use super::envelope::{self, Mask};
use super::matrix::{add, scale};
use crate::engine::pairing::{G1, Gt, Scalar};
use crate::sys::stack::{self, Depth};
use crate::{Error, Result, SecretBytes};

/// What [`AttributeKey::audit`] finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Audit {
    /// Every key of the authority can open the ciphertext, whatever the policy. Encrypt it again.
    Weak,
    /// The ciphertext does not have that flaw, and this key decrypts it.
    Sound,
    /// This key cannot tell: it does not satisfy the policy, it is another authority's, or the
    /// ciphertext is damaged.
    Unknown,
}

impl Audit {
    /// `weak`, `sound` or `unknown`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Weak => "weak",
            Self::Sound => "sound",
            Self::Unknown => "unknown",
        }
    }
}

impl fmt::Display for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl AttributeKey {
    /// Decrypts a ciphertext in CIRCL's current or legacy form.
    ///
    /// Every failure is the same error. [`can_decrypt`](Self::can_decrypt) tells a malformed
    /// ciphertext from a policy that this key does not satisfy.
    pub fn decrypt(&self, ciphertext: &[u8]) -> Result<SecretBytes> {
        let mut plaintext = SecretBytes::zeroed(plaintext_len(ciphertext)?);
        self.decrypt_into(ciphertext, plaintext.as_mut_slice())?;
        Ok(plaintext)
    }

    /// Decrypts into `out`, which needs [`plaintext_len`] bytes, and returns that length. A
    /// failure leaves `out` as it was.
    pub fn decrypt_into(&self, ciphertext: &[u8], out: &mut [u8]) -> Result<usize> {
        stack::wiped(Depth::ABE, || {
            let ciphertext = Ciphertext::read(ciphertext).or(Err(Error::DECRYPTION_FAILED))?;
            let out = envelope::output(out, ciphertext.frame.masked_message.len())?;
            let mask = self.unlock(&ciphertext).ok_or(Error::DECRYPTION_FAILED)?;
            mask.open(&ciphertext.frame, out);
            Ok(out.len())
        })
    }

    /// Whether this key's attributes satisfy the policy that the ciphertext states. Nothing is
    /// decrypted, so this does not notice another authority's ciphertext, or a forged one.
    pub fn can_decrypt(&self, ciphertext: &[u8]) -> Result<bool> {
        Ok(self.select(&Ciphertext::inspect(ciphertext)?).is_some())
    }

    /// Looks for the flaw of CIRCL before v1.6.4, whose ciphertexts with two or more conditions
    /// open for every key of the authority. Any such key finds the flaw.
    pub fn audit(&self, ciphertext: &[u8]) -> Result<Audit> {
        stack::wiped(Depth::ABE, || {
            let ciphertext = Ciphertext::inspect(ciphertext)?;
            Ok(if self.unlock_with(&ciphertext, &[]).is_some() {
                Audit::Weak
            } else if self.unlock(&ciphertext).is_some() {
                Audit::Sound
            } else {
                Audit::Unknown
            })
        })
    }

    pub(super) fn select(&self, ciphertext: &Ciphertext) -> Option<Vec<usize>> {
        ciphertext
            .formula
            .select(|label| self.0.attributes.value_of(label))
    }

    fn unlock(&self, ciphertext: &Ciphertext) -> Option<Mask> {
        self.unlock_with(ciphertext, &self.select(ciphertext)?)
    }

    /// The mask, if these leaves and the Boneh-Katz leaf give one that authenticates.
    pub(super) fn unlock_with(&self, ciphertext: &Ciphertext, leaves: &[usize]) -> Option<Mask> {
        let mask = Mask::new(&*self.decapsulate(ciphertext, leaves)?);
        bool::from(mask.authenticates(&ciphertext.frame)).then_some(mask)
    }

    /// Z. The points are summed first, so there are 7 pairings and 4 more for each slot used.
    pub(super) fn decapsulate(
        &self,
        ciphertext: &Ciphertext,
        leaves: &[usize],
    ) -> Option<Zeroizing<Gt>> {
        let key = &*self.0;
        let formula = &ciphertext.formula;
        let id = Scalar::reduce(ciphertext.frame.id);
        let mut e_sum = Zeroizing::new(ciphertext.c3[formula.leaves.len()].column().ok()?);
        let mut f_sums = Zeroizing::new(vec![[G1::default(); 4]; ciphertext.c2.len()]);
        f_sums[0] = add(&scale(&key.wildcard_k3, &id), &key.wildcard_k4);
        let mut slots = vec![0];

        for &index in leaves {
            let (leaf, slot) = (&formula.leaves[index], formula.slots[index]);
            let position = key.attributes.position(&leaf.label)?;
            let mut e = Zeroizing::new(ciphertext.c3[index].column().ok()?);
            let mut f = Zeroizing::new(key.k3[position]);
            if let Some(c4) = &ciphertext.c4[index] {
                let y = &key.attributes.values()[position];
                let delta = Zeroizing::new((leaf.value - *y).inverse());
                *e = scale(&add(&scale(&e, y), &c4.column().ok()?), &delta);
                *f = scale(&f, &delta);
            }
            *e_sum = add(&e_sum, &e);
            f_sums[slot] = add(&f_sums[slot], &f);
            slots.push(slot);
        }
        slots.sort_unstable();
        slots.dedup();

        let pairs = 7 + 4 * slots.len();
        let mut left = Zeroizing::new(Vec::with_capacity(pairs));
        let mut right = Zeroizing::new(Vec::with_capacity(pairs));
        left.extend(*key.k2);
        right.extend(ciphertext.c1.column().ok()?);
        left.extend(e_sum.map(Neg::neg));
        right.extend(*key.k1);
        for slot in slots {
            left.extend(f_sums[slot]);
            right.extend(ciphertext.c2[slot].column().ok()?);
        }
        Gt::pairing(&left, &right).map(Zeroizing::new)
    }
}
