//! The rules of ARCHITECTURE.md that the compiler cannot see.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn crates() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The Rust files under a folder that contain any of these words.
fn files_with(folder: &Path, words: &[&str]) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()) {
        if path.is_dir() {
            found.extend(files_with(&path, words));
        } else if path.extension().is_some_and(|it| it == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            found.extend(words.iter().any(|it| text.contains(it)).then_some(path));
        }
    }
    found
}

#[test]
fn only_the_platform_module_reaches_the_machine() {
    let words = [
        "fs::",
        "thread::",
        "net::",
        "Instant",
        "SystemTime",
        "env::",
        "winit",
        "getrandom",
        "AudioManager",
    ];
    let sources = [
        "player", "ui", "render", "world", "script", "assets", "bind",
    ]
    .map(|it| crates().join(it).join("src"));
    let found: Vec<_> = sources
        .iter()
        .flat_map(|it| files_with(it, &words))
        .collect();
    let platform = crates().join("player/src/platform");
    assert!(
        !found.is_empty() && found.iter().all(|it| it.starts_with(&platform)),
        "{found:#?}"
    );
}

#[test]
fn only_the_command_prints() {
    let libraries = fs::read_dir(crates())
        .unwrap()
        .map(|it| it.unwrap().path())
        .filter(|it| !it.ends_with("hotwick"));
    let found: Vec<_> = libraries
        .flat_map(|it| files_with(&it.join("src"), &["println!", "print!", "dbg!"]))
        .collect();
    assert_eq!(found, Vec::<PathBuf>::new());
}

#[test]
fn the_tools_need_no_graphics_or_audio_library() {
    let arguments =
        "tree --locked --package hotwick --no-default-features --edges normal --prefix none";
    let tree = Command::new(env!("CARGO"))
        .args(arguments.split(' '))
        .output()
        .unwrap()
        .stdout;
    let tree = String::from_utf8(tree).unwrap();
    let has = |name: &str| tree.lines().any(|it| it.split(' ').next() == Some(name));
    assert!(
        has("hotwick-script") && !["wgpu", "winit", "kira", "cpal"].into_iter().any(has),
        "{tree}"
    );
}
