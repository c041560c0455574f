#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(error) = hotwick_player::Recording::parse(text) {
        assert!(error.starts_with("line "));
    }
});
