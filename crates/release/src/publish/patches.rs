//! Finds the cheapest way for a player on the last release to get each fresh file.
//!
//! The delta engine is given the fresh files and the old files that might resemble them, and
//! matches by content. A large file that gains nothing by it is left out of the patch: it is in a
//! pack anyway, and a player who skips this release then need not download it.

use super::packs::{FreshPack, LARGE, changed_meanwhile};
use super::store::Store;
use super::{Cost, NewFile};
use crate::error::{At, Error, Result};
use crate::format::{Entry, Manifest, Method, Recipe, short};
use crate::pack::{self, Part};
use crate::{Hash, Progress, disk};
use hotwick_delta::Input;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{BufWriter, Write};

/// The most files that one patch makes, which bounds the lists that a player holds in memory.
const FILES_PER_PATCH: usize = 10_000;
/// A large file stays in the patch only if it costs less there than this share of its pack.
const WORTHWHILE_PERCENT: u64 = 95;
/// The most bytes of unchanged files that are searched for the origin of newly named ones.
const LOOKALIKE_BYTES: u64 = 256 << 20;
const LOOKALIKES_PER_FILE: usize = 4;

#[derive(Default)]
pub struct Recipes {
    pub recipes: Vec<Recipe>,
    pub costs: Vec<Cost>,
}

struct OldFile {
    hash: Hash,
    input: Input,
}

impl Recipes {
    /// What a player with nothing to patch downloads.
    pub fn whole<'a>(packs: impl IntoIterator<Item = &'a FreshPack<'a>>) -> Recipes {
        let mut all = Recipes::default();
        packs.into_iter().for_each(|pack| all.add_pack(pack));
        all
    }

    /// `files` is the whole release in order of name, and `fresh` holds what `last` lacks of it.
    pub fn write(
        store: &Store,
        last: &Manifest,
        files: &[NewFile],
        fresh: &[FreshPack],
        progress: Progress,
    ) -> Result<Recipes> {
        if fresh.is_empty() {
            return Ok(Recipes::default());
        }
        let mut old = extract(store, last, replaced(last, files))?;
        old.extend(lookalikes(last, files, fresh));
        old.sort_by(|a, b| a.input.name.cmp(&b.input.name));

        let mut packs: Vec<&FreshPack> = fresh.iter().collect();
        packs.sort_by_key(|pack| &pack.files[0].name);
        let batches = batches(&packs);
        let mut all = Recipes::default();
        for (turn, batch) in batches.iter().enumerate() {
            // Several batches each get the old files in their own range of names.
            let names = || batch.iter().flat_map(|pack| &pack.files).map(|it| &it.name);
            let (first, last) = (names().min(), names().max());
            let start = old.partition_point(|it| turn > 0 && Some(&it.input.name) < first);
            let is_last = turn + 1 == batches.len();
            let end = old.partition_point(|it| is_last || Some(&it.input.name) <= last);
            let (turn, turns) = (turn as u64, batches.len() as u64);
            let progress = |done, total| progress(turn * total + done, turns * total);
            all.add_patch(store, &old[start..end], batch, &progress)?;
        }
        Ok(all)
    }

    fn add_pack(&mut self, FreshPack { pack, files }: &FreshPack) {
        self.recipes.push(Recipe {
            method: Method::Pack,
            object: pack.object,
            old_count: 0,
            old: Vec::new(),
            new: listed(files),
        });
        // Files that are compressed together share the cost by size.
        let share = |size| pack.object.size as u128 * size as u128 / pack.unpacked_size as u128;
        for file in files {
            let cost = if file.size == 0 { 0 } else { share(file.size) };
            self.costs.push(Cost::new(file, cost as u64, false));
        }
    }

    fn add_patch(
        &mut self,
        store: &Store,
        old: &[OldFile],
        packs: &[&FreshPack],
        progress: Progress,
    ) -> Result<()> {
        let files: Vec<&NewFile> = packs.iter().flat_map(|pack| pack.files.clone()).collect();
        if old.is_empty() || files.is_empty() {
            packs.iter().for_each(|pack| self.add_pack(pack));
            return Ok(());
        }
        let old_inputs: Vec<Input> = old.iter().map(|file| file.input.clone()).collect();
        let new_inputs: Vec<Input> = files.iter().map(|file| input(file)).collect();
        let staged = store.staging_path();
        let mut patch = BufWriter::new(File::create(&staged).at("create", &staged)?);
        let report = hotwick_delta::diff_files(&old_inputs, &new_inputs, &mut patch, progress);
        let report = report.map_err(Error::Patch)?;
        patch.flush().at("write", &staged)?;
        drop(patch);

        let costs: HashMap<&Hash, u64> = (files.iter().map(|file| &file.hash))
            .zip(report.costs.iter().copied())
            .collect();
        let (useless, useful): (Vec<&FreshPack>, _) = packs.iter().partition(|it| {
            let file = it.files[0];
            file.size >= LARGE && costs[&file.hash] * 100 > it.pack.object.size * WORTHWHILE_PERCENT
        });
        if !useless.is_empty() {
            useless.iter().for_each(|pack| self.add_pack(pack));
            return self.add_patch(store, old, &useful, progress);
        }
        if report.size >= packs.iter().map(|it| it.pack.object.size).sum() {
            return self.add_patch(store, &[], packs, progress);
        }

        // The engine proved the patch against the bytes that it read; these must be the release's.
        files.par_iter().try_for_each(|file| {
            let (hash, _) = disk::hash_file(&file.path).at("read", &file.path)?;
            (hash == file.hash)
                .then_some(())
                .ok_or_else(|| changed_meanwhile(file))
        })?;
        let used = report.old_used.iter();
        self.recipes.push(Recipe {
            method: Method::Patch,
            object: store.add_file(&staged)?,
            old_count: old.len() as u32,
            old: used.map(|&at| (at as u32, short(&old[at].hash))).collect(),
            new: listed(&files),
        });
        let costs = files.iter().zip(report.costs);
        (self.costs).extend(costs.map(|(file, cost)| Cost::new(file, cost, true)));
        Ok(())
    }
}

fn listed(files: &[&NewFile]) -> Vec<([u8; 8], u64)> {
    (files.iter().map(|file| (short(&file.hash), file.size))).collect()
}

fn input(file: &NewFile) -> Input {
    Input {
        name: file.name.clone(),
        path: file.path.clone(),
    }
}

fn batches<'a>(packs: &[&'a FreshPack<'a>]) -> Vec<Vec<&'a FreshPack<'a>>> {
    let (mut batches, mut room) = (Vec::<Vec<_>>::new(), 0);
    for &pack in packs {
        match batches.last_mut() {
            Some(batch) if pack.files.len() <= room => batch.push(pack),
            _ => {
                batches.push(vec![pack]);
                room = FILES_PER_PATCH;
            }
        }
        room = room.saturating_sub(pack.files.len());
    }
    batches
}

/// The files of `last` that were edited or removed. One that was only renamed is neither.
fn replaced<'a>(last: &'a Manifest, files: &[NewFile]) -> Vec<Entry<'a>> {
    let kept: HashSet<&Hash> = files.iter().map(|file| &file.hash).collect();
    let is_replaced = |entry: &Entry| match files.binary_search_by_key(&entry.name, |f| &f.name) {
        Ok(place) => files[place].hash != *entry.hash,
        Err(_) => !kept.contains(entry.hash),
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
                let (hash, input) = (file.hash, input(file));
                found.push(OldFile { hash, input });
            }
        }
    }
    found
}
