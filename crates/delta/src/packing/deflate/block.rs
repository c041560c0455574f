//! The symbols and block headers of RFC 1951.

use super::bits::{BitReader, BitWriter};
use super::huffman::{Decoder, Encoder, MAX_BITS, lengths_for};
use crate::error::{Error, Result, sound};

pub const END_OF_BLOCK: usize = 256;
pub const MIN_MATCH: usize = 3;
pub const MAX_MATCH: usize = 258;
pub const WINDOW: usize = 32 << 10;

/// A match, or with no distance a literal, whose `value` is then the byte and not a length.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Token {
    pub value: u16,
    pub distance: u16,
}

/// A dynamic block's header, exactly as written.
#[derive(PartialEq, Eq)]
pub struct Header {
    literals: usize,
    distances: usize,
    /// The lengths of the code for `runs`, in [`LENGTH_ORDER`].
    run_code: Vec<u8>,
    /// The two codes' lengths, as symbols with their extra bits.
    runs: Vec<(usize, usize)>,
}

/// The lengths of the literal code and of the distance code.
pub type Lengths = [Vec<u8>; 2];

const LENGTH_ORDER: [usize; 19] = [
    16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15,
];
const REPEAT: usize = 16;
const FEW_ZEROS: usize = 17;
const MANY_ZEROS: usize = 18;
const LITERAL_SYMBOLS: usize = 286;
const DISTANCE_SYMBOLS: usize = 30;

impl Token {
    pub fn literal(byte: u8) -> Token {
        Token {
            value: byte.into(),
            distance: 0,
        }
    }

    pub fn matching(length: usize, distance: usize) -> Token {
        Token {
            value: length as u16,
            distance: distance as u16,
        }
    }

    pub fn length(self) -> usize {
        if self.distance == 0 {
            1
        } else {
            self.value.into()
        }
    }

    /// Gives `None` at the end of the block.
    #[inline]
    pub fn read(input: &mut BitReader, codes: &[Decoder; 2]) -> Result<Option<Token>> {
        let length = match codes[0].take(input)? {
            byte @ ..END_OF_BLOCK => return Ok(Some(Token::literal(byte as u8))),
            END_OF_BLOCK => return Ok(None),
            285 => MAX_MATCH,
            symbol @ ..LITERAL_SYMBOLS => MIN_MATCH + join(input, symbol - END_OF_BLOCK - 1, 2),
            _ => return Err(Error::Damaged),
        };
        let symbol = codes[1].take(input)?;
        sound(symbol < DISTANCE_SYMBOLS)?;
        Ok(Some(Token::matching(length, 1 + join(input, symbol, 1))))
    }

    #[inline]
    pub fn write(self, out: &mut BitWriter, codes: &[Encoder; 2]) -> Result<()> {
        for (code, (symbol, extra, bits)) in codes.iter().zip(self.symbols()) {
            code.put(out, symbol)?;
            out.put(extra, bits);
        }
        Ok(())
    }

    /// One or two symbols, each with its extra bits and their count.
    #[inline]
    fn symbols(self) -> impl Iterator<Item = (usize, usize, u32)> {
        let first = match (usize::from(self.value), self.distance) {
            (byte, 0) => (byte, 0, 0),
            (MAX_MATCH, _) => (285, 0, 0),
            (length, _) => {
                let (symbol, extra, bits) = split(length - MIN_MATCH, 2);
                (END_OF_BLOCK + 1 + symbol, extra, bits)
            }
        };
        let second = usize::from(self.distance)
            .checked_sub(1)
            .map(|value| split(value, 1));
        [first].into_iter().chain(second)
    }
}

/// Lengths and distances are floating-point numbers: a symbol holds the exponent and `precision`
/// leading bits, and the rest follow it.
fn split(value: usize, precision: u32) -> (usize, usize, u32) {
    let bits = (value | 1).ilog2().saturating_sub(precision);
    (
        ((bits as usize) << precision) + (value >> bits),
        value & ((1 << bits) - 1),
        bits,
    )
}

fn join(input: &mut BitReader, symbol: usize, precision: u32) -> usize {
    let bits = (symbol >> precision).saturating_sub(1);
    (symbol - (bits << precision)) << bits | input.take(bits as u32)
}

pub fn fixed_lengths() -> Lengths {
    [
        [&[8; 144][..], &[9; 112], &[7; 24], &[8; 8]].concat(),
        vec![5; 32],
    ]
}

impl Header {
    /// The header that zlib gives a block of these tokens.
    pub fn like_zlib(tokens: &[Token]) -> Header {
        let mut counts = [vec![0; LITERAL_SYMBOLS], vec![0; DISTANCE_SYMBOLS]];
        counts[0][END_OF_BLOCK] = 1;
        for token in tokens {
            for (counts, (symbol, ..)) in counts.iter_mut().zip(token.symbols()) {
                counts[symbol] += 1;
            }
        }
        let lengths = counts.map(|counts| lengths_for(&counts, MAX_BITS));
        let mut runs = Vec::new();
        for run in lengths.iter().flat_map(|lengths| lengths.chunk_by(u8::eq)) {
            push_run(&mut runs, run[0].into(), run.len());
        }
        let mut counts = [0; LENGTH_ORDER.len()];
        runs.iter().for_each(|&(symbol, _)| counts[symbol] += 1);
        let by_symbol = lengths_for(&counts, 7);
        let mut run_code = LENGTH_ORDER
            .map(|at| by_symbol.get(at).copied().unwrap_or(0))
            .to_vec();
        while run_code.len() > 4 && run_code.last() == Some(&0) {
            run_code.pop();
        }
        Header {
            literals: lengths[0].len(),
            distances: lengths[1].len(),
            run_code,
            runs,
        }
    }

    pub fn read(input: &mut BitReader) -> Result<Header> {
        let (literals, distances) = (input.take(5) + END_OF_BLOCK + 1, input.take(5) + 1);
        let run_code = (0..input.take(4) + 4)
            .map(|_| input.take(3) as u8)
            .collect();
        let mut header = Header {
            literals,
            distances,
            run_code,
            runs: Vec::new(),
        };
        let code = Decoder::new(&header.run_lengths())?;
        let mut count = 0;
        while count < literals + distances {
            let symbol = code.take(input)?;
            let (least, bits) = run_shape(symbol);
            let extra = input.take(bits);
            header.runs.push((symbol, extra));
            count += least + extra;
        }
        sound(count == literals + distances && header.runs[0].0 != REPEAT)?;
        Ok(header)
    }

    pub fn write(&self, out: &mut BitWriter) -> Result<()> {
        out.put(self.literals - END_OF_BLOCK - 1, 5);
        out.put(self.distances - 1, 5);
        out.put(self.run_code.len() - 4, 4);
        self.run_code
            .iter()
            .for_each(|&length| out.put(length.into(), 3));
        let code = Encoder::new(&self.run_lengths())?;
        for &(symbol, extra) in &self.runs {
            code.put(out, symbol)?;
            out.put(extra, run_shape(symbol).1);
        }
        Ok(())
    }

    pub fn lengths(&self) -> Lengths {
        let mut all = Vec::new();
        for &(symbol, extra) in &self.runs {
            let length = match symbol {
                REPEAT => all[all.len() - 1],
                FEW_ZEROS | MANY_ZEROS => 0,
                length => length as u8,
            };
            all.resize(all.len() + run_shape(symbol).0 + extra, length);
        }
        let distances = all.split_off(self.literals);
        [all, distances]
    }

    fn run_lengths(&self) -> [u8; LENGTH_ORDER.len()] {
        let mut lengths = [0; LENGTH_ORDER.len()];
        LENGTH_ORDER
            .iter()
            .zip(&self.run_code)
            .for_each(|(&at, &length)| lengths[at] = length);
        lengths
    }
}

/// The fewest lengths that a symbol stands for, and its extra bits.
fn run_shape(symbol: usize) -> (usize, u32) {
    match symbol {
        REPEAT => (3, 2),
        FEW_ZEROS => (3, 3),
        MANY_ZEROS => (11, 7),
        _ => (1, 0),
    }
}

fn push_run(runs: &mut Vec<(usize, usize)>, length: usize, mut count: usize) {
    if length != 0 {
        runs.push((length, 0));
        count -= 1;
    }
    while count >= 3 {
        let symbol = match (length, count) {
            (0, ..=10) => FEW_ZEROS,
            (0, _) => MANY_ZEROS,
            _ => REPEAT,
        };
        let (least, bits) = run_shape(symbol);
        let extra = (count - least).min((1 << bits) - 1);
        runs.push((symbol, extra));
        count -= least + extra;
    }
    runs.resize(runs.len() + count, (length, 0));
}
