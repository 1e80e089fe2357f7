//! State that changes, in an object that the JVM may share between threads.

use std::sync::Mutex;

use crate::error::{PqhybridError, Result};

/// Callers take turns, until one of them ends it.
pub struct Stream<T>(Mutex<Option<T>>);

impl<T> Stream<T> {
    pub fn new(state: T) -> Self {
        Self(Mutex::new(Some(state)))
    }

    pub fn step<R>(&self, step: impl FnOnce(&mut T) -> R) -> Result<R> {
        self.with(|slot| slot.as_mut().map(step))
    }

    pub fn end(&self) -> Result<T> {
        self.with(Option::take)
    }

    fn with<R>(&self, step: impl FnOnce(&mut Option<T>) -> Option<R>) -> Result<R> {
        // After a panic nobody knows how far a step got, so a poisoned stream has ended too.
        let result = self.0.lock().ok().and_then(|mut slot| step(&mut slot));
        result.ok_or_else(|| PqhybridError::InvalidInput("this stream has already ended".into()))
    }
}
