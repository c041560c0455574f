//! Finds the cheapest way for a player on the last release to get each fresh file.
//!
//! The delta engine is given the fresh files and the old files that might resemble them, and
//! matches by content. A player takes a patch whole or not at all, so files that gain little or
//! nothing are kept out of the main one: a player who skips releases can then skip them.

use super::origins::{self, OldFile};
use super::packs::{FreshPack, LARGE, changed_meanwhile};
use super::store::Store;
use super::{Cost, NewFile};
use crate::error::{At, Error, Result};
use crate::format::{Manifest, Method, Recipe, ShortHash, short};
use crate::{Progress, disk};
use hotwick_delta::{Input, Report};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

/// The most files that one patch makes, which bounds the lists that a player holds in memory.
const FILES_PER_PATCH: usize = 4000;
/// A large file gains nothing, or little, if its patch is at least this share of its pack.
const NOTHING_PERCENT: u64 = 95;
const LITTLE_PERCENT: u64 = 12;
/// A patch smaller than this is not worth a request of its own.
const WORTH_SKIPPING: u64 = 64 << 10;
/// The bytes that a patch may grow by, to depend on no file of another.
const PRICE_OF_INDEPENDENCE: u64 = 256;

#[derive(Default)]
pub struct Recipes {
    pub recipes: Vec<Recipe>,
    pub costs: Vec<Cost>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gain {
    Much,
    Little,
    Nothing,
}

#[derive(Clone, Copy)]
struct Job<'a> {
    store: &'a Store,
    progress: Progress<'a>,
}

/// A patch that is proven, and not yet in the store.
struct Patch<'a> {
    old: Vec<&'a OldFile>,
    path: PathBuf,
    report: Report,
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
        let old = origins::gather(store, last, files, fresh)?;
        let mut packs: Vec<&FreshPack> = fresh.iter().collect();
        packs.sort_by_key(|pack| &pack.files[0].name);
        let batches = batches(&packs);
        let mut all = Recipes::default();
        for (turn, batch) in batches.iter().enumerate() {
            // Several batches each get the old files in their own range of names.
            let names = || files_of(batch).map(|file| &file.name);
            let (first, last) = (names().min(), names().max());
            let start = old.partition_point(|it| turn > 0 && Some(&it.input.name) < first);
            let is_last = turn + 1 == batches.len();
            let end = old.partition_point(|it| is_last || Some(&it.input.name) <= last);
            let (turn, turns) = (turn as u64, batches.len() as u64);
            let progress = &|done, total| progress(turn * total + done, turns * total);
            all.add_batch(Job { store, progress }, &old[start..end], batch)?;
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

    /// Tries one patch for all of `packs`, and splits it if its files gain very unequally.
    fn add_batch(&mut self, job: Job, old: &[OldFile], packs: &[&FreshPack]) -> Result<()> {
        if old.is_empty() {
            packs.iter().for_each(|pack| self.add_pack(pack));
            return Ok(());
        }
        let together = job.patch(old.iter().collect(), packs)?;
        let mut costs = together.report.costs.iter();
        let mut classes: BTreeMap<Gain, (Vec<&FreshPack>, u64)> = BTreeMap::new();
        for &pack in packs {
            let cost = costs.by_ref().take(pack.files.len()).sum();
            let class = classes.entry(Gain::of(pack, cost)).or_default();
            class.0.push(pack);
            class.1 += cost;
        }
        if classes.len() == 1 && !classes.contains_key(&Gain::Nothing) {
            return self.add_patch(job.store, together, packs);
        }
        for (&gain, (packs, cost)) in &classes {
            if gain == Gain::Nothing {
                packs.iter().for_each(|pack| self.add_pack(pack));
                continue;
            }
            // A chance match would tie this patch to the others, so it first does without their
            // old files. It needs them if data has moved.
            let others = classes.iter().filter(|(other, _)| **other != gain);
            let others = others.flat_map(|(_, (packs, _))| files_of(packs));
            let others: HashSet<&str> = others.map(|file| file.name.as_str()).collect();
            let own = old.iter().filter(|it| !others.contains(&*it.input.name));
            let mut patch = job.patch(own.collect(), packs)?;
            if patch.old.len() < old.len() && patch.report.size > cost + PRICE_OF_INDEPENDENCE {
                patch = job.patch(old.iter().collect(), packs)?;
            }
            self.add_patch(job.store, patch, packs)?;
        }
        Ok(())
    }

    /// Adds `patch`, or the packs that it stands for if they are smaller.
    fn add_patch(&mut self, store: &Store, patch: Patch, packs: &[&FreshPack]) -> Result<()> {
        let Patch { old, path, report } = patch;
        if report.size >= packs.iter().map(|it| it.pack.object.size).sum() {
            packs.iter().for_each(|pack| self.add_pack(pack));
            return Ok(());
        }
        // The engine proved the patch against the bytes that it read; these must be the release's.
        let files: Vec<&NewFile> = files_of(packs).collect();
        files.par_iter().try_for_each(|file| {
            match disk::hash_file(&file.path).at("read", &file.path)? {
                (hash, _) if hash == file.hash => Ok(()),
                _ => Err(changed_meanwhile(file)),
            }
        })?;
        let used = report.old_used.iter();
        self.recipes.push(Recipe {
            method: Method::Patch,
            object: store.add_file(&path)?,
            old_count: old.len() as u32,
            old: used.map(|&at| (at as u32, short(&old[at].hash))).collect(),
            new: listed(&files),
        });
        let costs = files.iter().zip(report.costs);
        (self.costs).extend(costs.map(|(file, cost)| Cost::new(file, cost, true)));
        Ok(())
    }
}

impl Gain {
    fn of(FreshPack { pack, files }: &FreshPack, cost: u64) -> Gain {
        let percent = cost * 100 / pack.object.size;
        match percent {
            _ if files[0].size < LARGE => Gain::Much,
            NOTHING_PERCENT.. => Gain::Nothing,
            LITTLE_PERCENT.. if cost >= WORTH_SKIPPING => Gain::Little,
            _ => Gain::Much,
        }
    }
}

impl Job<'_> {
    fn patch<'a>(&self, old: Vec<&'a OldFile>, packs: &[&FreshPack]) -> Result<Patch<'a>> {
        let old_inputs: Vec<Input> = old.iter().map(|file| file.input.clone()).collect();
        let new_inputs: Vec<Input> = files_of(packs).map(NewFile::input).collect();
        let path = self.store.staging_path();
        let mut file = BufWriter::new(File::create(&path).at("create", &path)?);
        let report = hotwick_delta::diff_files(&old_inputs, &new_inputs, &mut file, self.progress);
        let report = report.map_err(Error::Patch)?;
        file.flush().at("write", &path)?;
        Ok(Patch { old, path, report })
    }
}

fn files_of<'a>(packs: &[&'a FreshPack]) -> impl Iterator<Item = &'a NewFile> {
    packs.iter().flat_map(|pack| pack.files.iter().copied())
}

fn listed(files: &[&NewFile]) -> Vec<(ShortHash, u64)> {
    (files.iter().map(|file| (short(&file.hash), file.size))).collect()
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
