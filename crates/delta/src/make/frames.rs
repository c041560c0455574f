//! Gathers pieces into frames and compresses them.

use super::base::Base;
use super::piece::{MAX_PLAIN, Piece};
use crate::error::Result;
use crate::format::frame::{self, Frame, MAX_PRIMER, PRIMER_UNIT};
use crate::format::layout;
use crate::format::script::{Move, Track};
use crate::format::section::{self, MAX_MIXED, Method, PRIMER_SHARE};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

/// Splits pieces into few frames of about one size, so that the cores finish together.
pub fn split(pieces: &[Piece]) -> Vec<&[Piece]> {
    let total: usize = pieces.iter().map(Piece::size).sum();
    let even = total / total.div_ceil(frame::MAX_SIZE - MAX_PLAIN).max(1);
    let (mut size, mut layouts) = (0, 0);
    let frames = pieces.chunk_by(|last, next| {
        if size == 0 {
            layouts = last.layout_left;
        }
        size += last.size();
        layouts += last.sections.layout.len();
        let fits = size + next.size() <= frame::MAX_SIZE
            && layouts + next.sections.layout.len() <= layout::MAX_SIZE;
        size = if fits && size <= even { size } else { 0 };
        size > 0
    });
    frames.collect()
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
        (
            Method::Lzma,
            (frame.literals.len() / 4).clamp(MAX_MIXED_PRIMER, MAX_PRIMER),
        )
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

fn join(pieces: &[Piece], base: &Base) -> Frame {
    let (mut frame, mut track, mut last) = (Frame::default(), Track::default(), Move::default());
    for Piece {
        moves, sections, ..
    } in pieces
    {
        frame.layout.extend_from_slice(&sections.layout);
        frame.spots.extend_from_slice(&sections.spots);
        frame.mends.extend_from_slice(&sections.mends);
        frame.literals.extend_from_slice(&sections.literals);
        for &next in moves {
            if next.length > 0 {
                base.mark(next.address as usize..next.address as usize + next.length);
            }
            last = last.followed_by(next).unwrap_or_else(|| {
                track.write(&mut frame.moves, last);
                next
            });
        }
    }
    if last.literals + last.length > 0 {
        track.write(&mut frame.moves, last);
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
