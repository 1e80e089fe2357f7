//! Something derived from a key, which is worth its memory only if the key is used again.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Made afresh for each use, until use number `FROM` keeps it.
///
/// Only that one use writes, so no thread ever waits for another. A child process therefore cannot
/// hang on a thread that `fork` left behind.
pub(crate) struct Kept<T, const FROM: usize> {
    uses: AtomicUsize,
    value: OnceLock<T>,
}

impl<T, const FROM: usize> Kept<T, FROM> {
    pub(crate) fn new() -> Self {
        Self {
            uses: AtomicUsize::new(0),
            value: OnceLock::new(),
        }
    }

    /// The value, if this use or an earlier one keeps it. Otherwise `make` is not called.
    pub(crate) fn get(&self, make: impl FnOnce() -> T) -> Option<&T> {
        self.value.get().or_else(|| {
            let number = self.uses.fetch_add(1, Ordering::Relaxed) + 1;
            (number == FROM).then(|| self.value.get_or_init(make))
        })
    }

    /// Runs `work` on the kept value, or on one made for this use alone.
    pub(crate) fn with<R>(&self, make: impl Fn() -> T, work: impl FnOnce(&T) -> R) -> R {
        match self.get(&make) {
            Some(value) => work(value),
            None => work(&make()),
        }
    }

    #[cfg(test)]
    pub(crate) fn is_kept(&self) -> bool {
        self.value.get().is_some()
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn only_the_stated_use_keeps_its_value() {
        let (kept, made) = (Kept::<u8, 2>::new(), Cell::new(0));
        assert!(!kept.is_kept());
        let seen = [(); 4].map(|()| kept.with(|| made.replace(made.get() + 1), |&value| value));
        assert_eq!(seen, [0, 1, 1, 1]);
    }

    #[test]
    fn a_use_does_not_wait_for_the_one_that_keeps() {
        let kept = Kept::<u8, 1>::new();
        let make = || kept.with(|| 7, |&value| value + 1);
        assert_eq!(kept.get(make), Some(&8));
    }
}
