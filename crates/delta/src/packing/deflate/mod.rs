//! Deflate streams, as in zip, gzip and PNG. The model is zlib.
//!
//! ```text
//! notes:  setting:u8  length:number  block*  corrections
//! block:  kind:u8 (+4 on the last)  count:number  [length:number  header]
//! ```
//!
//! `count` is of a stored block's bytes or another's tokens. The last block has none, as it takes
//! all that is left. Only a block of kind `SPELLED` has a header.

mod bits;
mod block;
mod huffman;
mod model;

use super::notes::{Corrections, PATIENCE, Recorder, best_setting};
use crate::buffers::History;
use crate::error::{Error, Result, sound};
use crate::wire::{Get, Put};
use bits::{BitReader, BitWriter};
use block::{END_OF_BLOCK, Header, Token, WINDOW, fixed_lengths};
use huffman::{Decoder, Encoder};
use model::{Model, Setting};
use std::io::{self, Read, Write};

pub struct Sizes {
    pub packed: usize,
    pub plain: usize,
}

/// Decodes a stream of at most `limit` plain bytes.
pub fn unpack(packed: &mut dyn Read, limit: usize, out: &mut dyn Write) -> Result<Sizes> {
    inflate(packed, limit, out, None)
}

pub fn study(packed: &[u8], plain: &[u8]) -> Result<Vec<u8>> {
    let mut trace = Trace::default();
    inflate(
        &mut &*packed,
        plain.len(),
        &mut io::sink(),
        Some(&mut trace),
    )?;
    let follow = |setting, recorder: &mut Recorder, trial: bool, out: &mut dyn Write| {
        let mut input = plain;
        let mut model = Model::new(setting, &mut input, plain.len())?;
        let mut actual = trace.tokens.iter();
        let ended = deflate(&mut model, &trace.blocks, out, |model, guess| {
            sound(!trial || recorder.misses < PATIENCE && model.position < TRIAL)?;
            let actual = *actual.next().ok_or(Error::Damaged)?;
            if actual == guess {
                recorder.right()
            } else {
                recorder.wrong(model.describe(actual))
            }
            Ok(actual)
        });
        if trial {
            Ok(model.position.min(TRIAL))
        } else {
            ended.map(|()| model.position)
        }
    };
    let setting = best_setting(Setting::all(), |setting, recorder| {
        follow(setting, recorder, true, &mut io::sink()).unwrap_or(0)
    })?;
    let (mut recorder, mut rebuilt) = (Recorder::default(), Vec::new());
    follow(setting, &mut recorder, false, &mut rebuilt)?;
    sound(rebuilt == packed)?;
    let mut notes = vec![setting.0];
    notes.counted(&trace.blocks);
    notes.extend(recorder.bytes);
    Ok(notes)
}

pub fn pack(
    mut notes: &[u8],
    plain: &mut dyn Read,
    size: usize,
    out: &mut dyn Write,
) -> Result<()> {
    let mut model = Model::new(Setting(notes.byte()?), plain, size)?;
    let blocks = notes.counted(notes.len())?;
    let mut corrections = Corrections::new(notes)?;
    deflate(&mut model, &blocks, out, |model, guess| {
        corrections
            .next()?
            .map_or(Ok(guess), |correction| model.described(correction))
    })
}

const STORED: u8 = 0;
const FIXED: u8 = 1;
/// A dynamic block with the header that zlib would give it.
const DYNAMIC: u8 = 2;
/// A dynamic block whose header is in the notes.
const SPELLED: u8 = 3;
const LAST: u8 = 4;

/// A header is worked out from a block's tokens, so they must all be held.
const MAX_DYNAMIC_TOKENS: usize = 1 << 17;
/// The plain bytes on which settings are compared.
const TRIAL: usize = 256 << 10;

#[derive(Default)]
struct Trace {
    blocks: Vec<u8>,
    tokens: Vec<Token>,
}

impl Trace {
    fn block(&mut self, kind: u8, last: bool, count: usize, header: Option<Header>) -> Result<()> {
        let usual = |header: &Header| {
            let tokens = &self.tokens[self.tokens.len() - count..];
            count < MAX_DYNAMIC_TOKENS && *header == Header::like_zlib(tokens)
        };
        let unusual = header.filter(|header| !usual(header));
        let kind = if unusual.is_some() { SPELLED } else { kind };
        self.blocks.push(if last { kind | LAST } else { kind });
        if !last {
            self.blocks.size(count);
        }
        if let Some(header) = unusual {
            let mut bits = BitWriter::default();
            header.write(&mut bits)?;
            bits.align();
            self.blocks.counted(&bits.bytes);
        }
        Ok(())
    }
}

fn inflate(
    packed: &mut dyn Read,
    limit: usize,
    out: &mut dyn Write,
    mut trace: Option<&mut Trace>,
) -> Result<Sizes> {
    let mut input = BitReader::new(packed);
    let mut history = History::new(out, WINDOW);
    loop {
        let (last, kind) = (input.take(1) == 1, input.take(2) as u8);
        sound(kind <= DYNAMIC)?;
        let header = (kind == DYNAMIC)
            .then(|| Header::read(&mut input))
            .transpose()?;
        let mut count = 0;
        if kind == STORED {
            input.align();
            count = input.take(16);
            sound(count ^ input.take(16) == 0xffff && history.position() + count <= limit)?;
            history
                .buffer
                .extend((0..count).map(|_| input.take(8) as u8));
            history.trim()?;
        } else {
            let lengths = header.as_ref().map_or_else(fixed_lengths, Header::lengths);
            let codes = [Decoder::new(&lengths[0])?, Decoder::new(&lengths[1])?];
            while let Some(token) = Token::read(&mut input, &codes)? {
                input.feed.check()?;
                sound(history.position() + token.length() <= limit)?;
                match token.distance {
                    0 => history.buffer.push(token.value as u8),
                    distance => history.repeat(distance.into(), token.length())?,
                }
                history.trim()?;
                count += 1;
                if let Some(trace) = &mut trace {
                    trace.tokens.push(token);
                }
            }
        }
        input.feed.check()?;
        if let Some(trace) = &mut trace {
            trace.block(kind, last, count, header)?;
        }
        if last {
            let sizes = Sizes {
                packed: input.used(),
                plain: history.position(),
            };
            return history.finish().map(|()| sizes);
        }
    }
}

/// Writes `blocks` with the tokens that `choose` gives when it is offered each guess.
fn deflate(
    model: &mut Model,
    mut blocks: &[u8],
    out: &mut dyn Write,
    mut choose: impl FnMut(&Model, Token) -> Result<Token>,
) -> Result<()> {
    let mut bits = BitWriter::default();
    let mut tokens = Vec::new();
    loop {
        let tag = blocks.byte()?;
        let (kind, last) = (tag & !LAST, tag & LAST != 0);
        let rest = model.window.size - model.position;
        let mut count = if last { rest } else { blocks.at_most(rest)? };
        bits.put(usize::from(last) | usize::from(kind.min(DYNAMIC)) << 1, 3);
        if kind == STORED {
            sound(count <= 0xffff)?;
            bits.align();
            bits.put(count | (count ^ 0xffff) << 16, 32);
            bits.bytes.extend_from_slice(model.stored(count)?);
        } else {
            let mut gather = |tokens: &mut Vec<Token>| {
                tokens.clear();
                while count > 0
                    && model.position < model.window.size
                    && tokens.len() < MAX_DYNAMIC_TOKENS
                {
                    let guess = model.guess()?;
                    let token = choose(model, guess)?;
                    model.accept(token);
                    tokens.push(token);
                    count -= 1;
                }
                Ok::<_, Error>(())
            };
            gather(&mut tokens)?;
            let header = match kind {
                FIXED => None,
                DYNAMIC => Some(Header::like_zlib(&tokens)),
                _ => Some(Header::read(&mut BitReader::new(
                    &mut &*blocks.counted(blocks.len())?,
                ))?),
            };
            header
                .iter()
                .try_for_each(|header| header.write(&mut bits))?;
            let lengths = header.as_ref().map_or_else(fixed_lengths, Header::lengths);
            let codes = [Encoder::new(&lengths[0])?, Encoder::new(&lengths[1])?];
            while !tokens.is_empty() {
                tokens
                    .iter()
                    .try_for_each(|token| token.write(&mut bits, &codes))?;
                out.write_all(&std::mem::take(&mut bits.bytes))?;
                gather(&mut tokens)?;
            }
            codes[0].put(&mut bits, END_OF_BLOCK)?;
        }
        if last {
            bits.align();
            return Ok(out.write_all(&bits.bytes)?);
        }
        out.write_all(&std::mem::take(&mut bits.bytes))?;
    }
}
