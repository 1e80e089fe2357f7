//! The only place that names a primitive's crate.
