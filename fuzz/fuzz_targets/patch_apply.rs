#![no_main]

use std::sync::LazyLock;

const OLD: &[u8] = include_bytes!("../../crates/delta/tests/fixtures/old.txt");
const PATCH: &[u8] = include_bytes!("../../crates/delta/tests/fixtures/version-1.patch");
/// The magic, the version and the two checks.
const HEAD: usize = 37;

/// A file with every kind of stream, and the head of a patch that reads it.
static BASE: LazyLock<(Vec<u8>, Vec<u8>)> = LazyLock::new(|| {
    let old = hotwick_delta::apply(OLD, PATCH).unwrap();
    let head = hotwick_delta::diff(&old, &old).unwrap()[..HEAD].to_vec();
    (old, head)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (old, head) = &*BASE;
    // The head holds the hash of `old`, so nothing else may come out.
    if let Ok(new) = hotwick_delta::apply_within(old, &[head, bytes].concat(), 1 << 20) {
        assert!(new == *old);
    }
});
