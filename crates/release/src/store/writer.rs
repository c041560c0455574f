//! Changes a store: gathers objects on this machine, adds them, and then replaces one pointer.

use super::channels::{ChannelFiles, backup_path};
use super::{Store, Turn};
use crate::error::Result;
use crate::format::{Object, channel_path, object_path};
use crate::{Hash, Progress, disk};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A store that nobody else is changing.
pub struct Writer {
    pub store: Store,
    /// Each channel's files, as they were when the turn began.
    pub channels: BTreeMap<String, ChannelFiles>,
    kept: Mutex<BTreeMap<Hash, Staged>>,
    lost: Mutex<HashSet<Hash>>,
    paths_used: AtomicU64,
    pub(super) turn: Box<dyn Turn>,
}

/// A would-be object, in scratch.
pub struct Staged {
    pub object: Object,
    pub path: PathBuf,
}

impl Writer {
    /// Creates the store if need be, and waits for any other writer.
    pub fn create(store: &Store) -> Result<Writer> {
        let turn = store.0.lock()?;
        Ok(Writer {
            store: store.clone(),
            channels: store.channel_files()?,
            kept: Mutex::default(),
            lost: Mutex::default(),
            paths_used: AtomicU64::new(0),
            turn,
        })
    }

    /// As [`create`](Self::create), but a mistyped address leaves nothing behind.
    pub fn open(store: &Store) -> Result<Writer> {
        store.used_channel_files()?;
        Writer::create(store)
    }

    /// An unused path for a file that lasts as long as this does.
    pub fn staging_path(&self) -> PathBuf {
        let number = self.paths_used.fetch_add(1, Relaxed);
        self.turn.scratch().join(number.to_string())
    }

    pub fn stage(&self, bytes: &[u8]) -> Result<Staged> {
        let (object, path) = (Object::of(bytes), self.staging_path());
        disk::write(&path, bytes)?;
        Ok(Staged { object, path })
    }

    /// Has the next [`point`](Self::point) add this object.
    pub fn keep(&self, staged: Staged) -> Object {
        let object = staged.object;
        locked(&self.kept).insert(object.hash, staged);
        object
    }

    /// Replaces a channel's pointer, once every object kept is safely in the store.
    pub fn point(&self, channel: &str, file: &[u8], progress: Progress) -> Result<()> {
        let kept = std::mem::take(&mut *locked(&self.kept));
        (self.turn).put(&kept.into_values().collect::<Vec<_>>(), progress)?;
        let old = self
            .channels
            .get(channel)
            .and_then(|it| it.public.as_deref());
        self.turn.swap(&channel_path(channel), old, file)?;
        // The change is out, so it must not be reported as failed. The next one tries again.
        let _ = self.back_up(channel, file);
        Ok(())
    }

    /// Makes `file`, which is a channel's pointer, its backup too.
    pub fn back_up(&self, channel: &str, file: &[u8]) -> Result<()> {
        let old = self
            .channels
            .get(channel)
            .and_then(|it| it.backup.as_deref());
        match old == Some(file) {
            true => Ok(()),
            false => self.turn.swap(&backup_path(channel), old, file),
        }
    }

    /// A path on this machine with an object's bytes. If they are wrong, it is noted as lost.
    pub fn fetch(&self, object: &Object) -> Result<Option<PathBuf>> {
        let name = object_path(&object.hash);
        if let Some(path) = self.turn.fetch(&name, self.staging_path())? {
            let found = Staged::file(path)?;
            if found.object == *object {
                return Ok(Some(found.path));
            }
        }
        locked(&self.lost).insert(object.hash);
        Ok(None)
    }

    /// Notes which of a release's `packs` are lost. It reads only those that were written to after
    /// the release's `record`, unless it is to be `thorough`.
    pub fn audit(&self, record: &Object, packs: &HashSet<Object>, thorough: bool) -> Result<()> {
        let stats = self.store.stats(packs.iter().chain([record]))?;
        let published = stats.get(&record.hash).map(|stat| stat.modified);
        packs.par_iter().try_for_each(|pack| {
            let untouched = stats.get(&pack.hash).is_some_and(|stat| {
                stat.size == pack.size && published.is_some_and(|time| stat.modified <= time)
            });
            if thorough || !untouched {
                let fetched = self.fetch(pack)?;
                let copy = fetched.filter(|path| path.starts_with(self.turn.scratch()));
                copy.iter().try_for_each(|path| disk::remove_file(path))?;
            }
            Ok(())
        })
    }

    /// Whether an object was found missing or damaged, and has not been made again.
    pub fn has_lost(&self, object: &Object) -> bool {
        let was_lost = locked(&self.lost).contains(&object.hash);
        was_lost && !locked(&self.kept).contains_key(&object.hash)
    }
}

impl Staged {
    pub fn file(path: PathBuf) -> Result<Staged> {
        let (hash, size) = disk::step("read", &path, || disk::hash_file(&path))?;
        let object = Object { hash, size };
        Ok(Staged { object, path })
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
