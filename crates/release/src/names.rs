//! Which names a file, a channel and a game may have. Publisher and updater share these rules.

use crate::error::{Error, Result};

const MAX_FILE_NAME: usize = 1024;
const MAX_CHANNEL: usize = 64;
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

/// A channel is a file in the store and a part of a URL.
pub fn check_channel(name: &str) -> Result<()> {
    let allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.');
    let starts_well = name.starts_with(|first: char| first.is_ascii_alphanumeric());
    if starts_well && name.len() <= MAX_CHANNEL && name.bytes().all(allowed) {
        return Ok(());
    }
    let why = "use up to 64 of a-z, 0-9, `-`, `_` and `.`, starting with a letter or digit";
    Err(bad(name, "channel", why))
}

pub fn check_game(name: &str) -> Result<()> {
    match (1..=MAX_GAME).contains(&name.len()) {
        true => Ok(()),
        false => Err(bad(name, "game", "use 1 to 200 bytes")),
    }
}

fn bad(name: &str, what: &'static str, why: &'static str) -> Error {
    let name = name.to_owned();
    Error::BadName { name, what, why }
}
