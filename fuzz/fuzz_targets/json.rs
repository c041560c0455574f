//! JSON, as `cjson` reads it.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| hotwick_server::formats::check_json(bytes));
