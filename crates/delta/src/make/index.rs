//! Finds where in the base some bytes may occur.

use rayon::prelude::*;

/// The addresses of runs of `GRAM` bytes, sampled every `stride` bytes and grouped by hash.
pub struct Index<const GRAM: usize> {
    pub stride: usize,
    /// Where each group starts in `samples`.
    starts: Vec<u32>,
    /// A sample's number, ascending within its group, above some spare bits of its hash.
    samples: Vec<u32>,
    shift: u32,
}

pub const MAX_SAMPLES: usize = 1 << (32 - CHECK_BITS);
const CHECK_BITS: u32 = 7;
const CHECK: u32 = (1 << CHECK_BITS) - 1;

impl<const GRAM: usize> Index<GRAM> {
    pub fn new(base: &[u8], stride: usize) -> Self {
        Self::shared_out(base, stride, 1 << 16)
    }

    /// Keeps to the calling thread, which therefore takes on no other work while it holds a lock.
    pub fn alone(base: &[u8], stride: usize) -> Self {
        Self::shared_out(base, stride, usize::MAX)
    }

    /// Offers up to `count` addresses at which `bytes` may start, those nearest to `near`.
    #[inline]
    pub fn search(&self, bytes: &[u8], near: usize, count: usize, mut offer: impl FnMut(usize)) {
        if bytes.len() < GRAM {
            return;
        }
        let hash = hash::<GRAM>(bytes);
        let group = (hash >> self.shift) as usize;
        let mut samples =
            &self.samples[self.starts[group] as usize..self.starts[group + 1] as usize];
        let address = |sample: u32| (sample >> CHECK_BITS) as usize * self.stride;
        if samples.len() > count {
            let middle = samples.partition_point(|&sample| address(sample) < near);
            samples =
                &samples[middle.saturating_sub(count / 2).min(samples.len() - count)..][..count];
        }
        for &sample in samples {
            if (sample ^ hash) & CHECK == 0 {
                offer(address(sample));
            }
        }
    }

    /// Brings into the cache what searches for the next `count` positions will read. A search waits
    /// for memory twice, and these reads all wait at once.
    #[inline]
    pub fn warm(&self, bytes: &[u8], count: usize) {
        let grams = bytes.windows(GRAM).take(count);
        let starts = grams.map(|gram| self.starts[(hash::<GRAM>(gram) >> self.shift) as usize]);
        let samples = starts.filter_map(|start| self.samples.get(start as usize));
        std::hint::black_box(samples.fold(0, |all, sample| all ^ sample));
    }

    /// Each thread hashes at least `share` samples.
    fn shared_out(base: &[u8], stride: usize, share: usize) -> Self {
        let count = (base.len() + 1).saturating_sub(GRAM).div_ceil(stride);
        let each = (0..count).into_par_iter().with_min_len(share);
        let hashes: Vec<u32> = each
            .map(|sample| hash::<GRAM>(&base[sample * stride..]))
            .collect();
        let bits = (count / 4).max(2).ilog2();
        let shift = u32::BITS - bits;
        let mut starts = vec![0; (1 << bits) + 1];

        // In a run of one value or one pattern, only the first sample is worth having.
        let kept = || {
            (0..count)
                .rev()
                .filter(|&sample| sample == 0 || hashes[sample] != hashes[sample - 1])
        };
        kept().for_each(|sample| starts[(hashes[sample] >> shift) as usize] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut samples = vec![0; total as usize];
        for sample in kept() {
            let start = &mut starts[(hashes[sample] >> shift) as usize];
            *start -= 1;
            samples[*start as usize] = (sample as u32) << CHECK_BITS | hashes[sample] & CHECK;
        }
        Index {
            stride,
            starts,
            samples,
            shift,
        }
    }
}

#[inline]
fn hash<const GRAM: usize>(bytes: &[u8]) -> u32 {
    let words = bytes[..GRAM]
        .as_chunks()
        .0
        .iter()
        .map(|word| u64::from_le_bytes(*word));
    let mixed = words.fold(0u64, |hash, word| {
        (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    });
    (mixed >> 32) as u32
}
