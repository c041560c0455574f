//! Gathers pieces into frames and compresses them.

use super::base::Base;
use super::estimate::estimate;
use super::piece::{MAX_PLAIN, Piece};
use crate::Aim;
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
pub fn write(pieces: &[Piece], base: &Base, aim: Aim) -> Result<Vec<u8>> {
    let frame = join(pieces, base);
    let (method, primer_limit) = choose_method(&frame, pieces, aim);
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

    let tabular = pieces.iter().any(|piece| piece.tabular);
    let each = sections.into_par_iter().zip(methods).enumerate();
    let written = each.map(|(index, (bytes, method))| match index {
        MOVES => write_either(bytes, Method::Moves, method),
        MENDS if tabular => write_either(bytes, Method::Columns, method),
        LITERALS => section::write(bytes, &primer, method),
        _ if bytes.len() <= TINY => section::write(bytes, &[], Method::Mixed),
        _ => section::write(bytes, &[], method),
    });
    Ok(Frame::join(&written.collect::<Result<Vec<_>>>()?, &ranges))
}

const MOVES: usize = 1;
const MENDS: usize = 3;
const LITERALS: usize = 4;
/// Mixing runs at about a megabyte a second, so it is for sections that are small outright or
/// small beside the plain bytes that they make.
const ALWAYS_MIXED: usize = 512 << 10;
const MIXED_SHARE: usize = 8;
/// How many times smaller those, and the primer, have to be when it is time that counts.
const HASTE: usize = 64;
const MAX_MIXED_PRIMER: usize = 256 << 10;
/// With more literals than this, a long primer no longer makes up for what the quick LZMA misses.
const MAX_QUICK: usize = 320 << 10;
/// A section this small is mixed whatever the others are, unless it has a primer to learn.
const TINY: usize = 4 << 10;
const QUICK_PRIMER: usize = 1 << 20;
const MIN_PRIMED: usize = 96;

/// The method for a frame's sections, and the most primer that it is worth.
fn choose_method(frame: &Frame, pieces: &[Piece], aim: Aim) -> (Method, usize) {
    let size: usize = frame.sections().iter().map(|section| section.len()).sum();
    let plain: usize = pieces.iter().map(|piece| piece.plain_size).sum();
    // Beside the time that containers take to pack again, mixing adds little.
    let hasty = aim == Aim::Speed && !pieces.iter().any(|piece| piece.opened);
    let haste = if hasty { HASTE } else { 1 };
    let most = (plain / MIXED_SHARE).max(ALWAYS_MIXED) / haste;
    if size <= most.min(MAX_MIXED - MAX_MIXED_PRIMER) {
        return (Method::Mixed, MAX_MIXED_PRIMER.min(2 * most));
    }
    if hasty && frame.literals.len() <= MAX_QUICK {
        return (Method::QuickLzma, QUICK_PRIMER);
    }
    let primer = (frame.literals.len() / 4).clamp(MAX_MIXED_PRIMER, MAX_PRIMER);
    (Method::Lzma, primer)
}

/// Writes a section by its tailored method, or by the general one if that is smaller. The general
/// one is slow, and on a large section it wins only if a quick trial finds long repeats.
fn write_either(bytes: &[u8], tailored: Method, general: Method) -> Result<Vec<u8>> {
    let first = section::write(bytes, &[], tailored)?;
    if bytes.len() > TINY && estimate(bytes)? > first.len() {
        return Ok(first);
    }
    let general = if bytes.len() <= TINY {
        Method::Mixed
    } else {
        general
    };
    let second = section::write(bytes, &[], general)?;
    Ok(std::cmp::min_by_key(first, second, Vec::len))
}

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
    const BLOCK: usize = 4 * PRIMER_UNIT;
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
