//! Which names files, channels, tags, platforms and games may have. Publisher and updater share these rules.

use crate::error::{Error, Result};
use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;

const MAX_FILE_NAME: usize = 1024;
/// Linux counts bytes and Windows characters, of which there are never more.
const MAX_PART: usize = 255;
const MAX_WORD: usize = 64;
const MAX_GAME: usize = 200;

/// Accepts only a path that stays inside the folder it is joined to, on every system.
pub fn check_file(name: &str) -> Result<()> {
    // Windows drops trailing dots and spaces, so `.. ` climbs as `..` does.
    let climbs = |part: &str| part.bytes().all(|byte| matches!(byte, b'.' | b' '));
    let forbidden = |byte: u8| matches!(byte, b'\\' | b':') || byte.is_ascii_control();
    let why = if name.len() > MAX_FILE_NAME {
        "it is longer than 1,024 bytes"
    } else if name.bytes().any(forbidden) {
        "it has a backslash, a colon or a control character; rename it"
    } else if name.split('/').any(climbs) {
        "it would leave the install"
    } else {
        return Ok(());
    };
    Err(bad(name, "file of a release", why))
}

/// Accepts only files that Windows, macOS and Linux can all hold together under these very names.
pub fn check_portable<'a>(files: impl Iterator<Item = &'a str>) -> Result<()> {
    let (mut seen, mut last) = (HashMap::new(), "");
    for name in files {
        let folders = name.match_indices('/').map(|(slash, _)| &name[..=slash]);
        // In order of name, most of a file's folders came with the one before.
        for path in folders.filter(|it| !last.starts_with(it)).chain([name]) {
            let bare = path.trim_end_matches('/');
            check_part(bare.rsplit('/').next().unwrap_or(bare))
                .map_err(|why| bad(name, "file of a release", why))?;
            if let Some(other) = seen.insert(folded(bare), path).filter(|it| *it != path) {
                let why = format!("some disks cannot tell {path} from {other}; rename one");
                return Err(Error::refused(name, why));
            }
        }
        last = name;
    }
    Ok(())
}

/// Whether Windows takes this file or folder name, whatever its extension, to mean a device.
pub fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end();
    let is_any = |text: &str, words: &[&str]| words.iter().any(|it| it.eq_ignore_ascii_case(text));
    let port = stem.strip_suffix(|last: char| last.is_ascii_digit() || "¹²³".contains(last));
    is_any(stem, &["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"])
        || port.is_some_and(|port| is_any(port, &["COM", "LPT"]))
}

/// A channel is a file in the store and a part of a URL.
pub fn check_channel(name: &str) -> Result<()> {
    check_word(name, "channel")
}

pub fn check_tag(name: &str) -> Result<()> {
    check_word(name, "tag")
}

pub fn check_platform(name: &str) -> Result<()> {
    check_word(name, "platform")
}

fn check_word(name: &str, what: &'static str) -> Result<()> {
    let allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.');
    let starts_well = name.starts_with(|first: char| first.is_ascii_alphanumeric());
    if starts_well && name.len() <= MAX_WORD && name.bytes().all(allowed) {
        return Ok(());
    }
    let why = "use up to 64 of a-z, 0-9, `-`, `_` and `.`, starting with a letter or digit";
    Err(bad(name, what, why))
}

pub fn check_game(name: &str) -> Result<()> {
    match (1..=MAX_GAME).contains(&name.len()) {
        true => Ok(()),
        false => Err(bad(name, "game", "use 1 to 200 bytes")),
    }
}

fn check_part(part: &str) -> Result<(), &'static str> {
    if part.contains(['<', '>', '"', '|', '?', '*']) {
        Err("Windows forbids < > \" | ? and *; rename it")
    } else if part.ends_with(['.', ' ']) {
        Err("Windows drops a dot or a space at the end of a name; rename it")
    } else if is_windows_device(part) {
        Err("Windows keeps that name for a device; rename it")
    } else if part.len() > MAX_PART {
        Err("a part of it is longer than 255 bytes")
    } else {
        Ok(())
    }
}

/// The same for two names that a disk which ignores case, or how accents are coded, would confuse.
fn folded(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    let upper = name
        .nfd()
        .flat_map(char::to_lowercase)
        .flat_map(char::to_uppercase);
    upper.flat_map(char::to_lowercase).nfd().collect()
}

fn bad(name: &str, what: &'static str, why: &'static str) -> Error {
    let name = name.to_owned();
    Error::BadName { name, what, why }
}
