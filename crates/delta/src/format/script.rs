//! The moves that make plain bytes: take some literals, then copy from the base and mend the copy.
//!
//! ```text
//! move:  literals:number  length:number  [seek:number  (spots×2 + replaces):number]
//! spot:  (gap×4 + min(length − 1, 3)):number  [length − 4:number]
//! ```
//!
//! A copy's *offset* is its address less its position in the output, so it stays the same across
//! an edit that moves nothing. A seek below 4 picks one of the latest offsets; any other is 4 plus
//! a step from the latest. Each byte of a spot has a mend, which replaces it or is added to it.

use crate::error::{Result, sound};
use crate::wire::{Get, Put, step, stepped};
use std::io::Read;

#[derive(Clone, Copy, Default)]
pub struct Move {
    pub literals: usize,
    pub address: u64,
    pub length: usize,
    pub spots: usize,
    pub replaces: bool,
}

/// What writing or reading a move depends on. It starts afresh in each frame.
#[derive(Default)]
pub struct Track {
    position: u64,
    offsets: [u64; RECENT],
}

pub const RECENT: usize = 4;
/// The longest of anything in a move.
const MAX_LENGTH: usize = 1 << 30;

impl Move {
    /// The one move that does the work of this one and `next`, if there is such a move.
    pub fn followed_by(self, next: Move) -> Option<Move> {
        let (literals, length) = (self.literals + next.literals, self.length + next.length);
        let continues =
            next.literals + next.spots == 0 && next.address == self.address + self.length as u64;
        match self.length {
            0 => Some(Move { literals, ..next }),

            _ => (continues && length <= MAX_LENGTH).then_some(Move { length, ..self }),
        }
    }
}

impl Track {
    pub fn write(&mut self, out: &mut Vec<u8>, next: Move) {
        out.size(next.literals);
        out.size(next.length);
        self.position += next.literals as u64;
        if next.length > 0 {
            let offset = next.address.wrapping_sub(self.position);
            match self.offsets.iter().position(|&recent| recent == offset) {
                Some(index) => out.size(index),
                None => out.number(RECENT as u64 + step(self.offsets[0], offset)),
            }
            out.size(next.spots * 2 + usize::from(next.replaces && next.spots > 0));
            self.copied(offset, next.length);
        }
    }

    pub fn read(&mut self, input: &mut impl Read) -> Result<Move> {
        let (literals, length) = (input.at_most(MAX_LENGTH)?, input.at_most(MAX_LENGTH)?);
        sound(literals + length > 0)?;
        self.position += literals as u64;
        if length == 0 {
            return Ok(Move {
                literals,
                ..Move::default()
            });
        }
        let seek = input.number()?;
        let offset = match seek.checked_sub(RECENT as u64) {
            Some(step) => stepped(self.offsets[0], step),
            None => self.offsets[seek as usize],
        };
        let (address, spots) = (
            offset.wrapping_add(self.position),
            input.at_most(MAX_LENGTH)?,
        );
        self.copied(offset, length);
        Ok(Move {
            literals,
            address,
            length,
            spots: spots / 2,
            replaces: spots % 2 == 1,
        })
    }

    fn copied(&mut self, offset: u64, length: usize) {
        promote(&mut self.offsets, offset);
        self.position += length as u64;
    }
}

/// Puts `value` first, in place of itself or else of the last.
pub fn promote<T: Copy + PartialEq>(recent: &mut [T; RECENT], value: T) {
    let index = recent
        .iter()
        .position(|&other| other == value)
        .unwrap_or(RECENT - 1);
    recent.copy_within(..index, 1);
    recent[0] = value;
}

/// `gap` is the count of good bytes since the last spot, or since the copy's start.
pub fn write_spot(out: &mut Vec<u8>, gap: usize, length: usize) {
    out.size(gap * 4 + (length - 1).min(3));
    if length >= 4 {
        out.size(length - 4);
    }
}

pub fn read_spot(input: &mut impl Read) -> Result<(usize, usize)> {
    let head = input.at_most(MAX_LENGTH)?;
    let extra = if head % 4 == 3 {
        input.at_most(MAX_LENGTH)?
    } else {
        0
    };
    Ok((head / 4, head % 4 + 1 + extra))
}
