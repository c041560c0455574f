//! Builds the shared and static libraries.
//!
//! Rust's own static library exports all of its runtime, zstd, lz4 and ring, which clash with any
//! other copy in the program. So it is sealed: linked into one object, whose other names are then
//! made local.

use super::target::{ARCHIVE, System, Target};
use super::{copy, header};
use crate::bench::{output, workspace};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

const PREFIX: &str = "hotwick_";
/// The oldest systems that Unity 2021.3 builds for, but for macOS on Arm, which began at 11.
const OLDEST_IOS: &str = "12.0";
const OLDEST_INTEL_MACOS: &str = "10.13";
const OLDEST_ARM_MACOS: &str = "11.0";

/// Puts the target's libraries in `out`, and gives the one for Unity.
pub fn build(target: &Target, out: &Path) -> Result<PathBuf> {
    let built = compile(target)?;
    let find = |ending: &str| {
        let found = built.iter().find(|it| it.ends_with(ending)).map(Path::new);
        found.with_context(|| format!("cargo made no {ending} file"))
    };
    fs::create_dir_all(out)?;
    if let Some(name) = target.system.shared() {
        let ending = name.trim_start_matches(|it| it != '.');
        copy(find(ending)?, &out.join(name))?;
    }
    if target.system == System::Windows {
        copy(find(".dll.lib")?, &out.join("hotwick.lib"))?;
    }
    if target.system.has_static() {
        seal(target, find(".a")?, &out.join(ARCHIVE))?;
    }
    Ok(out.join(target.system.plugin()))
}

pub fn rustc_print(what: &str) -> Result<String> {
    let mut rustc = Command::new("rustc");
    let printed = output(rustc.current_dir(workspace()).args(["--print", what]))?;
    Ok(printed.trim().to_owned())
}

/// Gives the paths of the files that cargo made.
fn compile(target: &Target) -> Result<Vec<String>> {
    let mut cargo = Command::new(env!("CARGO"));
    // Cargo has described this program in these. ring's build script runs again if they change.
    for (name, _) in env::vars_os() {
        let is_under = |prefix: &str| name.as_encoded_bytes().starts_with(prefix.as_bytes());
        if is_under("CARGO_PKG_") || is_under("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    cargo.args(["rustc", "--locked", "--package=hotwick-capi", "--lib"]);
    cargo.args(["--profile=library", "--target", target.triple]);
    cargo.arg("--message-format=json-render-diagnostics");
    cargo.args(target.system.shared().map(|_| "--crate-type=cdylib"));
    cargo.args((target.system.has_static()).then_some("--crate-type=staticlib"));
    let link_arguments: &[&str] = match target.system {
        System::Linux => &["-Wl,-soname,libhotwick.so"],
        // Google Play asks that libraries load on phones with 16 KB pages.
        System::Android => &["-Wl,-soname,libhotwick.so", "-Wl,-z,max-page-size=16384"],
        System::MacOs => &["-Wl,-install_name,@rpath/libhotwick.dylib"],
        System::Windows | System::Ios => &[],
    };
    cargo.arg("--");
    cargo.args(link_arguments.iter().map(|it| format!("-Clink-arg={it}")));
    match target.system {
        System::Ios => cargo.env("IPHONEOS_DEPLOYMENT_TARGET", oldest_apple(target)),
        System::MacOs => cargo.env("MACOSX_DEPLOYMENT_TARGET", oldest_apple(target)),
        _ => &mut cargo,
    };
    let messages = output(cargo.current_dir(workspace()).stderr(Stdio::inherit()))?;
    let mut files = Vec::new();
    for line in messages.lines() {
        let message: serde_json::Value = serde_json::from_str(line)?;
        if message["target"]["name"] == "hotwick" && message["reason"] == "compiler-artifact" {
            files = serde_json::from_value(message["filenames"].clone())?;
        }
    }
    Ok(files)
}

fn seal(target: &Target, open: &Path, sealed: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let object = scratch.path().join("hotwick.o");
    let functions = header::functions()?;
    match target.system {
        System::Linux => seal_elf(open, &functions, &object)?,
        _ => seal_mach_o(target, open, &functions, &object)?,
    }
    let symbols = output(
        Command::new("nm")
            .args(["-g", "-j", "--defined-only"])
            .arg(&object),
    )?;
    let is_foreign = |name: &&str| !name.trim_start_matches('_').starts_with(PREFIX);
    let foreign: Vec<_> = symbols.lines().filter(is_foreign).collect();
    ensure!(foreign.is_empty(), "{ARCHIVE} would export {foreign:?}");

    let archive = scratch.path().join(ARCHIVE);
    output(Command::new("ar").arg("rcs").args([&archive, &object]))?;
    copy(&archive, sealed)
}

fn seal_elf(open: &Path, functions: &[String], object: &Path) -> Result<()> {
    let mut link = Command::new("ld");
    // A group left as it was would be swapped for another Rust library's group of the same name.
    link.args(["-r", "--gc-sections", "--force-group-allocation"]);
    link.arg("-T")
        .arg(workspace().join("xtask/src/unity/seal.ld"));
    link.args(functions.iter().map(|it| format!("--require-defined={it}")));
    output(link.arg("-o").args([object, open]))?;
    let mut bytes = fs::read(object)?;
    super::calls::resolve(&mut bytes)?;
    fs::write(object, bytes)?;

    let mut hide = Command::new("objcopy");
    hide.args(
        functions
            .iter()
            .map(|it| format!("--keep-global-symbol={it}")),
    );
    output(hide.arg("--strip-unneeded").arg(object)).map(drop)
}

fn seal_mach_o(target: &Target, open: &Path, functions: &[String], object: &Path) -> Result<()> {
    // Apple's linker needs an unwinding routine to be global, so Rust's is renamed, not hidden.
    let personality = format!("_{PREFIX}eh_personality");
    let renamed = object.with_extension("a");
    let tools = Path::new(&rustc_print("target-libdir")?).with_file_name("bin");
    let mut rename = Command::new(tools.join("rust-objcopy"));
    rename.arg(format!("--redefine-sym=_rust_eh_personality={personality}"));
    output(rename.args([open, &renamed]))?;

    let (cpu, oldest) = (target.cpu.to_lowercase(), oldest_apple(target));
    let platform = if target.system == System::Ios {
        "ios"
    } else {
        "macos"
    };
    let mut link = Command::new("ld");
    link.args(["-r", "-S", "-arch", &cpu]);
    link.args(["-platform_version", platform, oldest, oldest]);
    for name in (functions.iter().map(|it| format!("_{it}"))).chain([personality]) {
        link.args(["-u", &name, "-exported_symbol", &name]);
    }
    output(link.arg("-o").args([object, &renamed])).map(drop)
}

fn oldest_apple(target: &Target) -> &'static str {
    match (target.system, target.cpu) {
        (System::Ios, _) => OLDEST_IOS,
        (_, "ARM64") => OLDEST_ARM_MACOS,
        _ => OLDEST_INTEL_MACOS,
    }
}
