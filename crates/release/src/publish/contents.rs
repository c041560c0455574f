//! What a release is made from, and what must never be in one.

use crate::error::{At, Error, Result};
use crate::format::MAX_FILES;
use crate::{Hash, PrivateKey, Progress, disk, names};
use rayon::prelude::*;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The files of a release that is to be published.
#[derive(Clone, Debug)]
pub struct Contents {
    pub(super) files: Vec<NewFile>,
    pub(super) is_game: bool,
    pub(super) compatibility: u32,
    /// The name that the store must have, if one was given.
    pub(super) name: Option<String>,
    /// The name for a new store, if none was.
    pub(super) default_name: String,
    /// The folders that the files are drawn from.
    folders: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct NewFile {
    /// Its name in the release.
    pub name: String,
    pub hash: Hash,
    pub size: u64,
    /// Where its bytes are. They are read only if the store lacks them.
    pub path: PathBuf,
    /// What its author calls it, for reports and errors.
    pub source: String,
}

impl Contents {
    /// A game's bundles, which were built from `folders`.
    pub fn game(
        name: &str,
        compatibility: u32,
        files: Vec<NewFile>,
        folders: Vec<PathBuf>,
    ) -> Self {
        Contents {
            files,
            is_game: true,
            compatibility,
            name: Some(name.to_owned()),
            default_name: name.to_owned(),
            folders,
        }
    }

    /// Every file under `folder`, byte for byte. `progress` counts files as they are hashed.
    pub fn folder(folder: &Path, progress: Progress) -> Result<Contents> {
        let names = list_files(folder)?;
        let (done, total) = (AtomicU64::new(0), names.len() as u64);
        let files = names.into_par_iter().map(|name| {
            let path = folder.join(&name);
            let (hash, size) = disk::hash_file(&path).at("read", &path)?;
            progress(done.fetch_add(1, Relaxed) + 1, total);
            Ok(NewFile {
                source: name.clone(),
                name,
                hash,
                size,
                path,
            })
        });
        let whole_path = resolve(folder)?;
        let own_name = whole_path.file_name().unwrap_or("files".as_ref());
        Ok(Contents {
            files: files.collect::<Result<_>>()?,
            is_game: false,
            compatibility: 0,
            name: None,
            default_name: own_name.to_string_lossy().into_owned(),
            folders: vec![folder.to_owned()],
        })
    }

    /// Names a folder's releases. Without this they keep the store's name, and a new store takes
    /// the folder's.
    pub fn named(mut self, name: &str) -> Contents {
        self.name = Some(name.to_owned());
        self
    }

    /// Puts the files in order of name, and refuses what cannot be published to `store`.
    pub(super) fn prepare(&mut self, store: &Path) -> Result<()> {
        let whole_path = resolve(store)?;
        for folder in &self.folders {
            if whole_path.starts_with(resolve(folder)?) {
                let store = store.display();
                let why = format!("the store {store} is inside it; keep the store elsewhere");
                return Err(Error::refused(folder.display(), why));
            }
        }
        if self.files.len() > MAX_FILES {
            return Err(too_many(&self.default_name));
        }
        self.files.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        if let Some([a, b]) = self.files.array_windows().find(|[a, b]| a.name == b.name) {
            let why = format!("{} has the same name in the release, {}", b.source, b.name);
            return Err(Error::refused(&a.source, why));
        }
        for file in &self.files {
            names::check_file(&file.name)?;
            if self.is_game && file.name.starts_with("server/") {
                let why = "nothing under server/ goes to players";
                return Err(Error::refused(&file.source, why));
            }
        }
        Ok(())
    }
}

impl NewFile {
    pub(super) fn input(&self) -> hotwick_delta::Input {
        hotwick_delta::Input {
            name: self.name.clone(),
            path: self.path.clone(),
        }
    }

    pub(super) fn check_for_keys(&self) -> Result<()> {
        let found = File::open(&self.path).and_then(PrivateKey::occurs_in);
        match found.at("read", &self.path)? {
            true => Err(Error::refused(
                &self.source,
                "it holds a private key, which would let anyone sign releases; move it out",
            )),
            false => Ok(()),
        }
    }
}

fn list_files(root: &Path) -> Result<Vec<String>> {
    let (mut files, mut prefixes) = (Vec::new(), vec![String::new()]);
    while let Some(prefix) = prefixes.pop() {
        let folder = root.join(&prefix);
        for entry in fs::read_dir(&folder).at("read the folder", &folder)? {
            let entry = entry.at("read the folder", &folder)?;
            let refuse = |why: &str| Error::refused(entry.path().display(), why);
            let name = entry.file_name().into_string();
            let name = name.map_err(|_| refuse("its name is not UTF-8; rename it"))?;
            let kind = entry.file_type().at("read the folder", &folder)?;
            if kind.is_dir() {
                prefixes.push(format!("{prefix}{name}/"));
            } else if !kind.is_file() {
                return Err(refuse("it is a link or a special file; put a copy there"));
            } else if files.len() == MAX_FILES {
                return Err(too_many(root.display()));
            } else {
                files.push(format!("{prefix}{name}"));
            }
        }
    }
    // More likely a build that failed than a wish to delete every player's files.
    if files.is_empty() {
        return Err(Error::refused(root.display(), "it has no files"));
    }
    Ok(files)
}

fn too_many(place: impl std::fmt::Display) -> Error {
    Error::refused(place, format!("a release holds at most {MAX_FILES} files"))
}

/// Where a path really leads, even if its last parts do not exist yet.
fn resolve(path: &Path) -> Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path).at("find", path)?.components() {
        if part == std::path::Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    Ok(resolved)
}
