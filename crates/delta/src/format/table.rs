//! What a patch makes and what it reads.
//!
//! ```text
//! old files:number  new files:number  new size:number  origin×new files
//! count:number  (step in place  gap)×count                      old files in the base
//! count:number  (step in start  gap  packing  size)×count       streams unpacked into it
//! checks all:u8
//! ```
//!
//! A gap is the count of unused addresses before an item. The maker indexed more than it ended up
//! using, and leaving holes spares it from renumbering the script.

use crate::error::{Result, sound};
use crate::packing::{MAX_STREAM, Packing};
use crate::wire::{Get, Put, step, stepped};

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

    /// The places of the old files that applying reads, ascending.
    pub fn old_used(&self) -> Vec<usize> {
        if self.checks_all {
            return (0..self.old_count).collect();
        }
        let mut used: Vec<_> = self.files.iter().map(|file| file.place).collect();
        for origin in &self.origins {
            if let Origin::Old(place) = *origin {
                used.push(place);
            }
        }
        used.sort_unstable();
        used.dedup();
        used
    }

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
        out.push(self.checks_all.into());
        out
    }

    /// The counts of old and new files, which a client compares with its own before decoding.
    pub fn counts(mut bytes: &[u8]) -> Result<[u64; 2]> {
        Ok([bytes.number()?, bytes.number()?])
    }

    pub fn decode(mut bytes: &[u8]) -> Result<Table> {
        let (old_count, new_count) = (bytes.at_most(usize::MAX)?, bytes.number()?);
        let mut table = Table {
            old_count,
            new_size: bytes.number()?,
            ..Table::default()
        };
        let old_place = |next: &mut u64, step| {
            let place = stepped(*next, step);
            sound(place < old_count as u64)?;
            *next = place + 1;
            Result::<usize>::Ok(place as usize)
        };
        let mut next = 0;
        for place in 0..new_count {
            table.origins.push(match bytes.number()? {
                0 => Origin::Built,
                odd if odd % 2 == 1 => Origin::Old(old_place(&mut next, odd / 2)?),
                even => {
                    sound(even / 2 <= place).map(|()| Origin::Twin((place - even / 2) as usize))?
                }
            });
        }
        let mut next = 0;
        for _ in 0..bytes.at_most(old_count)? {
            let place = old_place(&mut next, bytes.number()?)?;
            table.files.push(BaseFile {
                place,
                gap: bytes.number()?,
            });
        }
        let mut start = 0;
        for _ in 0..bytes.at_most(Self::MAX_STREAMS)? {
            start = stepped(start, bytes.number()?);
            let (gap, packing) = (bytes.number()?, Packing::read(&mut bytes)?);
            table.streams.push(BaseStream {
                gap,
                start,
                packing,
                size: bytes.at_most(MAX_STREAM)?,
            });
        }
        table.checks_all = bytes.at_most(1)? == 1;
        sound(bytes.is_empty())?;
        Ok(table)
    }
}
