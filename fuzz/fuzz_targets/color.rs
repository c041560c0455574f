#![no_main]

use hotwick_assets::Color;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(color) = text.parse::<Color>() {
        assert_eq!(color.to_string().parse(), Ok(color));
    }
});
