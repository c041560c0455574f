//! Gives every file of a release a place in a pack. A file that the last release had keeps its own.

use super::channel::Stored;
use super::contents::NewVariant;
use super::{NewFile, draft, part};
use crate::error::Result;
use crate::format::{Entry, Head, Manifest, Pack};
use crate::store::{Staged, Writer};
use crate::{Hash, Progress, disk, pack};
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

pub struct Packer<'a> {
    writer: &'a Writer,
    variants: &'a [NewVariant<'a>],
    /// The contents that every variant has, if there are several. Their packs are shared.
    common: HashSet<&'a Hash>,
    /// The packs made so far, by their files.
    written: HashMap<Vec<&'a Hash>, Pack>,
}

/// One variant's packs.
#[derive(Default)]
struct Layout<'a> {
    packs: BTreeMap<u32, Pack>,
    /// The pack and offset of each content.
    places: HashMap<&'a Hash, (u32, u64)>,
    /// The files that the last release lacked.
    fresh: Vec<&'a NewFile>,
    /// The files that it had, but not in a pack that will do.
    moved: Vec<&'a NewFile>,
}

impl<'a> Packer<'a> {
    pub fn new(writer: &'a Writer, variants: &'a [NewVariant<'a>]) -> Packer<'a> {
        let several = variants.iter().filter(|_| variants.len() > 1);
        let contents = several.map(|it| it.files.iter().map(|file| &file.hash).collect());
        let common = contents.reduce(|a: HashSet<_>, b| &a & &b);
        Packer {
            writer,
            variants,
            common: common.unwrap_or_default(),
            written: HashMap::new(),
        }
    }

    /// Packs what `last` lacks or has lost, and gives each platform's manifest.
    pub fn manifests(
        &mut self,
        head: Head,
        last: Option<&Stored>,
        progress: Progress,
    ) -> Result<BTreeMap<String, Manifest>> {
        let mut manifests = BTreeMap::new();
        for (turn, variant) in (0..).zip(self.variants) {
            let last = last.and_then(|last| Some(last.variant(variant.platform)?.1));
            let mut layout = Layout::new(self.writer, &variant.files, last);
            let last_id = last.and_then(|last| last.packs.keys().next_back());
            let progress = &part(progress, turn, self.variants.len() as u64);
            self.complete(&mut layout, last_id.map_or(0, |id| id + 1), progress)?;
            let entries = variant.files.iter().map(|file| layout.entry(file));
            let manifest = draft::manifest(head, &layout.packs, entries)?;
            manifests.insert(variant.platform.to_owned(), manifest);
        }
        Ok(manifests)
    }

    fn complete(
        &mut self,
        layout: &mut Layout<'a>,
        first_id: u32,
        progress: Progress,
    ) -> Result<()> {
        (layout.fresh.par_iter()).try_for_each(|file| file.check_for_keys())?;
        // Kept apart, so that a player who lacks the fresh files downloads no others with them.
        let groups = [self.group(&layout.fresh), self.group(&layout.moved)].concat();
        let total = groups.iter().map(|files| size_of_all(files)).sum();
        let level = match total <= THOROUGH_UP_TO {
            true => THOROUGH_LEVEL,
            false => QUICK_LEVEL,
        };
        let done = AtomicU64::new(0);
        let advance = |length| progress(done.fetch_add(length, Relaxed) + length, total);
        let hashes = |files: &[&'a NewFile]| files.iter().map(|it| &it.hash).collect::<Vec<_>>();
        let packs: Vec<Pack> = (groups.par_iter().with_max_len(1))
            .map(|files| match self.written.get(&hashes(files)) {
                Some(pack) => Ok(*pack),
                None => write_pack(self.writer, files, level, &advance),
            })
            .collect::<Result<_>>()?;

        for (id, (files, pack)) in (first_id..).zip(groups.iter().zip(packs)) {
            self.written.insert(hashes(files), pack);
            layout.packs.insert(id, pack);
            let mut offset = 0;
            for file in files {
                layout.places.insert(&file.hash, (id, offset));
                offset += file.size;
            }
        }
        Ok(())
    }

    /// Small files share a pack only if the same players want them.
    fn group(&self, files: &[&'a NewFile]) -> Vec<Vec<&'a NewFile>> {
        let (mut groups, mut open) = (Vec::new(), BTreeMap::<_, (Vec<_>, u64)>::new());
        for &file in files {
            if file.size >= LARGE {
                groups.push(vec![file]);
                continue;
            }
            let players = (&file.tag, self.common.contains(&file.hash));
            let (shared, size) = open.entry(players).or_default();
            if *size + file.size > SHARED_PACK {
                groups.push(std::mem::take(shared));
                *size = 0;
            }
            shared.push(file);
            *size += file.size;
        }
        groups.extend(open.into_values().map(|(shared, _)| shared));
        groups
    }
}

impl<'a> Layout<'a> {
    /// Keeps the packs of `last` that are still good, and lists the files that need new ones.
    fn new(writer: &Writer, files: &[&'a NewFile], last: Option<&Manifest>) -> Layout<'a> {
        // A content with several tags goes with the first of them, and the base is first of all.
        let mut old: Vec<Entry> = last.into_iter().flat_map(Manifest::entries).collect();
        old.sort_by_key(|entry| std::cmp::Reverse(entry.tag));
        let mut old: HashMap<_, _> = old.into_iter().map(|entry| (entry.hash, entry)).collect();
        let (mut files, mut distinct) = (files.to_vec(), HashSet::new());
        files.sort_by_key(|&file| &file.tag);
        files.retain(|&file| distinct.insert(&file.hash));

        let mut layout = Layout::default();
        let mut survivors: BTreeMap<u32, Vec<(&NewFile, u64)>> = BTreeMap::new();
        for file in files {
            match old.remove(&file.hash) {
                None => layout.fresh.push(file),
                Some(entry) if entry.tag != file.tag && file.size < LARGE => {
                    layout.moved.push(file)
                }
                Some(entry) => {
                    (survivors.entry(entry.pack).or_default()).push((file, entry.offset))
                }
            }
        }
        let changes = layout.fresh.len() + layout.moved.len() + old.len();
        let mut moves = FREE_MOVES + MOVES_PER_CHANGE * changes;
        let packs = last.into_iter().flat_map(|last| &last.packs);
        for (&id, &pack) in packs {
            let Some(files) = survivors.remove(&id) else {
                continue;
            };
            let used: u64 = files.iter().map(|(file, _)| file.size).sum();
            let waste = pack.unpacked_size.saturating_sub(used);
            let is_wasteful = waste > used.max(MIN_WASTE) && files.len() <= moves;
            if is_wasteful || writer.has_lost(&pack.object) {
                moves = moves.saturating_sub(files.len());
                layout.moved.extend(files.iter().map(|(file, _)| *file));
            } else {
                layout.packs.insert(id, pack);
                (layout.places).extend(files.iter().map(|(file, at)| (&file.hash, (id, *at))));
            }
        }
        layout
    }

    fn entry(&self, file: &'a NewFile) -> Entry<'a> {
        let (pack, offset) = self.places[&file.hash];
        Entry {
            name: &file.name,
            hash: &file.hash,
            size: file.size,
            pack,
            offset,
            tag: &file.tag,
        }
    }
}

fn size_of_all(files: &[&NewFile]) -> u64 {
    files.iter().map(|file| file.size).sum()
}

fn write_pack(
    writer: &Writer,
    files: &[&NewFile],
    level: i32,
    advance: &dyn Fn(u64),
) -> Result<Pack> {
    let (path, unpacked_size) = (writer.staging_path(), size_of_all(files));
    let create = || pack::encoder(File::create(&path)?, unpacked_size, level);
    let mut encoder = disk::step("create", &path, create)?;
    let mut piece = Vec::new();
    for file in files {
        let mut bytes = disk::step("read", &file.path, || File::open(&file.path))?;
        let mut hasher = blake3::Hasher::new();
        while disk::step("read", &file.path, || next_piece(&mut bytes, &mut piece))? {
            if hasher.update(&piece).count() > file.size {
                break;
            }
            disk::step("write", &path, || encoder.write_all(&piece))?;
            advance(piece.len() as u64);
        }
        if (hasher.finalize().as_bytes(), hasher.count()) != (&file.hash, file.size) {
            return Err(file.changed_meanwhile());
        }
    }
    disk::step("write", &path, || encoder.finish())?;
    Ok(Pack {
        object: writer.keep(Staged::file(path)?),
        unpacked_size,
    })
}

fn next_piece(from: &mut File, piece: &mut Vec<u8>) -> io::Result<bool> {
    piece.clear();
    Ok(from.take(SHARED_PACK).read_to_end(piece)? > 0)
}
