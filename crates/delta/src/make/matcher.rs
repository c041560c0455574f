//! Lines new bytes up with the base.
//!
//! The scan follows one offset into the base for as long as it pays, through scattered
//! differences such as the changed addresses in a program. At each difference it looks for an
//! exact match elsewhere, and *anchors* there if that saves more than a move costs. Afterwards each
//! anchor grows both ways over the bytes that mostly agree, and what is left over is literal.

use super::index::{Index, MAX_SAMPLES};
use super::pair::{GLANCE, Pair, Stretch, Style};
use crate::format::script::{RECENT, promote};
use std::cell::Cell;
use std::sync::OnceLock;

pub struct Matcher<'a> {
    pub base: &'a [u8],
    long: Index<32>,
    /// Left out for a base so large that its samples would be no denser than the long ones.
    short: Option<Index<8>>,
    /// Takes the place of `short` for [`Style::Minute`], and is made only if that is asked for.
    dense: OnceLock<Option<Index<8>>>,
}

#[derive(Default)]
pub struct Alignment {
    pub stretches: Vec<Stretch>,
    /// Matches too short to copy, which show where the base is like the literals.
    pub echoes: Vec<Stretch>,
}

const LONG_STRIDE: usize = 16;
/// A short index has at most the first count of samples if [`SHORT_STRIDE`] allows it, and at most
/// the second in any case.
const SHORT_SAMPLES: [usize; 2] = [1 << 20, 1 << 23];
/// This finds every match of 12 bytes.
const SHORT_STRIDE: usize = 5;
const DENSE_SAMPLES: usize = 1 << 24;
const MAX_SHORT_STRIDE: usize = 48;
const MIN_MATCH: usize = 8;
/// The most places from an index that one search compares.
const CANDIDATES: usize = 16;
/// The positions that the indexes are read ahead for.
const WARMED: usize = 16;
/// After this many bytes with no match, the scan speeds up.
const BARREN: usize = 32 << 10;
impl<'a> Matcher<'a> {
    pub fn new(base: &'a [u8]) -> Self {
        // Odd strides sample every alignment of data that is made of words.
        let [sparse, least] = SHORT_SAMPLES.map(|samples| base.len().div_ceil(samples));
        let stride = sparse.min(SHORT_STRIDE).max(least) | 1;
        let (long, short) = rayon::join(
            || Index::new(base, base.len().div_ceil(MAX_SAMPLES).max(LONG_STRIDE) | 1),
            || (stride <= MAX_SHORT_STRIDE).then(|| Index::new(base, stride)),
        );
        Matcher {
            base,
            long,
            short,
            dense: OnceLock::new(),
        }
    }

    /// `hint` is the address that the first byte most likely comes from, and `literal_bits` about
    /// what a byte costs if it is not copied.
    pub fn align(&self, new: &[u8], hint: usize, literal_bits: usize, style: Style) -> Alignment {
        let pair = Pair {
            base: self.base,
            new,
            literal_bits,
            style,
            short: self.short_for(style),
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
        if style != Style::Wary {
            (1..stretches.len())
                .for_each(|next| pair.meet_at_line(&mut stretches[next - 1..=next]));
        }
        alignment
    }

    fn short_for(&self, style: Style) -> Option<&Index<8>> {
        let short = self.short.as_ref()?;
        let stride = self.base.len().div_ceil(DENSE_SAMPLES) | 1;
        let dense = || (stride < short.stride).then(|| Index::alone(self.base, stride));
        match style {
            Style::Minute => self.dense.get_or_init(dense).as_ref().or(Some(short)),
            _ => Some(short),
        }
    }

    /// Exact matches, in order. The first, at the hint, may be empty.
    fn anchors(&self, pair: Pair, hint: isize, echoes: &mut Vec<Stretch>) -> Vec<Stretch> {
        let mut anchors = vec![Stretch {
            range: 0..0,
            offset: hint,
        }];
        let mut recent = [hint; RECENT];
        let (mut at, mut matched, mut warm, mut probes) = (0, 0, 0, 0);
        while at < pair.new.len() {
            let run = pair.run(at, recent[0], usize::MAX);
            at += run;
            if run >= MIN_MATCH {
                matched = at;
            }
            if at >= warm && probes > 0 {
                warm = at + WARMED;
                self.long.warm(&pair.new[at..], WARMED);
                (pair.short.iter()).for_each(|short| short.warm(&pair.new[at..], WARMED));
            }
            // Within an echo, short matches are more of the same once each sample has had its turn.
            let stride = pair.short.map_or(0, |short| short.stride);
            let fresh = (echoes.last()).is_none_or(|echo| {
                at < echo.range.start + stride || echo.range.end < at + MIN_MATCH
            });
            if let Some(found) = self.longest(pair, at, &recent, fresh) {
                let floor = anchors[anchors.len() - 1].range.start;
                let start = at - pair.run_back(at, found.offset, (at - floor).min(GLANCE));
                let found = Stretch {
                    range: start..found.range.end,
                    ..found
                };
                if pair.pays(&found, &recent) {
                    promote(&mut recent, found.offset);
                    (at, matched, probes) = (found.range.end, found.range.end, 0);
                    pair.anchor(&mut anchors, found);
                    continue;
                }
                if fresh && (echoes.last()).is_none_or(|echo| echo.range.end < found.range.end) {
                    echoes.push(Stretch {
                        range: at..found.range.end,
                        ..found
                    });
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

    /// The match from `at` that is worth most. Unless `short`, it may miss those under 32 bytes.
    fn longest(
        &self,
        pair: Pair,
        at: usize,
        recent: &[isize; RECENT],
        short: bool,
    ) -> Option<Stretch> {
        let best = Cell::new((0, 0, 0));
        let offer = |offset: isize| {
            let length = pair.run(at, offset, GLANCE);
            if length >= MIN_MATCH {
                let price = pair.style.price(offset, recent);
                let worth = (length * pair.literal_bits) as isize - price as isize;
                if best.get().1 == 0 || worth > best.get().0 {
                    best.set((worth, length, offset));
                }
            }
        };
        let near = at.saturating_add_signed(recent[0]);
        let search_short = |from: usize| {
            let offer = |address| offer(address as isize - from as isize);
            (pair.short.iter())
                .for_each(|it| it.search(&pair.new[from..], near, CANDIDATES, offer));
        };
        recent[1..].iter().for_each(|&offset| offer(offset));
        self.long
            .search(&pair.new[at..], near, CANDIDATES, |address| {
                offer(address as isize - at as isize)
            });
        if short {
            search_short(at);
        }
        // Many places share a line's first bytes, but a longer match has to share its next one too.
        let mut tried = 0;
        while pair.style != Style::Wary && (tried + 1..GLANCE).contains(&best.get().1) {
            tried = best.get().1;
            let last = tried + 1 - MIN_MATCH;
            [last, last.div_ceil(2)]
                .into_iter()
                .for_each(|skipped| search_short(at + skipped));
        }
        let (_, length, offset) = best.get();
        (length > 0).then(|| Stretch {
            range: at..at + pair.run(at, offset, usize::MAX),
            offset,
        })
    }
}
