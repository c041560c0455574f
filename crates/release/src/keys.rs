//! Ed25519 key pairs. Each key is one line of text:
//!
//! ```text
//! hotwick-private-1:<64 hex digits>
//! hotwick-public-1:<64 hex digits>
//! ```

use crate::error::{At, Error, Result};
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use std::fmt;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

/// Signs releases. It stays with the publisher.
pub struct PrivateKey(SigningKey);

/// Checks releases. It ships with the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PublicKey(VerifyingKey);

const PRIVATE: &str = "hotwick-private-1:";
const PUBLIC: &str = "hotwick-public-1:";
const DIGITS: usize = 64;
/// Room for a key and any blank space around it.
const MAX_KEY_FILE: u64 = 4096;

impl PrivateKey {
    /// Makes a new pair, and writes it to `path` and [`PublicKey::beside`] it.
    pub fn create(path: &Path) -> Result<PrivateKey> {
        let mut seed = [0; 32];
        let random =
            getrandom::fill(&mut seed).map_err(|error| io::Error::other(error.to_string()));
        random.at("get random bytes for", path)?;
        let key = PrivateKey(SigningKey::from_bytes(&seed));
        crate::disk::create_parent(path)?;
        write_key(path, &format!("{PRIVATE}{}", hex::encode(seed)), true)?;
        let public = write_key(&PublicKey::beside(path), &key.public().to_string(), false);
        if public.is_err() {
            // Half a pair would only block the next try.
            let _ = fs::remove_file(path);
        }
        public.map(|()| key)
    }

    pub fn read(path: &Path) -> Result<PrivateKey> {
        let text = read_key(path)?;
        let seed = parse(&text, PRIVATE).ok_or_else(|| Error::NotAKey {
            place: path.display().to_string(),
            wanted: "private",
            cure: match text.contains(PUBLIC) {
                true => "it is the public one, so give the file without `.pub`",
                false => "`hotwick keygen` makes one",
            },
        })?;
        Ok(PrivateKey(SigningKey::from_bytes(&seed)))
    }

    pub fn public(&self) -> PublicKey {
        PublicKey(self.0.verifying_key())
    }

    pub(crate) fn sign(&self, message: &[u8]) -> [u8; 64] {
        self.0.sign(message).to_bytes()
    }

    /// Whether any private key, written as in its file, is somewhere in `bytes`. An editor may
    /// have saved it with one, two or four bytes to a character, in either order.
    pub(crate) fn occurs_in(mut bytes: impl Read) -> io::Result<bool> {
        const STRIDE: u64 = 256 << 10;
        const WIDTHS: [usize; 3] = [1, 2, 4];
        const LONGEST: usize = 4 * (PRIVATE.len() + DIGITS);
        let is_at_width = |window: &[u8], width: usize| {
            let letters: Vec<&[u8]> = PRIVATE.as_bytes().chunks(1).collect();
            let prefix = letters.join(&[0; 3][..width - 1]);
            memchr::memmem::find_iter(window, &prefix).any(|start| {
                let rest = window[start..].iter().step_by(width).skip(PRIVATE.len());
                rest.take(DIGITS)
                    .filter(|it| it.is_ascii_hexdigit())
                    .count()
                    == DIGITS
            })
        };
        let mut window = Vec::new();
        while bytes.by_ref().take(STRIDE).read_to_end(&mut window)? > 0 {
            if WIDTHS.into_iter().any(|width| is_at_width(&window, width)) {
                return Ok(true);
            }
            window.drain(..window.len().saturating_sub(LONGEST));
        }
        Ok(false)
    }
}

impl PublicKey {
    pub fn read(path: &Path) -> Result<PublicKey> {
        PublicKey::from_text(&read_key(path)?, &path.display().to_string())
    }

    /// Where the public half of the private key at `private` is written.
    pub fn beside(private: &Path) -> PathBuf {
        private.with_added_extension("pub")
    }

    pub(crate) fn from_bytes(bytes: &[u8; 32]) -> Option<PublicKey> {
        VerifyingKey::from_bytes(bytes).ok().map(PublicKey)
    }

    pub(crate) fn bytes(&self) -> [u8; 32] {
        self.0.to_bytes()
    }

    pub(crate) fn signed(&self, message: &[u8], signature: &[u8; 64]) -> bool {
        let signature = Signature::from_bytes(signature);
        self.0.verify_strict(message, &signature).is_ok()
    }

    fn from_text(text: &str, place: &str) -> Result<PublicKey> {
        let key = parse(text, PUBLIC).and_then(|bytes| PublicKey::from_bytes(&bytes));
        key.ok_or_else(|| Error::NotAKey {
            place: place.to_owned(),
            wanted: "public",
            cure: match text.contains(PRIVATE) {
                true => "it is the private one, so keep it secret and give the `.pub` file",
                false => "use the `.pub` file from `hotwick keygen`",
            },
        })
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PUBLIC}{}", hex::encode(self.bytes()))
    }
}

impl FromStr for PublicKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<PublicKey> {
        // The text itself stays out of the message, in case it is a secret.
        PublicKey::from_text(text, "the text given")
    }
}

fn parse(text: &str, prefix: &str) -> Option<[u8; 32]> {
    let line = text.trim_start_matches('\u{feff}').trim();
    hex::FromHex::from_hex(line.strip_prefix(prefix)?).ok()
}

fn read_key(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_KEY_FILE).read_to_end(&mut bytes));
    read.at("read the key", path)?;
    // A key is ASCII, so this undoes any byte order mark, and UTF-16.
    bytes.retain(|&byte| byte != 0 && byte.is_ascii());
    Ok(bytes.into_iter().map(char::from).collect())
}

#[cfg_attr(not(unix), expect(unused_variables))]
fn write_key(path: &Path, line: &str, secret: bool) -> Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    if secret {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    match options.write(true).create_new(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            Err(Error::KeyExists(path.to_owned()))
        }
        opened => opened
            .and_then(|mut file| writeln!(file, "{line}").and_then(|()| file.sync_all()))
            .at("write", path),
    }
}
