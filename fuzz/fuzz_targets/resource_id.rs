#![no_main]

use hotwick_assets::ResourceId;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(id) = text.parse::<ResourceId>() {
        assert_eq!(id.to_string().parse(), Ok(id));
    }
    if let Some((_, rest)) = ResourceId::leading_number(text) {
        assert!(text.ends_with(rest) && rest.len() < text.len());
    }
});
