#![no_main]

use hotwick_release::format::Manifest;
use std::path::{Component, Path};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(manifest) = Manifest::decode(bytes.to_vec()) else {
        return;
    };
    for entry in manifest.entries() {
        assert_eq!(manifest.find(entry.name), Some(entry));
        let mut parts = Path::new(entry.name).components();
        assert!(parts.all(|part| matches!(part, Component::Normal(_))));
    }
});
