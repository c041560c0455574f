//! Decides which new files have to be built, and which old ones to build them from.

use super::base::Old;
use super::{Named, find};
use crate::data::{Data, Identity};
use crate::error::Result;
use crate::format::table::Origin;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};

pub struct Plan {
    pub old: Vec<Identity>,
    pub new: Vec<Identity>,
    pub origins: Vec<Origin>,
}

/// A new file, or a slice of a large one, that is read and matched at once.
pub struct Part {
    pub file: usize,
    pub offset: u64,
    pub size: usize,
    pub last: bool,
}

/// A larger file is read in parts, which are cut between its containers.
const MAX_WHOLE: usize = 64 << 20;
/// Small enough that allocators reuse the memory and do not map it afresh.
const PART: usize = 24 << 20;

impl Plan {
    pub fn new(old: &[Named], new: &[Named]) -> Result<Plan> {
        let identify = |files: &[Named]| {
            files
                .par_iter()
                .map(|file| file.data.identity())
                .collect::<Result<Vec<_>>>()
        };
        let (old, new) = rayon::join(|| identify(old), || identify(new));
        let (old, new) = (old?, new?);
        let places = old.iter().enumerate().rev();
        let mut known: HashMap<_, _> = places
            .map(|(place, file)| (*file, Origin::Old(place)))
            .collect();
        let (mut origins, mut next) = (Vec::new(), 0);
        for (place, file) in new.iter().enumerate() {
            // Of equal old files, the next in order is the cheapest to name.
            let origin = if old.get(next) == Some(file) {
                Some(Origin::Old(next))
            } else {
                known.get(file).copied()
            };
            match origin {
                Some(Origin::Old(old)) => next = old + 1,
                Some(_) => (),
                None => drop(known.insert(*file, Origin::Twin(place))),
            }
            origins.push(origin.unwrap_or(Origin::Built));
        }
        Ok(Plan { old, new, origins })
    }

    pub fn built_size(&self) -> u64 {
        self.built().map(|place| self.new[place].size).sum()
    }

    /// The room in the base for unchanged files, and again for their streams. They help only when
    /// data is duplicated, so a small change to a large release does not index all of it.
    pub fn spare(&self) -> u64 {
        const LEAST: u64 = 16 << 20;
        LEAST.max(2 * self.built_size())
    }

    /// The old files that changed or went, then as many others as there is room for.
    pub fn base<'a>(&self, old: &'a [Named<'a>], new: &[Named]) -> Vec<Old<'a>> {
        let (survivors, mut seen): (HashSet<_>, HashSet<_>) =
            (self.new.iter().collect(), HashSet::new());
        let distinct = self
            .old
            .iter()
            .enumerate()
            .filter(|&(_, file)| file.size > 0 && seen.insert(file));
        let mut files: Vec<_> = distinct
            .map(|(place, file)| Old {
                place,
                data: &old[place].data,
                size: file.size as usize,
                kept: survivors.contains(file),
            })
            .collect();
        let busy: HashSet<_> = self.built().map(|place| kind_of(new[place].name)).collect();
        files.sort_by_key(|file| {
            (
                file.kept,
                file.kept && !busy.contains(&kind_of(old[file.place].name)),
            )
        });
        let mut room = self.spare();
        files.retain(|file| {
            !file.kept
                || room
                    .checked_sub(file.size as u64)
                    .inspect(|left| room = *left)
                    .is_some()
        });
        files
    }

    pub fn parts(&self, new: &[Named]) -> Result<Vec<Part>> {
        let (mut parts, mut window) = (Vec::new(), Vec::new());
        for file in self.built() {
            let (whole, mut offset) = (self.new[file].size, 0);
            loop {
                let rest = (whole - offset) as usize;
                let size = match whole <= MAX_WHOLE as u64 || rest <= PART {
                    true => rest,
                    false => part_size(&new[file].data, offset, rest, &mut window)?,
                };
                let last = size == rest;
                parts.push(Part {
                    file,
                    offset,
                    size,
                    last,
                });
                offset += size as u64;
                if last {
                    break;
                }
            }
        }
        Ok(parts)
    }

    fn built(&self) -> impl Iterator<Item = usize> {
        (0..self.new.len()).filter(|&place| self.origins[place] == Origin::Built)
    }
}

/// For each new file, what `about` says of the old file with its name, or its name but for a hash.
pub fn namesakes<T: Copy>(
    old: &[Named],
    new: &[Named],
    about: impl Fn(usize) -> Option<T>,
) -> Vec<Option<T>> {
    let mut by_name = HashMap::new();
    for (place, file) in old.iter().enumerate() {
        if let Some(found) = about(place) {
            by_name.insert(file.name.to_owned(), found);
            by_name.entry(without_hashes(file.name)).or_insert(found);
        }
    }
    let find = |name| {
        by_name
            .get(name)
            .or_else(|| by_name.get(&without_hashes(name)))
            .copied()
    };
    new.iter().map(|file| find(file.name)).collect()
}

/// The size of the part at `offset`, from where the file has `rest` bytes.
fn part_size(file: &Data, offset: u64, rest: usize, window: &mut Vec<u8>) -> Result<usize> {
    let mut wanted = PART + find::MAX_HEADER;
    loop {
        window.resize(wanted.min(rest), 0);
        file.read_at(offset, window)?;
        match find::clear_cut(window, PART, rest) {
            Ok(size) => return Ok(size),
            Err(needed) => wanted = needed.max(2 * window.len()),
        }
    }
}

fn without_hashes(name: &str) -> String {
    const MIN_HASH: usize = 8;
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    words
        .filter(|word| word.len() < MIN_HASH || !word.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .collect()
}

/// A name's folder and extension.
fn kind_of(name: &str) -> (&str, &str) {
    let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
    (
        folder,
        file.rsplit_once('.').map_or("", |(_, extension)| extension),
    )
}
