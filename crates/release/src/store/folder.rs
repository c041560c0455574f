//! A store in a folder. The system's file lock makes writers take turns.

use super::{Backend, Staged, Stat, Turn};
use crate::Progress;
use crate::disk::{self, Scratch};
use crate::error::{Error, Result};
use crate::format::{MAX_POINTER, object_path};
use rayon::prelude::*;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Folder(pub PathBuf);

struct Locked {
    folder: Folder,
    // Declared before the lock, so that it is removed while the lock is still held.
    scratch: Scratch,
    _lock: File,
}

impl Backend for Folder {
    fn place(&self, name: &str) -> String {
        self.0.join(name).display().to_string()
    }

    fn folder(&self) -> Option<&Path> {
        Some(&self.0)
    }

    fn read(&self, name: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        let (path, mut bytes) = (self.0.join(name), Vec::new());
        let read = || File::open(&path)?.take(limit).read_to_end(&mut bytes);
        Ok(disk::step("read", &path, || if_there(read))?.map(|_| bytes))
    }

    fn list(&self, folder: &str) -> Result<Vec<(String, Stat)>> {
        let mut files = Vec::new();
        for name in disk::list(&self.0.join(folder))? {
            let name = format!("{folder}/{name}");
            match self.0.join(&name).is_dir() {
                true => files.extend(self.list(&name)?),
                false => files.extend(self.stat(name)?),
            }
        }
        Ok(files)
    }

    fn list_objects(&self, names: Vec<String>) -> Result<Vec<(String, Stat)>> {
        let stats = names.into_par_iter().map(|name| self.stat(name));
        stats.filter_map(Result::transpose).collect()
    }

    fn lock(&self) -> Result<Box<dyn Turn>> {
        let lock = disk::lock(&self.0.join(".lock"))?;
        Ok(Box::new(Locked {
            folder: self.clone(),
            scratch: Scratch::new(self.0.join(".unfinished"))?,
            _lock: lock,
        }))
    }
}

impl Folder {
    fn stat(&self, name: String) -> Result<Option<(String, Stat)>> {
        let path = self.0.join(&name);
        let stat = || {
            let found = fs::metadata(&path)?;
            let (size, modified) = (found.len(), found.modified()?);
            Ok((name, Stat { size, modified }))
        };
        disk::step("find", &path, || if_there(stat))
    }
}

impl Turn for Locked {
    fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    fn fetch(&self, name: &str, _spare: PathBuf) -> Result<Option<PathBuf>> {
        let found = self.folder.stat(name.to_owned())?;
        Ok(found.map(|_| self.folder.0.join(name)))
    }

    fn put(&self, objects: &[Staged], _progress: Progress) -> Result<()> {
        let root = &self.folder.0;
        let path_of = |staged: &Staged| root.join(object_path(&staged.object.hash));
        for staged in objects {
            // One that is there may be in use, so it is replaced only if it is wrong.
            let (path, right) = (path_of(staged), (staged.object.hash, staged.object.size));
            if !disk::hash_file(&path).is_ok_and(|found| found == right) {
                disk::rename(&staged.path, &path)?;
            }
        }
        disk::flush(root, objects.iter().map(path_of))
    }

    fn swap(&self, name: &str, old: Option<&[u8]>, new: &[u8]) -> Result<()> {
        // Some network drives grant every lock, and a copying tool asks for none.
        if self.folder.read(name, MAX_POINTER)?.as_deref() != old {
            return Err(Error::Overtaken(self.folder.place(name)));
        }
        let staging = self.scratch().join("pointer");
        disk::replace(&self.folder.0.join(name), new, &staging)
    }

    fn remove(&self, names: &[String]) -> Result<()> {
        (names.iter()).try_for_each(|name| disk::remove_file(&self.folder.0.join(name)))
    }
}

/// Counts a file as absent also if another stands where its folder should.
fn if_there<T>(call: impl FnOnce() -> io::Result<T>) -> io::Result<Option<T>> {
    match call() {
        Err(error) if error.kind() == ErrorKind::NotADirectory => Ok(None),
        other => disk::if_present(other),
    }
}
