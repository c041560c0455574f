//! A run of bytes in a patch, compressed by whichever method suits it.
//!
//! ```text
//! (size×4 + method):number  [packed size:number, unless stored]  bytes
//! ```

use super::mixer;
use crate::error::{Result, sound};
use crate::packing::lzma;
use crate::wire::{Get, Put};
use std::io::{self, Read};

/// The numbers are stored, so they never change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Stored = 0,
    Lzma = 1,
    /// About a sixth smaller than LZMA, but as slow to read as to write.
    Mixed = 2,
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
        Method::Lzma => Some(lzma::compress(primer, bytes)?),
        Method::Mixed => Some(mixer::compress(primer, bytes)),
    };
    let mut out = Vec::new();
    match packed.filter(|packed| packed.len() + 1 < bytes.len()) {
        Some(packed) => {
            out.size(bytes.len() * 4 + method as usize);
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
    let length = if method == Method::Stored as usize {
        size
    } else {
        patch.at_most(size)?
    };
    let mut packed = patch.take(length as u64);
    if method == Method::Stored as usize {
        packed.read_to_end(buffer)?;
    } else if method == Method::Lzma as usize {
        lzma::decompress(&mut packed, size, buffer)?;
    } else {
        sound(method == Method::Mixed as usize && buffer.len() + size <= MAX_MIXED)?;
        mixer::decompress(&mut packed, size, buffer)?;
    }
    io::copy(&mut packed, &mut io::sink())?;
    sound(packed.limit() == 0)
}

const MIN_WORTH_PACKING: usize = 8;
