//! An installed release, to read from.

use super::install::Install;
use super::state::State;
use crate::disk::if_present;
use crate::format::{Manifest, Object};
use crate::{Error, Hash, Result};
use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, io};

/// One release in an install. It stays whole while any clone of it lives, whatever updates this
/// process or another makes meanwhile.
#[derive(Clone)]
pub struct Release(pub(super) Arc<Held>);

pub(super) struct Held {
    pub manifest: Manifest,
    pub hash: Hash,
    pub game: String,
    pub channel: String,
    install: Install,
    _hold: File,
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

    /// The names of all its files, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.manifest.entries().map(|entry| entry.name)
    }

    pub fn hash(&self, name: &str) -> Option<Hash> {
        self.0.manifest.find(name).map(|entry| *entry.hash)
    }

    /// The named file's bytes, hash-checked. A damaged file is fetched again by the next update.
    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let Some(entry) = self.0.manifest.find(name) else {
            let message = format!("release {} has no {name}", self.number());
            return Err(io::Error::new(io::ErrorKind::NotFound, message));
        };
        let path = self.0.install.object(entry.hash);
        let bytes = if_present(fs::read(&path))?;
        if let Some(bytes) = bytes.filter(|bytes| Object::of(bytes).hash == *entry.hash) {
            return Ok(bytes);
        }
        let cure = match self.0.install.note_damage(entry.hash) {
            Ok(()) => "the next update fetches it again".to_owned(),
            Err(error) => error.to_string(),
        };
        let message = format!("{name} is damaged on disk ({}); {cure}", path.display());
        Err(io::Error::new(io::ErrorKind::InvalidData, message))
    }

    /// A folder holding exactly this release's files. A game has none: it reads bundles by name.
    pub fn folder(&self) -> Option<PathBuf> {
        self.0.install.folder(&self.0.manifest, &self.0.hash)
    }

    /// Whether a game that is `running` must restart to take this release: any release since was
    /// marked so, the compatibility number differs, or this is from another channel.
    pub fn needs_restart_from(&self, running: &Release) -> bool {
        let (new, old) = (&self.0.manifest.head, &running.0.manifest.head);
        new.era != old.era
            || new.compatibility != old.compatibility
            || self.0.channel != running.0.channel
    }

    pub(super) fn open(install: &Install, state: &State) -> Result<Release, Error> {
        let hold = install.hold(&state.manifest.hash)?;
        let manifest = install.read_manifest(&state.manifest.hash)?;
        Ok(Release::new(install, state, manifest, hold))
    }

    pub(super) fn new(install: &Install, state: &State, manifest: Manifest, hold: File) -> Release {
        Release(Arc::new(Held {
            manifest,
            hash: state.manifest.hash,
            game: state.game.clone(),
            channel: state.channel.clone(),
            install: install.clone(),
            _hold: hold,
        }))
    }

    pub(super) fn is(&self, state: &State) -> bool {
        self.0.hash == state.manifest.hash && self.0.channel == state.channel
    }
}

impl fmt::Debug for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "release {} of {}", self.number(), self.game())
    }
}
