#![no_main]

use hotwick_assets::Bundle;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(bundle) = Bundle::decode(bytes) {
        let again = bundle.encode();
        assert_eq!(Bundle::decode(&again), Ok(bundle));
    }
});
