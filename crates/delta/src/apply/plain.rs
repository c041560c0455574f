//! Runs a patch's frames: gives the layout, and the plain bytes that the script makes.

use super::base::Base;
use crate::error::{Error, Result, sound};
use crate::format::frame::Frame;
use crate::format::layout;
use crate::format::script::{MAX_LINES_LENGTH, Move, Track, read_spot};
use std::io::{self, Cursor, Read};

/// Reading gives the plain bytes.
pub struct Plain<'a, 'b> {
    patch: &'a mut dyn Read,
    base: &'a Base<'b>,
    layout: Section,
    moves: Section,
    spots: Section,
    mends: Section,
    literals: Section,
    track: Track,
    /// What is left of the current move.
    current: Move,
    /// The good bytes before the current spot, and what is left of the spot.
    spot: (usize, usize),
}

type Section = Cursor<Vec<u8>>;

impl<'a, 'b> Plain<'a, 'b> {
    pub fn new(patch: &'a mut dyn Read, base: &'a Base<'b>) -> Self {
        let [layout, moves, spots, mends, literals] = Default::default();
        let (track, current, spot) = Default::default();
        Plain {
            patch,
            base,
            layout,
            moves,
            spots,
            mends,
            literals,
            track,
            current,
            spot,
        }
    }

    /// The layout, at the start of a step.
    pub fn layout(&mut self) -> Result<&mut Section> {
        if rest(&self.layout).is_empty() {
            self.next_frame()?;
        }
        Ok(&mut self.layout)
    }

    fn next_frame(&mut self) -> Result<()> {
        let script = [&self.moves, &self.spots, &self.mends, &self.literals];
        sound(script.into_iter().all(|section| rest(section).is_empty()))?;
        // Freed first, so that two frames are never held at once.
        [self.moves, self.spots, self.mends, self.literals] = Default::default();
        let (frame, primer) = Frame::read(self.patch, |address, buffer| {
            self.base.read_at(address, buffer)
        })?;
        sound(rest(&self.layout).len() + frame.layout.len() <= layout::MAX_SIZE)?;
        self.layout = Cursor::new([rest(&self.layout), &frame.layout].concat());
        [self.moves, self.spots, self.mends, self.literals] =
            [frame.moves, frame.spots, frame.mends, frame.literals].map(Cursor::new);
        self.literals.set_position(primer as u64);
        if let Some(kept) = &self.base.literals {
            kept.add(rest(&self.literals))?;
        }
        self.track = Track::default();
        Ok(())
    }

    fn run(&mut self, buffer: &mut [u8]) -> Result<usize> {
        if self.current.literals + self.current.length == 0 {
            if rest(&self.moves).is_empty() {
                self.next_frame()?;
            }
            self.current = self.track.read(&mut self.moves)?;
            self.spot = (0, 0);
            if self.current.lines > 0 {
                self.current.length = self.measure_lines()?;
            }
        }
        if self.current.literals > 0 {
            let count = buffer.len().min(self.current.literals);
            self.literals.read_exact(&mut buffer[..count])?;
            self.current.literals -= count;
            return Ok(count);
        }
        let count = buffer.len().min(self.current.length);
        self.base
            .read_at(self.current.address, &mut buffer[..count])?;
        self.mend(&mut buffer[..count])?;
        self.current.address += count as u64;
        self.current.length -= count;
        Ok(count)
    }

    /// The bytes in the current copy, which is of whole lines.
    fn measure_lines(&self) -> Result<usize> {
        let (mut left, mut buffer) = (self.current.lines, [0; 64]);
        let mut length = 0;
        while length < MAX_LINES_LENGTH {
            let address = self.current.address.saturating_add(length as u64);
            let count = self.base.read_some(address, &mut buffer)?;
            for &byte in &buffer[..count] {
                (length, left) = (length + 1, left - usize::from(byte == b'\n'));
                if left == 0 {
                    return Ok(length);
                }
            }
        }
        Err(Error::Damaged)
    }

    fn mend(&mut self, mut copy: &mut [u8]) -> Result<()> {
        while !copy.is_empty() {
            if self.spot.1 == 0 {
                let Some(left) = self.current.spots.checked_sub(1) else {
                    break;
                };
                (self.current.spots, self.spot) = (left, read_spot(&mut self.spots)?);
            }
            let gap = self.spot.0.min(copy.len());
            let length = self.spot.1.min(copy.len() - gap);
            let spot;
            (spot, copy) = copy[gap..].split_at_mut(length);
            let mends = rest(&self.mends).get(..length).ok_or(Error::Damaged)?;
            for (byte, &mend) in spot.iter_mut().zip(mends) {
                *byte = if self.current.replaces {
                    mend
                } else {
                    byte.wrapping_add(mend)
                };
            }
            self.mends
                .set_position(self.mends.position() + length as u64);
            self.spot = (self.spot.0 - gap, self.spot.1 - length);
        }
        Ok(())
    }
}

impl Read for Plain<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            Ok(0)
        } else {
            Ok(self.run(buffer)?)
        }
    }
}

fn rest(section: &Section) -> &[u8] {
    &section.get_ref()[section.position() as usize..]
}
