//! The form in which a game's textures are stored: one that a patch can turn into pixels and back.
//!
//! ```text
//! "HWPX"  version:u8  width:number  height:number  strip*
//! strip:  layout:u8  level:u8  length:number  zstd frame, without its magic number
//! ```
//!
//! A strip holds as many rows as fit in a mebibyte of RGBA. Strips are independent, so an edit
//! changes only those that it touches, and applying a patch never holds a whole texture.

mod layout;

use crate::error::{Error, Result, sound};
use crate::wire::{Get, Put};
use layout::Layout;
use rayon::prelude::*;
use std::cell::RefCell;
use std::io::{Read, Write};
use zstd::zstd_safe::DCtx;

pub const MAGIC: &[u8; 4] = b"HWPX";

/// How hard [`encode`] tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Fast enough to run on every save.
    Quick,
    /// Several times slower, and about a tenth smaller.
    Thorough,
    /// Slower again, for another few percent.
    Utmost,
}

/// Why bytes cannot be read as a stored texture.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PixelsError {
    #[error("the texture is damaged")]
    Damaged,
    #[error("the texture was stored by a newer Hotwick; update the engine")]
    TooNew,
    #[error("the texture is {0} by {1} pixels, which is too large")]
    TooLarge(usize, usize),
}

/// Stores rows of `width` pixels, four bytes each. Equal input gives equal bytes.
pub fn encode(width: u32, rgba: &[u8], effort: Effort) -> Result<Vec<u8>> {
    let width = width as usize;
    sound((1..=MAX_SIDE).contains(&width) && rgba.len().is_multiple_of(width * PIXEL))?;
    let mut stored = [MAGIC.as_slice(), &[VERSION]].concat();
    stored.size(width);
    stored.size(rgba.len() / PIXEL / width);
    let strips = rgba
        .par_chunks(strip_size(width))
        .map(|strip| choose(width, strip, effort));
    stored.extend(strips.collect::<Result<Vec<_>>>()?.concat());
    Ok(stored)
}

/// Gives the width, height and pixels of a texture with no side longer than `max_side`.
pub fn decode(mut stored: &[u8], max_side: u32) -> Result<(u32, u32, Vec<u8>), PixelsError> {
    let [width, height] = read_header(&mut stored)?;
    if width.max(height) > max_side as usize {
        return Err(PixelsError::TooLarge(width, height));
    }
    let mut rgba = vec![0; width * height * PIXEL];
    let mut spare = Vec::new();
    for strip in rgba.chunks_mut(strip_size(width)) {
        decode_strip(width, &mut stored, strip, &mut spare).map_err(|_| PixelsError::Damaged)?;
    }
    match stored {
        [] => Ok((width as u32, height as u32, rgba)),
        _ => Err(PixelsError::Damaged),
    }
}

/// A strip's layout, level and length take at most this.
pub(crate) const MAX_STRIP_HEAD: usize = 6;

const VERSION: u8 = 1;
const PIXEL: usize = 4;
const STRIP: usize = 1 << 20;
const MAX_SIDE: usize = 1 << 15;
const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
const TRIAL_LEVEL: u8 = 1;
const QUICK_LEVEL: u8 = 7;
const THOROUGH_LEVEL: u8 = 16;
const UTMOST_LEVEL: u8 = 19;

thread_local! {
// Making one takes longer than using it on a small sprite.
static DECOMPRESSOR: RefCell<DCtx<'static>> = RefCell::new(DCtx::create());
}

pub(crate) fn read_header(stored: &mut &[u8]) -> Result<[usize; 2], PixelsError> {
    match stored.array::<5>() {
        Ok([magic @ .., version]) if magic == *MAGIC && version > VERSION => {
            Err(PixelsError::TooNew)
        }
        Ok([magic @ .., VERSION]) if magic == *MAGIC => {
            match [(); 2].map(|()| stored.at_most(MAX_SIDE)) {
                [Ok(width @ 1..), Ok(height)] => Ok([width, height]),
                _ => Err(PixelsError::Damaged),
            }
        }
        _ => Err(PixelsError::Damaged),
    }
}

/// The plain bytes in every strip but the last.
pub(crate) fn strip_size(width: usize) -> usize {
    STRIP - STRIP % (width * PIXEL)
}

/// The stored length of the strip that `stored` starts with.
pub(crate) fn strip_length(stored: &[u8]) -> Result<usize> {
    let mut rest = stored;
    rest.array::<2>()?;
    let frame = rest.at_most(2 * STRIP)?;
    Ok(stored.len() - rest.len() + frame)
}

pub(crate) fn unpack(
    width: usize,
    packed: &mut dyn Read,
    size: usize,
    out: &mut dyn Write,
) -> Result<()> {
    let mut strip = blank_strip(width, size)?;
    decode_strip(width, packed, &mut strip, &mut Vec::new())?;
    Ok(out.write_all(&strip)?)
}

/// A strip's notes are its first two bytes.
pub(crate) fn study(width: usize, packed: &[u8], plain: &[u8]) -> Result<Vec<u8>> {
    let notes = packed.get(..2).ok_or(Error::Damaged)?;
    let mut rebuilt = Vec::new();
    pack(width, notes, &mut &*plain, plain.len(), &mut rebuilt)?;
    sound(rebuilt == packed)?;
    Ok(notes.to_vec())
}

pub(crate) fn pack(
    width: usize,
    mut notes: &[u8],
    plain: &mut dyn Read,
    size: usize,
    out: &mut dyn Write,
) -> Result<()> {
    let (layout, level) = (Layout::numbered(notes.byte()?)?, notes.byte()?);
    sound(level <= UTMOST_LEVEL)?;
    let mut strip = blank_strip(width, size)?;
    plain.read_exact(&mut strip)?;
    let arranged = layout
        .arrange(width, strip.as_chunks().0)
        .ok_or(Error::Damaged)?;
    Ok(out.write_all(&compress(layout, level, &arranged)?)?)
}

fn blank_strip(width: usize, size: usize) -> Result<Vec<u8>> {
    sound(width <= MAX_SIDE && (1..=STRIP).contains(&size) && size.is_multiple_of(width * PIXEL))?;
    Ok(vec![0; size])
}

/// Encodes a strip in whichever layout a quick trial finds smallest.
fn choose(width: usize, strip: &[u8], effort: Effort) -> Result<Vec<u8>> {
    let (trial, level) = match effort {
        Effort::Quick => (TRIAL_LEVEL, QUICK_LEVEL),
        Effort::Thorough => (TRIAL_LEVEL, THOROUGH_LEVEL),
        Effort::Utmost => (QUICK_LEVEL, UTMOST_LEVEL),
    };
    let mut best: Option<(Vec<u8>, Layout, Vec<u8>)> = None;
    for layout in Layout::ALL {
        // A palette nearly always wins where it fits, and is by far the quickest to decode.
        if layout == Layout::Rgba && best.is_some() && effort != Effort::Utmost {
            break;
        }
        if let Some(arranged) = layout.arrange(width, strip.as_chunks().0) {
            let packed = compress(layout, trial, &arranged)?;
            // The layouts are in order of speed, and a slower one has to earn its time.
            if best
                .as_ref()
                .is_none_or(|(least, ..)| packed.len() < least.len() - least.len() / 32)
            {
                best = Some((packed, layout, arranged));
            }
        }
    }
    let (tried, layout, arranged) = best.ok_or(Error::Damaged)?;
    Ok(std::cmp::min_by_key(
        tried,
        compress(layout, level, &arranged)?,
        Vec::len,
    ))
}

fn compress(layout: Layout, level: u8, arranged: &[u8]) -> Result<Vec<u8>> {
    let frame = zstd::bulk::compress(arranged, level.into())?;
    let mut strip = vec![layout as u8, level];
    strip.counted(&frame[ZSTD_MAGIC.len()..]);
    Ok(strip)
}

fn decode_strip(
    width: usize,
    stored: &mut dyn Read,
    strip: &mut [u8],
    spare: &mut Vec<u8>,
) -> Result<()> {
    let [layout, _level] = stored.array()?;
    let mut frame = ZSTD_MAGIC.to_vec();
    frame.resize(frame.len() + stored.at_most(2 * STRIP)?, 0);
    stored.read_exact(&mut frame[ZSTD_MAGIC.len()..])?;
    let layout = Layout::numbered(layout)?;
    if layout == Layout::Rgba {
        return sound(
            DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress(strip, &frame)) == Ok(strip.len()),
        );
    }
    spare.clear();
    spare.reserve(strip.len() + layout::MAX_PALETTE_SIZE);
    DECOMPRESSOR
        .with_borrow_mut(|zstd| zstd.decompress(spare, &frame))
        .map_err(|_| Error::Damaged)?;
    layout.restore(width, spare, strip.as_chunks_mut().0)
}
