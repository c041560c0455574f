//! LZMA's binary range coder, and what a bit costs in it.

use crate::buffers::Feed;

/// The chance of a zero, out of 2048.
pub type Chance = u16;
pub const EVEN: Chance = 1024;

pub struct RangeEncoder {
    pub bytes: Vec<u8>,
    low: u64,
    range: u32,
    /// A byte that a carry could still change, and the count of 0xff bytes after it.
    held: u8,
    held_after: usize,
}

pub struct RangeDecoder<'a> {
    pub feed: Feed<'a>,
    range: u32,
    code: u32,
}

/// Sixteenths of a bit.
pub type Price = u32;
pub const PRICE_OF_A_BIT: Price = 16;

const CHANCE_BITS: u32 = 11;
const ADAPTATION: u32 = 5;
const NARROW: u32 = 1 << 24;

/// A logarithm by repeated squaring. Its rounding decides ties, so it is part of the model.
const PRICES: [Price; 128] = {
    let mut prices = [0; 128];
    let mut slot = 0;
    while slot < prices.len() {
        let (mut value, mut log, mut round) = (slot as u32 * 16 + 8, 0, 0);
        while round < 4 {
            value *= value;
            let excess = value.ilog2().saturating_sub(15);
            value >>= excess;
            log = log * 2 + excess;
            round += 1;
        }
        prices[slot] = CHANCE_BITS * PRICE_OF_A_BIT - 15 - log;
        slot += 1;
    }
    prices
};

/// The three things done with a bit, so that the grammar of a token is written only once.
pub trait Coder {
    /// Codes `bit` and gives it back; a decoder ignores it and gives the bit that it reads.
    fn bit(&mut self, chance: &mut Chance, bit: usize) -> usize;
    /// The same for `count` bits that are as likely to be zero as one.
    fn even(&mut self, count: u32, value: usize) -> usize;

    /// Codes a value from its high bit down, each bit given those before.
    #[inline]
    fn tree(&mut self, chances: &mut [Chance], count: u32, value: usize) -> usize {
        let bits = (0..count).rev().map(|shift| value >> shift & 1);
        bits.fold(1, |node, bit| node << 1 | self.bit(&mut chances[node], bit)) - (1 << count)
    }

    /// The same from the low bit up.
    #[inline]
    fn reverse_tree(&mut self, chances: &mut [Chance], count: u32, value: usize) -> usize {
        let reverse = |value: usize| value.reverse_bits() >> (usize::BITS - count);
        reverse(self.tree(chances, count, reverse(value)))
    }
}

/// Adds up prices and leaves the chances as they are.
pub struct Till(pub Price);

#[inline]
pub fn price(chance: Chance, bit: usize) -> Price {
    let chance = if bit == 0 { chance } else { !chance };
    PRICES[usize::from(chance >> 4) % PRICES.len()]
}

#[inline]
pub fn price_of(code: impl FnOnce(&mut Till) -> usize) -> Price {
    let mut till = Till(0);
    code(&mut till);
    till.0
}

impl Coder for Till {
    #[inline]
    fn bit(&mut self, chance: &mut Chance, bit: usize) -> usize {
        self.0 += price(*chance, bit);
        bit
    }

    fn even(&mut self, count: u32, value: usize) -> usize {
        self.0 += count * PRICE_OF_A_BIT;
        value
    }
}

impl RangeEncoder {
    pub fn new() -> Self {
        RangeEncoder {
            bytes: Vec::new(),
            low: 0,
            range: u32::MAX,
            held: 0,
            held_after: 0,
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        (0..5).for_each(|_| self.shift());
        self.bytes
    }

    #[inline]
    fn widen(&mut self) {
        if self.range < NARROW {
            self.range <<= 8;
            self.shift();
        }
    }

    fn shift(&mut self) {
        if self.low >> 24 == 0xff {
            self.held_after += 1;
        } else {
            let carry = (self.low >> 32) as u8;
            self.bytes.push(self.held.wrapping_add(carry));
            let after = std::mem::take(&mut self.held_after);
            self.bytes
                .resize(self.bytes.len() + after, carry.wrapping_sub(1));
            self.held = (self.low >> 24) as u8;
        }
        self.low = (self.low & 0xff_ffff) << 8;
    }
}

impl Coder for RangeEncoder {
    #[inline]
    fn bit(&mut self, chance: &mut Chance, bit: usize) -> usize {
        let bound = (self.range >> CHANCE_BITS) * u32::from(*chance);
        self.low += if bit == 0 { 0 } else { u64::from(bound) };
        self.range = if bit == 0 { bound } else { self.range - bound };
        adapt(chance, bit);
        self.widen();
        bit
    }

    fn even(&mut self, count: u32, value: usize) -> usize {
        for shift in (0..count).rev() {
            self.range >>= 1;
            self.low += u64::from(self.range) * (value >> shift & 1) as u64;
            self.widen();
        }
        value
    }
}

impl<'a> RangeDecoder<'a> {
    pub fn new(mut feed: Feed<'a>) -> Self {
        let code = (0..5).fold(0u32, |code, _| code << 8 | u32::from(feed.byte()));
        RangeDecoder {
            feed,
            range: u32::MAX,
            code,
        }
    }

    #[inline]
    fn widen(&mut self) {
        if self.range < NARROW {
            self.range <<= 8;
            self.code = self.code << 8 | u32::from(self.feed.byte());
        }
    }
}

impl Coder for RangeDecoder<'_> {
    #[inline]
    fn bit(&mut self, chance: &mut Chance, _: usize) -> usize {
        let bound = (self.range >> CHANCE_BITS) * u32::from(*chance);
        let bit = usize::from(self.code >= bound);
        self.code -= if bit == 0 { 0 } else { bound };
        self.range = if bit == 0 { bound } else { self.range - bound };
        adapt(chance, bit);
        self.widen();
        bit
    }

    fn even(&mut self, count: u32, _: usize) -> usize {
        (0..count).fold(0, |value, _| {
            self.range >>= 1;
            let bit = self.code >= self.range;
            self.code -= if bit { self.range } else { 0 };
            self.widen();
            value << 1 | usize::from(bit)
        })
    }
}

#[inline]
fn adapt(chance: &mut Chance, bit: usize) {
    *chance = match bit {
        0 => *chance + ((2 * EVEN - *chance) >> ADAPTATION),
        _ => *chance - (*chance >> ADAPTATION),
    };
}
