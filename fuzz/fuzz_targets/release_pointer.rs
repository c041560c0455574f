#![no_main]

use hotwick_release::format::{Pointer, Record, Signed};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Signed::decode(bytes);
    if let Ok(record) = Record::decode(bytes) {
        assert_eq!(Record::decode(&record.encode()), Ok(record));
    }
    if let Ok(pointer) = Pointer::decode(bytes) {
        assert_eq!(Pointer::decode(&pointer.encode()), Ok(pointer));
    }
});
