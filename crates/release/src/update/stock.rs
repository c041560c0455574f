//! The files that a slot has, or is to have, and how far its disk falls short of them.

use super::file::{self, Care};
use super::install::Shelf;
use super::parallel;
use super::state::Tags;
use crate::error::Result;
use crate::format::{BASE, Entry, Manifest};
use crate::{Cancel, disk};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, io};

#[derive(Clone)]
pub struct Stock {
    pub manifest: Arc<Manifest>,
    pub tags: Tags,
    pub shelf: Shelf,
    /// If so its files have no stamps, and are never written to or linked.
    pub is_built_in: bool,
}

/// Finds what a shelf lacks, and clears a named one of what it should not have.
pub struct Survey<'a> {
    pub target: &'a Stock,
    /// What was last put on the same shelf.
    pub before: Option<&'a Stock>,
    /// Whether nothing has been done to a named shelf since `before`.
    pub is_sure: bool,
    pub care: Care,
    /// Whether a release is being read from the shelf.
    pub is_live: bool,
    pub cancel: &'a Cancel,
}

#[derive(Default)]
pub struct Shortfall<'a> {
    pub lacking: Vec<Entry<'a>>,
    /// Left whole by an interrupted update, which never flushed them.
    pub recovered: Vec<Entry<'a>>,
    /// Whether a file that should have been right was not.
    pub found_damage: bool,
}

/// How many unchanged files an update looks at. If one is wrong, it looks at all.
const SPOT_CHECKS: usize = 128;

impl Stock {
    pub fn has(&self, entry: &Entry) -> bool {
        entry.tag == BASE || self.tags.contains(entry.tag)
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.manifest.entries().filter(|entry| self.has(entry))
    }

    /// Each file, and whether `other` has the same bytes under the same name.
    pub fn beside<'a>(&'a self, other: Option<&Stock>) -> impl Iterator<Item = (Entry<'a>, bool)> {
        let mut others = other.into_iter().flat_map(Stock::entries).peekable();
        self.entries().map(move |entry| {
            while others.next_if(|other| other.name < entry.name).is_some() {}
            let same = |other: &Entry| (other.name, other.hash) == (entry.name, entry.hash);
            (entry, others.peek().is_some_and(same))
        })
    }

    /// The files that `other` does not have under the same name.
    pub fn changes_from<'a>(&'a self, other: Option<&Stock>) -> Vec<Entry<'a>> {
        let changes = self.beside(other).filter(|(_, is_kept)| !is_kept);
        changes.map(|(entry, _)| entry).collect()
    }

    /// Makes the folders that these files go in.
    pub fn make_folders<'a>(&self, entries: impl Iterator<Item = Entry<'a>>) -> Result<()> {
        let (mut names, mut bytes) = (BTreeSet::new(), BTreeSet::new());
        disk::create_folder(&self.shelf.top())?;
        for entry in entries {
            let is_first = match self.shelf {
                Shelf::Named(_) => folder_of(entry.name).is_some_and(|it| names.insert(it)),
                Shelf::Hashed(_) => bytes.insert(entry.hash[0]),
            };
            if is_first {
                disk::create_parent(&self.shelf.path(&entry))?;
            }
        }
        Ok(())
    }
}

impl<'a> Survey<'a> {
    pub fn run(&self) -> Result<Shortfall<'a>> {
        let shelf = &self.target.shelf;
        if self.before.is_none() && !shelf.top().exists() {
            return Ok(self.lacking_changes());
        }
        let is_trusted = self.care == Care::Trust && self.passes_spot_checks();
        if let Shelf::Named(folder) = shelf {
            if let Some(before) = self.before.filter(|_| self.is_sure) {
                remove(folder, &before.changes_from(Some(self.target)))?;
                if is_trusted {
                    return Ok(self.lacking_changes());
                }
            }
            self.remove_strays(folder, "")?;
        } else if is_trusted {
            return self.look_at_files(Care::Trust);
        }
        self.look_at_files(self.care.max(Care::Stat))
    }

    fn lacking_changes(&self) -> Shortfall<'a> {
        Shortfall {
            lacking: self.target.changes_from(self.before),
            ..Shortfall::default()
        }
    }

    /// Each release looks at the next stretch of files, so that all have their turn. A release of
    /// only one stretch is as quick to look at whole.
    fn passes_spot_checks(&self) -> bool {
        let manifest = &self.target.manifest;
        let stretches = self.target.entries().count().div_ceil(SPOT_CHECKS);
        if stretches <= 1 {
            return false;
        }
        let stretch = (manifest.head.number % stretches as u64) as usize;
        let files = self.target.beside(self.before).skip(stretch * SPOT_CHECKS);
        let mut kept = files.take(SPOT_CHECKS).filter(|(_, is_kept)| *is_kept);
        kept.all(|(entry, _)| file::is_right(&self.target.shelf.path(&entry), &entry, Care::Stat))
    }

    fn look_at_files(&self, care: Care) -> Result<Shortfall<'a>> {
        let shortfall = Mutex::new(Shortfall::default());
        let files = self.target.beside(self.before);
        let doubtful = files.filter(|(_, is_kept)| !is_kept || care > Care::Trust);
        parallel::in_batches(doubtful, |(entry, is_kept)| {
            self.cancel.check()?;
            // After a power cut, a file that was never flushed can have its stamp and no bytes.
            let care = if is_kept { care } else { Care::Hash };
            let is_right = file::is_right(&self.target.shelf.path(&entry), &entry, care);
            if !(is_right && is_kept) {
                let mut shortfall = shortfall.lock().unwrap_or_else(PoisonError::into_inner);
                shortfall.found_damage |= is_kept;
                match is_right {
                    true => shortfall.recovered.push(entry),
                    false => shortfall.lacking.push(entry),
                }
            }
            Ok(())
        })?;
        Ok(shortfall
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner))
    }

    /// Removes all that is not the target's, and says whether anything is left in `folder`.
    fn remove_strays(&self, folder: &Path, prefix: &str) -> Result<bool> {
        self.cancel.check()?;
        let found = disk::step("read", folder, || {
            let found = disk::if_present(fs::read_dir(folder))?
                .into_iter()
                .flatten();
            let kinds = found.map(|it| it.and_then(|it| Ok((it.file_name(), it.file_type()?))));
            kinds.collect::<io::Result<Vec<_>>>()
        })?;
        let mut any_left = false;
        for (last, kind) in found {
            let name = format!("{prefix}{}", last.to_string_lossy());
            // A live shelf keeps what it has of a tag that is still on its way.
            let belongs = |entry: Entry| self.is_live || self.target.has(&entry);
            let stays = match kind.is_dir() {
                true => self.remove_strays(&folder.join(&last), &format!("{name}/"))?,
                false => self.target.manifest.find(&name).is_some_and(belongs),
            };
            match (stays, kind.is_dir()) {
                (true, _) => any_left = true,
                (false, true) => disk::remove_folder(&folder.join(last))?,
                (false, false) => disk::remove_file(&folder.join(last))?,
            }
        }
        Ok(any_left)
    }
}

/// Removes these files, and the folders that this empties.
fn remove(top: &Path, entries: &[Entry]) -> Result<()> {
    parallel::in_batches(entries.iter(), |it| disk::remove_file(&top.join(it.name)))?;
    let mut folders: BTreeSet<_> = entries.iter().filter_map(|it| folder_of(it.name)).collect();
    while let Some(folder) = folders.pop_last() {
        let path = top.join(folder);
        let was_empty = disk::step("remove", &path, || {
            match disk::if_present(fs::remove_dir(&path)) {
                Err(error) if error.kind() == io::ErrorKind::DirectoryNotEmpty => Ok(false),
                removed => removed.map(|_| true),
            }
        })?;
        folders.extend(folder_of(folder).filter(|_| was_empty));
    }
    Ok(())
}

fn folder_of(name: &str) -> Option<&str> {
    Some(name.rsplit_once('/')?.0)
}
