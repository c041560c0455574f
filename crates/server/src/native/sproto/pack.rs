//! Leaves out a message's zeros, eight bytes at a time. The last word is filled up with zeros.
//!
//! ```text
//! sparse word  a byte with a bit for each of the word's bytes that is not zero, then those bytes
//! dense run    0xff, a count less one, then that many whole words
//! ```

use super::wire::{check_size, take, take_array};
use hotwick_bind::Result;

const WORD: usize = 8;
const DENSE: u8 = 0xff;
/// A word with this many bytes that are not zero goes on with a run, though only a full one starts it.
const WORTH_CONTINUING: usize = 6;

pub fn pack(bytes: &[u8]) -> Result<Vec<u8>> {
    check_size(bytes.len())?;
    let (words, tail) = bytes.as_chunks::<WORD>();
    let mut last = [0; WORD];
    last[..tail.len()].copy_from_slice(tail);
    let mut out = Vec::with_capacity(bytes.len() + bytes.len() / WORD + 3 * WORD);
    // Where the count of an open run is.
    let mut run: Option<usize> = None;
    for word in words.iter().chain((!tail.is_empty()).then_some(&last)) {
        let (mut sparse, mut kept) = ([0; 2 * WORD], 0);
        for (bit, byte) in word.iter().enumerate() {
            sparse[1 + kept] = *byte;
            sparse[0] |= u8::from(*byte != 0) << bit;
            kept += usize::from(*byte != 0);
        }
        run = run.filter(|count| kept >= WORTH_CONTINUING && out[*count] < u8::MAX);
        if let Some(count) = run {
            out[count] += 1;
            out.extend_from_slice(word);
        } else if kept == WORD {
            run = Some(out.len() + 1);
            out.extend_from_slice(&[DENSE, 0]);
            out.extend_from_slice(word);
        } else {
            // A copy of fixed length needs no call.
            out.extend_from_slice(&sparse[..WORD]);
            out.truncate(out.len() - WORD + 1 + kept);
        }
    }
    Ok(out)
}

pub fn unpack(mut packed: &[u8]) -> Result<Vec<u8>> {
    let mut out = Vec::with_capacity(2 * packed.len() + WORD);
    while let Some(&(mut mask)) = packed.split_off_first() {
        if mask == DENSE {
            let [count] = take_array(&mut packed)?;
            out.extend_from_slice(take(&mut packed, (usize::from(count) + 1) * WORD)?);
        } else {
            let mut word = 0;
            for byte in take(&mut packed, mask.count_ones() as usize)? {
                word |= u64::from(*byte) << (8 * mask.trailing_zeros());
                mask &= mask - 1;
            }
            out.extend_from_slice(&word.to_le_bytes());
        }
        check_size(out.len())?;
    }
    Ok(out)
}
