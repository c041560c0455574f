//! Another static library in the same program: a second Rust runtime, and the names of the C
//! libraries that Hotwick holds. If Hotwick called one of these, the program would end.

macro_rules! impostors {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() {
            std::process::abort()
        }
    )*};
}

impostors!(ZSTD_createDCtx ZSTD_decompressStream ZSTD_isError LZ4_decompress_safe LZ4_compress_HC);

/// Run before `main`, to show that this runtime still unwinds.
#[unsafe(no_mangle)]
#[unsafe(link_section = ".init_array")]
static NEIGHBOUR: extern "C" fn() = {
    extern "C" fn unwind() {
        assert!(std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(()))).is_err());
        println!("unwound");
    }
    unwind
};
