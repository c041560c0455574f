//! Bundles on disk, each in a file named by its hash: `bundles/3/3fa9...`.
//!
//! A finished file is sealed by giving it one fixed modification time. A file that is half written
//! or was written to later has another, so a listing alone shows which ones can be trusted.

use super::{discard, make_folder, open_or_create};
use hotwick_assets::Hash;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// Seconds since 1970. Even, and after 1980, so that FAT can store it.
const SEAL: u64 = 1_000_000_000;
/// Folders, by a hash's first digit. Threads that add files to one folder wait for each other.
const SHARDS: u8 = 16;

#[derive(Clone, Debug)]
pub struct Objects(PathBuf);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Stored {
    pub hash: Hash,
    pub size: u64,
}

/// The files present, and the size of each that is sealed.
pub struct Inventory(FxHashMap<Hash, Option<u64>>);

impl Objects {
    pub fn new(folder: PathBuf) -> Objects {
        Objects(folder)
    }

    pub fn path(&self, hash: &Hash) -> PathBuf {
        let name = hex::encode(hash);
        self.0.join(&name[..1]).join(name)
    }

    pub fn read(&self, hash: &Hash) -> io::Result<Vec<u8>> {
        let path = self.path(hash);
        let lost = |kind, cause: &dyn std::fmt::Display| {
            let cure = "save any file of the game, or run the command again, to rebuild it";
            io::Error::new(kind, format!("{}: {cause}; {cure}", path.display()))
        };
        let bytes = fs::read(&path).map_err(|error| lost(error.kind(), &error))?;
        if blake3::hash(&bytes) != *hash {
            discard(&path);
            return Err(lost(io::ErrorKind::InvalidData, &"it was damaged"));
        }
        Ok(bytes)
    }

    pub(super) fn write(&self, bundle: &[u8], inventory: &Inventory) -> io::Result<Stored> {
        let stored = Stored {
            hash: blake3::hash(bundle).into(),
            size: bundle.len() as u64,
        };
        if !inventory.has(&stored) {
            // Whoever else writes or reads this file now has the same bytes in mind.
            let mut file = open_or_create(&self.path(&stored.hash))?;
            file.write_all(bundle)?;
            if inventory.0.contains_key(&stored.hash) {
                file.set_len(stored.size)?;
            }
            file.set_modified(seal())?;
        }
        Ok(stored)
    }

    /// Lists the bundles, making the folders for them and deleting whatever else is there.
    pub(super) fn inventory(&self) -> io::Result<Inventory> {
        make_folder(&self.0)?;
        let shards = (0..SHARDS).into_par_iter().map(|shard| self.list(shard));
        let shards: Vec<_> = shards.collect::<io::Result<_>>()?;
        Ok(Inventory(shards.concat().into_iter().collect()))
    }

    fn list(&self, shard: u8) -> io::Result<Vec<(Hash, Option<u64>)>> {
        let folder = self.0.join(format!("{shard:x}"));
        make_folder(&folder)?;
        let mut files = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let hash = blake3::Hash::from_hex(entry.file_name().as_encoded_bytes()).map(Hash::from);
            match (hash, entry.metadata()) {
                (Ok(hash), Ok(metadata)) if metadata.is_file() && hash[0] / SHARDS == shard => {
                    let sealed = metadata.modified()? == seal();
                    files.push((hash, sealed.then_some(metadata.len())));
                }
                _ => discard(&entry.path()),
            }
        }
        Ok(files)
    }
}

impl Inventory {
    pub fn has(&self, stored: &Stored) -> bool {
        self.0.get(&stored.hash) == Some(&Some(stored.size))
    }

    pub fn hashes(&self) -> impl Iterator<Item = Hash> {
        self.0.keys().copied()
    }
}

fn seal() -> SystemTime {
    UNIX_EPOCH + Duration::from_secs(SEAL)
}
