//! Gives every file of a release a place in a pack. A file that the last release had keeps its own.

use super::NewFile;
use super::store::Store;
use crate::error::{At, Error, Result};
use crate::format::{Entry, Manifest, Pack};
use crate::{Hash, Progress, pack};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A file this large has a pack to itself, so that fetching it fetches nothing else.
pub const LARGE: u64 = 32 << 10;
/// The most that small files put in one pack: few requests, yet little waste in fetching one file.
const SHARED_PACK: u64 = 256 << 10;

/// Up to this many bytes in a publish are worth zstd's slowest level.
const THOROUGH_UP_TO: u64 = 8 << 20;
const THOROUGH_LEVEL: i32 = 19;
pub const QUICK_LEVEL: i32 = 9;

/// A pack is not worth replacing to spare new installs fewer unused bytes than this.
const MIN_WASTE: u64 = 8 << 10;
/// Each file that moves adds to the manifest's patch, so a release moves only this many, and
/// `MOVES_PER_CHANGE` more for each file that changes anyway.
const FREE_MOVES: usize = 32;
const MOVES_PER_CHANGE: usize = 4;

pub struct Layout<'a> {
    pub packs: BTreeMap<u32, Pack>,
    /// The packs of the files that the last release lacked.
    pub fresh: Vec<FreshPack<'a>>,
    /// The pack and offset of each content.
    places: HashMap<&'a Hash, (u32, u64)>,
}

pub struct FreshPack<'a> {
    pub pack: Pack,
    pub files: Vec<&'a NewFile>,
}

impl<'a> Layout<'a> {
    /// Packs `fresh`, the distinct files that `last` lacks, and those left in mostly unused packs.
    pub fn write(
        store: &Store,
        files: &'a [NewFile],
        fresh: &[&'a NewFile],
        last: Option<&'a Manifest>,
        progress: Progress,
    ) -> Result<Layout<'a>> {
        let (mut packs, mut places, mut moved) = (BTreeMap::new(), HashMap::new(), Vec::new());
        let mut first_id = 0;
        if let Some(last) = last {
            let mut old: HashMap<_, _> = last.entries().map(|entry| (entry.hash, entry)).collect();
            let mut survivors: BTreeMap<u32, Vec<(&NewFile, u64)>> = BTreeMap::new();
            for file in files {
                if let Some(entry) = old.remove(&file.hash) {
                    let pack = survivors.entry(entry.pack).or_default();
                    pack.push((file, entry.offset));
                }
            }
            let mut moves = FREE_MOVES + MOVES_PER_CHANGE * (fresh.len() + old.len());
            for (id, files) in survivors {
                let pack = last.packs[&id];
                let used: u64 = files.iter().map(|(file, _)| file.size).sum();
                let waste = pack.unpacked_size.saturating_sub(used);
                if waste > used.max(MIN_WASTE) && files.len() <= moves {
                    moves -= files.len();
                    moved.extend(files.iter().map(|(file, _)| *file));
                } else {
                    packs.insert(id, pack);
                    places.extend(files.iter().map(|(file, at)| (&file.hash, (id, *at))));
                }
            }
            first_id = last.packs.last_key_value().map_or(0, |(id, _)| id + 1);
        }

        // Kept apart, so that a player who lacks the fresh files downloads no others with them.
        let mut groups = group(fresh);
        let fresh_count = groups.len();
        groups.extend(group(&moved));
        let total = groups.iter().map(|files| size_of_all(files)).sum();
        let level = match total <= THOROUGH_UP_TO {
            true => THOROUGH_LEVEL,
            false => QUICK_LEVEL,
        };
        let done = AtomicU64::new(0);
        let advance = |length| progress(done.fetch_add(length, Relaxed) + length, total);
        let mut written: Vec<FreshPack> = (groups.into_par_iter().with_max_len(1))
            .map(|files| write_pack(store, files, level, &advance))
            .collect::<Result<_>>()?;

        for (id, FreshPack { pack, files }) in (first_id..).zip(&written) {
            packs.insert(id, *pack);
            let mut offset = 0;
            for file in files {
                places.insert(&file.hash, (id, offset));
                offset += file.size;
            }
        }
        written.truncate(fresh_count);
        Ok(Layout {
            packs,
            fresh: written,
            places,
        })
    }

    pub fn entry(&self, file: &'a NewFile) -> Entry<'a> {
        let (pack, offset) = self.places[&file.hash];
        Entry {
            name: &file.name,
            hash: &file.hash,
            size: file.size,
            pack,
            offset,
        }
    }
}

/// One file for each content that `last` lacks, in order of name.
pub fn fresh_files<'a>(files: &'a [NewFile], last: Option<&Manifest>) -> Vec<&'a NewFile> {
    let old = last.into_iter().flat_map(Manifest::entries);
    let mut known: HashSet<&Hash> = old.map(|entry| entry.hash).collect();
    (files.iter().filter(|file| known.insert(&file.hash))).collect()
}

fn size_of_all(files: &[&NewFile]) -> u64 {
    files.iter().map(|file| file.size).sum()
}

fn group<'a>(files: &[&'a NewFile]) -> Vec<Vec<&'a NewFile>> {
    let (mut groups, mut shared, mut shared_size) = (Vec::new(), Vec::new(), 0);
    for &file in files {
        if file.size >= LARGE {
            groups.push(vec![file]);
            continue;
        }
        if shared_size + file.size > SHARED_PACK {
            groups.push(std::mem::take(&mut shared));
            shared_size = 0;
        }
        shared.push(file);
        shared_size += file.size;
    }
    groups.extend((!shared.is_empty()).then_some(shared));
    groups
}

fn write_pack<'a>(
    store: &Store,
    files: Vec<&'a NewFile>,
    level: i32,
    advance: &dyn Fn(u64),
) -> Result<FreshPack<'a>> {
    let (staged, unpacked_size) = (store.staging_path(), size_of_all(&files));
    let encoder = File::create(&staged).and_then(|to| pack::encoder(to, unpacked_size, level));
    let mut encoder = encoder.at("create", &staged)?;
    let mut piece = Vec::new();
    for file in &files {
        let mut bytes = File::open(&file.path).at("read", &file.path)?;
        let mut hasher = blake3::Hasher::new();
        while next_piece(&mut bytes, &mut piece).at("read", &file.path)? {
            if hasher.update(&piece).count() > file.size {
                break;
            }
            encoder.write_all(&piece).at("write", &staged)?;
            advance(piece.len() as u64);
        }
        if (hasher.finalize().as_bytes(), hasher.count()) != (&file.hash, file.size) {
            return Err(changed_meanwhile(file));
        }
    }
    encoder.finish().at("write", &staged)?;
    let pack = Pack {
        object: store.add_file(&staged)?,
        unpacked_size,
    };
    Ok(FreshPack { pack, files })
}

pub fn changed_meanwhile(file: &NewFile) -> Error {
    let why = "it changed while it was being published; publish again";
    Error::refused(&file.source, why)
}

fn next_piece(from: &mut File, piece: &mut Vec<u8>) -> io::Result<bool> {
    piece.clear();
    Ok(from.take(SHARED_PACK).read_to_end(piece)? > 0)
}
