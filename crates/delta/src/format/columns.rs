//! A quick compressor for the differences between two tables of records.
//!
//! Each byte is predicted from its place in the record and from the byte before it. Every constant
//! is part of the patch format.
//!
//! ```text
//! record size less 1:u8  range-coded bytes
//! ```

use super::tally::Tally;
use crate::buffers::Feed;
use crate::error::Result;
use crate::packing::lzma::range::{Coder, RangeDecoder, RangeEncoder};
use crate::wire::Get;
use std::io::Read;

pub fn compress(bytes: &[u8]) -> Vec<u8> {
    let (mut model, mut coder) = (Model::new(record_size(bytes)), RangeEncoder::new());
    for &byte in bytes {
        model.code(&mut coder, byte);
    }
    [vec![(model.record - 1) as u8], coder.finish()].concat()
}

/// Appends `size` bytes to `buffer`.
pub fn decompress(packed: &mut dyn Read, size: usize, buffer: &mut Vec<u8>) -> Result<()> {
    let mut model = Model::new(usize::from(packed.byte()?) + 1);
    let mut coder = RangeDecoder::new(Feed::new(packed));
    for _ in 0..size {
        buffer.push(model.code(&mut coder, 0));
        coder.feed.check()?;
    }
    Ok(())
}

const MAX_RECORD: usize = 256;
/// The byte before is 0, 255, or else known by its top three bits.
const NEIGHBOURS: usize = 10;

struct Model {
    record: usize,
    column: usize,
    neighbour: usize,
    /// For each column and neighbour: whether the byte is zero, and then the tree of its bits.
    tallies: Vec<[[Tally; 256]; NEIGHBOURS]>,
}

impl Model {
    fn new(record: usize) -> Model {
        Model {
            record,
            column: 0,
            neighbour: 0,
            tallies: vec![[[Tally::NEW; _]; _]; record],
        }
    }

    #[inline]
    fn code(&mut self, coder: &mut impl Coder, byte: u8) -> u8 {
        let tallies = &mut self.tallies[self.column][self.neighbour];
        let byte = match tallies[0].code(coder, byte == 0) {
            true => 0,
            false => Tally::tree(tallies, coder, u8::BITS, byte.into()) as u8,
        };
        self.neighbour = match byte {
            0 => 0,
            u8::MAX => 1,
            _ => 2 + usize::from(byte >> 5),
        };
        self.column = if self.column + 1 == self.record {
            0
        } else {
            self.column + 1
        };
        byte
    }
}

/// The shortest distance at which the middle of `bytes` is about as like itself as at any.
fn record_size(bytes: &[u8]) -> usize {
    const SAMPLE: usize = 8 << 10;
    let sample = &bytes[bytes.len().saturating_sub(SAMPLE) / 2..][..bytes.len().min(SAMPLE)];
    let likeness = |size: usize| {
        let pairs = sample.iter().zip(sample.get(size..).unwrap_or_default());
        pairs.map(|(a, b)| u32::from(a == b)).sum::<u32>()
    };
    let each: Vec<_> = (1..=MAX_RECORD).map(likeness).collect();
    let best = each.iter().copied().max().unwrap_or(0);
    1 + (each.iter().position(|&it| it >= best - best / 32)).unwrap_or(0)
}
