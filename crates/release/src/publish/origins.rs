//! Chooses the old files that fresh ones may have come from.
//!
//! The delta engine holds old files in memory and indexes them, so it cannot be given a whole
//! release for each small edit. It always gets the files that changed or went. When a patch is
//! still large it also gets those unchanged files that are likely to help.

use super::likeness::Landmarks;
use super::supply::{Local, Supply};
use crate::Hash;
use crate::error::Result;
use crate::format::{BASE, Entry, Manifest};
use std::collections::HashSet;

/// A small edit beside a vast removal searches only this much of what was removed, or so many
/// bytes for each fresh one.
const REMOVED_BYTES: u64 = 256 << 20;
const REMOVED_PER_FRESH_BYTE: u64 = 4;
/// The unchanged bytes that are skimmed for each byte which that might save, and the bounds on
/// them. Those that have to come out of the store get only the lower.
const SKIMMED_PER_BYTE: u64 = 16 << 10;
const SKIMMED_LEAST: u64 = 64 << 20;
const SKIMMED_MOST: u64 = 1 << 30;
/// The most bytes that are chosen by skimming, and again for their size.
const CHOSEN_BYTES: u64 = 256 << 20;
const NEAREST_IN_SIZE: usize = 4;
/// Skimming cannot see into compressed files, so this many more bytes go in on the chance, or two
/// for each fresh byte, as in `diff`. Indexing them is slow, so a small saving is worth fewer.
const UNSEEN_BYTES: u64 = 16 << 20;
const UNSEEN_PER_BYTE: u64 = 256;

/// What a player on the old release is sure to have, if they want one tag of the new.
pub struct Origins<'a> {
    supply: &'a Supply<'a>,
    old: &'a Manifest,
    /// The files that were edited or removed, in order of name.
    pub replaced: Vec<Local<'a>>,
    unchanged: Vec<Entry<'a>>,
}

impl<'a> Origins<'a> {
    pub fn new(
        supply: &'a Supply,
        [old, new]: [&'a Manifest; 2],
        tag: &str,
        fresh: &[Entry],
    ) -> Result<Origins<'a>> {
        let kept: HashSet<&Hash> = new.entries().map(|entry| entry.hash).collect();
        let edited: HashSet<&str> = fresh.iter().map(|entry| entry.name).collect();
        let fresh_bytes: u64 = fresh.iter().map(|entry| entry.size).sum();
        let mut room = REMOVED_BYTES.max(fresh_bytes * REMOVED_PER_FRESH_BYTE);
        let (mut replaced, mut unchanged) = (Vec::new(), Vec::new());
        for entry in old.entries().filter(|it| it.tag == BASE || it.tag == tag) {
            let is_kept = kept.contains(entry.hash);
            if edited.contains(entry.name) || !is_kept && take(&mut room, &entry) {
                replaced.push(entry);
            } else if is_kept && entry.size > 0 {
                unchanged.push(entry);
            }
        }
        let mut distinct = HashSet::new();
        replaced.retain(|entry| distinct.insert(entry.hash));
        unchanged.retain(|entry| distinct.insert(entry.hash));
        Ok(Origins {
            supply,
            old,
            replaced: supply.get(old, &replaced)?,
            unchanged,
        })
    }

    /// The unchanged files that `fresh` may have data from. They would otherwise cost `cost`.
    pub fn unchanged(&self, fresh: &[&Local], cost: u64) -> Result<Vec<Local<'a>>> {
        let kinds: HashSet<_> = fresh.iter().map(|it| kind_of(it.entry.name)).collect();
        let mut likely = self.unchanged.clone();
        likely.sort_by_key(|entry| !kinds.contains(&kind_of(entry.name)));
        let fresh_bytes: u64 = fresh.iter().map(|it| it.entry.size).sum();

        let mut room = (UNSEEN_BYTES.max(2 * fresh_bytes)).min(cost * UNSEEN_PER_BYTE);
        let (mut chosen, mut rest): (Vec<Entry>, Vec<Entry>) =
            likely.iter().partition(|entry| take(&mut room, entry));
        if !rest.is_empty() {
            chosen.extend(self.nearest_in_size(fresh, &rest));
            let mut room = match self.supply.is_own(&rest[0]) {
                true => (cost * SKIMMED_PER_BYTE).clamp(SKIMMED_LEAST, SKIMMED_MOST),
                false => SKIMMED_LEAST,
            };
            rest.retain(|entry| take(&mut room, entry));
            let skimmed = self.supply.get(self.old, &rest)?;
            let mut room = CHOSEN_BYTES;
            let sharing = Landmarks::of(fresh)?.sharing(&skimmed)?.into_iter();
            chosen.extend(sharing.map(|it| it.entry).filter(|it| take(&mut room, it)));
        }
        chosen.sort_by_key(|entry| entry.name);
        chosen.dedup();
        self.supply.get(self.old, &chosen)
    }

    /// A file with a new name may be an edited copy that was compressed afresh.
    fn nearest_in_size(&self, fresh: &[&Local], others: &[Entry<'a>]) -> Vec<Entry<'a>> {
        let mut others = others.to_vec();
        others.sort_by_key(|entry| entry.size);
        let (mut found, mut taken, mut room) = (Vec::new(), HashSet::new(), CHOSEN_BYTES);
        for new in fresh.iter().map(|file| &file.entry) {
            if self.old.find(new.name).is_some() {
                continue;
            }
            let middle = others.partition_point(|entry| entry.size < new.size);
            let start = middle.saturating_sub(NEAREST_IN_SIZE / 2);
            for entry in others.iter().skip(start).take(NEAREST_IN_SIZE) {
                let alike = entry.size / 2 <= new.size && new.size / 2 <= entry.size;
                if alike && taken.insert(entry.hash) && take(&mut room, entry) {
                    found.push(*entry);
                }
            }
        }
        found
    }
}

/// Takes a file's size out of `room`, if it fits.
fn take(room: &mut u64, entry: &Entry) -> bool {
    let left = room.checked_sub(entry.size);
    *room = left.unwrap_or(*room);
    left.is_some()
}

/// A name's folder and extension.
fn kind_of(name: &str) -> (Option<&str>, Option<&str>) {
    let folder = name.rsplit_once('/').map(|(folder, _)| folder);
    (folder, name.rsplit_once('.').map(|(_, ending)| ending))
}
