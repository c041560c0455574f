//! Finds matches in a hash table whose rows hold the latest few positions each.
//!
//! It finds a little less than trees do. But a row is one cache line, and no read waits for the
//! one before, so it is several times quicker, above all over a long primer.

use super::finder::{Found, Matches};
use crate::buffers::{Window, shared};
use std::hint::black_box;

/// It cannot go back beyond the last position.
pub struct Rows {
    next: usize,
    /// By the hash of [`LONG`] bytes.
    rows: Vec<Row>,
    /// The place in each row that is written next.
    turns: Vec<u8>,
    /// One more than the latest position with each hash of [`SHORT`] bytes.
    latest: Vec<u32>,
    enough: usize,
    found: Vec<Found>,
}

/// One more than each position, above a tag of further bits from its hash.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([u32; WAYS]);

/// The most bytes in a section and its primer.
pub const MAX_SIZE: usize = (1 << (32 - TAG_BITS)) - 1;
const WAYS: usize = 16;
const TAG_BITS: u32 = 8;
const TAG: u32 = (1 << TAG_BITS) - 1;
const SHORT: u32 = 3;
const LONG: u32 = 6;
const LATEST_BITS: u32 = 14;
/// Within a match this long, its next position is taken to have no better one.
const TRUSTED: u32 = 32;
/// The positions whose rows are fetched at once.
const AHEAD: usize = 16;

impl Rows {
    pub fn new(enough: usize, size: usize) -> Rows {
        let rows = (size / (2 * WAYS)).next_power_of_two();
        Rows {
            next: 0,
            rows: vec![Row([0; _]); rows],
            turns: vec![0; rows],
            latest: vec![0; 1 << LATEST_BITS],
            enough,
            found: Vec::new(),
        }
    }

    /// A position's row, tag and place in `latest`.
    #[inline]
    fn keys(&self, window: &Window, position: usize) -> Option<(usize, u32, usize)> {
        let word = u64::from_le_bytes(*window.from(position).first_chunk::<8>()?);
        let hash =
            |bytes: u32| (word << (u64::BITS - 8 * bytes)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let (long, short) = (hash(LONG) >> 32, hash(SHORT) >> (u64::BITS - LATEST_BITS));
        let row = (long * self.rows.len() as u64) >> 32;
        Some((row as usize, long as u32 & TAG, short as usize))
    }

    #[inline]
    fn insert(&mut self, window: &Window) {
        if let Some((row, tag, short)) = self.keys(window, self.next) {
            let (link, turn) = (self.next as u32 + 1, &mut self.turns[row]);
            self.rows[row].0[usize::from(*turn) % WAYS] = link << TAG_BITS | tag;
            (*turn, self.latest[short]) = (turn.wrapping_sub(1), link);
        }
        self.next += 1;
    }

    fn search(&mut self, window: &Window, position: usize) {
        if position.is_multiple_of(AHEAD) && window.from(position).len() > 2 * AHEAD {
            let keys = (AHEAD..2 * AHEAD).filter_map(|ahead| self.keys(window, position + ahead));
            black_box(keys.fold(0, |all, (row, ..)| all ^ self.rows[row].0[0]));
        }
        let last = self.found.last().copied();
        self.found.clear();
        if let Some(Found { length, distance }) = last.filter(|it| it.length > TRUSTED) {
            let length = length - 1;
            return self.found.push(Found { length, distance });
        }
        let Some((row, tag, short)) = self.keys(window, position) else {
            return;
        };
        let here = window.from(position);
        let here = &here[..here.len().min(self.enough)];
        let newest_first = (1..=WAYS)
            .map(|age| self.rows[row].0[(usize::from(self.turns[row]) + age) % WAYS])
            .filter(|entry| entry & TAG == tag)
            .map(|entry| entry >> TAG_BITS);
        let mut longest = SHORT as usize - 1;
        for link in std::iter::once(self.latest[short]).chain(newest_first) {
            if link == 0 || window.at(link as usize - 1 + longest) != here[longest] {
                continue;
            }
            let length = shared(here, window.from(link as usize - 1));
            if length > longest {
                longest = length;
                self.found.push(Found {
                    length: length as u32,
                    distance: position as u32 - link,
                });
            }
            if longest == here.len() {
                break;
            }
        }
    }
}

impl Matches for Rows {
    fn next(&self) -> usize {
        self.next
    }

    #[inline]
    fn at(&mut self, window: &Window, position: usize) -> &[Found] {
        if position == self.next {
            self.search(window, position);
            self.insert(window);
        }
        if position + 1 == self.next {
            &self.found
        } else {
            &[]
        }
    }

    fn skip_to(&mut self, window: &Window, position: usize) {
        if self.next < position {
            self.found.clear();
        }
        while self.next < position {
            self.insert(window);
        }
    }
}
