//! The base as its maker has it: the old files and their unpacked streams, all in memory.

use super::find::{self, Allowance, Stream};
use super::flatten::Hint;
use crate::data::Data;
use crate::error::Result;
use crate::format::short;
use crate::format::table::{BaseFile, BaseStream, Table};
use crate::packing::Packing;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Default)]
pub struct Base {
    pub bytes: Vec<u8>,
    /// The files and then the streams, in order of address and with no gaps.
    items: Vec<Item>,
    /// By the place of an old file.
    pub hints: HashMap<usize, Hint>,
    /// The hashes of the packed streams.
    packed: HashSet<u64>,
}

/// An old file to put in the base.
pub struct Old<'a> {
    pub place: usize,
    pub data: &'a Data<'a>,
    pub size: usize,
    /// Whether a new file equals it, so that it is only a possible source for others.
    pub kept: bool,
}

struct Item {
    range: Range<usize>,
    kind: Kind,
    used: AtomicBool,
}

enum Kind {
    File { place: usize },
    Stream { start: usize, packing: Packing },
}

impl Base {
    /// Files that were kept come last, and their streams may unpack to `spare` bytes.
    pub fn load(old: &[Old], mut spare: u64) -> Result<Base> {
        const READ: usize = 32 << 20;
        let mut bytes = vec![0; old.iter().map(|file| file.size).sum()];
        let (mut rest, mut reads, mut items) = (&mut bytes[..], Vec::new(), Vec::new());
        for file in old {
            let start = items.last().map_or(0, |item: &Item| item.range.end);
            items.push(Item::new(
                start..start + file.size,
                Kind::File { place: file.place },
            ));
            let contents;
            (contents, rest) = rest.split_at_mut(file.size);
            reads.extend(
                (0..)
                    .step_by(READ)
                    .zip(contents.chunks_mut(READ))
                    .map(|read| (file.data, read)),
            );
        }
        reads
            .into_par_iter()
            .try_for_each(|(data, (offset, buffer))| data.read_at(offset, buffer))?;

        let allowance = Allowance::new();
        let search = |item: &Item, limit| {
            let mut packed = Vec::new();
            let streams = allowance.streams(&bytes[item.range.clone()], limit, &mut |stream| {
                packed.push(short(&blake3::hash(stream)));
                false
            });
            (streams, packed)
        };
        let (changed, kept) = items.split_at(old.partition_point(|file| !file.kept));
        let mut found: Vec<_> = changed
            .par_iter()
            .map(|item| search(item, u64::MAX))
            .collect();
        for item in kept {
            let (streams, packed) = search(item, spare);
            // Once there is little room, attempts that fail for lack of it are a waste of time.
            spare =
                spare.saturating_sub(find::unpacked_size(&streams).max(item.range.len() as u64));
            found.push((streams, packed));
        }

        let mut base = Base {
            bytes,
            items,
            hints: HashMap::new(),
            packed: HashSet::new(),
        };
        base.bytes.reserve_exact(
            found
                .iter()
                .map(|(streams, _)| find::unpacked_size(streams) as usize)
                .sum(),
        );
        for (index, (streams, packed)) in found.into_iter().enumerate() {
            let start = base.items[index].range.start;
            let plain = streams.first().map_or(start, |first| {
                base.bytes.len().saturating_sub(first.range.start)
            });
            base.hints.insert(
                old[index].place,
                Hint {
                    packed: start,
                    plain,
                },
            );
            base.packed.extend(packed);
            base.add(start, streams, old.len());
        }
        Ok(base)
    }

    /// The contents of each old file that is here, by its place.
    pub fn files(&self) -> HashMap<usize, &[u8]> {
        let files = self.items.iter().map_while(|item| match item.kind {
            Kind::File { place } => Some((place, &self.bytes[item.range.clone()])),
            Kind::Stream { .. } => None,
        });
        files.collect()
    }

    pub fn has_stream(&self, packed: &[u8]) -> bool {
        self.packed.contains(&short(&blake3::hash(packed)))
    }

    /// Notes that the patch reads these addresses.
    pub fn mark(&self, range: Range<usize>) {
        for item in self.overlapping(range) {
            let fresh = !item.used.swap(true, Ordering::Relaxed);
            if let (true, Kind::Stream { start, .. }) = (fresh, &item.kind) {
                self.mark(*start..*start + 1);
            }
        }
    }

    /// Lists what is marked.
    pub fn fill(&self, table: &mut Table) {
        let mut end = 0;
        for item in self
            .items
            .iter()
            .filter(|item| item.used.load(Ordering::Relaxed))
        {
            let gap = (item.range.start - std::mem::replace(&mut end, item.range.end)) as u64;
            match item.kind {
                Kind::File { place } => table.files.push(BaseFile { gap, place }),
                Kind::Stream { start, packing } => {
                    table.streams.push(BaseStream {
                        gap,
                        start: start as u64,
                        packing,
                        size: item.range.len(),
                    });
                }
            }
        }
    }

    fn overlapping(&self, range: Range<usize>) -> impl Iterator<Item = &Item> {
        let first = self
            .items
            .partition_point(|item| item.range.end <= range.start);
        self.items[first..]
            .iter()
            .take_while(move |item| item.range.start < range.end)
    }

    /// Adds the streams of the item at `address`, each followed by those within it.
    fn add(&mut self, address: usize, streams: Vec<Stream>, files: usize) {
        for Stream {
            range,
            packing,
            plain,
            inner,
        } in streams
        {
            if self.items.len() - files == Table::MAX_STREAMS {
                return;
            }
            let start = self.bytes.len();
            self.bytes.extend(plain);
            self.items.push(Item::new(
                start..self.bytes.len(),
                Kind::Stream {
                    start: address + range.start,
                    packing,
                },
            ));
            self.add(start, inner, files);
        }
    }
}

impl Item {
    fn new(range: Range<usize>, kind: Kind) -> Item {
        Item {
            range,
            kind,
            used: AtomicBool::new(false),
        }
    }
}
