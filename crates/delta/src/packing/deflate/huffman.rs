//! Canonical Huffman codes, and the code lengths that zlib picks for given counts.

use super::bits::{BitReader, BitWriter};
use crate::error::{Error, Result, sound};

pub const MAX_BITS: usize = 15;

/// Each symbol's code, with its bits in the order written, and the code's length.
pub struct Encoder(Vec<(u16, u8)>);

pub struct Decoder {
    /// The symbol and length for each value of the next bits; length 0 for longer codes.
    quick: Vec<(u16, u8)>,
    counts: [usize; MAX_BITS + 1],
    by_length: Vec<u16>,
}

const QUICK_BITS: usize = 10;

impl Encoder {
    pub fn new(lengths: &[u8]) -> Result<Encoder> {
        let counts = count(lengths);
        let mut next = [0; MAX_BITS + 2];
        for length in 1..=MAX_BITS {
            let end = next[length] + counts[length];
            sound(end <= 1 << length)?;
            next[length + 1] = end << 1;
        }
        let codes = lengths.iter().map(|&length| {
            let code = &mut next[usize::from(length)];
            *code += 1;
            let reversed = (*code as u32 - 1)
                .reverse_bits()
                .unbounded_shr(32 - u32::from(length));
            (reversed as u16, length)
        });
        Ok(Encoder(codes.collect()))
    }

    #[inline]
    pub fn put(&self, out: &mut BitWriter, symbol: usize) -> Result<()> {
        let &(code, length) = self.0.get(symbol).ok_or(Error::Damaged)?;
        out.put(code.into(), length.into());
        Ok(())
    }
}

impl Decoder {
    pub fn new(lengths: &[u8]) -> Result<Decoder> {
        let mut quick = vec![(0, 0); 1 << QUICK_BITS];
        let mut by_length = Vec::new();
        for (symbol, (code, length)) in (0..).zip(Encoder::new(lengths)?.0) {
            if length > 0 {
                by_length.push(symbol);
            }
            if (1..=QUICK_BITS).contains(&length.into()) {
                let entries = quick[code.into()..].iter_mut().step_by(1 << length);
                entries.for_each(|entry| *entry = (symbol, length));
            }
        }
        by_length.sort_by_key(|&symbol| lengths[usize::from(symbol)]);
        Ok(Decoder {
            quick,
            counts: count(lengths),
            by_length,
        })
    }

    #[inline]
    pub fn take(&self, input: &mut BitReader) -> Result<usize> {
        let (symbol, length) = self.quick[input.peek() % (1 << QUICK_BITS)];
        if length > 0 {
            input.take(length.into());
            return Ok(symbol.into());
        }
        let (mut rank, mut shorter) = (0, 0);
        for &count in &self.counts[1..] {
            rank = rank << 1 | input.take(1);
            if rank < count {
                return Ok(self.by_length[shorter + rank].into());
            }
            rank -= count;
            shorter += count;
        }
        Err(Error::Damaged)
    }
}

/// Code lengths up to the last symbol in use. Many sets are equally good; ties fall as in zlib,
/// which is what lets a patch leave a block's header out.
pub fn lengths_for(counts: &[u32], limit: usize) -> Vec<u8> {
    // A node's rank is its weight and then its height.
    let mut ranks: Vec<(u32, u8)> = counts.iter().map(|&count| (count, 0)).collect();
    let mut heap: Vec<usize> = (0..counts.len())
        .filter(|&symbol| counts[symbol] > 0)
        .collect();
    let mut symbols = heap.last().map_or(0, |last| last + 1);
    while heap.len() < 2 {
        let spare = if symbols <= 2 { symbols } else { 0 };
        symbols = symbols.max(spare + 1);
        ranks[spare].0 = 1;
        heap.push(spare);
    }
    for at in (0..heap.len() / 2).rev() {
        sink(&mut heap, at, &ranks);
    }

    // Each node with its parent, lightest first.
    let mut joined = Vec::new();
    while heap.len() > 1 {
        let first = heap.swap_remove(0);
        sink(&mut heap, 0, &ranks);
        let (second, parent) = (heap[0], ranks.len());
        let (a, b) = (ranks[first], ranks[second]);
        ranks.push((a.0 + b.0, a.1.max(b.1) + 1));
        joined.extend([(first, parent), (second, parent)]);
        heap[0] = parent;
        sink(&mut heap, 0, &ranks);
    }

    let mut lengths = vec![0u8; ranks.len()];
    let mut too_deep = 0usize;
    for &(node, parent) in joined.iter().rev() {
        too_deep += usize::from(usize::from(lengths[parent]) == limit);
        lengths[node] = (lengths[parent] + 1).min(limit as u8);
    }
    lengths.truncate(symbols);
    if too_deep > 0 {
        let mut tally = count(&lengths);
        for _ in 0..too_deep.div_ceil(2) {
            let roomy = (1..limit).rfind(|&length| tally[length] > 0).unwrap_or(0);
            tally[roomy] = tally[roomy].saturating_sub(1);
            tally[roomy + 1] += 2;
            tally[limit] = tally[limit].saturating_sub(1);
        }
        let longest_first = (1..=limit)
            .rev()
            .flat_map(|length| vec![length as u8; tally[length]]);
        let leaves = joined.iter().filter(|(node, _)| *node < symbols);
        leaves
            .zip(longest_first)
            .for_each(|(&(leaf, _), length)| lengths[leaf] = length);
    }
    lengths
}

fn sink(heap: &mut [usize], mut at: usize, ranks: &[(u32, u8)]) {
    while 2 * at + 1 < heap.len() {
        let mut child = 2 * at + 1;
        if child + 1 < heap.len() && ranks[heap[child + 1]] <= ranks[heap[child]] {
            child += 1;
        }
        if ranks[heap[at]] <= ranks[heap[child]] {
            break;
        }
        heap.swap(at, child);
        at = child;
    }
}

fn count(lengths: &[u8]) -> [usize; MAX_BITS + 1] {
    let mut counts = [0; MAX_BITS + 1];
    lengths
        .iter()
        .for_each(|&length| counts[usize::from(length)] += 1);
    counts
}
