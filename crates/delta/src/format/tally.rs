//! The chance of a bit, learnt by counting. It settles sooner and far more finely than LZMA's own
//! chances do, and uses the same range coder. Every constant is part of the patch format.

use crate::packing::lzma::range::{Coder, EVEN};

/// The chance of a zero in the top 22 bits, and in the rest how many bits it has seen.
#[derive(Clone, Copy)]
pub struct Tally(u32);

const COUNT_BITS: u32 = 10;
const CERTAIN: u32 = u32::MAX >> COUNT_BITS;
/// Past this count, older bits start to be forgotten.
const MEMORY: usize = 255;

/// How far a chance moves at each count, out of 2¹⁶.
static RATES: [u32; MEMORY + 1] = {
    let (mut rates, mut count) = ([0; _], 0);
    while count <= MEMORY {
        rates[count] = (1 << 16) / (count as u32 + 2);
        count += 1;
    }
    rates
};

impl Tally {
    pub const NEW: Tally = Tally(1 << 31);

    /// Codes `bit` and gives it back; a decoder ignores it and gives the bit that it reads.
    #[inline]
    pub fn code(&mut self, coder: &mut impl Coder, bit: bool) -> bool {
        let (chance, count) = (self.0 >> COUNT_BITS, self.0 as usize & MEMORY);
        let coarse = (chance / ((CERTAIN + 1) / (2 * u32::from(EVEN)))).max(1);
        let bit = coder.bit(&mut (coarse as u16), bit.into()) == 1;
        let gap = if bit { chance } else { CERTAIN - chance };
        let step = ((u64::from(gap) * u64::from(RATES[count])) >> 16) as u32;
        let chance = if bit { chance - step } else { chance + step };
        self.0 = chance << COUNT_BITS | (count + 1).min(MEMORY) as u32;
        bit
    }

    /// Codes the low `count` bits of `value` from the highest down, each given those before.
    #[inline]
    pub fn tree(tallies: &mut [Tally], coder: &mut impl Coder, count: u32, value: u64) -> u64 {
        let bits = (0..count).rev().map(|shift| value >> shift & 1 == 1);
        let leaf = bits.fold(1, |node, bit| {
            node << 1 | usize::from(tallies[node].code(coder, bit))
        });
        (leaf - (1 << count)) as u64
    }
}
