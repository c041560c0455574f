//! Finds new data that occurs twice, too far apart for a frame's compressor to see.
//!
//! All the literals so far lie in a scratch file. Their contents pick the *landmarks* that are
//! indexed, so a repeat has the same ones as its original, wherever it starts.

use super::piece::Piece;
use crate::buffers::shared;
use crate::error::Result;
use crate::format::KEPT_LITERALS;
use crate::format::script::Move;
use crate::scratch::{Scratch, Spool};
use std::collections::HashMap;
use std::ops::Range;

pub struct Repeats<'a> {
    /// Whether any move copies from the literals.
    pub found: bool,
    literals: Spool<'a>,
    /// Where in the literals each landmark first ended.
    landmarks: HashMap<u64, u64>,
    /// A hash above this is no landmark. It falls to keep their count within bounds.
    ceiling: u64,
}

/// A repeat that is any nearer is left to the compressor.
const FAR: u64 = 1 << 20;
const MIN_REPEAT: usize = 96;
const MAX_EDIT: usize = 256;
const MIN_RESUMED: usize = 16;
const FIRST_SPACING: u64 = 128;
const MAX_LANDMARKS: usize = 3 << 20;
/// The hash covers this many bytes, since each shifts it by one bit.
const SPAN: usize = u64::BITS as usize;
const COMPARED: usize = 1024;

impl<'a> Repeats<'a> {
    pub fn new(scratch: Scratch<'a>) -> Self {
        const CACHE: usize = 1 << 20;
        Repeats {
            found: false,
            literals: scratch.spool(CACHE),
            landmarks: HashMap::new(),
            ceiling: u64::MAX / FIRST_SPACING,
        }
    }

    /// Turns the repeats among a piece's literals into copies. Pieces must come in their order.
    pub fn replace(&mut self, piece: &mut Piece) -> Result<()> {
        let literals = std::mem::take(&mut piece.sections.literals);
        let (mut rest, kept) = (&literals[..], &mut piece.sections.literals);
        for mut next in std::mem::take(&mut piece.moves) {
            let mut run;
            (run, rest) = rest.split_at(next.literals);
            let mut resume = None;
            while let Some((range, offset)) = self.first_in(run, resume)? {
                self.literals.add(&run[..range.start])?;
                kept.extend_from_slice(&run[..range.start]);
                piece.moves.push(Move {
                    literals: range.start,
                    address: KEPT_LITERALS + offset,
                    length: range.len(),
                    ..Move::default()
                });
                resume = Some(offset + range.len() as u64);
                (run, self.found) = (&run[range.end..], true);
            }
            self.literals.add(run)?;
            kept.extend_from_slice(run);
            next.literals = run.len();
            piece
                .moves
                .extend((run.len() + next.length > 0).then_some(next));
        }
        if kept.len() < literals.len() {
            piece.estimate = piece.estimate * kept.len() / literals.len();
        }
        Ok(())
    }

    /// The first repeat in the next literals, and its offset in the earlier ones. `resume` is where
    /// the last ended, from which it may go on after a small edit.
    fn first_in(&mut self, run: &[u8], resume: Option<u64>) -> Result<Option<(Range<usize>, u64)>> {
        if let Some(resume) = resume {
            let reach = (self.literals.size() - resume).min(run.len().min(MAX_EDIT) as u64);
            for at in (0..reach as usize).step_by(MIN_RESUMED) {
                let range = self.agreeing(run, at, resume + at as u64)?;
                if range.len() >= MIN_RESUMED {
                    let offset = resume + range.start as u64;
                    return Ok(Some((range, offset)));
                }
            }
        }
        if run.len() < MIN_REPEAT {
            return Ok(None);
        }
        let (start, mut hash, mut ready) = (self.literals.size(), 0u64, SPAN);
        for (end, &byte) in (1..).zip(run) {
            hash = (hash << 1).wrapping_add(GEAR[usize::from(byte)]);
            if hash > self.ceiling || end < ready {
                continue;
            }
            // A short pattern would otherwise be a landmark all along its length.
            ready = end + SPAN / 4;
            let earlier = *self.landmarks.entry(hash).or_insert(start + end as u64);
            if earlier + FAR <= start + end as u64 && earlier <= start {
                let range = self.agreeing(run, end, earlier)?;
                if range.len() >= MIN_REPEAT {
                    let offset = earlier - (end - range.start) as u64;
                    return Ok(Some((range, offset)));
                }
            }
            if self.landmarks.len() > MAX_LANDMARKS {
                self.ceiling /= 2;
                self.landmarks.retain(|&hash, _| hash <= self.ceiling);
            }
        }
        Ok(None)
    }

    /// The range of `run` around `at` that equals the literals around `earlier`.
    fn agreeing(&self, run: &[u8], at: usize, earlier: u64) -> Result<Range<usize>> {
        let (mut range, mut buffer) = (at..at, [0; COMPARED]);
        loop {
            let offset = earlier + (range.end - at) as u64;
            let there =
                &mut buffer[..(self.literals.size() - offset).min(COMPARED as u64) as usize];
            self.literals.read_at(offset, there)?;
            let count = shared(
                there,
                &run[range.end..][..there.len().min(run.len() - range.end)],
            );
            range.end += count;
            if count < COMPARED {
                break;
            }
        }
        loop {
            let offset = earlier - (at - range.start) as u64;
            let there = &mut buffer[..offset.min(COMPARED as u64) as usize];
            self.literals.read_at(offset - there.len() as u64, there)?;
            let pairs = there.iter().rev().zip(run[..range.start].iter().rev());
            let count = pairs.take_while(|(a, b)| a == b).count();
            range.start -= count;
            if count < COMPARED {
                return Ok(range);
            }
        }
    }
}

/// A well-scattered number for each byte.
static GEAR: [u64; 256] = {
    let (mut table, mut at, mut value) = ([0; 256], 0, 1u64);
    while at < table.len() {
        value = (value ^ value >> 29)
            .wrapping_add(1)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        table[at] = value ^ value >> 32;
        at += 1;
    }
    table
};
