#![no_main]

use hotwick_delta::pixels::{self, Effort};

const MAX_SIDE: u32 = 1024;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(texture) = pixels::decode(&[b"HWPX\x01", bytes].concat(), MAX_SIDE) {
        let again = pixels::encode(texture.0, &texture.2, Effort::Quick).unwrap();
        assert!(pixels::decode(&again, MAX_SIDE) == Ok(texture));
    }
});
