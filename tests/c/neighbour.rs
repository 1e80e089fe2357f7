//! Another Rust library in the same program, with its own runtime and its own panics.

#[unsafe(no_mangle)]
pub extern "C" fn neighbour_catches_its_panic() -> bool {
    std::panic::catch_unwind(|| panic!("the neighbour's panic")).is_err()
}
