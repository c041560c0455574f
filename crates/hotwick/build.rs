//! Exports Lua's API from the command, for the C modules that a server loads.

fn main() {
    let flags: &[&str] = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux") => &[
            "--export-dynamic-symbol=lua_*",
            "--export-dynamic-symbol=luaL_*",
        ],
        Ok("macos") => &["-export_dynamic"],
        _ => &[],
    };
    println!("cargo:rerun-if-changed=build.rs");
    for flag in flags {
        println!("cargo:rustc-link-arg-bins=-Wl,{flag}");
    }
}
