//! Lines new bytes up with the base.
//!
//! The scan follows one offset into the base for as long as it pays, through scattered
//! differences such as the changed addresses in a program. At each difference it looks for an
//! exact match elsewhere, and *anchors* there if that saves more than a move costs. Afterwards each
//! anchor grows both ways over the bytes that mostly agree, and what is left over is literal.

use super::index::{Index, MAX_SAMPLES};
use crate::buffers::shared;
use crate::format::script::{RECENT, promote};
use std::ops::Range;

pub struct Matcher<'a> {
    pub base: &'a [u8],
    long: Index<32>,
    /// Left out for a base so large that its samples would be no denser than the long ones.
    short: Option<Index<8>>,
}

/// New bytes that mostly equal those `offset` further on in the base.
#[derive(Clone)]
pub struct Stretch {
    pub range: Range<usize>,
    pub offset: isize,
}

#[derive(Default)]
pub struct Alignment {
    pub stretches: Vec<Stretch>,
    /// Matches too short to copy, which show where the base is like the literals.
    pub echoes: Vec<(usize, usize)>,
}

const LONG_STRIDE: usize = 16;
const SHORT_SAMPLES: usize = 1 << 23;
const MAX_SHORT_STRIDE: usize = 48;
/// Candidates are compared this far, and only the best any further.
const GLANCE: usize = 2048;
const MIN_MATCH: usize = 8;
/// After this many bytes with no match, the scan speeds up.
const BARREN: usize = 32 << 10;
/// In growing a stretch, a byte that agrees scores one and one that differs loses this.
const MISMATCH: isize = 2;
/// A stretch ends where its score was highest, once the score has fallen this far.
const GIVE_UP: isize = 32;
/// The score for which it is worth taking up the same offset again.
const RESUME: isize = 12;

impl<'a> Matcher<'a> {
    pub fn new(base: &'a [u8]) -> Self {
        // Odd strides sample every alignment of data that is made of words.
        let stride = base.len().div_ceil(SHORT_SAMPLES) | 1;
        let (long, short) = rayon::join(
            || Index::new(base, base.len().div_ceil(MAX_SAMPLES).max(LONG_STRIDE) | 1),
            || (stride <= MAX_SHORT_STRIDE).then(|| Index::new(base, stride)),
        );
        Matcher { base, long, short }
    }

    /// `hint` is the address that the first byte most likely comes from, and `literal_bits` about
    /// what a byte costs if it is not copied.
    pub fn align(&self, new: &[u8], hint: usize, literal_bits: usize) -> Alignment {
        let pair = Pair {
            base: self.base,
            new,
            literal_bits,
        };
        let mut alignment = Alignment::default();
        let anchors = self.anchors(pair, hint as isize, &mut alignment.echoes);
        let stretches = &mut alignment.stretches;
        for (index, anchor) in anchors.iter().enumerate() {
            let end = anchors
                .get(index + 1)
                .map_or(new.len(), |next| next.range.start);
            let start = pair.grow_back(anchor, stretches);
            pair.grow_on(anchor, start, end, stretches);
        }
        alignment
    }

    /// Exact matches, in order. The first, at the hint, may be empty.
    fn anchors(&self, pair: Pair, hint: isize, echoes: &mut Vec<(usize, usize)>) -> Vec<Stretch> {
        let mut anchors = vec![Stretch {
            range: 0..0,
            offset: hint,
        }];
        let mut recent = [hint; RECENT];
        let (mut at, mut matched, mut probes) = (0, 0, 0);
        while at < pair.new.len() {
            let run = pair.run(at, recent[0], usize::MAX);
            at += run;
            if run >= MIN_MATCH {
                matched = at;
            }
            if let Some(found) = self.longest(pair, at, &recent) {
                let floor = anchors[anchors.len() - 1].range.start;
                let start = at - pair.run_back(at, found.offset, (at - floor).min(GLANCE));
                let found = Stretch {
                    range: start..found.range.end,
                    ..found
                };
                if pair.pays(&found, &recent) {
                    promote(&mut recent, found.offset);
                    (at, matched) = (found.range.end, found.range.end);
                    pair.anchor(&mut anchors, found);
                    continue;
                }
                if echoes
                    .last()
                    .is_none_or(|&(last, _)| last + MIN_MATCH <= at)
                {
                    echoes.push((at, at.wrapping_add_signed(found.offset)));
                }
            }
            // A stride's worth of probes in a row meets a sample of any long match.
            probes += 1;
            at += 1;
            if probes >= self.long.stride && at - matched > BARREN {
                (at, probes) = (
                    at + ((at - matched) / BARREN * self.long.stride).min(GLANCE),
                    0,
                );
            }
        }
        anchors
    }

    fn longest(&self, pair: Pair, at: usize, recent: &[isize; RECENT]) -> Option<Stretch> {
        let (bytes, near) = (&pair.new[at..], at.saturating_add_signed(recent[0]));
        let mut best = (0, 0, 0);
        let mut offer = |offset: isize| {
            let length = pair.run(at, offset, GLANCE);
            if length >= MIN_MATCH {
                let worth = (length * pair.literal_bits) as isize - price(offset, recent) as isize;
                if best.1 == 0 || worth > best.0 {
                    best = (worth, length, offset);
                }
            }
        };
        recent[1..].iter().for_each(|&offset| offer(offset));
        self.long.search(bytes, near, 16, |address| {
            offer(address as isize - at as isize)
        });
        if let Some(short) = &self.short {
            short.search(bytes, near, 16, |address| {
                offer(address as isize - at as isize)
            });
        }
        let (_, length, offset) = best;
        (length > 0).then(|| Stretch {
            range: at..at + pair.run(at, offset, usize::MAX),
            offset,
        })
    }
}

/// What a move to `offset` is charged, in bits. That is well above what it takes to store, because
/// a short copy also robs the literals' compressor of context, and it often finds the match itself.
fn price(offset: isize, recent: &[isize; RECENT]) -> usize {
    const MOVE: usize = 16;
    const PER_DOUBLING: usize = 6;
    match recent.contains(&offset) {
        true => MOVE,
        false => MOVE + PER_DOUBLING * (offset.abs_diff(recent[0]) + 1).ilog2() as usize,
    }
}

#[derive(Clone, Copy)]
struct Pair<'a> {
    base: &'a [u8],
    new: &'a [u8],
    literal_bits: usize,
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
    fn run(self, at: usize, offset: isize, limit: usize) -> usize {
        let (new, old) = (
            &self.new[at..],
            self.base.get(at.wrapping_add_signed(offset)..),
        );
        shared(&new[..limit.min(new.len())], old.unwrap_or_default())
    }

    fn run_back(self, end: usize, offset: isize, limit: usize) -> usize {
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
    fn pays(self, found: &Stretch, recent: &[isize; RECENT]) -> bool {
        const FULL: usize = 8;
        let (mut saved, cost) = (0, FULL * price(found.offset, recent));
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
    fn anchor(self, anchors: &mut Vec<Stretch>, mut found: Stretch) {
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
    fn grow_back(self, anchor: &Stretch, stretches: &mut Vec<Stretch>) -> usize {
        let (mut start, mut score, mut best) = (anchor.range.start, 0, 0);
        let (mut rivals, mut lowest) = (stretches.iter().rev().peekable(), 0);
        for at in (0..anchor.range.start).rev() {
            while rivals.next_if(|rival| rival.range.start > at).is_some() {}
            let rival = rivals.peek().filter(|rival| rival.range.contains(&at));
            let worth = |offset| {
                if self.agrees(at, offset) {
                    1
                } else {
                    -MISMATCH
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

    /// Adds the stretches of `start..end` that mostly agree at an anchor's offset.
    fn grow_on(self, anchor: &Stretch, mut start: usize, end: usize, stretches: &mut Vec<Stretch>) {
        let offset = anchor.offset;
        let end = end.min(self.base.len().saturating_add_signed(-offset));
        let mut at = anchor.range.end.min(end).max(start);
        let (mut score, mut best, mut best_end) = (0, 0, at);
        if at > start {
            (score, best) = (GIVE_UP, GIVE_UP);
        }
        loop {
            let run = self.run(at, offset, end.saturating_sub(at));
            (at, score) = (at + run, score + run as isize);
            if score > best {
                (best, best_end) = (score, at);
            }
            (at, score) = (at + 1, score - MISMATCH);
            if at >= end || score < (best - GIVE_UP).max(0) {
                if best >= RESUME {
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
