//! An sproto message: packed, and as a record with every kind of field.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| hotwick_server::formats::check_sproto_message(bytes));
