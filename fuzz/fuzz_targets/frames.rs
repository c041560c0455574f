#![no_main]

libfuzzer_sys::fuzz_target!(|pieces: Vec<&[u8]>| hotwick_server::formats::check_frames(&pieces));
