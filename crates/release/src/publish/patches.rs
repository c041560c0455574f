//! Finds the cheapest way for a player on an old release to get each file that it lacks.
//!
//! The delta engine is given the fresh files and the old files that might resemble them, and
//! matches by content. A player takes a patch whole or not at all, so each tag has its own, and
//! files that gain little or nothing are kept out of the main one: a player who skips releases can
//! then skip them.

use super::origins::Origins;
use super::packs::LARGE;
use super::supply::{Local, Supply};
use super::{Cost, part};
use crate::error::{Error, Result};
use crate::format::{BASE, Entry, Manifest, Method, Pack, Recipe, ShortHash, short};
use crate::store::Staged;
use crate::{Hash, Progress, disk};
use hotwick_delta::{Input, Report};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{BufWriter, Write};

/// A player holds a patch's lists of files in memory, so many files are split among patches. Each
/// is matched against all the old files, so there are only a few.
const FILES_PER_PATCH: usize = 4000;
const MOST_BATCHES: usize = 4;
/// A large file gains nothing, or little, if its patch is at least this share of its pack.
const NOTHING_PERCENT: u64 = 95;
const LITTLE_PERCENT: u64 = 12;
/// A patch smaller than this is not worth a request of its own.
const WORTH_SKIPPING: u64 = 64 << 10;
/// The bytes that a patch may grow by, to depend on no file of another.
const PRICE_OF_INDEPENDENCE: u64 = 256;
/// A download smaller than this is not worth opening the unchanged files for.
const WORTH_SEARCHING: u64 = 4 << 10;
/// For packs this large, searching the unchanged files at once is quicker than patching twice.
const SEARCH_AT_ONCE: u64 = 8 << 20;
/// What a step spends to name one old file.
const BYTES_PER_OLD_FILE: u64 = 10;

#[derive(Default)]
pub struct Recipes {
    pub recipes: Vec<Recipe>,
    /// The objects that they need and the store lacks.
    pub patches: Vec<Staged>,
    pub costs: Vec<Cost>,
    /// All that a player downloads for the fresh files.
    pub size: u64,
}

/// The fresh files of one pack, in order of offset.
struct Group<'a> {
    pack: Pack,
    files: Vec<Local<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gain {
    Much,
    Little,
    Nothing,
}

#[derive(Clone, Copy)]
struct Job<'a> {
    supply: &'a Supply<'a>,
    progress: Progress<'a>,
}

/// A patch that is proven, and not yet chosen.
struct Patch<'a> {
    old: Vec<&'a Local<'a>>,
    path: std::path::PathBuf,
    report: Report,
}

impl Recipes {
    /// What a player with nothing to patch downloads.
    pub fn whole(supply: &Supply, manifest: &Manifest) -> Recipes {
        let mut all = Recipes::default();
        for fresh in fresh_by_tag(None, manifest).values() {
            for files in fresh.chunk_by(|a, b| a.pack == b.pack) {
                all.add_pack(supply, &manifest.packs[&files[0].pack], files);
            }
        }
        all
    }

    pub fn between(
        supply: &Supply,
        old: &Manifest,
        new: &Manifest,
        progress: Progress,
    ) -> Result<Recipes> {
        let (mut all, tags) = (Recipes::default(), fresh_by_tag(Some(old), new));
        for (turn, (tag, fresh)) in (0..).zip(&tags) {
            let origins = Origins::new(supply, [old, new], tag, fresh)?;
            let files = supply.get(new, fresh)?;
            let groups = (files.chunk_by(|a, b| a.entry.pack == b.entry.pack)).map(|files| Group {
                pack: new.packs[&files[0].entry.pack],
                files: files.to_vec(),
            });
            let mut groups: Vec<Group> = groups.collect();
            groups.sort_by_key(|group| group.files[0].entry.name);
            let batches = batches(&groups, files.len());
            let progress = &part(progress, turn, tags.len() as u64);
            for (turn, batch) in (0..).zip(&batches) {
                let progress = &part(progress, turn, batches.len() as u64);
                all.add_batch(Job { supply, progress }, &origins, batch)?;
            }
        }
        Ok(all)
    }

    /// `files` are in order of offset.
    fn add_pack(&mut self, supply: &Supply, pack: &Pack, files: &[Entry]) {
        self.size += pack.object.size;
        // A recipe cannot skip bytes. Without one the manifest still leads to the pack.
        let mut end = 0;
        if (files.iter()).all(|it| std::mem::replace(&mut end, it.offset + it.size) == it.offset) {
            self.recipes.push(Recipe {
                method: Method::Pack,
                object: pack.object,
                old_count: 0,
                old: Vec::new(),
                new: files.iter().map(listed).collect(),
            });
        }
        // Files that are compressed together share the cost by size.
        let whole: u64 = files.iter().map(|file| file.size).sum();
        for file in files {
            let share = u128::from(pack.object.size) * u128::from(file.size);
            let share = share / u128::from(whole.max(1));
            self.add_cost(supply, file, share as u64, false);
        }
    }

    fn add_packs(&mut self, supply: &Supply, groups: &[&Group]) {
        for group in groups {
            let files: Vec<Entry> = group.files.iter().map(|file| file.entry).collect();
            self.add_pack(supply, &group.pack, &files);
        }
    }

    fn add_cost(&mut self, supply: &Supply, file: &Entry, download: u64, patched: bool) {
        self.costs.push(Cost {
            source: supply.source(file),
            size: file.size,
            download,
            patched,
        });
    }

    /// Tries the replaced files as origins, and the unchanged ones too if much is left to download.
    fn add_batch(&mut self, job: Job, origins: &Origins, groups: &[&Group]) -> Result<()> {
        let (replaced, whole) = (|| origins.replaced.iter(), packs_size(groups));
        let can_gain = !origins.replaced.is_empty() || !groups.iter().all(|it| it.fills_pack());
        let narrow = || can_gain.then(|| job.patch(replaced().collect(), groups));
        let is_large = whole >= SEARCH_AT_ONCE;
        let mut best = (!is_large).then(narrow).flatten().transpose()?;
        let cost = best.as_ref().map_or(whole, |it| it.cost().min(whole));
        let unchanged = match cost >= WORTH_SEARCHING {
            true => origins.unchanged(&files_of(groups).collect::<Vec<_>>(), cost)?,
            false => Vec::new(),
        };
        if !unchanged.is_empty() {
            let wide = job.patch(replaced().chain(&unchanged).collect(), groups)?;
            best = (is_large || wide.cost() < cost).then_some(wide).or(best);
        } else if is_large {
            best = narrow().transpose()?;
        }
        match best {
            Some(patch) => self.add_split(job, patch, groups),
            None => {
                self.add_packs(job.supply, groups);
                Ok(())
            }
        }
    }

    /// Adds one patch for all of `groups`, or several if its files gain very unequally.
    fn add_split(&mut self, job: Job, together: Patch, groups: &[&Group]) -> Result<()> {
        let mut costs = together.report.costs.iter();
        let mut classes: BTreeMap<Gain, (Vec<&Group>, u64)> = BTreeMap::new();
        for &group in groups {
            let cost = costs.by_ref().take(group.files.len()).sum();
            let class = classes.entry(Gain::of(group, cost)).or_default();
            class.0.push(group);
            class.1 += cost;
        }
        if classes.len() == 1 && !classes.contains_key(&Gain::Nothing) {
            return self.add_patch(job.supply, together, groups);
        }
        for (&gain, (groups, cost)) in &classes {
            if gain == Gain::Nothing {
                self.add_packs(job.supply, groups);
                continue;
            }
            // A chance match would tie this patch to the others, so it first does without their
            // old files. It needs them if data has moved.
            let others = classes.iter().filter(|(other, _)| **other != gain);
            let others = others.flat_map(|(_, (groups, _))| files_of(groups));
            let others: HashSet<&str> = others.map(|file| file.entry.name).collect();
            let own = together.used().filter(|it| !others.contains(it.entry.name));
            let mut patch = job.patch(own.collect(), groups)?;
            let is_narrower = patch.old.len() < together.report.old_used.len();
            if is_narrower && patch.report.size > cost + PRICE_OF_INDEPENDENCE {
                patch = job.patch(together.used().collect(), groups)?;
            }
            self.add_patch(job.supply, patch, groups)?;
        }
        Ok(())
    }

    /// Adds `patch`, or the packs that it stands for if they are smaller.
    fn add_patch(&mut self, supply: &Supply, patch: Patch, groups: &[&Group]) -> Result<()> {
        if patch.cost() >= packs_size(groups) {
            self.add_packs(supply, groups);
            return Ok(());
        }
        // The engine proved the patch against the bytes that it read; these must be the releases'.
        let read: Vec<&Local> = files_of(groups).chain(patch.used()).collect();
        read.par_iter().try_for_each(|file| supply.check(file))?;
        let Patch { old, path, report } = patch;
        let staged = Staged::file(path)?;
        let old_file = |&place: &usize| (place as u32, short(old[place].entry.hash));
        self.recipes.push(Recipe {
            method: Method::Patch,
            object: staged.object,
            old_count: old.len() as u32,
            old: report.old_used.iter().map(old_file).collect(),
            new: files_of(groups).map(|file| listed(&file.entry)).collect(),
        });
        self.size += staged.object.size;
        self.patches.push(staged);
        for (file, cost) in files_of(groups).zip(report.costs) {
            self.add_cost(supply, &file.entry, cost, true);
        }
        Ok(())
    }
}

impl Group<'_> {
    fn fills_pack(&self) -> bool {
        self.files.iter().map(|it| it.entry.size).sum::<u64>() == self.pack.unpacked_size
    }
}

impl Gain {
    fn of(Group { pack, files }: &Group, cost: u64) -> Gain {
        let percent = cost * 100 / pack.object.size;
        match percent {
            _ if files[0].entry.size < LARGE => Gain::Much,
            NOTHING_PERCENT.. => Gain::Nothing,
            LITTLE_PERCENT.. if cost >= WORTH_SKIPPING => Gain::Little,
            _ => Gain::Much,
        }
    }
}

impl Job<'_> {
    fn patch<'a>(&self, old: Vec<&'a Local<'a>>, groups: &[&Group]) -> Result<Patch<'a>> {
        let old_inputs: Vec<Input> = old.iter().map(|file| file.input()).collect();
        let new_inputs: Vec<Input> = files_of(groups).map(Local::input).collect();
        let path = self.supply.writer.staging_path();
        let mut file = BufWriter::new(disk::step("create", &path, || File::create(&path))?);
        let report = hotwick_delta::diff_files(&old_inputs, &new_inputs, &mut file, self.progress);
        let report = report.map_err(Error::Patch)?;
        disk::step("write", &path, || file.flush())?;
        Ok(Patch { old, path, report })
    }
}

impl<'a> Patch<'a> {
    fn cost(&self) -> u64 {
        self.report.size + BYTES_PER_OLD_FILE * self.report.old_used.len() as u64
    }

    fn used(&self) -> impl Iterator<Item = &'a Local<'a>> {
        self.report.old_used.iter().map(|&place| self.old[place])
    }
}

/// For each tag, one file for each content that its players lack, in order of pack and offset.
fn fresh_by_tag<'a>(
    old: Option<&Manifest>,
    new: &'a Manifest,
) -> BTreeMap<&'a str, Vec<Entry<'a>>> {
    let old = old.into_iter().flat_map(Manifest::entries);
    let mut known: HashSet<(&Hash, &str)> = old.map(|entry| (entry.hash, entry.tag)).collect();
    let (base, tagged): (Vec<_>, Vec<_>) = new.entries().partition(|entry| entry.tag == BASE);
    let mut tags: BTreeMap<&str, Vec<Entry>> = BTreeMap::new();
    for entry in base.into_iter().chain(tagged) {
        if !known.contains(&(entry.hash, BASE)) && known.insert((entry.hash, entry.tag)) {
            tags.entry(entry.tag).or_default().push(entry);
        }
    }
    for files in tags.values_mut() {
        files.sort_unstable_by_key(|entry| (entry.pack, entry.offset, entry.size));
    }
    tags
}

fn files_of<'a, 'b>(groups: &[&'a Group<'b>]) -> impl Iterator<Item = &'a Local<'b>> {
    groups.iter().flat_map(|group| &group.files)
}

fn packs_size(groups: &[&Group]) -> u64 {
    groups.iter().map(|group| group.pack.object.size).sum()
}

fn listed(file: &Entry) -> (ShortHash, u64) {
    (short(file.hash), file.size)
}

fn batches<'a, 'b>(groups: &'a [Group<'b>], files: usize) -> Vec<Vec<&'a Group<'b>>> {
    let count = files.div_ceil(FILES_PER_PATCH).min(MOST_BATCHES);
    let (mut batches, mut before) = (vec![Vec::new(); count], 0);
    for group in groups {
        batches[before * count / files].push(group);
        before += group.files.len();
    }
    batches.retain(|batch| !batch.is_empty());
    batches
}
