//! Quick guesses at what things will cost in a patch.

use crate::error::Result;
use crate::format::moves;
use crate::format::script::{Move, Track};

/// About what the patch's own compressors make of `bytes`.
pub fn estimate(bytes: &[u8]) -> Result<usize> {
    // Small streams are often packed as tightly as their format allows, and so are close calls.
    estimate_at(if bytes.len() <= 64 << 10 { 9 } else { 3 }, bytes)
}

pub fn estimate_moves(moves: &[Move]) -> Result<usize> {
    const USUAL_MOVE_SIZE: usize = 5;
    const MANY: usize = 128;
    if moves.len() < MANY {
        return Ok(USUAL_MOVE_SIZE * moves.len());
    }
    let (mut track, mut section) = (Track::default(), Vec::new());
    moves
        .iter()
        .for_each(|&each| track.write(&mut section, each));
    Ok(moves::compress(&section)?.len().min(estimate(&section)?))
}

fn estimate_at(level: i32, bytes: &[u8]) -> Result<usize> {
    let (quick, size) = (quick_size(level, bytes)? as u64, bytes.len() as u64);
    // They gain up to a quarter on zstd, and more the more compressible the data is.
    Ok((quick - quick * (size - quick) / size.max(1) / 3) as usize)
}

/// What zstd makes of `bytes`.
pub fn quick_size(level: i32, bytes: &[u8]) -> Result<usize> {
    const FRAME_OVERHEAD: usize = 9;
    if bytes.len() <= 2 * FRAME_OVERHEAD {
        return Ok(bytes.len());
    }
    let size = zstd::bulk::compress(bytes, level)?.len();
    Ok(size.saturating_sub(FRAME_OVERHEAD).min(bytes.len()))
}

/// About what a byte of `plain` costs as a literal, judged by its middle.
pub fn literal_bits(plain: &[u8]) -> Result<usize> {
    const SAMPLE: usize = 32 << 10;
    const USUAL: usize = 2;
    // A small file compresses far better among the others than it does alone.
    if plain.len() < SAMPLE {
        return Ok(USUAL);
    }
    let sample = &plain[(plain.len() - SAMPLE) / 2..][..SAMPLE];
    Ok((8 * estimate_at(1, sample)? / SAMPLE).max(USUAL))
}
