//! One installed file.
//!
//! A finished file is read-only, and is stamped: its time of modification is worked out from its
//! hash. Any write replaces that time, so one `stat` tells whether the file is as it was left.

use crate::Hash;
use crate::disk::{self, if_present};
use crate::error::Result;
use crate::format::Entry;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

/// How closely to look at files that should be right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Care {
    Trust,
    Stat,
    Hash,
}

/// Stamps are even seconds, which any disk can keep, in the 17 years from this one in 2001.
const FIRST_STAMP: u64 = 1_000_000_000;
const STAMPS: u32 = 1 << 28;
const COPY_BUFFER: usize = 128 << 10;

/// Whether `path` has the entry's bytes. One that has lost its stamp, as in a copied install, is
/// hashed and stamped again.
pub fn is_right(path: &Path, entry: &Entry, care: Care) -> bool {
    let found = disk::step("read", path, || path.symlink_metadata());
    let Some(found) = (found.ok()).filter(|it| it.is_file() && it.len() == entry.size) else {
        return false;
    };
    let is_stamped = found.modified().is_ok_and(|time| time == stamp(entry.hash));
    if is_stamped && care < Care::Hash {
        return true;
    }
    let is_right = has_hash(path, entry.hash);
    match (is_right, is_stamped) {
        (true, false) => seal(path, entry.hash),
        (false, true) => unstamp(path),
        _ => {}
    }
    is_right
}

pub fn has_hash(path: &Path, hash: &Hash) -> bool {
    disk::step("read", path, || disk::hash_file(path)).is_ok_and(|(found, _)| found == *hash)
}

/// Writes `bytes` to a new file, and says whether there were `size` of them with a hash that starts
/// with `hash`. It never writes through a file that is there, which another release may share.
pub fn write(path: &Path, mut bytes: impl BufRead, size: u64, hash: &[u8]) -> Result<bool> {
    let mut options = OpenOptions::new();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o444);
    let mut file = in_place_of("create", path, || options.open(path))?;
    let mut hasher = blake3::Hasher::new();
    while hasher.count() < size {
        let Ok(ready @ [_, ..]) = bytes.fill_buf() else {
            return Ok(false);
        };
        let length = (size - hasher.count()).min(ready.len() as u64) as usize;
        hasher.update(&ready[..length]);
        disk::step("write", path, || file.write_all(&ready[..length]))?;
        bytes.consume(length);
    }
    let found = hasher.finalize();
    let is_right = found.as_bytes().starts_with(hash);
    if is_right {
        // A file without its stamp is only slower to check.
        let _ = disk::step("stamp", path, || {
            file.set_modified(stamp(found.as_bytes()))?;
            if cfg!(unix) { Ok(()) } else { protect(path) }
        });
    }
    Ok(is_right)
}

/// Copies a file, and says whether it had the entry's bytes.
pub fn copy(from: &Path, to: &Path, entry: &Entry) -> Result<bool> {
    let Ok(file) = disk::step("read", from, || File::open(from)) else {
        return Ok(false);
    };
    let bytes = BufReader::with_capacity(COPY_BUFFER, file);
    write(to, bytes, entry.size, entry.hash)
}

/// Fails on memory cards, which have no links, and where a file has as many as the disk allows.
pub fn link(from: &Path, to: &Path) -> Result<()> {
    in_place_of("link", to, || fs::hard_link(from, to))
}

/// Moves a finished file to its place.
pub fn move_in(from: &Path, to: &Path) -> Result<()> {
    // Windows does not replace a read-only file.
    if cfg!(windows) {
        disk::remove_file(to)?;
    }
    disk::rename(from, to)
}

/// Stamps a file that is known to have this hash, and makes it read-only, if the disk allows.
pub fn seal(path: &Path, hash: &Hash) {
    let _ = disk::step("stamp", path, || {
        open_attributes(path)?.set_modified(stamp(hash))?;
        protect(path)
    });
}

/// Makes a damaged file fail the next check, under every name that it has.
pub fn unstamp(path: &Path) {
    let now = SystemTime::now();
    let _ = disk::step("stamp", path, || open_attributes(path)?.set_modified(now));
}

fn stamp(hash: &Hash) -> SystemTime {
    let place = u32::from_le_bytes(std::array::from_fn(|place| hash[place])) % STAMPS;
    SystemTime::UNIX_EPOCH + Duration::from_secs(FIRST_STAMP + 2 * u64::from(place))
}

fn protect(path: &Path) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    // Windows flushes only what can be written to, so this is the last chance.
    if cfg!(windows) && !permissions.readonly() {
        OpenOptions::new().write(true).open(path)?.sync_all()?;
    }
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions)
}

fn open_attributes(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(windows)]
    {
        const READ_AND_WRITE_ATTRIBUTES: u32 = 0x180;
        std::os::windows::fs::OpenOptionsExt::access_mode(&mut options, READ_AND_WRITE_ATTRIBUTES);
    }
    options.read(true).open(path)
}

fn in_place_of<T>(
    action: &'static str,
    path: &Path,
    create: impl Fn() -> io::Result<T>,
) -> Result<T> {
    disk::step(action, path, || match create() {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            if_present(fs::remove_file(path)).and_then(|_| create())
        }
        created => created,
    })
}
