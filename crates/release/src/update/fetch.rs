//! Gets the files that a shelf lacks: from other slots, then by patches, then whole.

use super::file::{self, Care};
use super::plan::{self, Finds, Plan};
use super::stock::Stock;
use super::{if_usable, parallel};
use crate::error::{Error, Result};
use crate::format::{Entry, Method, Object, Recipe, ShortHash, Step, short};
use crate::pack::Unpacker;
use crate::source::Downloads;
use crate::{Progress, disk};
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Fetch<'a> {
    pub downloads: &'a Downloads<'a>,
    pub meter: &'a Meter<'a>,
    pub scratch: &'a Path,
    pub target: &'a Stock,
    /// Whether the shelf may be read meanwhile, so that each file has to appear whole.
    pub is_live: bool,
    pub donors: &'a [Stock],
    pub care: Care,
    pub staged: AtomicU64,
}

/// Reports the bytes done and the bytes to do, one call at a time.
pub struct Meter<'a> {
    progress: Progress<'a>,
    counts: Mutex<(u64, u64)>,
}

impl<'a> Meter<'a> {
    pub fn new(progress: Progress<'a>) -> Meter<'a> {
        let counts = Mutex::default();
        Meter { progress, counts }
    }

    fn expect(&self, left: u64) {
        let (done, total) = &mut *lock(&self.counts);
        *total = done.saturating_add(left);
    }

    fn advance(&self, length: u64) {
        let (done, total) = &mut *lock(&self.counts);
        *done = (*done + length).min(*total);
        (self.progress)(*done, *total);
    }
}

impl Fetch<'_> {
    pub fn run(&self, mut wanted: Vec<Entry>, steps: &[Step]) -> Result<()> {
        self.target.make_folders(wanted.iter().copied())?;
        let mut repeats = Vec::new();
        wanted.sort_unstable_by_key(|entry| (entry.pack, entry.offset, entry.size, entry.hash));
        wanted.dedup_by(|entry, first| {
            let is_repeat = entry.hash == first.hash;
            repeats.extend(is_repeat.then_some((*first, *entry)));
            is_repeat
        });

        let finds = plan::find(self.donors, &wanted, steps, |donor, entry| {
            donor.is_built_in || file::is_right(&donor.shelf.path(entry), entry, self.care)
        });
        let mut wanted = self.take_from_donors(wanted, &finds)?;
        let plan = Plan::new(&self.target.manifest, &wanted, &finds, steps);
        self.meter.expect(plan.size);
        if !plan.recipes.is_empty() {
            let made = self.patch(&plan, &wanted, &finds)?;
            wanted.retain(|entry| !made.contains(&short(entry.hash)));
            (self.meter).expect(plan::packs_size(
                &self.target.manifest,
                wanted.iter().copied(),
            ));
        }
        let packs = wanted.chunk_by(|a, b| a.pack == b.pack);
        parallel::each(packs, |entries| self.take_whole(entries))?;

        parallel::in_batches(repeats.iter(), |(first, entry)| {
            match self.share(self.target, first, entry)? {
                true => Ok(()),
                false => Err(Error::Damaged(self.path(first).display().to_string())),
            }
        })
    }

    /// Gives back the files that no donor had.
    fn take_from_donors<'b>(
        &self,
        wanted: Vec<Entry<'b>>,
        finds: &Finds,
    ) -> Result<Vec<Entry<'b>>> {
        if finds.is_empty() {
            return Ok(wanted);
        }
        let taken = Mutex::new(HashSet::new());
        parallel::in_batches(wanted.iter(), |entry| {
            if let Some((donor, found)) = finds.get(&short(entry.hash))
                && found.hash == entry.hash
                && self.share(donor, found, entry)?
            {
                lock(&taken).insert(entry.hash);
            }
            Ok(())
        })?;
        let taken = lock(&taken);
        Ok((wanted.into_iter().filter(|it| !taken.contains(it.hash))).collect())
    }

    /// Gives `entry` the bytes of a donor's file, and says whether they were right.
    fn share(&self, donor: &Stock, found: &Entry, entry: &Entry) -> Result<bool> {
        self.downloads.cancel.check()?;
        let from = donor.shelf.path(found);
        if from == self.path(entry) {
            return Ok(true);
        }
        self.put(entry, |to| {
            Ok(
                !donor.is_built_in && file::link(&from, to).is_ok()
                    || file::copy(&from, to, entry)?,
            )
        })
    }

    /// Has `make` write a file and say whether it is right.
    fn put(&self, entry: &Entry, make: impl FnOnce(&Path) -> Result<bool>) -> Result<bool> {
        if !self.is_live {
            return make(&self.path(entry));
        }
        let staged = self.staging_path();
        let is_right = make(&staged)?;
        if is_right {
            file::move_in(&staged, &self.path(entry))?;
        }
        Ok(is_right)
    }

    /// Follows the plan's recipes, and gives the wanted files that they made.
    fn patch(&self, plan: &Plan, wanted: &[Entry], finds: &Finds) -> Result<HashSet<ShortHash>> {
        let wanted: HashMap<_, _> = wanted.iter().map(|it| (short(it.hash), it)).collect();
        // Files of the releases between stay in scratch.
        let mut made: HashMap<ShortHash, PathBuf> = HashMap::new();
        for recipe in &plan.recipes {
            let old = old_files(recipe, |file| {
                let found = || finds.get(file).map(|(donor, it)| donor.shelf.path(it));
                made.get(file).cloned().or_else(found)
            });
            let Some(old) = old else { continue };
            let new: Vec<PathBuf> = recipe.new.iter().map(|_| self.staging_path()).collect();
            if if_usable(self.follow(recipe, &old, &new))?.is_none() {
                continue;
            }
            for ((file, _), path) in recipe.new.iter().zip(new) {
                match wanted.get(file) {
                    Some(entry) if file::has_hash(&path, entry.hash) => {
                        file::seal(&path, entry.hash);
                        file::move_in(&path, &self.path(entry))?;
                        made.insert(*file, self.path(entry));
                    }
                    Some(_) => {}
                    None => _ = made.insert(*file, path),
                }
            }
        }
        Ok(made.into_keys().collect())
    }

    fn follow(&self, recipe: &Recipe, old: &[PathBuf], new: &[PathBuf]) -> Result<()> {
        if recipe.method == Method::Pack {
            return self.unpack(&recipe.object, |pack| {
                let mut offset = 0_u64;
                for ((hash, size), path) in recipe.new.iter().zip(new) {
                    if !extract(pack, offset, *size, hash, path)? {
                        return Ok(false);
                    }
                    offset = offset.saturating_add(*size);
                }
                Ok(true)
            });
        }
        // Saved first, so that the patcher sees only bytes that the publisher signed for.
        let path = self.staging_path();
        let arrived = &|length| self.meter.advance(length);
        self.downloads.stream(&recipe.object, arrived, |body| {
            disk::step("write", &path, || io::copy(body, &mut File::create(&path)?))
        })?;
        let job = hotwick_delta::Apply {
            old,
            new,
            scratch: self.scratch,
            max_size: (recipe.new.iter().map(|(_, size)| *size)).fold(0, u64::saturating_add),
            progress: &|_, _| {},
        };
        let applied = disk::step("apply", &path, || {
            let mut patch = BufReader::new(File::open(&path)?);
            Ok(hotwick_delta::apply_files(&mut patch, job))
        });
        disk::remove_file(&path)?;
        applied?.map_err(Error::Patch)
    }

    /// `entries` are of one pack, in order of offset.
    fn take_whole(&self, entries: &[Entry]) -> Result<()> {
        let object = &self.target.manifest.packs[&entries[0].pack].object;
        self.unpack(object, |pack| {
            for it in entries {
                if !self.put(it, |path| extract(pack, it.offset, it.size, it.hash, path))? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    /// Downloads a pack for `take`, which says whether what it took was right.
    fn unpack(
        &self,
        pack: &Object,
        take: impl Fn(&mut Unpacker<&mut dyn io::Read>) -> Result<bool>,
    ) -> Result<()> {
        let arrived = &|length| self.meter.advance(length);
        self.downloads.stream(pack, arrived, |body| {
            let is_right = match Unpacker::new(body as &mut dyn io::Read) {
                Ok(mut pack) => take(&mut pack)?,
                Err(_) => false,
            };
            is_right.then_some(()).ok_or_else(|| body.damaged())
        })
    }

    fn path(&self, entry: &Entry) -> PathBuf {
        self.target.shelf.path(entry)
    }

    fn staging_path(&self) -> PathBuf {
        (self.scratch).join(self.staged.fetch_add(1, Relaxed).to_string())
    }
}

fn extract(
    pack: &mut Unpacker<impl io::Read>,
    offset: u64,
    size: u64,
    hash: &[u8],
    path: &Path,
) -> Result<bool> {
    (pack.file(offset, size)).map_or(Ok(false), |bytes| file::write(path, bytes, size, hash))
}

/// The list of old files that a recipe reads, unless an earlier one failed to make them.
fn old_files(
    recipe: &Recipe,
    find: impl Fn(&ShortHash) -> Option<PathBuf>,
) -> Option<Vec<PathBuf>> {
    let mut paths = vec![PathBuf::new(); recipe.old_count as usize];
    for (place, file) in &recipe.old {
        paths[*place as usize] = find(file)?;
    }
    Some(paths)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
