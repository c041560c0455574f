//! The bounded buffers through which codecs stream data of any length.

use crate::error::{Error, Result, sound};
use std::io::{Read, Write};

/// How many bytes `a` and `b` share at their starts.
#[inline]
pub fn shared(a: &[u8], b: &[u8]) -> usize {
    let mut count = 0;
    for (x, y) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        let difference = u64::from_le_bytes(*x) ^ u64::from_le_bytes(*y);
        if difference != 0 {
            return count + difference.trailing_zeros() as usize / 8;
        }
        count += 8;
    }
    let rest = a[count..].iter().zip(&b[count..]);
    count + rest.take_while(|(x, y)| x == y).count()
}

/// A decoder's input. It gives zeros past its end, so that inner loops need no error path.
pub struct Feed<'a> {
    input: &'a mut dyn Read,
    buffer: Vec<u8>,
    at: usize,
    earlier: u64,
    overrun: u64,
    error: Option<Error>,
}

/// An encoder's view of its input: some bytes behind a position and some ahead.
pub struct Window<'a> {
    input: &'a mut dyn Read,
    buffer: Vec<u8>,
    start: usize,
    behind: usize,
    pub size: usize,
}

/// A decoder's output, of which the latest bytes stay at hand for matches.
pub struct History<'a> {
    out: &'a mut dyn Write,
    pub buffer: Vec<u8>,
    flushed: usize,
    behind: usize,
}

const FEED: usize = 4096;
const STRIDE: usize = 256 << 10;

impl<'a> Feed<'a> {
    /// Decoders read this far ahead of what they use.
    const READ_AHEAD: u64 = 8;

    pub fn new(input: &'a mut dyn Read) -> Self {
        Feed {
            input,
            buffer: Vec::new(),
            at: 0,
            earlier: 0,
            overrun: 0,
            error: None,
        }
    }

    #[inline]
    pub fn byte(&mut self) -> u8 {
        match self.buffer.get(self.at) {
            Some(&byte) => {
                self.at += 1;
                byte
            }
            None => self.refill(),
        }
    }

    /// The count of bytes given, with any zeros past the end.
    pub fn given(&self) -> u64 {
        self.earlier + self.at as u64 + self.overrun
    }

    /// Fails if reading failed or went well past the end.
    #[inline]
    pub fn check(&mut self) -> Result<()> {
        if self.overrun == 0 {
            return Ok(());
        }
        self.error
            .take()
            .map_or(sound(self.overrun <= Self::READ_AHEAD), Err)
    }

    #[cold]
    fn refill(&mut self) -> u8 {
        self.earlier += self.buffer.len() as u64;
        self.buffer.clear();
        self.at = 0;
        if self.overrun == 0 {
            let read = self.input.take(FEED as u64).read_to_end(&mut self.buffer);
            self.error = read.err().map(Error::from);
        }
        if self.buffer.is_empty() || self.error.is_some() {
            self.buffer.clear();
            self.overrun += 1;
            return 0;
        }
        self.byte()
    }
}

impl<'a> Window<'a> {
    pub fn new(input: &'a mut dyn Read, size: usize, behind: usize) -> Self {
        Window {
            input,
            buffer: Vec::new(),
            start: 0,
            behind,
            size,
        }
    }

    /// Brings `ahead` bytes from `position` into view, or all that are left.
    #[inline]
    pub fn reach(&mut self, position: usize, ahead: usize) -> Result<()> {
        let wanted = self.size.min(position + ahead);
        if self.start + self.buffer.len() < wanted {
            self.slide(position, wanted)
        } else {
            Ok(())
        }
    }

    /// What is in view from `position` on.
    #[inline]
    pub fn from(&self, position: usize) -> &[u8] {
        &self.buffer[position - self.start..]
    }

    #[inline]
    pub fn at(&self, position: usize) -> u8 {
        self.buffer[position - self.start]
    }

    /// The length, up to `limit`, of the match at `position` with what lies `distance` before.
    #[inline]
    pub fn matching(&self, position: usize, distance: usize, limit: usize) -> usize {
        shared(
            &self.from(position)[..limit],
            self.from(position - distance),
        )
    }

    #[cold]
    fn slide(&mut self, position: usize, wanted: usize) -> Result<()> {
        let stale = (position - self.start)
            .saturating_sub(self.behind)
            .min(self.buffer.len());
        if stale >= self.behind {
            self.buffer.drain(..stale);
            self.start += stale;
        }
        let filled = self.buffer.len();
        self.buffer
            .resize(self.size.min(wanted + STRIDE) - self.start, 0);
        Ok(self.input.read_exact(&mut self.buffer[filled..])?)
    }
}

impl<'a> History<'a> {
    pub fn new(out: &'a mut dyn Write, behind: usize) -> Self {
        History {
            out,
            buffer: Vec::new(),
            flushed: 0,
            behind,
        }
    }

    #[inline]
    pub fn position(&self) -> usize {
        self.flushed + self.buffer.len()
    }

    /// The byte `distance` before the end, or zero if there is none.
    #[inline]
    pub fn back(&self, distance: usize) -> u8 {
        let at = self.buffer.len().wrapping_sub(distance);
        self.buffer.get(at).copied().unwrap_or(0)
    }

    #[inline]
    pub fn repeat(&mut self, distance: usize, length: usize) -> Result<()> {
        sound(distance <= self.behind)?;
        repeat(&mut self.buffer, distance, length)
    }

    /// Writes out what no match can reach any more, once there is enough of it.
    #[inline]
    pub fn trim(&mut self) -> Result<()> {
        if self.buffer.len() > 2 * self.behind + STRIDE {
            let stale = self.buffer.len() - self.behind;
            self.out.write_all(&self.buffer[..stale])?;
            self.buffer.drain(..stale);
            self.flushed += stale;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.out.write_all(&self.buffer)?)
    }
}

/// Appends `length` bytes that repeat those `distance` before them.
#[inline]
pub fn repeat(buffer: &mut Vec<u8>, distance: usize, length: usize) -> Result<()> {
    sound((1..=buffer.len()).contains(&distance))?;
    let (from, end) = (buffer.len() - distance, buffer.len() + length);
    while buffer.len() < end {
        let count = (buffer.len() - from).min(end - buffer.len());
        buffer.extend_from_within(from..from + count);
    }
    Ok(())
}
