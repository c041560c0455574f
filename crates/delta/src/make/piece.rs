//! The script for a mebibyte or less of plain bytes, before it is put in a frame.

use super::matcher::Matcher;
use crate::buffers::shared;
use crate::error::Result;
use crate::format::frame::Frame;
use crate::format::script::{Move, write_spot};

/// Small enough to share a modest file among the cores.
pub const MAX_PLAIN: usize = 1 << 20;

#[derive(Default)]
pub struct Piece {
    /// The place of the new file that it belongs to.
    pub file: usize,
    pub moves: Vec<Move>,
    /// All but the moves, which are written once their frame is known.
    pub sections: Frame,
    /// Addresses of old data like the literals, each with a measure of how like.
    pub likeness: Vec<(usize, usize)>,
    /// About how many bytes it will take in the patch.
    pub estimate: usize,
    pub plain_size: usize,
    /// The most layout, from an earlier piece, that a client still holds on reaching this one.
    pub layout_left: usize,
}

/// The most that a move takes, and what it usually takes once compressed.
const MAX_MOVE_SIZE: usize = 22;
const USUAL_MOVE_SIZE: usize = 5;

impl Piece {
    pub fn new(matcher: &Matcher, plain: &[u8], hint: usize) -> Result<Piece> {
        let alignment = matcher.align(plain, hint, literal_bits(plain)?);
        let mut piece = Piece {
            plain_size: plain.len(),
            ..Piece::default()
        };
        let (mut done, mut replacements) = (0, Vec::new());
        let mut echoes = alignment.echoes.into_iter().peekable();
        let mut last_end = hint;
        for stretch in alignment.stretches.into_iter().map(Some).chain([None]) {
            let range = stretch
                .as_ref()
                .map_or(plain.len()..plain.len(), |it| it.range.clone());
            let address = stretch.map_or(0, |it| it.range.start.wrapping_add_signed(it.offset));
            piece
                .sections
                .literals
                .extend_from_slice(&plain[done..range.start]);
            while let Some((at, address)) = echoes.next_if(|&(at, _)| at < range.start) {
                piece
                    .likeness
                    .extend((at >= done).then_some((address, ECHO)));
            }
            let literals = range.start - done;
            piece.likeness.extend(neighbours(last_end, literals));

            let (old, new) = (
                &matcher.base[address..][..range.len()],
                &plain[range.clone()],
            );
            let spots = piece.mend(old, new, &mut replacements);
            if literals + new.len() > 0 {
                piece.moves.push(Move {
                    literals,
                    address: address as u64,
                    length: new.len(),
                    spots,
                    replaces: false,
                });
            }
            (done, last_end) = (range.end, address + new.len());
        }

        // Differences suit addresses and counts; new values suit text and pixels.
        let (added, replaced) = (estimate(&piece.sections.mends)?, estimate(&replacements)?);
        if replaced < added {
            piece.sections.mends = replacements;
            piece.moves.iter_mut().for_each(|each| each.replaces = true);
        }
        piece.estimate = added.min(replaced)
            + estimate(&piece.sections.spots)?
            + estimate(&piece.sections.literals)?
            + USUAL_MOVE_SIZE * piece.moves.len();
        Ok(piece)
    }

    /// The most that it adds to a frame's sections.
    pub fn size(&self) -> usize {
        let sections = self.sections.sections();
        sections.iter().map(|section| section.len()).sum::<usize>()
            + MAX_MOVE_SIZE * self.moves.len()
    }

    /// Notes where `new` differs from `old`, and gives the count of spots.
    fn mend(&mut self, old: &[u8], new: &[u8], replacements: &mut Vec<u8>) -> usize {
        let (mut at, mut spots) = (0, 0);
        loop {
            let gap = shared(&old[at..], &new[at..]);
            at += gap;
            let pairs = old[at..]
                .iter()
                .zip(&new[at..])
                .take_while(|(old, new)| old != new);
            let length = pairs.clone().count();
            if length == 0 {
                return spots;
            }
            write_spot(&mut self.sections.spots, gap, length);
            self.sections
                .mends
                .extend(pairs.map(|(old, new)| new.wrapping_sub(*old)));
            replacements.extend_from_slice(&new[at..at + length]);
            (at, spots) = (at + length, spots + 1);
        }
    }
}

/// About what the patch's own compressors make of `bytes`.
pub fn estimate(bytes: &[u8]) -> Result<usize> {
    // Small streams are often packed as tightly as their format allows, and so are close calls.
    estimate_at(if bytes.len() <= 64 << 10 { 9 } else { 3 }, bytes)
}

fn estimate_at(level: i32, bytes: &[u8]) -> Result<usize> {
    const FRAME_OVERHEAD: usize = 9;
    if bytes.len() <= 2 * FRAME_OVERHEAD {
        return Ok(bytes.len());
    }
    let quick = zstd::bulk::compress(bytes, level)?
        .len()
        .saturating_sub(FRAME_OVERHEAD)
        .min(bytes.len());
    // They gain up to a quarter on zstd, and more the more compressible the data is.
    Ok(quick - (quick as u64 * (bytes.len() - quick) as u64 / bytes.len() as u64 / 3) as usize)
}

/// About what a byte of `plain` costs as a literal, judged by its middle.
fn literal_bits(plain: &[u8]) -> Result<usize> {
    const SAMPLE: usize = 32 << 10;
    const USUAL: usize = 2;
    // A small file compresses far better among the others than it does alone.
    if plain.len() < SAMPLE {
        return Ok(USUAL);
    }
    let sample = &plain[(plain.len() - SAMPLE) / 2..][..SAMPLE];
    Ok((8 * estimate_at(1, sample)? / SAMPLE).max(USUAL))
}

/// How much a short match says for the old data around it.
const ECHO: usize = 16;

/// The old data that `literals` new bytes at `address` replace or stand beside.
fn neighbours(address: usize, literals: usize) -> impl Iterator<Item = (usize, usize)> {
    const STEP: usize = 1024;
    const MAX_STEPS: usize = 8;
    let steps = (literals / 64).min(MAX_STEPS);
    let around = address.saturating_sub(steps * STEP / 2)..address + steps * STEP;
    around.step_by(STEP).map(|address| (address, ECHO / 2))
}
