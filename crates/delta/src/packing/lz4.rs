//! Runs of LZ4 blocks, as in AssetBundles. The model is the liblz4 1.10 that is built in.
//!
//! ```text
//! notes:       level:u8  (length:number  corrections)×blocks        level 0 is the fast encoder
//! correction:  step in literals, step in length, distance or 0 for the one guessed
//! ```

use super::notes::{Corrections, Recorder, narrow};
use crate::buffers::{Feed, repeat};
use crate::error::{Error, Result, sound};
use crate::wire::{Get, Put, step, stepped};
use lz4::block::CompressionMode;
use rayon::prelude::*;
use std::io::{Read, Write};

/// Unity's blocks hold 128 KiB.
pub const MAX_BLOCK: usize = 4 << 20;

pub fn unpack(block: usize, packed: &mut dyn Read, size: usize, out: &mut dyn Write) -> Result<()> {
    let mut feed = Feed::new(packed);
    let mut plain = Vec::new();
    for start in (0..size).step_by(block) {
        decode(&mut feed, block.min(size - start), &mut plain, |_| ())?;
        out.write_all(&plain)?;
    }
    Ok(())
}

pub fn study(block: usize, mut packed: &[u8], plain: &[u8]) -> Result<Vec<u8>> {
    let mut blocks = Vec::new();
    for plain in plain.chunks(block) {
        let (matches, length) = parse(packed, plain.len())?;
        let packed = packed.split_off(..length).ok_or(Error::Damaged)?;
        blocks.push(Block {
            packed,
            plain,
            matches,
        });
    }
    let sample = blocks.iter().max_by_key(|block| block.matches.len());
    let sample = sample.ok_or(Error::Damaged)?;
    let mut best = (usize::MAX, 0);
    for level in LEVELS {
        let length = sample.corrections(level)?.len();
        best = if length < best.0 {
            (length, level)
        } else {
            best
        };
        if length <= sample.matches.len() / 200 {
            break;
        }
    }
    let each = blocks.par_iter().map(|block| block.corrections(best.1));
    let mut notes = vec![best.1];
    for corrections in each.collect::<Result<Vec<_>>>()? {
        notes.counted(&corrections);
    }
    sound(packed.is_empty())?;
    Ok(notes)
}

pub fn pack(
    block: usize,
    mut notes: &[u8],
    plain: &mut dyn Read,
    mut size: usize,
    out: &mut dyn Write,
) -> Result<()> {
    let level = notes.byte()?;
    while size > 0 {
        let mut batch = vec![0; size.min(block * (BATCH / block).clamp(1, BATCH_BLOCKS))];
        plain.read_exact(&mut batch)?;
        size -= batch.len();
        let mut jobs = Vec::new();
        for plain in batch.chunks(block) {
            jobs.push((plain, notes.counted(notes.len())?));
        }
        let packed = jobs
            .par_iter()
            .map(|(plain, notes)| pack_block(level, plain, notes));
        for packed in packed.collect::<Result<Vec<_>>>()? {
            out.write_all(&packed)?;
        }
    }
    Ok(())
}

/// The likeliest first: Unity's LZ4HC since 2019, liblz4's default LZ4HC, then plain LZ4.
const LEVELS: [u8; 6] = [12, 9, 0, 10, 6, 3];
/// The plain bytes, and the blocks, that are packed side by side.
const BATCH: usize = 2 << 20;
const BATCH_BLOCKS: usize = 16;
const MIN_MATCH: u32 = 4;
/// A token's nibble has this value when more length bytes follow.
const MORE: usize = 15;

/// A block ends with a match of no length.
#[derive(Clone, Copy, PartialEq)]
struct Match {
    start: u32,
    length: u32,
    distance: u16,
}

struct Block<'a> {
    packed: &'a [u8],
    plain: &'a [u8],
    matches: Vec<Match>,
}

impl Block<'_> {
    fn corrections(&self, level: u8) -> Result<Vec<u8>> {
        let guess = compress(level, self.plain)?;
        if guess == self.packed {
            return Ok(Vec::new());
        }
        let mut recorder = Recorder::default();
        let mut actual = self.matches.iter();
        let rebuilt = correct(&guess, self.plain, |guess| {
            let actual = *actual.next().ok_or(Error::Damaged)?;
            if actual == guess {
                recorder.right();
            } else {
                recorder.wrong([
                    step(guess.start.into(), actual.start.into()),
                    step(guess.length.into(), actual.length.into()),
                    if actual.distance == guess.distance {
                        0
                    } else {
                        actual.distance.into()
                    },
                ]);
            }
            Ok(actual)
        })?;
        sound(rebuilt == self.packed && recorder.misses > 0)?;
        Ok(recorder.bytes)
    }
}

fn pack_block(level: u8, plain: &[u8], notes: &[u8]) -> Result<Vec<u8>> {
    let guess = compress(level, plain)?;
    if notes.is_empty() {
        return Ok(guess);
    }
    let mut corrections = Corrections::new(notes)?;
    correct(&guess, plain, |guess| {
        let Some([start, length, distance]) = corrections.next()? else {
            return Ok(guess);
        };
        Ok(Match {
            start: narrow(stepped(guess.start.into(), start))?,
            length: narrow(stepped(guess.length.into(), length))?,
            distance: if distance == 0 {
                guess.distance
            } else {
                distance as u16
            },
        })
    })
}

fn compress(level: u8, plain: &[u8]) -> Result<Vec<u8>> {
    let mode = (level > 0).then_some(CompressionMode::HIGHCOMPRESSION(level.into()));
    Ok(lz4::block::compress(plain, mode, false)?)
}

/// Writes the block that `choose` describes when it is offered each match of the block `guess`.
fn correct(
    guess: &[u8],
    plain: &[u8],
    mut choose: impl FnMut(Match) -> Result<Match>,
) -> Result<Vec<u8>> {
    let guesses = parse(guess, plain.len())?.0;
    let (mut next, mut position) = (0, 0);
    let mut out = Vec::with_capacity(guess.len());
    loop {
        let passed = |old: &Match| old.length > 0 && old.start + old.length < position + MIN_MATCH;
        next += guesses[next..].iter().take_while(|old| passed(old)).count();
        let mut guess = guesses[next];
        guess.length -= position.saturating_sub(guess.start);
        guess.start = guess.start.max(position);

        let Match {
            start,
            length,
            distance,
        } = choose(guess)?;
        let literals = plain
            .get(position as usize..start as usize)
            .ok_or(Error::Damaged)?;
        sound(length == 0 || (MIN_MATCH..=plain.len() as u32 - start).contains(&length))?;
        let extra = length.saturating_sub(MIN_MATCH) as usize;
        out.push((literals.len().min(MORE) << 4 | extra.min(MORE)) as u8);
        write_length(&mut out, literals.len());
        out.extend_from_slice(literals);
        if length == 0 {
            return Ok(out);
        }
        out.extend(distance.to_le_bytes());
        write_length(&mut out, extra);
        position = start + length;
    }
}

fn write_length(out: &mut Vec<u8>, length: usize) {
    if let Some(rest) = length.checked_sub(MORE) {
        out.resize(out.len() + rest / 255, 255);
        out.push((rest % 255) as u8);
    }
}

/// The matches and packed length of the block that `packed` starts with.
fn parse(mut packed: &[u8], size: usize) -> Result<(Vec<Match>, usize)> {
    let mut feed = Feed::new(&mut packed);
    let mut matches = Vec::new();
    decode(&mut feed, size, &mut Vec::new(), |found| {
        matches.push(found)
    })?;
    Ok((matches, feed.given() as usize))
}

/// Unlike liblz4's decoder this finds the block's end itself, so patches need not list the ends.
fn decode(
    feed: &mut Feed,
    size: usize,
    plain: &mut Vec<u8>,
    mut seen: impl FnMut(Match),
) -> Result<()> {
    let read_length = |feed: &mut Feed, nibble: u8| {
        let mut length = usize::from(nibble);
        let mut more = length == MORE;
        while more && length <= size {
            let byte = feed.byte();
            length += usize::from(byte);
            more = byte == 255;
        }
        length
    };
    plain.clear();
    loop {
        let token = feed.byte();
        let literals = read_length(feed, token >> 4);
        sound(plain.len() + literals <= size)?;
        plain.extend((0..literals).map(|_| feed.byte()));
        feed.check()?;
        let start = plain.len() as u32;
        if plain.len() == size {
            seen(Match {
                start,
                length: 0,
                distance: 0,
            });
            return Ok(());
        }
        let distance = u16::from_le_bytes([feed.byte(), feed.byte()]);
        let length = read_length(feed, token & 15) + MIN_MATCH as usize;
        sound(plain.len() + length <= size)?;
        repeat(plain, distance.into(), length)?;
        seen(Match {
            start,
            length: length as u32,
            distance,
        });
    }
}
