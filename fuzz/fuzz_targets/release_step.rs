#![no_main]

use hotwick_release::format::Step;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(step) = Step::decode(bytes) {
        assert_eq!(Step::decode(&step.encode()), Ok(step));
    }
});
