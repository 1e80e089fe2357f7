//! A value whose every byte is overwritten after it is dropped.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::ops::Deref;

use zeroize::Zeroize;

/// Moving an enum to the heap also moves its unused bytes, which hold whatever the stack held
/// before: a seed, for one. No field's own `Drop` reaches those.
pub(crate) struct Wiped<T>(MaybeUninit<T>);

impl<T> Wiped<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(MaybeUninit::new(value))
    }
}

impl<T> Deref for Wiped<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: `new` initialised the value, and only `drop` ends it.
        unsafe { self.0.assume_init_ref() }
    }
}

impl<T> Drop for Wiped<T> {
    fn drop(&mut self) {
        // SAFETY: `new` initialised the value, and nothing reads it after this.
        unsafe { self.0.assume_init_drop() };
        self.0.zeroize();
    }
}
