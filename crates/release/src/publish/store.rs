//! Writes to a store: objects in any order, and then one pointer.

use crate::disk::{self, Scratch};
use crate::error::{At, Result};
use crate::format::{CHANNELS, Object, channel_path, object_path};
use crate::source::Source;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// A store that this publisher has to itself.
pub struct Store {
    root: PathBuf,
    pub source: Source,
    added: Mutex<Vec<PathBuf>>,
    staged: AtomicU64,
    // Declared before the lock, so that it is removed while the lock is still held.
    scratch: Scratch,
    _lock: File,
}

impl Store {
    /// Creates the store if need be, and waits for any other publisher.
    pub fn lock(root: &Path) -> Result<Store> {
        let lock = disk::lock(&root.join(".lock"))?;
        Ok(Store {
            root: root.to_owned(),
            source: Source::Folder(root.to_owned()),
            added: Mutex::default(),
            staged: AtomicU64::new(0),
            scratch: Scratch::new(root.join(".unfinished"))?,
            _lock: lock,
        })
    }

    pub fn channels(&self) -> Result<Vec<String>> {
        disk::list(&self.root.join(CHANNELS))
    }

    /// An unused path for a file that lasts until the publish ends.
    pub fn staging_path(&self) -> PathBuf {
        let number = self.staged.fetch_add(1, Relaxed);
        self.scratch.path().join(number.to_string())
    }

    /// Moves a staged file into the store.
    pub fn add_file(&self, staged: &Path) -> Result<Object> {
        let (hash, size) = disk::hash_file(staged).at("read", staged)?;
        let path = self.root.join(object_path(&hash));
        // One that is there may be in use, so it is replaced only if a crash left it wrong.
        if !disk::hash_file(&path).is_ok_and(|found| found == (hash, size)) {
            disk::rename(staged, &path)?;
        }
        let mut added = self.added.lock().unwrap_or_else(PoisonError::into_inner);
        added.push(path);
        Ok(Object { hash, size })
    }

    pub fn add(&self, bytes: &[u8]) -> Result<Object> {
        let staged = self.staging_path();
        fs::write(&staged, bytes).at("write", &staged)?;
        self.add_file(&staged)
    }

    /// Replaces a channel's pointer, once every object added is safely on disk.
    pub fn point(&self, channel: &str, pointer: &[u8]) -> Result<()> {
        let added = self.added.lock().unwrap_or_else(PoisonError::into_inner);
        disk::flush(&self.root, added.iter().cloned())?;
        let path = self.root.join(channel_path(channel));
        disk::replace(&path, pointer, &self.staging_path())
    }
}
