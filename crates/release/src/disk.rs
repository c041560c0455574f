//! The file operations that make a store or an install survive a crash.

use crate::Hash;
use crate::error::{At, Result};
use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Waits until no other process or thread has `path` locked. The lock lasts as long as the
/// returned file, so a killed process leaves none behind.
pub fn lock(path: &Path) -> Result<File> {
    create_parent(path)?;
    let mut options = OpenOptions::new();
    let file = options.write(true).create(true).truncate(false).open(path);
    let file = file.at("create", path)?;
    file.lock().at("lock", path)?;
    Ok(file)
}

/// Gives `path` these bytes all at once and for good, by way of `staging`.
pub fn replace(path: &Path, bytes: &[u8], staging: &Path) -> Result<()> {
    let mut file = File::create(staging).at("create", staging)?;
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    written.at("write", staging)?;
    drop(file);
    rename(staging, path)?;
    path.parent().map_or(Ok(()), flush_one)
}

/// Moves `from` to `to`, whose folder need not exist yet.
pub fn rename(from: &Path, to: &Path) -> Result<()> {
    create_parent(to)?;
    fs::rename(from, to).at("write", to)
}

/// Makes these files, and the folders between them and `root`, survive a power cut.
pub fn flush(root: &Path, paths: impl ExactSizeIterator<Item = PathBuf>) -> Result<()> {
    // Past this many files, flushing the whole file system once is the quicker way.
    #[cfg(target_os = "linux")]
    if paths.len() > 256 {
        let flushed = File::open(root).and_then(|root| Ok(rustix::fs::syncfs(root)?));
        return flushed.at("flush", root);
    }
    let mut folders = BTreeSet::new();
    for path in paths {
        flush_one(&path)?;
        let above = path.ancestors().skip(1);
        let inside = above.take_while(|folder| folder.starts_with(root));
        folders.extend(inside.map(Path::to_owned));
    }
    folders.iter().try_for_each(|folder| flush_one(folder))
}

pub fn create_parent(path: &Path) -> Result<()> {
    match path.parent() {
        Some(parent) => fs::create_dir_all(parent).at("create", parent),
        None => Ok(()),
    }
}

/// Removes a folder and all in it, if it is there.
pub fn remove_folder(path: &Path) -> Result<()> {
    if_present(fs::remove_dir_all(path)).at("remove", path)?;
    Ok(())
}

/// A folder for unfinished files, which starts empty and is removed when dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new(path: PathBuf) -> Result<Scratch> {
        remove_folder(&path)?;
        fs::create_dir_all(&path).at("create", &path)?;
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
    let entries = if_present(fs::read_dir(folder)).at("read", folder)?;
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

fn flush_one(path: &Path) -> Result<()> {
    // Windows flushes only what is open for writing, which a folder cannot be.
    if cfg!(windows) && path.is_dir() {
        return Ok(());
    }
    let file = OpenOptions::new()
        .read(true)
        .write(cfg!(windows))
        .open(path);
    file.and_then(|file| file.sync_all()).at("flush", path)
}
