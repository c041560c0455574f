//! How a build that is still in use keeps its bundles from being deleted.
//!
//! ```text
//! leases/<BLAKE3 of the contents>:  hash:32  hash:32  ...
//! ```
//!
//! Each holder has a shared lock on the file. The system drops it even when a process is killed,
//! so a lease that can be locked exclusively has no holder.

use super::discard;
use hotwick_assets::Hash;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug)]
pub struct Lease {
    _locked: File,
}

impl Lease {
    pub(super) fn take(folder: &Path, hashes: &[Hash]) -> io::Result<Lease> {
        let contents = hashes.as_flattened();
        let path = folder.join(blake3::hash(contents).to_hex().as_str());
        if !fs::read(&path).is_ok_and(|stored| stored == contents) {
            fs::write(&path, contents)?;
        }
        let file = File::open(path)?;
        file.lock_shared()?;
        Ok(Lease { _locked: file })
    }
}

/// Deletes the leases that have no holder, and gives the others.
pub fn live(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut live = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let file = File::options().read(true).write(true).open(&path);
        match file.is_ok_and(|file| file.try_lock().is_err()) {
            true => live.push(path),
            false => discard(&path),
        }
    }
    Ok(live)
}

pub fn hashes(lease: &Path) -> io::Result<Vec<Hash>> {
    Ok(fs::read(lease)?.as_chunks().0.to_vec())
}
