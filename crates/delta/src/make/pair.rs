//! Compares new bytes with the base at given offsets: what a match is worth, and how far it grows.

use super::index::Index;
use crate::buffers::shared;
use crate::format::script::RECENT;
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub base: &'a [u8],
    pub new: &'a [u8],
    pub literal_bits: usize,
    pub style: Style,
    pub short: Option<&'a Index<8>>,
}

/// How ready an alignment is to copy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Leaves short and patchy matches to the literals' compressor, which suits most edits.
    Wary,
    /// Takes whatever pays for its move, which suits reordered lines and edited records.
    Keen,
    /// Keen, and misses fewer of the shortest matches.
    Minute,
}

/// New bytes that mostly equal those `offset` further on in the base.
#[derive(Clone)]
pub struct Stretch {
    pub range: Range<usize>,
    pub offset: isize,
}

/// Candidates are compared this far, and only the best any further.
pub const GLANCE: usize = 2048;
/// In growing a stretch, a byte that agrees scores this.
const AGREEMENT: isize = 2;
/// A stretch ends where its score was highest, once the score has fallen this far.
const GIVE_UP: isize = 32 * AGREEMENT;
/// The score for which it is worth taking up the same offset again.
const RESUME: isize = 12 * AGREEMENT;

impl Style {
    /// What a move to `offset` is charged, in bits. A wary charge is well above what it takes to
    /// store, because a short copy also robs the literals' compressor of context, and that often
    /// finds the match itself.
    #[inline]
    pub fn price(self, offset: isize, recent: &[isize; RECENT]) -> usize {
        const MOVE: usize = 16;
        let per_doubling = if self == Style::Wary { 6 } else { 1 };
        match recent.contains(&offset) {
            true => MOVE,
            false => MOVE + per_doubling * (offset.abs_diff(recent[0]) + 1).ilog2() as usize,
        }
    }

    /// The score that growing has to gain. A keen one passes over differences so lightly that it
    /// would otherwise take a few bytes that agree by chance.
    fn opening(self) -> isize {
        match self {
            Style::Wary => 0,
            Style::Keen | Style::Minute => 16 * AGREEMENT,
        }
    }

    /// What a byte that differs takes from a stretch's score.
    fn mismatch(self) -> isize {
        match self {
            Style::Wary => 2 * AGREEMENT,
            Style::Keen | Style::Minute => AGREEMENT / 2,
        }
    }
}

impl Pair<'_> {
    #[inline]
    fn old(self, at: usize, offset: isize) -> Option<u8> {
        self.base.get(at.wrapping_add_signed(offset)).copied()
    }

    #[inline]
    fn agrees(self, at: usize, offset: isize) -> bool {
        self.old(at, offset) == Some(self.new[at])
    }

    #[inline]
    pub fn run(self, at: usize, offset: isize, limit: usize) -> usize {
        let (new, old) = (
            &self.new[at..],
            self.base.get(at.wrapping_add_signed(offset)..),
        );
        shared(&new[..limit.min(new.len())], old.unwrap_or_default())
    }

    pub fn run_back(self, end: usize, offset: isize, limit: usize) -> usize {
        (end - limit..end)
            .rev()
            .take_while(|&at| self.agrees(at, offset))
            .count()
    }

    fn differences(self, range: Range<usize>, offset: isize) -> usize {
        range.filter(|&at| !self.agrees(at, offset)).count()
    }

    /// Whether `found` saves more than it costs. A byte that repeats a neighbour saves little,
    /// since it would compress to almost nothing as a literal.
    pub fn pays(self, found: &Stretch, recent: &[isize; RECENT]) -> bool {
        const FULL: usize = 8;
        if self.style != Style::Wary {
            let cost = self.style.price(found.offset, recent);
            let mut differences = found
                .range
                .clone()
                .filter(|&at| !self.agrees(at, recent[0]));
            return found.range.len() * self.literal_bits > cost
                && differences.nth(cost / FULL).is_some();
        }
        let (mut saved, cost) = (0, FULL * self.style.price(found.offset, recent));
        found
            .range
            .clone()
            .filter(|&at| !self.agrees(at, recent[0]))
            .any(|at| {
                let dull = at >= 4
                    && (self.new[at] == self.new[at - 1] || self.new[at] == self.new[at - 4]);
                saved += self.literal_bits * if dull { 1 } else { FULL };
                saved > cost
            })
    }

    /// Adds an anchor, in place of any before it that its own offset would cover as well.
    pub fn anchor(self, anchors: &mut Vec<Stretch>, mut found: Stretch) {
        const SLACK: usize = 1;
        while let [_, .., last] = &anchors[..] {
            let between = last.range.start..found.range.start;
            let covered = between.len() <= GLANCE
                && self.old(between.start, found.offset).is_some()
                && self.differences(between.clone(), found.offset) <= SLACK;
            if !covered {
                break;
            }
            found.range.start = between.start;
            anchors.pop();
        }
        anchors.push(found);
    }

    /// Where an anchor's stretch should start. Earlier stretches give way where it is the better.
    pub fn grow_back(self, anchor: &Stretch, stretches: &mut Vec<Stretch>) -> usize {
        let (mut start, mut score, mut best) = (anchor.range.start, 0, self.style.opening());
        let (mut rivals, mut lowest) = (stretches.iter().rev().peekable(), 0);
        for at in (0..anchor.range.start).rev() {
            while rivals.next_if(|rival| rival.range.start > at).is_some() {}
            let rival = rivals.peek().filter(|rival| rival.range.contains(&at));
            let worth = |offset| {
                if self.agrees(at, offset) {
                    AGREEMENT
                } else {
                    -self.style.mismatch()
                }
            };
            score += worth(anchor.offset) - rival.map_or(0, |rival| worth(rival.offset));
            lowest = if score > best { 0 } else { lowest + 1 };
            if self.old(at, anchor.offset).is_none() || score < best - GIVE_UP || lowest > GLANCE {
                break;
            }
            if score > best {
                (start, best) = (at, score);
            }
        }
        while stretches.pop_if(|last| last.range.start >= start).is_some() {}
        if let Some(last) = stretches.last_mut() {
            last.range.end = last.range.end.min(start);
        }
        start
    }

    /// Where two stretches could meet at the end of a line instead, makes them.
    pub fn meet_at_line(self, stretches: &mut [Stretch]) {
        let [first, second] = stretches else { return };
        let at = first.range.end;
        if self.new[..at].ends_with(b"\n") || second.range.end <= at {
            return;
        }
        let room = (second.range.end - at - 1).min(GLANCE);
        let common = &self.new[at..][..self.run(at, first.offset, room)];
        if let Some(line) = memchr::memchr(b'\n', common) {
            first.range.end += line + 1;
            second.range.start = second.range.start.max(first.range.end);
        }
    }

    /// Adds the stretches of `start..end` that mostly agree at an anchor's offset.
    pub fn grow_on(
        self,
        anchor: &Stretch,
        mut start: usize,
        end: usize,
        stretches: &mut Vec<Stretch>,
    ) {
        let offset = anchor.offset;
        let end = end.min(self.base.len().saturating_add_signed(-offset));
        let mut at = anchor.range.end.min(end).max(start);
        let (mut score, mut best, mut best_end) = (0, 0, at);
        if at > start {
            (score, best) = (GIVE_UP, GIVE_UP + self.style.opening());
        }
        loop {
            let run = self.run(at, offset, end.saturating_sub(at));
            (at, score) = (at + run, score + AGREEMENT * run as isize);
            if score > best {
                (best, best_end) = (score, at);
            }
            (at, score) = (at + 1, score - self.style.mismatch());
            if at >= end || score < (best - GIVE_UP).max(0) {
                if best >= RESUME + self.style.opening() {
                    stretches.push(Stretch {
                        range: start..best_end,
                        offset,
                    });
                }
                if at >= end {
                    return;
                }
                (start, score, best) = (at, 0, 0);
            }
        }
    }
}
