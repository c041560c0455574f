//! The compressed streams that patches look inside, and how each is made again exactly.
//!
//! A stream is its plain bytes plus the choices that its encoder made. Each packing has a model
//! of the usual encoder, and *notes* that give the model's settings and correct it wherever the
//! real stream chose otherwise. The models are part of the patch format: their output for given
//! bytes and notes must never change.

pub mod deflate;
pub mod lz4;
pub mod lzma;
mod notes;
pub mod png;

use crate::error::{Error, Result, sound};
use crate::pixels;
use crate::wire::{Get, Put};
use std::io::{Read, Write};

/// The most plain bytes in one stream. Match finders keep 32-bit positions.
pub const MAX_STREAM: usize = (1 << 31) - 1;

/// What it takes to unpack a stream, apart from its plain size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    Deflate,
    /// LZ4 blocks, back to back. All but the last hold `block` plain bytes.
    Lz4 {
        block: usize,
    },
    Lzma(lzma::Shape),
    /// A PNG's `IDAT` chunks.
    Png(png::Rows),
    /// One strip of a stored texture.
    Pixels {
        width: usize,
    },
}

impl Packing {
    /// Decodes a stream of `size` plain bytes. It may read past the stream's end.
    pub fn unpack(self, packed: &mut dyn Read, size: usize, out: &mut dyn Write) -> Result<()> {
        match self {
            Packing::Deflate => sound(deflate::unpack(packed, size, out)?.plain == size),
            Packing::Lz4 { block } => lz4::unpack(block, packed, size, out),
            Packing::Lzma(shape) => lzma::unpack(shape, packed, size, out),
            Packing::Png(rows) => sound(png::unpack(rows, packed, size, out)? == size),
            Packing::Pixels { width } => pixels::unpack(width, packed, size, out),
        }
    }

    /// Finds the notes with which [`Packing::pack`] turns `plain` into exactly `packed`.
    pub fn study(self, packed: &[u8], plain: &[u8]) -> Option<Vec<u8>> {
        let notes = match self {
            Packing::Deflate => deflate::study(packed, plain),
            Packing::Lz4 { block } => lz4::study(block, packed, plain),
            Packing::Lzma(shape) => lzma::study(shape, packed, plain),
            Packing::Png(rows) => png::study(rows, packed, plain),
            Packing::Pixels { width } => pixels::study(width, packed, plain),
        };
        notes.ok()
    }

    pub fn pack(
        self,
        notes: &[u8],
        plain: &mut dyn Read,
        size: usize,
        out: &mut dyn Write,
    ) -> Result<()> {
        match self {
            Packing::Deflate => deflate::pack(notes, plain, size, out),
            Packing::Lz4 { block } => lz4::pack(block, notes, plain, size, out),
            Packing::Lzma(shape) => lzma::pack(shape, notes, plain, size, out),
            Packing::Png(rows) => png::pack(rows, notes, plain, size, out),
            Packing::Pixels { width } => pixels::pack(width, notes, plain, size, out),
        }
    }

    /// The bytes of download that are worth as much as the time to pack `size` plain bytes.
    pub fn toll(self, size: usize) -> usize {
        const BYTES_WORTH_A_SECOND: usize = 4000;
        let bytes_a_second = match self {
            Packing::Lzma(_) => 2_000_000,
            Packing::Lz4 { .. } => 8_000_000,
            Packing::Deflate | Packing::Png(_) => 16_000_000,
            Packing::Pixels { .. } => 100_000_000,
        };
        size / (bytes_a_second / BYTES_WORTH_A_SECOND)
    }

    pub fn write(self, out: &mut Vec<u8>) {
        let numbers: &[usize] = match self {
            Packing::Deflate => &[0],
            Packing::Lz4 { block } => &[1, block],
            Packing::Lzma(shape) => &[2, shape.properties.into(), shape.dictionary],
            Packing::Png(rows) => &[3, rows.length, rows.pixel],
            Packing::Pixels { width } => &[4, width],
        };
        numbers.iter().for_each(|&number| out.size(number));
    }

    pub fn read(input: &mut dyn Read) -> Result<Packing> {
        let mut number = || input.at_most(MAX_STREAM);
        let packing = match number()? {
            0 => Some(Packing::Deflate),
            1 => Packing::lz4(number()?),
            2 => lzma::Shape::new(number()?, number()?).map(Packing::Lzma),
            3 => png::Rows::new(number()?, number()?).map(Packing::Png),
            4 => Some(number()?)
                .filter(|&width| width > 0)
                .map(|width| Packing::Pixels { width }),
            _ => None,
        };
        packing.ok_or(Error::Damaged)
    }

    pub fn lz4(block: usize) -> Option<Packing> {
        (1..=lz4::MAX_BLOCK)
            .contains(&block)
            .then_some(Packing::Lz4 { block })
    }
}

#[cfg(test)]
mod tests;
