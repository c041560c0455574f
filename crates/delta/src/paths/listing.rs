//! What is in a folder, sorted by path.
//!
//! ```text
//! (path  NUL  kind:u8)*        kinds: f a file, x an executable file, d an empty folder
//! ```

use crate::error::{Error, Result, sound};
use crate::format::short;
use std::fs::{self, Metadata};
use std::path::{Component, Path, PathBuf};

#[derive(Clone)]
pub struct Entry {
    /// The path within the folder, with `/` between its parts.
    pub name: String,
    pub kind: u8,
}

pub const MAX_LISTING: usize = 16 << 20;
pub const FILE: u8 = b'f';
const EXECUTABLE: u8 = b'x';
const EMPTY_FOLDER: u8 = b'd';

impl Entry {
    pub fn is_file(&self) -> bool {
        self.kind != EMPTY_FOLDER
    }

    fn hash(&self) -> u64 {
        short(&blake3::hash(self.name.as_bytes()))
    }
}

pub fn list(root: &Path) -> Result<Vec<Entry>> {
    let (mut entries, mut folders) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = folders.pop() {
        let path = root.join(&folder);
        let mut children = fs::read_dir(&path).map_err(Error::at(&path))?.peekable();
        if let (None, Some(name)) = (children.peek(), folder.strip_suffix('/')) {
            entries.push(Entry {
                name: name.to_owned(),
                kind: EMPTY_FOLDER,
            });
        }
        for child in children {
            let child = child.map_err(Error::at(&path))?;
            let Ok(name) = child
                .file_name()
                .into_string()
                .map(|name| [folder.as_str(), &name].concat())
            else {
                return Err(unsupported(
                    &child.path(),
                    "its name is not UTF-8; rename it",
                ));
            };
            match child.metadata().map_err(Error::at(&child.path()))? {
                about if about.is_dir() => folders.push(name + "/"),
                about if about.is_file() => entries.push(Entry {
                    name,
                    kind: kind_of(&about),
                }),
                _ => {
                    return Err(unsupported(
                        &child.path(),
                        "a patch cannot hold a link or a device; put a plain file there",
                    ));
                }
            }
        }
    }
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

/// An old listing leaves out which files are executable, since not every system keeps that.
pub fn listing(entries: &[Entry], with_modes: bool) -> Vec<u8> {
    let mut out = Vec::new();
    for entry in entries {
        out.extend_from_slice(entry.name.as_bytes());
        out.extend([
            0,
            if entry.is_file() && !with_modes {
                FILE
            } else {
                entry.kind
            },
        ]);
    }
    out
}

pub fn parse(mut listing: &[u8]) -> Result<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    while let Some(end) = memchr::memchr(0, listing) {
        let name = str::from_utf8(&listing[..end]).map_err(|_| Error::Damaged)?;
        let plain = |part: &str| {
            Path::new(part)
                .components()
                .eq([Component::Normal(part.as_ref())])
        };
        // On Windows a colon names a drive or a hidden stream of another file.
        if !name.split('/').all(plain) || cfg!(windows) && name.contains(':') {
            return Err(Error::UnsafePath(name.to_owned()));
        }
        let Some(&kind @ (FILE | EXECUTABLE | EMPTY_FOLDER)) = listing.get(end + 1) else {
            return Err(Error::Damaged);
        };
        sound(entries.last().is_none_or(|last| *last.name < *name))?;
        entries.push(Entry {
            name: name.to_owned(),
            kind,
        });
        listing = &listing[end + 2..];
    }
    sound(listing.is_empty())?;
    Ok(entries)
}

pub fn file_paths(root: &Path, entries: Vec<Entry>) -> Vec<PathBuf> {
    entries
        .into_iter()
        .filter(Entry::is_file)
        .map(|entry| root.join(entry.name).into_boxed_path().into())
        .collect()
}

pub fn sum_of_names(entries: &[Entry]) -> u64 {
    entries.iter().map(Entry::hash).fold(0, u64::wrapping_add)
}

/// Fails unless there are `count` entries with this `sum`. One entry too many is named.
pub fn check_names(root: &Path, entries: &[Entry], count: u64, sum: u64) -> Result<()> {
    let excess = sum_of_names(entries).wrapping_sub(sum);
    if excess == 0 {
        return Ok(());
    }
    Err(Error::WrongOld(
        match entries.iter().find(|entry| entry.hash() == excess) {
            Some(extra) => format!("{} was not there", root.join(&extra.name).display()),
            None if entries.len() as u64 == count => {
                format!("{} has files with other names", root.display())
            }
            None => format!(
                "{} has {} files and not {count}",
                root.display(),
                entries.len()
            ),
        },
    ))
}

/// Makes `root` with its folders and empty files.
pub fn make_folders(root: &Path, entries: &[Entry]) -> Result<()> {
    fs::create_dir(root).map_err(Error::at(root))?;
    for entry in entries {
        let path = root.join(&entry.name);
        let made = match entry.is_file() {
            // Creating each file now finds names that this disk takes to be the same.
            true => fs::create_dir_all(path.with_file_name(""))
                .and_then(|()| fs::File::create_new(&path).map(drop)),
            false => fs::create_dir_all(&path),
        };
        made.map_err(Error::at(Path::new(&entry.name)))?;
    }
    Ok(())
}

pub fn unsupported(path: &Path, reason: &'static str) -> Error {
    Error::Unsupported {
        path: path.to_owned(),
        reason,
    }
}

#[cfg(unix)]
pub fn kind_of(about: &Metadata) -> u8 {
    use std::os::unix::fs::PermissionsExt;
    if about.permissions().mode() & 0o100 != 0 {
        EXECUTABLE
    } else {
        FILE
    }
}

/// Lets whoever may read an executable file run it.
#[cfg(unix)]
pub fn set_executable(path: &Path, kind: u8) -> Result<()> {
    use std::os::unix::fs::PermissionsExt;
    if kind != EXECUTABLE {
        return Ok(());
    }
    let mode = fs::metadata(path)
        .map_err(Error::at(path))?
        .permissions()
        .mode();
    fs::set_permissions(path, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
        .map_err(Error::at(path))
}

#[cfg(not(unix))]
pub fn kind_of(_: &Metadata) -> u8 {
    FILE
}

#[cfg(not(unix))]
pub fn set_executable(_: &Path, _: u8) -> Result<()> {
    Ok(())
}
