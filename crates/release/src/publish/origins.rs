//! Chooses the old files that fresh ones may have come from, without opening all the others.

use super::NewFile;
use super::packs::{FreshPack, LARGE};
use super::store::Store;
use crate::format::{Entry, Manifest};
use crate::pack::{self, Part};
use crate::{Hash, Result};
use hotwick_delta::Input;
use rayon::prelude::*;
use std::collections::HashSet;

/// The engine holds old files in memory, so a small edit beside a vast removal searches only this
/// much of what was removed, or so many bytes for each fresh one.
const REMOVED_BYTES: u64 = 256 << 20;
const REMOVED_PER_FRESH_BYTE: u64 = 4;
/// The most bytes of unchanged files that are searched for the origin of newly named ones.
const LOOKALIKE_BYTES: u64 = 256 << 20;
const LOOKALIKES_PER_FILE: usize = 4;

/// A file that a player on the last release has.
pub struct OldFile {
    pub hash: Hash,
    pub input: Input,
}

/// `files` is the whole release in order of name. So is the result.
pub fn gather(
    store: &Store,
    last: &Manifest,
    files: &[NewFile],
    fresh: &[FreshPack],
) -> Result<Vec<OldFile>> {
    let fresh_bytes: u64 = fresh.iter().map(|it| it.pack.unpacked_size).sum();
    let budget = REMOVED_BYTES.max(fresh_bytes * REMOVED_PER_FRESH_BYTE);
    let mut old = extract(store, last, replaced(last, files, budget))?;
    old.extend(lookalikes(last, files, fresh));
    old.sort_by(|a, b| a.input.name.cmp(&b.input.name));
    Ok(old)
}

/// The files of `last` that were edited, and up to `budget` bytes of those that were removed.
/// One that was only renamed is neither.
fn replaced<'a>(last: &'a Manifest, files: &[NewFile], mut budget: u64) -> Vec<Entry<'a>> {
    let kept: HashSet<&Hash> = files.iter().map(|file| &file.hash).collect();
    let is_replaced = |entry: &Entry| match files.binary_search_by_key(&entry.name, |f| &f.name) {
        Ok(place) => files[place].hash != *entry.hash,
        Err(_) if kept.contains(entry.hash) || entry.size > budget => false,
        Err(_) => {
            budget -= entry.size;
            true
        }
    };
    let mut distinct = HashSet::new();
    let entries = last.entries().filter(is_replaced);
    entries.filter(|it| distinct.insert(it.hash)).collect()
}

/// Takes old files out of the store's packs, since the publisher's own copies are gone.
fn extract(store: &Store, last: &Manifest, mut entries: Vec<Entry>) -> Result<Vec<OldFile>> {
    entries.sort_by_key(|entry| (entry.pack, entry.offset, entry.size));
    let downloads = store.source.downloads();
    let packs = entries
        .par_chunk_by(|a, b| a.pack == b.pack)
        .map(|entries| {
            let old = entries.iter().map(|entry| OldFile {
                hash: *entry.hash,
                input: Input {
                    name: entry.name.to_owned(),
                    path: store.staging_path(),
                },
            });
            let old: Vec<OldFile> = old.collect();
            let parts = entries.iter().zip(&old).map(|(entry, file)| Part {
                offset: entry.offset,
                size: entry.size,
                hash: entry.hash,
                path: file.input.path.clone(),
            });
            let pack = &last.packs[&entries[0].pack].object;
            pack::unpack(&downloads, pack, parts, &|_| {})?;
            Ok(old)
        });
    let packs: Vec<_> = packs.collect::<Result<_>>()?;
    Ok(packs.into_iter().flatten().collect())
}

/// Unchanged files that a large file with a new name may be an edited copy of. Searching them all
/// would make a publish as slow as the release is large, so only those nearest in size are tried.
fn lookalikes(last: &Manifest, files: &[NewFile], fresh: &[FreshPack]) -> Vec<OldFile> {
    let is_large = |file: &&NewFile| file.size >= LARGE;
    let mut newly_named = (fresh.iter().map(|pack| pack.files[0]))
        .filter(|file| is_large(file) && last.find(&file.name).is_none())
        .peekable();
    if newly_named.peek().is_none() {
        return Vec::new();
    }
    let old: HashSet<&Hash> = last.entries().map(|entry| entry.hash).collect();
    let unchanged = files.iter().filter(is_large);
    let mut unchanged: Vec<&NewFile> = unchanged.filter(|it| old.contains(&it.hash)).collect();
    unchanged.sort_by_key(|file| file.size);

    let (mut found, mut taken, mut budget) = (Vec::new(), HashSet::new(), LOOKALIKE_BYTES);
    for new in newly_named {
        let middle = unchanged.partition_point(|file| file.size < new.size);
        let nearest = (unchanged.iter())
            .skip(middle.saturating_sub(LOOKALIKES_PER_FILE / 2))
            .take(LOOKALIKES_PER_FILE);
        for file in nearest {
            let alike = file.size / 2 <= new.size && new.size / 2 <= file.size;
            if alike && file.size <= budget && taken.insert(&file.hash) {
                budget -= file.size;
                let (hash, input) = (file.hash, file.input());
                found.push(OldFile { hash, input });
            }
        }
    }
    found
}
