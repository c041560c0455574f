//! An sproto schema, as text and in its binary form.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| hotwick_server::formats::check_sproto_schema(bytes));
