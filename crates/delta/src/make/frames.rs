//! Gathers pieces into frames and compresses them.

use super::base::Base;
use super::piece::Piece;
use crate::error::Result;
use crate::format::frame::{self, Frame, MAX_PRIMER, PRIMER_UNIT};
use crate::format::layout;
use crate::format::script::{Move, Track};
use crate::format::section::{self, MAX_MIXED, Method};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

/// Removes from `pieces` as many as fill each frame, and with `all` also the rest.
pub fn take_full(pieces: &mut Vec<Piece>, all: bool) -> Vec<Vec<Piece>> {
    let mut frames = Vec::new();
    let (mut size, mut layouts) = (0, pieces.first().map_or(0, |first| first.layout_left));
    for piece in std::mem::take(pieces) {
        let own = piece.sections.layout.len();
        if size + piece.size() > frame::MAX_SIZE || layouts + own > layout::MAX_SIZE {
            frames.push(std::mem::take(pieces));
            (size, layouts) = (0, piece.layout_left);
        }
        (size, layouts) = (size + piece.size(), layouts + own);
        pieces.push(piece);
    }
    if all && !pieces.is_empty() {
        frames.push(std::mem::take(pieces));
    }
    frames
}

/// Writes a frame, and marks what it reads of the base.
pub fn write(pieces: &[Piece], base: &Base) -> Result<Vec<u8>> {
    let frame = join(pieces, base);
    let size: usize = frame.sections().iter().map(|section| section.len()).sum();
    let plain: usize = pieces.iter().map(|piece| piece.plain_size).sum();
    let mixed = size <= (plain / MIXED_SHARE).clamp(ALWAYS_MIXED, MAX_MIXED - MAX_MIXED_PRIMER);
    let (method, primer_limit) = if mixed {
        (Method::Mixed, MAX_MIXED_PRIMER)
    } else {
        (Method::Lzma, MAX_PRIMER)
    };

    let sections = frame.sections();
    let methods = sections.map(|section| {
        if is_noise(section) {
            Method::Stored
        } else {
            method
        }
    });
    let primed = methods[LITERALS] != Method::Stored && frame.literals.len() >= MIN_PRIMED;
    let room = if primed {
        primer_limit.min(PRIMER_SHARE * frame.literals.len())
    } else {
        0
    };
    let ranges = choose_primer(pieces, base, room);
    let primer: Vec<u8> = ranges
        .iter()
        .flat_map(|range| &base.bytes[range.clone()])
        .copied()
        .collect();
    ranges.iter().for_each(|range| base.mark(range.clone()));

    let written =
        sections
            .into_par_iter()
            .zip(methods)
            .enumerate()
            .map(|(index, (bytes, method))| {
                section::write(bytes, if index == LITERALS { &primer } else { &[] }, method)
            });
    Ok(Frame::join(&written.collect::<Result<Vec<_>>>()?, &ranges))
}

const LITERALS: usize = 4;
/// Mixing runs at about a megabyte a second, so it is for sections that are small outright or
/// small beside the plain bytes that they make.
const ALWAYS_MIXED: usize = 512 << 10;
const MIXED_SHARE: usize = 8;
const MAX_MIXED_PRIMER: usize = 256 << 10;
const MIN_PRIMED: usize = 96;
/// A primer is at most this many times the size of the literals.
const PRIMER_SHARE: usize = 16;

fn join(pieces: &[Piece], base: &Base) -> Frame {
    let (mut frame, mut track, mut literals) = (Frame::default(), Track::default(), 0);
    for Piece {
        moves, sections, ..
    } in pieces
    {
        frame.layout.extend_from_slice(&sections.layout);
        frame.spots.extend_from_slice(&sections.spots);
        frame.mends.extend_from_slice(&sections.mends);
        frame.literals.extend_from_slice(&sections.literals);
        for next in moves {
            literals += next.literals;
            if next.length > 0 {
                track.write(
                    &mut frame.moves,
                    Move {
                        literals: std::mem::take(&mut literals),
                        ..*next
                    },
                );
                base.mark(next.address as usize..next.address as usize + next.length);
            }
        }
    }
    if literals > 0 {
        track.write(
            &mut frame.moves,
            Move {
                literals,
                ..Move::default()
            },
        );
    }
    frame
}

/// Whether a section is large, and so nearly incompressible that trying would only waste time.
fn is_noise(section: &[u8]) -> bool {
    let quick = || {
        let mut compressor = zstd::bulk::Compressor::new(1)?;
        compressor.long_distance_matching(true)?;
        compressor.compress(section)
    };
    section.len() > ALWAYS_MIXED / 4
        && quick().is_ok_and(|packed| packed.len() > section.len() - section.len() / 400)
}

/// Ascending ranges of the base, `room` bytes at most, that are most like the literals.
fn choose_primer(pieces: &[Piece], base: &Base, room: usize) -> Vec<Range<usize>> {
    const BLOCK: usize = 2 * PRIMER_UNIT;
    /// A block has to save more than it takes to name it.
    const MIN_LIKENESS: usize = 24;
    let mut likeness = BTreeMap::new();
    for &(address, weight) in pieces.iter().flat_map(|piece| &piece.likeness) {
        *likeness.entry(address / BLOCK).or_insert(0) += weight;
    }
    let worthy = |&(block, weight): &(usize, usize)| {
        weight >= MIN_LIKENESS && block < base.bytes.len() / BLOCK
    };
    let mut blocks: Vec<_> = likeness.into_iter().filter(worthy).collect();
    blocks.sort_by_key(|&(_, weight)| Reverse(weight));
    blocks.truncate(room / BLOCK);
    blocks.sort_unstable();
    let runs = blocks.chunk_by(|a, b| a.0 + 1 == b.0);
    runs.map(|run| run[0].0 * BLOCK..(run[0].0 + run.len()) * BLOCK)
        .collect()
}
