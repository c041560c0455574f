//! An installed release, to read from.

use super::file::{self, Care};
use super::install::{Install, Shelf};
use super::state::{BUILT_IN, Content, SlotId, State};
use super::stock::Stock;
use super::{Updater, plan};
use crate::format::{BASE, Entry, Manifest, Object};
use crate::{Hash, Result, disk};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};
use std::{fmt, io};

/// One release in an install. It stays whole while any clone of it lives, whatever updates this
/// process or another makes meanwhile.
#[derive(Clone)]
pub struct Release(pub(super) Arc<Held>);

/// A group of a release's files that is downloaded only when asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    pub name: String,
    /// The bytes of its files.
    pub size: u64,
    /// The most bytes that fetching it takes: none if it is installed.
    pub download: u64,
    pub installed: bool,
}

pub(super) struct Held {
    pub content: Content,
    manifest: Arc<Manifest>,
    game: String,
    install: Install,
    seat: RwLock<Seat>,
}

/// Where a release's files are. That of a built-in release changes if it is copied to the install.
struct Seat {
    slot: SlotId,
    stock: Stock,
    _hold: Option<File>,
}

impl Release {
    /// Counts the channel's releases from 1.
    pub fn number(&self) -> u64 {
        self.0.manifest.head.number
    }

    /// The name of the game.
    pub fn game(&self) -> &str {
        &self.0.game
    }

    /// Whether this holds a game's bundles, rather than a folder's files.
    pub fn is_game(&self) -> bool {
        self.0.manifest.head.is_game
    }

    pub fn compatibility(&self) -> u32 {
        self.0.manifest.head.compatibility
    }

    /// The names of all its files, in order, whether or not their tags are installed.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.manifest.entries().map(|entry| entry.name)
    }

    pub fn hash(&self, name: &str) -> Option<Hash> {
        self.0.manifest.find(name).map(|entry| *entry.hash)
    }

    /// The named file's bytes, hash-checked. A damaged file is fetched again by the next update.
    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let (entry, path, is_built_in) = self.locate(name)?;
        match disk::if_present(fs::read(&path))? {
            Some(bytes) if Object::of(&bytes).hash == *entry.hash => Ok(bytes),
            _ => {
                if !is_built_in {
                    file::unstamp(&path);
                }
                Err(self.report_damage(name, &path))
            }
        }
    }

    /// Where the named file is, for a program that reads it itself. Its size and time are checked,
    /// but not its hash. A damaged file is fetched again by the next update.
    pub fn path(&self, name: &str) -> io::Result<PathBuf> {
        let (entry, path, is_built_in) = self.locate(name)?;
        let is_right = match is_built_in {
            true => path.metadata().is_ok_and(|it| it.len() == entry.size),
            false => file::is_right(&path, &entry, Care::Stat),
        };
        match is_right {
            true => Ok(path),
            false => Err(self.report_damage(name, &path)),
        }
    }

    /// A folder holding exactly this release's files. A game has none: it reads bundles by name.
    pub fn folder(&self) -> Option<PathBuf> {
        match &self.seat().stock.shelf {
            Shelf::Named(folder) => Some(folder.clone()),
            Shelf::Hashed(_) => None,
        }
    }

    /// In order of name.
    pub fn tags(&self) -> Vec<Tag> {
        let (manifest, installed) = (&self.0.manifest, self.seat().stock.tags.clone());
        let describe = |name: &String| {
            let files = || manifest.entries().filter(|entry| entry.tag == name);
            let installed = installed.contains(name);
            Tag {
                name: name.clone(),
                size: files().map(|it| it.size).fold(0, u64::saturating_add),
                download: if installed {
                    0
                } else {
                    plan::packs_size(manifest, files())
                },
                installed,
            }
        };
        manifest.tags().iter().map(describe).collect()
    }

    /// The tag to fetch before the named file can be read.
    pub fn missing_tag(&self, name: &str) -> Option<&str> {
        let entry = self.0.manifest.find(name)?;
        (!self.seat().stock.has(&entry)).then_some(entry.tag)
    }

    /// Whether a game that is `running` must restart to take this release: any release since was
    /// marked so, the compatibility number differs, or this is from another channel.
    pub fn needs_restart_from(&self, running: &Release) -> bool {
        let (new, old) = (&self.0.manifest.head, &running.0.manifest.head);
        new.era != old.era
            || new.compatibility != old.compatibility
            || self.0.content.channel != running.0.content.channel
    }

    pub(super) fn open(
        updater: &Updater,
        game: &str,
        slot: SlotId,
        content: &Content,
    ) -> Result<Self> {
        let seat = Seat::take(updater, slot, content)?;
        Ok(Release(Arc::new(Held {
            content: content.clone(),
            manifest: seat.stock.manifest.clone(),
            game: game.to_owned(),
            install: updater.install.clone(),
            seat: RwLock::new(seat),
        })))
    }

    pub(super) fn slot(&self) -> SlotId {
        self.seat().slot
    }

    pub(super) fn lacking(&self, state: &State) -> Vec<String> {
        let wanted = state.wanted_tags(&self.0.manifest);
        Vec::from_iter(&wanted - &self.seat().stock.tags)
    }

    pub(super) fn has_tag(&self, tag: &str) -> bool {
        tag != BASE && self.0.manifest.tags().contains(tag)
    }

    /// Catches up with the tags that `state` gives this release, and with any copy of a built-in
    /// one. The caller must have its turn, or else read the state again afterwards.
    pub(super) fn reseat(&self, updater: &Updater, state: &State) -> Result<()> {
        let mut seat = self.0.seat.write().unwrap_or_else(PoisonError::into_inner);
        let may_take = |slot| {
            slot == seat.slot
                || (seat.slot == BUILT_IN && (state.has_role(slot) || !state.slots[&slot].unsure))
        };
        let same =
            |(slot, it): &(_, &Content)| may_take(*slot) && it.is_same_release(&self.0.content);
        let best = (state.contents().filter(same))
            .max_by_key(|(slot, it)| (it.tags.len(), *slot != BUILT_IN, state.has_role(*slot)));
        match best {
            Some((slot, content)) if slot == seat.slot => seat.stock.tags.clone_from(&content.tags),
            Some((slot, content)) => *seat = Seat::take(updater, slot, content)?,
            None => {}
        }
        Ok(())
    }

    fn seat(&self) -> RwLockReadGuard<'_, Seat> {
        self.0.seat.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn locate(&self, name: &str) -> io::Result<(Entry<'_>, PathBuf, bool)> {
        let stock = &self.seat().stock;
        let message = match self.0.manifest.find(name) {
            Some(it) if stock.has(&it) => {
                return Ok((it, stock.shelf.path(&it), stock.is_built_in));
            }
            Some(it) => format!("{name} is not installed; fetch the tag `{}` first", it.tag),
            None => format!("release {} has no {name}", self.number()),
        };
        Err(io::Error::new(io::ErrorKind::NotFound, message))
    }

    fn report_damage(&self, name: &str, path: &Path) -> io::Error {
        let cure = match self.0.install.note_damage() {
            Ok(()) => "the next update fetches it again".to_owned(),
            Err(error) => error.to_string(),
        };
        let message = format!("{name} is damaged on disk ({}); {cure}", path.display());
        io::Error::new(io::ErrorKind::InvalidData, message)
    }
}

impl Seat {
    fn take(updater: &Updater, slot: SlotId, content: &Content) -> Result<Seat> {
        let hold = (slot != BUILT_IN).then(|| updater.install.hold(slot));
        Ok(Seat {
            slot,
            _hold: hold.transpose()?,
            stock: updater.stock(slot, content)?,
        })
    }
}

impl fmt::Debug for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "release {} of {}", self.number(), self.game())
    }
}
