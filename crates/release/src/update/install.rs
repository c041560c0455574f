//! An install's folder.
//!
//! ```text
//! hotwick.state     which release each slot holds, and which is installed
//! hotwick.lock      locked by the one updater that is downloading
//! locks/state       locked for the moment that it takes to change the state
//! locks/boot        locked, shared, by each process that is booting
//! locks/SLOT        locked, shared, by each process that holds that slot's release
//! manifests/HASH    the slots' manifests
//! files/SLOT/       a release of plain files, under their names
//! objects/HA/SH     the bundles of all a game's slots, under their hashes
//! damaged           an empty note that a reader found a file wrong
//! partial/HASH      the start of a large download
//! unfinished/       scratch
//! ```

use super::state::{BUILT_IN, SlotId, State};
use crate::disk::{self, Scratch};
use crate::error::{Error, Result};
use crate::format::{Entry, Manifest, OBJECTS, Object, object_path};
use crate::{Cancel, Hash};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Clone)]
pub struct Install {
    pub root: PathBuf,
}

/// Where one slot's files are.
#[derive(Clone, PartialEq, Eq)]
pub enum Shelf {
    /// A folder of the slot's own, which shares unchanged files with the others by hard links.
    Named(PathBuf),
    /// The install whose `objects` they are in.
    Hashed(PathBuf),
}

pub const MANIFESTS: &str = "manifests";
pub const FILES: &str = "files";
pub const LOCKS: &str = "locks";
pub const PARTIAL: &str = "partial";
const LOCK: &str = "hotwick.lock";
const STATE: &str = "hotwick.state";
const DAMAGED: &str = "damaged";
const UNFINISHED: &str = "unfinished";

/// How often an updater that waits for another looks again. Blocking could not be cancelled.
const TURN_POLL: Duration = Duration::from_millis(20);

impl Install {
    pub fn new(root: &Path) -> Install {
        let root = std::path::absolute(root).unwrap_or_else(|_| root.to_owned());
        Install { root }
    }

    /// Waits until no other updater is downloading or cleaning up.
    pub fn take_turn(&self, cancel: &Cancel) -> Result<File> {
        loop {
            match self.try_turn()? {
                Some(turn) => return Ok(turn),
                None => cancel.sleep(TURN_POLL)?,
            }
        }
    }

    pub fn try_turn(&self) -> Result<Option<File>> {
        self.claim()?;
        disk::try_lock(&self.root.join(LOCK))
    }

    pub fn lock_state(&self) -> Result<File> {
        self.claim()?;
        disk::lock(&self.lock_path("state"))
    }

    pub fn state(&self) -> Result<State> {
        let path = self.root.join(STATE);
        let state = disk::read(&path)?.map_or(Ok(State::default()), |it| State::decode(&it));
        state.map_err(|error| error.at(path.display()))
    }

    pub fn commit(&self, state: &State) -> Result<()> {
        let path = self.root.join(STATE);
        disk::replace(&path, &state.encode(), &path.with_added_extension("new"))
    }

    pub fn scratch(&self) -> Result<Scratch> {
        Scratch::new(self.root.join(UNFINISHED))
    }

    /// Removes what only an install that is updated needs.
    pub fn remove_locks(&self) -> Result<()> {
        disk::remove_folder(&self.root.join(LOCKS))?;
        disk::remove_file(&self.root.join(LOCK))
    }

    pub fn shelf(&self, slot: SlotId, manifest: &Manifest) -> Shelf {
        match manifest.head.is_game {
            true => Shelf::Hashed(self.root.clone()),
            false => Shelf::Named(self.folder(slot)),
        }
    }

    pub fn folder(&self, slot: SlotId) -> PathBuf {
        self.root.join(FILES).join(slot.to_string())
    }

    /// The slots that have something in `FILES` or `LOCKS`.
    pub fn slots_in(&self, folder: &str) -> Result<Vec<SlotId>> {
        let names = disk::list(&self.root.join(folder))?;
        let slots = names.iter().filter_map(|name| name.parse().ok());
        Ok(slots.filter(|slot| *slot != BUILT_IN).collect())
    }

    pub fn manifest_path(&self, hash: &Hash) -> PathBuf {
        self.root.join(MANIFESTS).join(hex::encode(hash))
    }

    pub fn read_manifest(&self, hash: &Hash) -> Result<Manifest> {
        let path = self.manifest_path(hash);
        match disk::read(&path)? {
            Some(bytes) if Object::of(&bytes).hash == *hash => {
                Manifest::decode(bytes).map_err(|error| error.at(path.display()))
            }
            _ => Err(Error::Damaged(path.display().to_string())),
        }
    }

    pub fn write_manifest(
        &self,
        manifest: &Manifest,
        hash: &Hash,
        scratch: &Scratch,
    ) -> Result<()> {
        let path = self.manifest_path(hash);
        match super::file::has_hash(&path, hash) {
            true => Ok(()),
            false => disk::replace(&path, manifest.bytes(), &scratch.path().join(MANIFESTS)),
        }
    }

    /// Keeps a slot from being reused or cleaned up for as long as the returned file is open.
    pub fn hold(&self, slot: SlotId) -> Result<File> {
        disk::lock_shared(&self.lock_path(slot))
    }

    pub fn is_held(&self, slot: SlotId) -> Result<bool> {
        Ok(disk::try_lock(&self.lock_path(slot))?.is_none())
    }

    /// Shows that this process is booting, for as long as the returned file is open.
    pub fn hold_boot(&self) -> Result<File> {
        disk::lock_shared(&self.lock_path("boot"))
    }

    pub fn is_booting(&self) -> bool {
        matches!(disk::try_lock(&self.lock_path("boot")), Ok(None))
    }

    pub fn lock_path(&self, name: impl ToString) -> PathBuf {
        self.root.join(LOCKS).join(name.to_string())
    }

    pub fn note_damage(&self) -> Result<()> {
        self.claim()?;
        disk::write(&self.root.join(DAMAGED), &[])
    }

    pub fn is_damaged(&self) -> bool {
        self.root.join(DAMAGED).exists()
    }

    pub fn forget_damage(&self) -> Result<()> {
        disk::remove_file(&self.root.join(DAMAGED))
    }

    /// Marks the folder as an install, unless clean-up would then take someone's files.
    fn claim(&self) -> Result<()> {
        let ours = [
            MANIFESTS, OBJECTS, FILES, LOCKS, DAMAGED, PARTIAL, UNFINISHED,
        ];
        let mut paths = ours.into_iter().map(|name| self.root.join(name));
        let taken = paths.find(|path| path.exists());
        // Looked for last, because another first update makes it before any of the others.
        let lock = self.root.join(LOCK);
        match taken {
            _ if lock.exists() || self.root.join(STATE).exists() => Ok(()),
            Some(path) => Err(Error::NotAnInstall(path)),
            None => disk::try_lock(&lock).map(drop),
        }
    }
}

impl Shelf {
    pub fn path(&self, entry: &Entry) -> PathBuf {
        match self {
            Shelf::Named(folder) => folder.join(entry.name),
            Shelf::Hashed(root) => root.join(object_path(entry.hash)),
        }
    }

    /// The folder that holds all its files.
    pub fn top(&self) -> PathBuf {
        match self {
            Shelf::Named(folder) => folder.clone(),
            Shelf::Hashed(root) => root.join(OBJECTS),
        }
    }
}
