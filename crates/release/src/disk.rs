//! The file operations that make a store or an install survive a crash.
//!
//! Each goes through [`step`], where a test can count it or make it fail.

use crate::Hash;
use crate::error::{At, Result};
use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

/// Makes one call to the file system, and says what failed if it does.
pub fn step<T>(
    action: &'static str,
    path: &Path,
    call: impl FnOnce() -> io::Result<T>,
) -> Result<T> {
    let watchers = WATCHERS.read().unwrap_or_else(PoisonError::into_inner);
    let watcher = watchers.iter().find(|(folder, _)| path.starts_with(folder));
    let watcher = watcher.map(|(_, watcher)| watcher.clone());
    drop(watchers);
    let allowed = watcher.map_or(Ok(()), |watcher| watcher(action, path));
    allowed.and_then(|()| call()).at(action, path)
}

/// For tests: calls `watcher` before each step that this process takes in `folder`, until the
/// result is dropped. An error from it fails the step.
pub fn watch_disk(
    folder: &Path,
    watcher: impl Fn(&'static str, &Path) -> io::Result<()> + Send + Sync + 'static,
) -> DiskWatch {
    let mut watchers = WATCHERS.write().unwrap_or_else(PoisonError::into_inner);
    watchers.push((folder.to_owned(), Arc::new(watcher)));
    DiskWatch(folder.to_owned())
}

#[must_use]
pub struct DiskWatch(PathBuf);

impl Drop for DiskWatch {
    fn drop(&mut self) {
        let mut watchers = WATCHERS.write().unwrap_or_else(PoisonError::into_inner);
        watchers.retain(|(folder, _)| *folder != self.0);
    }
}

/// Waits until no other process or thread has `path` locked. The lock lasts as long as the
/// returned file, so a killed process leaves none behind.
pub fn lock(path: &Path) -> Result<File> {
    let file = open_lock(path)?;
    step("lock", path, || take_lock(&file, Locking::Alone))?;
    Ok(file)
}

/// As [`lock`], but gives `None` rather than wait.
pub fn try_lock(path: &Path) -> Result<Option<File>> {
    let file = open_lock(path)?;
    step("lock", path, || {
        match take_lock(&file, Locking::AloneIfFree) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            taken => taken.map(|()| Some(file)),
        }
    })
}

/// As [`lock`], but any number can share it.
pub fn lock_shared(path: &Path) -> Result<File> {
    let file = match step("read", path, || if_present(File::open(path)))? {
        Some(file) => file,
        None => open_lock(path)?,
    };
    step("lock", path, || take_lock(&file, Locking::Shared))?;
    Ok(file)
}

/// A file's bytes, if it is there.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    step("read", path, || if_present(fs::read(path)))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = step("create", path, || File::create(path))?;
    step("write", path, || file.write_all(bytes))
}

/// Gives `path` these bytes all at once and for good, by way of `staging`.
pub fn replace(path: &Path, bytes: &[u8], staging: &Path) -> Result<()> {
    write(staging, bytes)?;
    flush_one(staging, File::sync_all)?;
    rename(staging, path)?;
    path.parent()
        .map_or(Ok(()), |it| flush_one(it, File::sync_all))
}

/// Moves `from` to `to`, whose folder need not exist yet.
pub fn rename(from: &Path, to: &Path) -> Result<()> {
    create_parent(to)?;
    step("write", to, || fs::rename(from, to))
}

/// Makes these files, and the folders between them and `root`, survive any power cut that the next
/// [`replace`] does.
pub fn flush(root: &Path, paths: impl ExactSizeIterator<Item = PathBuf>) -> Result<()> {
    // Past this many files, flushing the whole file system once is the quicker way.
    #[cfg(target_os = "linux")]
    if paths.len() > 256 {
        return step("flush", root, || Ok(rustix::fs::syncfs(File::open(root)?)?));
    }
    let mut folders = BTreeSet::new();
    for path in paths {
        flush_one(&path, hand_to_drive)?;
        let above = path.ancestors().skip(1);
        let inside = above.take_while(|folder| folder.starts_with(root));
        folders.extend(inside.map(Path::to_owned));
    }
    folders
        .iter()
        .try_for_each(|folder| flush_one(folder, hand_to_drive))
}

pub fn create_folder(path: &Path) -> Result<()> {
    step("create", path, || fs::create_dir_all(path))
}

pub fn create_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), create_folder)
}

/// Removes a file, if it is there.
pub fn remove_file(path: &Path) -> Result<()> {
    step("remove", path, || if_present(fs::remove_file(path))).map(drop)
}

/// Removes a folder and all in it, if it is there.
pub fn remove_folder(path: &Path) -> Result<()> {
    step("remove", path, || if_present(fs::remove_dir_all(path))).map(drop)
}

/// A folder for unfinished files, which starts empty and is removed when dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new(path: PathBuf) -> Result<Scratch> {
        remove_folder(&path)?;
        create_folder(&path)?;
        Ok(Scratch(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // What cannot be removed now is removed by the next `new`.
        let _ = remove_folder(&self.0);
    }
}

/// The names in a folder. One that is not there has none.
pub fn list(folder: &Path) -> Result<Vec<String>> {
    let entries = step("read", folder, || if_present(fs::read_dir(folder)))?;
    let names = (entries.into_iter().flatten())
        .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    names.collect::<io::Result<_>>().at("read", folder)
}

/// A file's hash and size.
pub fn hash_file(path: &Path) -> io::Result<(Hash, u64)> {
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(File::open(path)?)?;
    Ok((hasher.finalize().into(), hasher.count()))
}

pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

type Watcher = Arc<dyn Fn(&'static str, &Path) -> io::Result<()> + Send + Sync>;

/// Kept by folder, so that tests can run side by side.
static WATCHERS: RwLock<Vec<(PathBuf, Watcher)>> = RwLock::new(Vec::new());

enum Locking {
    Alone,
    AloneIfFree,
    Shared,
}

/// The standard library's locks are these, but it does not offer them on Android.
#[cfg(unix)]
fn take_lock(file: &File, how: Locking) -> io::Result<()> {
    use rustix::fs::{FlockOperation, flock};
    let operation = match how {
        Locking::Alone => FlockOperation::LockExclusive,
        Locking::AloneIfFree => FlockOperation::NonBlockingLockExclusive,
        Locking::Shared => FlockOperation::LockShared,
    };
    Ok(rustix::io::retry_on_intr(|| flock(file, operation))?)
}

#[cfg(not(unix))]
fn take_lock(file: &File, how: Locking) -> io::Result<()> {
    match how {
        Locking::Alone => file.lock(),
        Locking::AloneIfFree => Ok(file.try_lock()?),
        Locking::Shared => file.lock_shared(),
    }
}

/// On Apple's systems `sync_all` also empties the drive's cache, which is too slow for every file.
fn hand_to_drive(file: &File) -> io::Result<()> {
    #[cfg(unix)]
    return Ok(rustix::fs::fsync(file)?);
    #[cfg(not(unix))]
    file.sync_all()
}

fn open_lock(path: &Path) -> Result<File> {
    create_parent(path)?;
    let mut options = OpenOptions::new();
    options.write(true).create(true).truncate(false);
    step("create", path, || options.open(path))
}

fn flush_one(path: &Path, flush: fn(&File) -> io::Result<()>) -> Result<()> {
    // Windows flushes only what is open for writing, which a folder or a read-only file cannot be.
    let is_unwritable = |it: fs::Metadata| it.is_dir() || it.permissions().readonly();
    if cfg!(windows) && path.metadata().is_ok_and(is_unwritable) {
        return Ok(());
    }
    let mut options = OpenOptions::new();
    options.read(true).write(cfg!(windows));
    step("flush", path, || flush(&options.open(path)?))
}
