//! What a patch makes and what it reads.
//!
//! ```text
//! old files:number  new files:number  new size:number  origin×new files
//! count:number  (step in place  gap)×count                      old files in the base
//! count:number  (step in start  gap  packing  size)×count       streams unpacked into it
//! (checks all + 2 × keeps literals):u8
//! ```
//!
//! A gap is the count of unused addresses before an item. The maker indexed more than it ended up
//! using, and leaving holes spares it from renumbering the script.

use crate::error::{Result, sound};
use crate::packing::{MAX_STREAM, Packing};
use crate::wire::{Get, Put, step, stepped};
use std::io::Read;

#[derive(Default)]
pub struct Table {
    pub old_count: usize,
    /// The size of all the new files together.
    pub new_size: u64,
    pub origins: Vec<Origin>,
    pub files: Vec<BaseFile>,
    pub streams: Vec<BaseStream>,
    /// Whether even the old files that nothing is taken from have to be right.
    pub checks_all: bool,
    /// Whether any move copies from the literals of its own frame or an earlier one.
    pub keeps_literals: bool,
}

/// A table as a client reads it. Its lists stay encoded, which takes a tenth of the memory.
pub struct Written<'a> {
    pub counts: Counts,
    pub new_size: u64,
    /// For [`Counts::origins`].
    pub origins: &'a [u8],
    files: (usize, &'a [u8]),
    streams: (usize, &'a [u8]),
    pub checks_all: bool,
    pub keeps_literals: bool,
}

/// How many files each side has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Counts {
    pub old: usize,
    pub new: usize,
}

/// Where a new file comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// From the frames.
    Built,
    /// It equals the old file in this place.
    Old(usize),
    /// It equals the earlier new file in this place.
    Twin(usize),
}

pub struct BaseFile {
    pub gap: u64,
    pub place: usize,
}

pub struct BaseStream {
    pub gap: u64,
    /// The address of the packed bytes.
    pub start: u64,
    pub packing: Packing,
    pub size: usize,
}

impl Table {
    pub const MAX_SIZE: usize = 4 << 20;
    pub const MAX_STREAMS: usize = 200_000;

    pub fn encode(&self) -> Vec<u8> {
        let mut out = Vec::new();
        out.size(self.old_count);
        out.size(self.origins.len());
        out.number(self.new_size);
        let mut next = 0;
        for (place, origin) in self.origins.iter().enumerate() {
            match *origin {
                Origin::Built => out.number(0),
                Origin::Twin(earlier) => out.size(2 * (place - earlier)),
                Origin::Old(old) => {
                    out.number(2 * step(next, old as u64) + 1);
                    next = old as u64 + 1;
                }
            }
        }
        out.size(self.files.len());
        let mut next = 0;
        for file in &self.files {
            out.number(step(next, file.place as u64));
            out.number(file.gap);
            next = file.place as u64 + 1;
        }
        out.size(self.streams.len());
        let mut last = 0;
        for stream in &self.streams {
            out.number(step(
                std::mem::replace(&mut last, stream.start),
                stream.start,
            ));
            out.number(stream.gap);
            stream.packing.write(&mut out);
            out.size(stream.size);
        }
        out.push(u8::from(self.checks_all) + 2 * u8::from(self.keeps_literals));
        out
    }
}

impl<'a> Written<'a> {
    pub fn parse(mut bytes: &'a [u8]) -> Result<Self> {
        let counts = Counts::read(&mut bytes)?;
        let (new_size, origins) = (bytes.number()?, bytes);
        counts.origins(&mut bytes).try_for_each(|it| it.map(drop))?;
        let origins = &origins[..origins.len() - bytes.len()];
        let files = (bytes.at_most(counts.old)?, bytes);
        (counts.files(files.0, &mut bytes)).try_for_each(|it| it.map(drop))?;
        let streams = (bytes.at_most(Table::MAX_STREAMS)?, bytes);
        read_streams(streams.0, &mut bytes).try_for_each(|it| it.map(drop))?;
        let flags = bytes.at_most(3)?;
        sound(bytes.is_empty())?;
        Ok(Written {
            counts,
            new_size,
            origins,
            files,
            streams,
            checks_all: flags & 1 != 0,
            keeps_literals: flags & 2 != 0,
        })
    }

    pub fn files(&self) -> impl Iterator<Item = Result<BaseFile>> {
        self.counts.files(self.files.0, self.files.1)
    }

    pub fn streams(&self) -> impl Iterator<Item = Result<BaseStream>> {
        read_streams(self.streams.0, self.streams.1)
    }

    /// The places of the old files that applying reads, ascending.
    pub fn old_used(&self) -> Result<impl Iterator<Item = usize> + use<>> {
        let mut bits = vec![if self.checks_all { !0 } else { 0u8 }; self.counts.old.div_ceil(8)];
        let mut mark = |place: usize| bits[place / 8] |= 1 << (place % 8);
        for file in self.files() {
            mark(file?.place);
        }
        for origin in self.counts.origins(self.origins) {
            if let Origin::Old(place) = origin? {
                mark(place);
            }
        }
        Ok((0..self.counts.old).filter(move |place| bits[place / 8] >> (place % 8) & 1 == 1))
    }
}

impl Counts {
    /// A client compares these with its own before it parses the rest.
    pub fn read(table: &mut &[u8]) -> Result<Counts> {
        let (old, new) = (table.at_most(usize::MAX)?, table.at_most(usize::MAX)?);
        Ok(Counts { old, new })
    }

    pub fn origins(self, mut input: impl Read) -> impl Iterator<Item = Result<Origin>> {
        let mut next = 0;
        (0..self.new).map(move |place| match input.number()? {
            0 => Ok(Origin::Built),
            odd if odd % 2 == 1 => self.old_place(&mut next, odd / 2).map(Origin::Old),
            even => {
                sound(even / 2 <= place as u64)?;
                Ok(Origin::Twin(place - (even / 2) as usize))
            }
        })
    }

    fn files(self, count: usize, mut input: impl Read) -> impl Iterator<Item = Result<BaseFile>> {
        let mut next = 0;
        (0..count).map(move |_| {
            let (place, gap) = (self.old_place(&mut next, input.number()?)?, input.number()?);
            Ok(BaseFile { place, gap })
        })
    }

    fn old_place(self, next: &mut u64, step: u64) -> Result<usize> {
        let place = stepped(*next, step);
        sound(place < self.old as u64)?;
        *next = place + 1;
        Ok(place as usize)
    }
}

fn read_streams(count: usize, mut input: impl Read) -> impl Iterator<Item = Result<BaseStream>> {
    let mut start = 0;
    (0..count).map(move |_| {
        start = stepped(start, input.number()?);
        Ok(BaseStream {
            start,
            gap: input.number()?,
            packing: Packing::read(&mut input)?,
            size: input.at_most(MAX_STREAM)?,
        })
    })
}
