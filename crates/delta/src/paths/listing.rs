//! What is in a folder, sorted by path.
//!
//! ```text
//! (path  NUL  kind:u8)*        kinds: f a file, x an executable file, d an empty folder
//! ```

use super::modes::is_executable;
use super::unsupported;
use crate::error::{Error, Result, sound};
use crate::format::short;
use crate::scratch::{Scratch, Shelf, Spool};
use crate::wire::Get;
use std::fs;
use std::io::{BufRead, Read, Write};
use std::path::{Component, Path};

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    /// The path within the folder, with `/` between its parts.
    pub name: &'a str,
    pub kind: u8,
}

/// A folder's entries, in hardly more memory than their paths take.
pub struct Listing {
    /// The entries as they are stored, but in the order that they were found.
    text: String,
    /// Where each starts in `text`, in order of path.
    starts: Vec<u32>,
}

/// The files of a stored listing, in scratch space.
pub struct Files<'a> {
    names: Spool<'a>,
    /// Each name's offset and length, and the file's kind.
    files: Shelf<'a, 3>,
}

pub const MAX_LISTING: usize = 16 << 20;
pub const EXECUTABLE: u8 = b'x';
const FILE: u8 = b'f';
const FOLDER: u8 = b'd';
/// No system allows a longer path.
const MAX_PATH: u64 = 128 << 10;

impl Entry<'_> {
    pub fn is_file(self) -> bool {
        self.kind != FOLDER
    }

    fn hash(self) -> u64 {
        short(&blake3::hash(self.name.as_bytes()))
    }
}

impl Listing {
    pub fn of(root: &Path) -> Result<Listing> {
        let mut listing = Listing {
            text: String::new(),
            starts: Vec::new(),
        };
        listing.add_children(root, "")?;
        // The list is its own queue of folders to visit. Only the empty ones stay in it.
        let (mut next, mut kept) = (0, 0);
        while let Some(&start) = listing.starts.get(next) {
            let entry = entry_at(&listing.text, start);
            let folder = (!entry.is_file()).then(|| format!("{}/", entry.name));
            let count = listing.starts.len();
            folder.map_or(Ok(()), |folder| listing.add_children(root, &folder))?;
            listing.starts[kept] = start;
            (next, kept) = (next + 1, kept + usize::from(listing.starts.len() == count));
        }
        let Listing { text, starts } = &mut listing;
        starts.truncate(kept);
        // A name's NUL sorts it before any that it begins, and no two are the same.
        starts.sort_unstable_by_key(|&start| &text.as_bytes()[start as usize..]);
        Ok(listing)
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'_>> {
        (self.starts.iter()).map(|&start| entry_at(&self.text, start))
    }

    /// An old listing leaves out which files are executable, since not every system keeps that.
    pub fn write(&self, with_modes: bool, out: &mut dyn Write) -> std::io::Result<()> {
        self.entries().try_for_each(|entry| {
            let plain = entry.is_file() && !with_modes;
            out.write_all(entry.name.as_bytes())?;
            out.write_all(&[0, if plain { FILE } else { entry.kind }])
        })
    }

    pub fn sum_of_names(&self) -> u64 {
        self.entries().map(Entry::hash).fold(0, u64::wrapping_add)
    }

    /// Fails unless there are `count` entries with this `sum`. One entry too many is named.
    pub fn check_names(&self, root: &Path, count: u64, sum: u64) -> Result<()> {
        let (excess, found) = (self.sum_of_names().wrapping_sub(sum), self.starts.len());
        if excess == 0 {
            return Ok(());
        }
        let extra = self.entries().find(|entry| entry.hash() == excess);
        Err(Error::WrongOld(match extra {
            Some(extra) => format!("{} was not there", root.join(extra.name).display()),
            None if found as u64 == count => {
                format!("{} has files with other names", root.display())
            }
            None => format!("{} has {found} files and not {count}", root.display()),
        }))
    }

    /// `folder` is empty or ends with a slash.
    fn add_children(&mut self, root: &Path, folder: &str) -> Result<()> {
        let path = root.join(folder);
        for child in fs::read_dir(&path).map_err(Error::at(&path))? {
            let child = child.map_err(Error::at(&path))?;
            let (name, path) = (child.file_name(), child.path());
            let refuse = |reason| Err(unsupported(&path, reason));
            let Some(name) = name.to_str() else {
                return refuse("its name is not UTF-8; rename it");
            };
            let kind = match child.metadata().map_err(Error::at(&path))? {
                about if about.is_dir() => FOLDER,
                about if about.is_file() && is_executable(&about) => EXECUTABLE,
                about if about.is_file() => FILE,
                _ => {
                    return refuse(
                        "a patch cannot hold a link or a device; put a plain file there",
                    );
                }
            };
            self.starts.push(self.text.len() as u32);
            self.text.extend([folder, name, "\0"]);
            self.text.push(kind.into());
            if self.text.len() > MAX_LISTING {
                let reason = "its paths add up to more than 16 MiB; patch its folders apart";
                return Err(unsupported(root, reason));
            }
        }
        Ok(())
    }
}

impl<'a> Files<'a> {
    /// Reads a stored listing, and shows `visit` each entry once it is known to be safe.
    pub fn read(
        listing: &mut dyn BufRead,
        scratch: Scratch<'a>,
        mut visit: impl FnMut(Entry) -> Result<()>,
    ) -> Result<Self> {
        const CACHE: usize = 64 << 10;
        let (names, files) = (scratch.spool(CACHE), scratch.shelf());
        let (mut bytes, mut last) = (Vec::new(), Vec::new());
        while listing.take(MAX_PATH).read_until(0, &mut bytes)? > 0 {
            sound(bytes.pop() == Some(0))?;
            let name = str::from_utf8(&bytes).map_err(|_| Error::Damaged)?;
            if !stays_inside(name) {
                return Err(Error::UnsafePath(name.to_owned()));
            }
            let kind = listing.byte()?;
            sound([FILE, EXECUTABLE, FOLDER].contains(&kind) && last < bytes)?;
            visit(Entry { name, kind })?;
            if kind != FOLDER {
                files.push([names.size(), bytes.len() as u64, kind.into()])?;
                names.add(&bytes)?;
            }
            last = std::mem::take(&mut bytes);
        }
        Ok(Files { names, files })
    }

    pub fn count(&self) -> usize {
        self.files.count()
    }

    /// A file's name and kind.
    pub fn get(&self, place: usize) -> Result<(String, u8)> {
        let [offset, length, kind] = self.files.get(place)?;
        let mut name = vec![0; length as usize];
        self.names.read_at(offset, &mut name)?;
        let name = String::from_utf8(name).map_err(|_| Error::Damaged)?;
        Ok((name, kind as u8))
    }
}

fn entry_at(text: &str, start: u32) -> Entry<'_> {
    let rest = &text[start as usize..];
    let end = rest.find('\0').unwrap_or_default();
    Entry {
        name: &rest[..end],
        kind: rest.as_bytes()[end + 1],
    }
}

fn stays_inside(name: &str) -> bool {
    let plain = |part: &str| {
        let parts = Path::new(part).components();
        parts.eq([Component::Normal(part.as_ref())])
    };
    // On Windows a colon names a drive or a hidden stream of another file.
    name.split('/').all(plain) && !(cfg!(windows) && name.contains(':'))
}
