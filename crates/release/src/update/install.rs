//! An install's folder.
//!
//! ```text
//! hotwick.lock        locked by the one updater at work
//! hotwick.state       names the installed release
//! manifests/HASH      each one locked, shared, by whoever holds that release
//! objects/HA/SH       every file of those releases, under its hash
//! files/N-HASH/       for a release of plain files: links to its objects, under their names
//! damaged/HASH        an empty note that a reader found this object wrong
//! unfinished/         scratch
//! ```
//!
//! An object counts as good only if the installed manifest lists it. Any other may be the stump
//! of an interrupted update, and is hashed before it is used.

use super::state::State;
use crate::Hash;
use crate::disk::{self, Scratch, if_present};
use crate::error::{At, Error, Result};
use crate::format::{Manifest, OBJECTS, Object, object_path, parse_hash, short};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(Clone)]
pub struct Install {
    pub root: PathBuf,
}

const LOCK: &str = "hotwick.lock";
const STATE: &str = "hotwick.state";
const MANIFESTS: &str = "manifests";
const FILES: &str = "files";
const DAMAGED: &str = "damaged";
const UNFINISHED: &str = "unfinished";

impl Install {
    /// Waits for any other updater. Refuses a folder in which clean-up would take someone's files.
    pub fn lock(&self) -> Result<File> {
        let ours = [MANIFESTS, OBJECTS, FILES, DAMAGED, UNFINISHED];
        let mut paths = ours.into_iter().map(|name| self.root.join(name));
        let taken = paths.find(|path| path.exists());
        // Looked for last, because another first update makes it before any of the others.
        let is_install = [LOCK, STATE]
            .iter()
            .any(|name| self.root.join(name).exists());
        match taken {
            Some(path) if !is_install => Err(Error::NotAnInstall(path)),
            _ => disk::lock(&self.root.join(LOCK)),
        }
    }

    pub fn scratch(&self) -> Result<Scratch> {
        Scratch::new(self.root.join(UNFINISHED))
    }

    pub fn state(&self) -> Result<Option<State>> {
        let path = self.root.join(STATE);
        let bytes = if_present(fs::read(&path)).at("read", &path)?;
        let state = bytes.map(|bytes| State::decode(&bytes)).transpose();
        state.map_err(|error| error.at(path.display()))
    }

    /// When the last update finished.
    pub fn committed_at(&self) -> io::Result<SystemTime> {
        fs::metadata(self.root.join(STATE))?.modified()
    }

    pub fn commit(&self, state: &State, scratch: &Scratch) -> Result<()> {
        let staging = scratch.path().join(STATE);
        disk::replace(&self.root.join(STATE), &state.encode(), &staging)
    }

    pub fn object(&self, hash: &Hash) -> PathBuf {
        self.root.join(object_path(hash))
    }

    pub fn manifest_path(&self, hash: &Hash) -> PathBuf {
        self.root.join(MANIFESTS).join(hex::encode(hash))
    }

    /// The hashes of all manifests here: the installed one, those held, and those yet to go.
    pub fn manifests(&self) -> Result<Vec<Hash>> {
        self.hashes_in(MANIFESTS)
    }

    pub fn read_manifest(&self, hash: &Hash) -> Result<Manifest> {
        let path = self.manifest_path(hash);
        match if_present(fs::read(&path)).at("read", &path)? {
            Some(bytes) if Object::of(&bytes).hash == *hash => {
                Manifest::decode(bytes).map_err(|error| error.at(path.display()))
            }
            _ => Err(Error::Damaged(path.display().to_string())),
        }
    }

    pub fn write_manifest(&self, manifest: &Manifest, hash: &Hash) -> Result<()> {
        let path = self.manifest_path(hash);
        if !disk::hash_file(&path).is_ok_and(|(found, _)| found == *hash) {
            disk::create_parent(&path)?;
            // In place: a new file would not carry the locks of those who hold the old one.
            fs::write(&path, manifest.bytes()).at("write", &path)?;
        }
        disk::flush(&self.root, [path].into_iter())
    }

    /// Keeps a release from being cleaned up for as long as the returned file is open.
    pub fn hold(&self, manifest: &Hash) -> Result<File> {
        let path = self.manifest_path(manifest);
        let file = File::open(&path).at("read", &path)?;
        file.lock_shared().at("lock", &path)?;
        Ok(file)
    }

    pub fn note_damage(&self, hash: &Hash) -> Result<()> {
        let path = self.root.join(DAMAGED).join(hex::encode(hash));
        disk::create_parent(&path)?;
        fs::write(&path, []).at("write", &path)
    }

    pub fn damaged(&self) -> Result<HashSet<Hash>> {
        Ok(self.hashes_in(DAMAGED)?.into_iter().collect())
    }

    pub fn forget_damage(&self, hash: &Hash) -> Result<()> {
        let path = self.root.join(DAMAGED).join(hex::encode(hash));
        fs::remove_file(&path).at("remove", &path)
    }

    /// The folder that shows a release of plain files under their names.
    pub fn folder(&self, manifest: &Manifest, hash: &Hash) -> Option<PathBuf> {
        let name = folder_name(manifest, hash);
        (!manifest.head.is_game).then(|| self.root.join(FILES).join(name))
    }

    /// Builds `folder` out of the way, and moves it into place whole.
    pub fn lay_out(&self, manifest: &Manifest, folder: &Path, scratch: &Scratch) -> Result<()> {
        let staging = scratch.path().join(FILES);
        let parents = (manifest.entries()).filter_map(|entry| Some(entry.name.rsplit_once('/')?.0));
        for parent in parents.chain([""]).collect::<BTreeSet<_>>() {
            let path = staging.join(parent);
            fs::create_dir_all(&path).at("create", &path)?;
        }
        let files: Vec<_> = (manifest.entries().map(|entry| (entry.name, entry.hash))).collect();
        files.par_iter().try_for_each(|(name, hash)| {
            let path = staging.join(name);
            link(&self.object(hash), &path).at("create", &path)
        })?;
        disk::flush(&staging, files.iter().map(|(name, _)| staging.join(name)))?;
        if folder.exists() {
            disk::rename(folder, &scratch.path().join("replaced"))?;
        }
        disk::rename(&staging, folder)?;
        disk::flush(&self.root, [folder.to_owned()].into_iter())
    }

    /// Removes every release that is neither installed nor held, and what only those needed.
    pub fn clean(&self, installed: &Manifest, installed_hash: &Hash) -> Result<()> {
        let (mut held, mut unheld) = (Vec::new(), Vec::new());
        for hash in self.manifests()?.iter().filter(|h| *h != installed_hash) {
            let path = self.manifest_path(hash);
            let file = File::open(&path).at("read", &path)?;
            match file.try_lock() {
                Ok(()) => unheld.push((path, file)),
                Err(TryLockError::WouldBlock) => held.push(*hash),
                Err(TryLockError::Error(error)) => return Err(error).at("lock", &path),
            }
        }
        if unheld.is_empty() {
            return Ok(());
        }

        let (mut objects, mut folders) = (HashSet::new(), HashSet::new());
        let mut keep = |manifest: &Manifest, hash: &Hash| {
            objects.extend(manifest.entries().map(|entry| short(entry.hash)));
            folders.insert(folder_name(manifest, hash));
        };
        keep(installed, installed_hash);
        for hash in &held {
            keep(&self.read_manifest(hash)?, hash);
        }
        for name in disk::list(&self.root.join(FILES))? {
            let path = self.root.join(FILES).join(&name);
            if !folders.contains(&name) && path.is_dir() {
                disk::remove_folder(&path)?;
            }
        }
        for first in (0..=u8::MAX).map(|byte| hex::encode([byte])) {
            let rests = disk::list(&self.root.join(OBJECTS).join(&first))?;
            let hashes = (rests.iter()).filter_map(|rest| parse_hash(&format!("{first}{rest}")));
            for hash in hashes.filter(|hash| !objects.contains(&short(hash))) {
                let path = self.object(&hash);
                fs::remove_file(&path).at("remove", &path)?;
            }
        }
        // Last, so that a clean-up that is cut short is begun again.
        (unheld.iter()).try_for_each(|(path, _)| fs::remove_file(path).at("remove", path))
    }

    fn hashes_in(&self, folder: &str) -> Result<Vec<Hash>> {
        let names = disk::list(&self.root.join(folder))?;
        Ok(names.iter().filter_map(|name| parse_hash(name)).collect())
    }
}

fn folder_name(manifest: &Manifest, hash: &Hash) -> String {
    format!("{}-{}", manifest.head.number, hex::encode(short(hash)))
}

/// Players' memory cards have no links, and every disk limits how many one file can have.
fn link(object: &Path, path: &Path) -> io::Result<()> {
    fs::hard_link(object, path)
        .or_else(|_| io::copy(&mut File::open(object)?, &mut File::create_new(path)?).map(|_| ()))
}
