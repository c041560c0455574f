//! Gets the files that an install lacks: by patches first, then whatever is left, whole.

use super::install::Install;
use super::plan::{Problem, packs_size};
use super::unpack::{Part, unpack};
use super::{has_hash, if_usable};
use crate::disk::{self, Scratch};
use crate::error::{At, Error, Result};
use crate::format::{Entry, Manifest, Method, Recipe, ShortHash, Step, short};
use crate::source::{CONNECTIONS, Downloads};
use crate::{Hash, Progress};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufReader};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub struct Fetch<'a> {
    install: &'a Install,
    downloads: &'a Downloads<'a>,
    scratch: &'a Scratch,
    /// The objects that are known to be good.
    here: HashMap<ShortHash, &'a Hash>,
    progress: Progress<'a>,
    done: AtomicU64,
    total: u64,
}

impl<'a> Fetch<'a> {
    pub fn new(
        install: &'a Install,
        downloads: &'a Downloads,
        scratch: &'a Scratch,
        progress: Progress<'a>,
    ) -> Fetch<'a> {
        Fetch {
            install,
            downloads,
            scratch,
            here: HashMap::new(),
            progress,
            done: AtomicU64::new(0),
            total: 0,
        }
    }

    /// Counts the installed release's files as good: those that are `trusted`, or hash right.
    pub fn trust(&mut self, installed: &'a Manifest, trusted: &dyn Fn(&Entry) -> bool) {
        self.here.reserve(installed.entries().len());
        for entry in installed.entries() {
            if trusted(&entry) || has_hash(&self.install.object(entry.hash), entry.hash) {
                self.here.insert(short(entry.hash), entry.hash);
            }
        }
    }

    /// Makes sure that the `chosen` files of `manifest` are in the install, and on disk for good.
    pub fn complete(
        mut self,
        manifest: &'a Manifest,
        chosen: impl Fn(&Entry) -> bool,
        steps: &[Step],
    ) -> Result<()> {
        let mut wanted: Vec<Entry> = (manifest.entries())
            .filter(|entry| chosen(entry) && !self.has(entry.hash))
            .collect();
        wanted.sort_unstable_by_key(|entry| (entry.pack, entry.offset, entry.size, entry.hash));
        wanted.dedup_by_key(|entry| entry.hash);
        let new: Vec<&Hash> = wanted.iter().map(|entry| entry.hash).collect();

        // An interrupted update's work is not done twice.
        for hash in &new {
            if has_hash(&self.install.object(hash), hash) {
                self.here.insert(short(hash), hash);
            }
        }
        wanted.retain(|entry| !self.has(entry.hash));
        if !steps.is_empty() {
            self.patch(manifest, &wanted, steps)?;
            wanted.retain(|entry| !self.has(entry.hash));
        }
        self.total = self.done.load(Relaxed) + packs_size(manifest, wanted.iter());
        self.take_whole(manifest, &wanted)?;
        let paths = new.iter().map(|hash| self.install.object(hash));
        disk::flush(&self.install.root, paths)
    }

    fn has(&self, hash: &Hash) -> bool {
        self.here.get(&short(hash)) == Some(&hash)
    }

    fn patch(&mut self, manifest: &Manifest, wanted: &[Entry<'a>], steps: &[Step]) -> Result<()> {
        let problem = Problem {
            manifest,
            wanted,
            is_here: &|file| self.here.contains_key(file),
            recipes: steps.iter().flat_map(|step| &step.recipes).collect(),
        };
        let plan = problem.solve();
        self.total = plan.size;
        let wanted: HashMap<_, _> = (wanted.iter().map(|it| (short(it.hash), it.hash))).collect();
        // Files of the releases between, which stay in scratch.
        let mut passing = HashSet::new();
        for (turn, recipe) in plan.recipes.into_iter().enumerate() {
            let Some(old) = self.old_files(recipe, &passing) else {
                continue;
            };
            let new: Vec<PathBuf> = (0..recipe.new.len())
                .map(|place| self.scratch.path().join(format!("{turn}-{place}")))
                .collect();
            if if_usable(self.follow(recipe, &old, &new))?.is_none() {
                continue;
            }
            for ((file, _), path) in recipe.new.iter().zip(&new) {
                match wanted.get(file) {
                    Some(hash) if has_hash(path, hash) => {
                        disk::rename(path, &self.install.object(hash))?;
                        self.here.insert(*file, hash);
                    }
                    Some(_) => {}
                    None => {
                        disk::rename(path, &self.passing_path(file))?;
                        passing.insert(*file);
                    }
                }
            }
        }
        Ok(())
    }

    /// The list of old files that a recipe reads, unless an earlier one failed to make them.
    fn old_files(&self, recipe: &Recipe, passing: &HashSet<ShortHash>) -> Option<Vec<PathBuf>> {
        let mut paths = vec![PathBuf::new(); recipe.old_count as usize];
        for (place, file) in &recipe.old {
            paths[*place as usize] = match self.here.get(file) {
                Some(hash) => self.install.object(hash),
                None => self.passing_path(passing.get(file)?),
            };
        }
        Some(paths)
    }

    fn passing_path(&self, file: &ShortHash) -> PathBuf {
        self.scratch.path().join(hex::encode(file))
    }

    fn follow(&self, recipe: &Recipe, old: &[PathBuf], new: &[PathBuf]) -> Result<()> {
        let arrived = &|length| self.arrived(length);
        if recipe.method == Method::Pack {
            let mut end = 0_u64;
            let parts = recipe.new.iter().zip(new).map(|((file, size), path)| {
                let offset = end;
                end = end.saturating_add(*size);
                Part {
                    offset,
                    size: *size,
                    hash: file,
                    path: path.clone(),
                }
            });
            return unpack(self.downloads, &recipe.object, parts, arrived);
        }
        let job = hotwick_delta::Apply {
            old,
            new,
            scratch: self.scratch.path(),
            max_size: (recipe.new.iter().map(|(_, size)| *size)).fold(0, u64::saturating_add),
            progress: &|_, _| {},
        };
        // Saved first, so that the patcher sees only bytes that the publisher signed for.
        let path = self.scratch.path().join("patch");
        self.downloads.stream(&recipe.object, arrived, |body| {
            let saved = File::create(&path).and_then(|mut file| io::copy(body, &mut file));
            saved.at("write", &path)
        })?;
        let mut patch = BufReader::new(File::open(&path).at("read", &path)?);
        hotwick_delta::apply_files(&mut patch, job).map_err(Error::Patch)
    }

    /// `wanted` is in order of pack and offset.
    fn take_whole(&self, manifest: &Manifest, wanted: &[Entry]) -> Result<()> {
        if wanted.is_empty() {
            return Ok(());
        }
        let folders: HashMap<u8, &Hash> = (wanted.iter().map(|it| (it.hash[0], it.hash))).collect();
        for hash in folders.values() {
            disk::create_parent(&self.install.object(hash))?;
        }
        let take_pack = |entries: &[Entry]| {
            let parts = entries.iter().map(|entry| Part {
                offset: entry.offset,
                size: entry.size,
                hash: entry.hash,
                path: self.install.object(entry.hash),
            });
            let pack = &manifest.packs[&entries[0].pack].object;
            unpack(self.downloads, pack, parts, &|length| self.arrived(length))
        };
        // Threads of its own, because a game's pool must not sit waiting for the network.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(CONNECTIONS)
            .build();
        let pool = pool.map_err(|error| Error::Thread(error.to_string()))?;
        let packs = wanted.chunk_by(|a, b| a.pack == b.pack);
        pool.install(|| packs.par_bridge().try_for_each(take_pack))
    }

    fn arrived(&self, length: u64) {
        let done = self.done.fetch_add(length, Relaxed) + length;
        (self.progress)(done.min(self.total), self.total);
    }
}
