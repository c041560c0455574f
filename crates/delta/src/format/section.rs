//! A run of bytes in a patch, compressed by whichever method suits it.
//!
//! ```text
//! (size×4 + method):number  [packed size:number, unless stored]  bytes
//! ```

use super::{columns, mixer, moves};
use crate::error::{Error, Result, sound};
use crate::packing::lzma;
use crate::wire::{Get, Put};
use std::io::{self, Read};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Stored,
    Lzma,
    /// About a sixth smaller than LZMA, but as slow to read as to write.
    Mixed,
    Moves,
    Columns,
    /// LZMA to a reader. It is a few percent larger, and with a long primer much quicker to write.
    QuickLzma,
}

/// The most bytes, with the primer, for [`Method::Mixed`].
pub const MAX_MIXED: usize = 4 << 20;

/// A primer is at most this many times the size of its section.
pub const PRIMER_SHARE: usize = 16;

/// `primer` is data like `bytes` that the reader will have.
pub fn write(bytes: &[u8], primer: &[u8], method: Method) -> Result<Vec<u8>> {
    let packed = match method {
        _ if bytes.len() < MIN_WORTH_PACKING => None,
        Method::Stored => None,
        Method::Lzma => Some(lzma::compress(primer, bytes, false)?),
        Method::QuickLzma => Some(lzma::compress(primer, bytes, true)?),
        Method::Mixed => Some(mixer::compress(primer, bytes)),
        Method::Moves => Some([vec![MOVES], moves::compress(bytes)?].concat()),
        Method::Columns => Some([vec![COLUMNS], columns::compress(bytes)].concat()),
    };
    let mut out = Vec::new();
    match packed.filter(|packed| packed.len() + 1 < bytes.len()) {
        Some(packed) => {
            out.size(bytes.len() * 4 + method.number());
            out.counted(&packed);
        }
        None => {
            out.size(bytes.len() * 4);
            out.extend_from_slice(bytes);
        }
    }
    Ok(out)
}

/// Appends a section of at most `limit` bytes to `buffer`, which holds the primer.
pub fn read(patch: &mut dyn Read, limit: usize, buffer: &mut Vec<u8>) -> Result<()> {
    let head = patch.at_most(limit * 4 + 3)?;
    let (size, method) = (head / 4, head % 4);
    sound(buffer.len() <= size * PRIMER_SHARE)?;
    buffer.reserve_exact(size);
    let length = if method == STORED {
        size
    } else {
        patch.at_most(size)?
    };
    let mut packed = patch.take(length as u64);
    if method == STORED {
        packed.read_to_end(buffer)?;
    } else if method == LZMA {
        lzma::decompress(&mut packed, size, buffer)?;
    } else if method == TAILORED {
        match packed.byte()? {
            MOVES if buffer.is_empty() => moves::decompress(&mut packed, size, buffer)?,
            COLUMNS => columns::decompress(&mut packed, size, buffer)?,
            _ => return Err(Error::Damaged),
        }
    } else {
        sound(buffer.len() + size <= MAX_MIXED)?;
        mixer::decompress(&mut packed, size, buffer)?;
    }
    io::copy(&mut packed, &mut io::sink())?;
    sound(packed.limit() == 0)
}

impl Method {
    fn number(self) -> usize {
        match self {
            Method::Stored => STORED,
            Method::Lzma | Method::QuickLzma => LZMA,
            Method::Mixed => MIXED,
            Method::Moves | Method::Columns => TAILORED,
        }
    }
}

const STORED: usize = 0;
const LZMA: usize = 1;
const MIXED: usize = 2;
/// The number of the methods that suit one kind of section. Their first byte says which.
const TAILORED: usize = 3;
const MOVES: u8 = 0;
const COLUMNS: u8 = 1;
const MIN_WORTH_PACKING: usize = 8;
