//! Finds matches in binary trees of earlier positions, as the LZMA SDK's `bt4` does.

use super::Setting;
use crate::buffers::{Window, shared};

#[derive(Clone, Copy)]
pub struct Found {
    pub length: u32,
    pub distance: u32,
}

pub trait Matches {
    /// The first position that was neither asked for nor skipped.
    fn next(&self) -> usize;
    /// The matches at `position`, each longer than the one before. A skipped position has none.
    fn at(&mut self, window: &Window, position: usize) -> &[Found];
    fn skip_to(&mut self, window: &Window, position: usize);
}

pub struct Finder {
    next: usize,
    /// The latest position with each hash of two, three and four bytes.
    latest: [Vec<u32>; 3],
    /// Each position's lesser and greater subtree. Positions count from `span`, so zero is too far.
    children: Vec<u32>,
    span: usize,
    /// Where `next` is in `children`, which is a ring.
    ring: usize,
    enough: usize,
    /// The most nodes that one position visits.
    depth: usize,
    /// What was found at the latest positions, since a correction makes the parser go back.
    found: Vec<Vec<Found>>,
}

/// More than the parser ever looks ahead.
const REMEMBERED: usize = 8192;

const HASHED: usize = 4;

/// The table of CRC-32, which the SDK borrows to scatter bytes.
const SCATTER: [u32; 256] = {
    let mut table = [0; 256];
    let mut step = 0;
    while step < 256 * 8 {
        let value = if step % 8 == 0 {
            step as u32 / 8
        } else {
            table[step / 8]
        };
        table[step / 8] = (value >> 1) ^ ((value & 1) * 0xedb8_8320);
        step += 1;
    }
    table
};

impl Matches for Finder {
    fn next(&self) -> usize {
        self.next
    }

    #[inline]
    fn at(&mut self, window: &Window, position: usize) -> &[Found] {
        if position == self.next {
            self.insert::<true>(window);
        }
        &self.found[position % REMEMBERED]
    }

    fn skip_to(&mut self, window: &Window, position: usize) {
        while self.next < position {
            self.insert::<false>(window);
        }
    }
}

impl Finder {
    pub fn new(dictionary: usize, Setting { enough, depth, .. }: Setting, size: usize) -> Finder {
        let hashes = (dictionary.next_power_of_two() / 2).max(1 << 16);
        Finder {
            next: 0,
            latest: [vec![0; 1 << 10], vec![0; 1 << 16], vec![0; hashes]],
            children: vec![0; 2 * (dictionary.min(size) + 1)],
            span: dictionary + 1,
            ring: 0,
            enough,
            depth,
            found: vec![Vec::new(); REMEMBERED],
        }
    }

    fn insert<const SEARCH: bool>(&mut self, window: &Window) {
        let (position, ring, span) = (self.next, self.ring, self.span);
        self.next += 1;
        self.ring = if ring + 1 == span { 0 } else { ring + 1 };
        let found = &mut self.found[position % REMEMBERED];
        found.clear();
        let limit = self.enough.min(window.size - position);
        if limit < HASHED {
            return;
        }
        let here = &window.from(position)[..limit];
        let two = SCATTER[usize::from(here[0])] ^ u32::from(here[1]);
        let three = two ^ u32::from(here[2]) << 8;
        let four = three ^ SCATTER[usize::from(here[3])] << 5;
        let stamp = (position + span) as u32;
        let [near, middle, mut distance] =
            [(0, two), (1, three), (2, four)].map(|(table, hash)| {
                let table = &mut self.latest[table];
                let slot = hash as usize & (table.len() - 1);
                (stamp - std::mem::replace(&mut table[slot], stamp)) as usize
            });

        let mut longest = HASHED - 1;
        if SEARCH {
            let usable =
                |distance: usize| distance < span && window.at(position - distance) == here[0];
            if usable(near) {
                found.push(Found {
                    length: 2,
                    distance: near as u32 - 1,
                });
            }
            if middle != near && usable(middle) {
                found.push(Found {
                    length: 3,
                    distance: middle as u32 - 1,
                });
            }
            if let Some(last) = found.last_mut() {
                last.length = window.matching(position, last.distance as usize + 1, limit) as u32;
                longest = longest.max(last.length as usize);
            }
        }

        // The new position becomes the root. Walking down the old tree splits it in two.
        let children = &mut self.children[..];
        let (mut lesser, mut greater) = (2 * ring, 2 * ring + 1);
        let (mut lesser_shares, mut greater_shares) = (0, 0);
        for _ in 0..self.depth {
            if distance >= span {
                break;
            }
            let node = 2 * if distance > ring {
                ring + span - distance
            } else {
                ring - distance
            };
            let there = &window.from(position - distance)[..limit];
            let mut length = lesser_shares.min(greater_shares);
            if there[length] == here[length] {
                length += shared(&here[length..], &there[length..]);
                if SEARCH && length > longest {
                    longest = length;
                    found.push(Found {
                        length: length as u32,
                        distance: distance as u32 - 1,
                    });
                }
                if length == limit {
                    children[lesser] = children[node];
                    children[greater] = children[node + 1];
                    return;
                }
            }
            let below = if there[length] < here[length] {
                children[lesser] = stamp - distance as u32;
                (lesser, lesser_shares) = (node + 1, length);
                lesser
            } else {
                children[greater] = stamp - distance as u32;
                (greater, greater_shares) = (node, length);
                greater
            };
            distance = (stamp - children[below]) as usize;
        }
        children[lesser] = 0;
        children[greater] = 0;
    }
}
