//! As much of the layout and script as a client holds at once.
//!
//! ```text
//! layout:section  moves:section  spots:section  mends:section
//! count:number  (gap:number  length:number)×count  literals:section
//! ```
//!
//! The ranges before the literals are in the base, in units of [`PRIMER_UNIT`]. They hold old data
//! like the literals, from which the literals' decoder learns first.

use super::section;
use crate::error::{Result, sound};
use crate::wire::{Get, Put};
use std::io::Read;
use std::ops::Range;

/// The most bytes in a frame's sections together.
pub const MAX_SIZE: usize = 16 << 20;
pub const MAX_PRIMER: usize = 4 << 20;
pub const PRIMER_UNIT: usize = 512;

#[derive(Default)]
pub struct Frame {
    pub layout: Vec<u8>,
    pub moves: Vec<u8>,
    pub spots: Vec<u8>,
    pub mends: Vec<u8>,
    pub literals: Vec<u8>,
}

impl Frame {
    /// Reads a frame, and gives the length of the primer that its literals start with.
    /// `fetch` fills a buffer from an address in the base.
    pub fn read(
        patch: &mut dyn Read,
        mut fetch: impl FnMut(u64, &mut [u8]) -> Result<()>,
    ) -> Result<(Frame, usize)> {
        let (mut frame, mut room) = (Frame::default(), MAX_SIZE);
        for buffer in [
            &mut frame.layout,
            &mut frame.moves,
            &mut frame.spots,
            &mut frame.mends,
        ] {
            section::read(patch, room, buffer)?;
            room -= buffer.len();
        }
        let mut address = 0u64;
        for _ in 0..patch.at_most(MAX_PRIMER / PRIMER_UNIT)? {
            address = address.saturating_add(patch.number()?.saturating_mul(PRIMER_UNIT as u64));
            let length = patch.at_most(MAX_PRIMER / PRIMER_UNIT)? * PRIMER_UNIT;
            let filled = frame.literals.len();
            sound(filled + length <= MAX_PRIMER)?;
            frame.literals.resize(filled + length, 0);
            fetch(address, &mut frame.literals[filled..])?;
            address = address.saturating_add(length as u64);
        }
        let primer = frame.literals.len();
        section::read(patch, room, &mut frame.literals)?;
        Ok((frame, primer))
    }

    pub fn sections(&self) -> [&[u8]; 5] {
        [
            &self.layout,
            &self.moves,
            &self.spots,
            &self.mends,
            &self.literals,
        ]
    }

    /// Puts together the written [`Frame::sections`], and the ascending ranges of the primer.
    pub fn join(sections: &[Vec<u8>], primer: &[Range<usize>]) -> Vec<u8> {
        let (others, literals) = sections.split_at(sections.len() - 1);
        let mut out = others.concat();
        out.size(primer.len());
        let mut end = 0;
        for range in primer {
            out.size((range.start - end) / PRIMER_UNIT);
            out.size(range.len() / PRIMER_UNIT);
            end = range.end;
        }
        out.extend_from_slice(&literals[0]);
        out
    }
}
