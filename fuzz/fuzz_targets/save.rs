//! The input is a save's body. It gets a true header and checksum, so that it reaches the decoder.
#![no_main]

use hotwick_script::Saves;

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    thread_local!(static LUA: hotwick_bind::Lua = hotwick_bind::new_state());
    let mut file = [b"HWSV\x01", body].concat();
    file.extend_from_slice(&blake3::hash(&file).as_bytes()[..8]);
    if let Ok(value) = LUA.with(|lua| Saves::decode(lua, &file)) {
        assert!(Saves::is_intact(&Saves::encode(&value).unwrap()));
    }
});
