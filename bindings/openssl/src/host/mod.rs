//! The libcrypto that has loaded us: its functions, its names for OIDs, and its release.

#[cfg(test)]
pub mod fake;
pub mod oid_names;
pub mod release;
pub mod upcalls;

#[cfg(test)]
mod tests {
    use super::fake;
    use crate::failure::Reason;

    #[test]
    fn a_panic_becomes_an_error() {
        assert_eq!(fake::host().status(|| panic!("a fault")), 0);
        let expected = (Reason::Internal as u32, b"the provider panicked".to_vec());
        assert_eq!(fake::errors(), [expected]);
    }
}
