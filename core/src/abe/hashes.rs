//! From labels and values to scalars and points.

use std::array::from_fn;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use zeroize::Zeroizing;

use crate::engine::pairing::blake2::{self, DIGEST_LEN, Xof};
use crate::engine::pairing::{G1, Scalar};

/// Two matrices of 3 rows and 2 columns.
pub(super) type MatrixPair<T> = [[[T; 2]; 3]; 2];

/// The scalar that stands for an attribute's value.
pub(super) fn value_hash(value: &[u8]) -> Scalar {
    sample(&Xof::new(b"attribute value hashing", &[value]))
}

/// U0 and U1.
pub(super) fn label_hash(label: &[u8]) -> MatrixPair<G1> {
    matrix_pair(["a", "b"], |name, row, column| {
        G1::hash(
            label,
            format!("{name} matrix entry [{row}, {column}]").as_bytes(),
        )
    })
}

/// V0 and V1.
pub(super) fn label_prf(key: &[u8], label: &[u8]) -> Zeroizing<MatrixPair<Scalar>> {
    Zeroizing::new(matrix_pair(["m1", "m2"], |name, row, column| {
        let suffix = format!("{name} matrix entry ({row}, {column})");
        sample(&Xof::new(key, &[label, suffix.as_bytes()]))
    }))
}

fn matrix_pair<T>(names: [&str; 2], entry: impl Fn(&str, usize, usize) -> T) -> MatrixPair<T> {
    names.map(|name| from_fn(|row| from_fn(|column| entry(name, row, column))))
}

fn sample(stream: &Xof) -> Scalar {
    let mut offset = 0;
    loop {
        let mut draw = Zeroizing::new([0; 32]);
        stream.apply(offset, &mut *draw);
        if let Some(scalar) = Scalar::from_draw(&draw) {
            return scalar;
        }
        offset += draw.len();
    }
}

/// Remembers [`label_hash`], which is a third of the work on a leaf or attribute. Labels are
/// public. Entries are found by digest, so that a long label takes no more room.
#[derive(Default)]
pub(super) struct LabelCache(Mutex<HashMap<[u8; DIGEST_LEN], Arc<MatrixPair<G1>>>>);

impl LabelCache {
    /// Under 1 MB when full.
    const CAPACITY: usize = 512;

    /// Never waits for the lock, which in a forked child may be held for ever.
    pub(super) fn get(&self, label: &[u8]) -> Arc<MatrixPair<G1>> {
        let digest = *blake2::digest(&[], &[label]);
        if let Ok(entries) = self.0.try_lock()
            && let Some(known) = entries.get(&digest)
        {
            return Arc::clone(known);
        }
        let matrices = Arc::new(label_hash(label));
        if let Ok(mut entries) = self.0.try_lock() {
            if entries.len() == Self::CAPACITY {
                entries.clear();
            }
            entries.insert(digest, Arc::clone(&matrices));
        }
        matrices
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_is_bounded_and_works_while_locked() {
        let cache = LabelCache::default();
        for label in 0..=LabelCache::CAPACITY {
            cache.get(&label.to_le_bytes());
        }
        let kept = cache.get(b"role");
        assert!(Arc::ptr_eq(&kept, &cache.get(b"role")));
        let entries = cache.0.lock().unwrap();
        assert!(entries.len() <= LabelCache::CAPACITY);
        assert!(!Arc::ptr_eq(&kept, &cache.get(b"role")));
    }
}
