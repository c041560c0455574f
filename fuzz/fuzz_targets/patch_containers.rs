#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (old, new) = bytes.split_at(bytes.len() / 2);
    for (old, new) in [(old, new), (old, bytes)] {
        let patch = hotwick_delta::diff(old, new).unwrap();
        assert!(hotwick_delta::apply(old, &patch).unwrap() == new);
    }
});
