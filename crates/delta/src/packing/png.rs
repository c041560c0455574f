//! A PNG's `IDAT` chunks. The plain form is each row's filter type and its unfiltered bytes.
//!
//! ```text
//! notes:  zlib header:u8×2  chunks:number  length:number×chunks  deflate's notes
//! ```

use super::{MAX_STREAM, deflate};
use crate::error::{Error, Result, sound};
use crate::wire::{Get, Put};
use simd_adler32::Adler32;
use std::io::{self, Read, Write};

pub const IDAT: &[u8; 4] = b"IDAT";
/// A chunk's length, type and checksum.
pub const CHUNK_FRAME: usize = 12;

/// The bytes in a row and in a pixel. A `length` of zero leaves the rows filtered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rows {
    pub length: usize,
    pub pixel: usize,
}

impl Rows {
    const MAX_LENGTH: usize = 1 << 20;
    /// For interlaced images, whose rows differ in length.
    pub const UNKNOWN: Rows = Rows {
        length: 0,
        pixel: 1,
    };

    pub fn new(length: usize, pixel: usize) -> Option<Rows> {
        (length <= Self::MAX_LENGTH && (1..=8).contains(&pixel)).then_some(Rows { length, pixel })
    }
}

/// Decodes at most `limit` plain bytes, and gives their count.
pub fn unpack(
    rows: Rows,
    packed: &mut dyn Read,
    limit: usize,
    out: &mut dyn Write,
) -> Result<usize> {
    let mut zlib = Joined::new(packed);
    zlib.array::<2>()?;
    if rows.length == 0 {
        return Ok(deflate::unpack(&mut zlib, limit, out)?.plain);
    }
    let above = vec![0; rows.length + 1];
    let mut unfilter = Unfilter {
        rows,
        above,
        row: Vec::new(),
        out,
    };
    let size = deflate::unpack(&mut zlib, limit, &mut unfilter)?.plain;
    sound(unfilter.row.is_empty())?;
    Ok(size)
}

pub fn study(rows: Rows, packed: &[u8], plain: &[u8]) -> Result<Vec<u8>> {
    let (mut zlib, mut lengths, mut rest) = (Vec::new(), Vec::new(), packed);
    while !rest.is_empty() {
        let length = u32::from_be_bytes(rest.array()?) as usize;
        let chunk = rest.split_off(..length.saturating_add(IDAT.len()));
        let chunk = chunk.ok_or(Error::Damaged)?;
        sound(crc32fast::hash(chunk) == u32::from_be_bytes(rest.array()?))?;
        zlib.extend_from_slice(&chunk[IDAT.len()..]);
        lengths.push(length);
    }
    let (mut input, mut filtered) = (plain, Vec::with_capacity(plain.len()));
    let mut filter = Filter::new(rows, &mut input);
    (&mut filter)
        .take(plain.len() as u64)
        .read_to_end(&mut filtered)?;
    let (header, rest) = zlib.split_at_checked(2).ok_or(Error::Damaged)?;
    let stream = rest.strip_suffix(&filter.sum.finish().to_be_bytes());

    let mut notes = header.to_vec();
    notes.size(lengths.len());
    lengths.into_iter().for_each(|length| notes.size(length));
    notes.extend(deflate::study(stream.ok_or(Error::Damaged)?, &filtered)?);
    Ok(notes)
}

pub fn pack(
    rows: Rows,
    mut notes: &[u8],
    plain: &mut dyn Read,
    size: usize,
    out: &mut dyn Write,
) -> Result<()> {
    let header: [u8; 2] = notes.array()?;
    let chunks = notes.at_most(notes.len())?;
    let lengths = notes;
    for _ in 0..chunks {
        notes.number()?;
    }
    let lengths = &lengths[..lengths.len() - notes.len()];
    let mut split = Split {
        lengths,
        left: 0,
        sum: None,
        out,
    };
    split.write_all(&header)?;
    let mut filter = Filter::new(rows, plain);
    deflate::pack(notes, &mut filter, size, &mut split)?;
    split.write_all(&filter.sum.finish().to_be_bytes())?;
    split.next_chunk()?;
    sound(split.left == 0)
}

/// Reads the contents of consecutive `IDAT` chunks.
struct Joined<'a> {
    input: &'a mut dyn Read,
    left: u64,
    started: bool,
    ended: bool,
}

/// Writes bytes as `IDAT` chunks of the given lengths.
struct Split<'a> {
    lengths: &'a [u8],
    left: usize,
    sum: Option<crc32fast::Hasher>,
    out: &'a mut dyn Write,
}

struct Unfilter<'a> {
    rows: Rows,
    above: Vec<u8>,
    row: Vec<u8>,
    out: &'a mut dyn Write,
}

struct Filter<'a> {
    rows: Rows,
    input: &'a mut dyn Read,
    above: Vec<u8>,
    row: Vec<u8>,
    filtered: io::Cursor<Vec<u8>>,
    sum: Adler32,
}

impl<'a> Joined<'a> {
    fn new(input: &'a mut dyn Read) -> Self {
        Joined {
            input,
            left: 0,
            started: false,
            ended: false,
        }
    }
}

impl Read for Joined<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.left == 0 && !self.ended {
            let checksum = if std::mem::replace(&mut self.started, true) {
                4
            } else {
                0
            };
            let mut frame = Vec::new();
            self.input.take(checksum + 8).read_to_end(&mut frame)?;
            match frame
                .get(checksum as usize..)
                .and_then(|head| head.split_first_chunk())
            {
                Some((length, kind)) if kind == IDAT => {
                    self.left = u32::from_be_bytes(*length).into()
                }
                _ => self.ended = true,
            }
        }
        let count = self.input.take(self.left).read(buffer)?;
        self.left -= count as u64;
        Ok(count)
    }
}

impl Split<'_> {
    /// Ends a full chunk, and starts the next one that has room, if there is one.
    fn next_chunk(&mut self) -> Result<()> {
        while self.left == 0 {
            if let Some(sum) = self.sum.take() {
                self.out.write_all(&sum.finalize().to_be_bytes())?;
            }
            if self.lengths.is_empty() {
                break;
            }
            self.left = self.lengths.at_most(MAX_STREAM)?;
            self.out.write_all(&(self.left as u32).to_be_bytes())?;
            self.out.write_all(IDAT)?;
            self.sum.insert(crc32fast::Hasher::new()).update(IDAT);
        }
        Ok(())
    }
}

impl Write for Split<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.next_chunk()?;
        let bytes = &bytes[..bytes.len().min(self.left)];
        self.sum.as_mut().ok_or(Error::Damaged)?.update(bytes);
        self.out.write_all(bytes)?;
        self.left -= bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Write for Unfilter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Unfilter {
            rows,
            above,
            row,
            out,
        } = self;
        let count = bytes.len().min(above.len() - row.len());
        row.extend_from_slice(&bytes[..count]);
        if row.len() == above.len() {
            if row[0] != 0 {
                for at in 1..row.len() {
                    row[at] = row[at].wrapping_add(predict(row, above, at, rows.pixel));
                }
            }
            out.write_all(row)?;
            std::mem::swap(above, row);
            row.clear();
        }
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<'a> Filter<'a> {
    fn new(rows: Rows, input: &'a mut dyn Read) -> Self {
        let row = vec![0; rows.length + 1];
        let (filtered, sum) = (Default::default(), Adler32::new());
        Filter {
            rows,
            input,
            above: row.clone(),
            row,
            filtered,
            sum,
        }
    }

    fn next_row(&mut self) -> io::Result<()> {
        let Filter {
            rows, above, row, ..
        } = self;
        std::mem::swap(above, row);
        self.input.read_exact(row)?;
        self.filtered.set_position(0);
        let filtered = self.filtered.get_mut();
        filtered.clone_from(row);
        if row[0] != 0 {
            for (at, byte) in filtered.iter_mut().enumerate().skip(1) {
                *byte = byte.wrapping_sub(predict(row, above, at, rows.pixel));
            }
        }
        Ok(())
    }
}

impl Read for Filter<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = if self.rows.length == 0 {
            self.input.read(buffer)?
        } else {
            if self.filtered.position() == self.filtered.get_ref().len() as u64 {
                self.next_row()?;
            }
            self.filtered.read(buffer)?
        };
        self.sum.write(&buffer[..count]);
        Ok(count)
    }
}

/// What the filter that `row` starts with expects at `row[at]`, from the unfiltered bytes before.
#[inline]
fn predict(row: &[u8], above: &[u8], at: usize, pixel: usize) -> u8 {
    let (left, corner) = if at > pixel {
        (row[at - pixel], above[at - pixel])
    } else {
        (0, 0)
    };
    let up = above[at];
    match row[0] {
        1 => left,
        2 => up,
        3 => left.midpoint(up),
        4 => {
            let plane = i16::from(left) + i16::from(up) - i16::from(corner);
            let [a, b, c] = [left, up, corner].map(|near| plane.abs_diff(near.into()));
            if a <= b && a <= c {
                left
            } else if b <= c {
                up
            } else {
                corner
            }
        }
        _ => 0,
    }
}
