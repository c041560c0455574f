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
//!
//! A copy with no spots and `replaces` set is of whole lines. Its `length` counts them, which takes
//! fewer bits than counting its bytes, and the position moves on by only that much.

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
    /// If not 0, the copy is this many lines, and a reader has yet to find its `length`.
    pub lines: usize,
}

/// What writing or reading a move depends on. It starts afresh in each frame.
#[derive(Default)]
pub struct Track {
    position: u64,
    offsets: [u64; RECENT],
}

pub const RECENT: usize = 4;
/// The most bytes in a copy of whole lines.
pub const MAX_LINES_LENGTH: usize = 4096;
/// The longest of anything in a move.
pub const MAX_LENGTH: usize = 1 << 30;

impl Move {
    fn written_length(self) -> usize {
        if self.lines > 0 {
            self.lines
        } else {
            self.length
        }
    }

    /// The one move that does the work of this one and `next`, if there is such a move.
    pub fn followed_by(self, next: Move) -> Option<Move> {
        let (literals, length) = (self.literals + next.literals, self.length + next.length);
        let continues = next.literals + next.spots + next.lines + self.lines == 0
            && next.address == self.address + self.length as u64;
        match self.length {
            0 => Some(Move { literals, ..next }),

            _ => (continues && length <= MAX_LENGTH).then_some(Move { length, ..self }),
        }
    }
}

impl Track {
    pub fn write(&mut self, out: &mut Vec<u8>, next: Move) {
        out.size(next.literals);
        out.size(next.written_length());
        if next.length > 0 {
            let addresses = self.recent_addresses(next.literals);
            match addresses.iter().position(|&it| it == next.address) {
                Some(index) => out.size(index),
                None => out.number(step(addresses[0], next.address).wrapping_add(RECENT as u64)),
            }
            out.size(
                next.spots * 2 + usize::from(next.replaces && next.spots > 0 || next.lines > 0),
            );
        }
        self.pass(next);
    }

    pub fn read(&mut self, input: &mut impl Read) -> Result<Move> {
        let mut next = Move {
            literals: input.at_most(MAX_LENGTH)?,
            length: input.at_most(MAX_LENGTH)?,
            ..Move::default()
        };
        sound(next.literals + next.length > 0)?;
        if next.length > 0 {
            let (seek, addresses) = (input.number()?, self.recent_addresses(next.literals));
            next.address = match seek.checked_sub(RECENT as u64) {
                Some(step) => stepped(addresses[0], step),
                None => addresses[seek as usize],
            };
            let spots = input.at_most(MAX_LENGTH)?;
            (next.spots, next.replaces) = (spots / 2, spots % 2 == 1);
            next.lines = if spots == 1 { next.length } else { 0 };
        }
        self.pass(next);
        Ok(next)
    }

    /// Where each of the latest offsets leads after `literals` more bytes.
    pub fn recent_addresses(&self, literals: usize) -> [u64; RECENT] {
        (self.offsets).map(|offset| offset.wrapping_add(self.position + literals as u64))
    }

    pub fn pass(&mut self, next: Move) {
        self.position += next.literals as u64;
        if next.length > 0 {
            promote(&mut self.offsets, next.address.wrapping_sub(self.position));
            self.position += next.written_length() as u64;
        }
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
