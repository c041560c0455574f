//! A context-mixing compressor for the small sections of a patch.
//!
//! Each bit is predicted from several contexts: the last few bytes, the word, the bytes a record
//! before, and the longest earlier repeat. Two small networks learn online how far to trust each,
//! and an arithmetic coder spends what their mean says the bit is worth. It is all in integers, so
//! every platform gets the same bytes, and every constant is part of the patch format.

use crate::buffers::Feed;
use crate::error::Result;
use std::io::Read;

pub fn compress(primer: &[u8], bytes: &[u8]) -> Vec<u8> {
    let all = [primer, bytes].concat();
    let mut model = Model::primed(primer, all.len());
    let (mut interval, mut out) = (Interval::WHOLE, Vec::new());
    for (at, byte) in all.iter().enumerate().skip(primer.len()) {
        model.byte::<true>(&all[..at], |chance, shift| {
            let bit = byte >> shift & 1 == 1;
            interval.narrow(interval.middle(chance), bit, |settled| out.push(settled));
            bit
        });
    }
    // The reader supplies zeros after this byte, which lands it inside the interval.
    out.push((interval.high >> 24) as u8);
    out
}

/// Appends `size` bytes to `buffer`, which holds the primer.
pub fn decompress(packed: &mut dyn Read, size: usize, buffer: &mut Vec<u8>) -> Result<()> {
    let mut model = Model::primed(buffer, buffer.len() + size);
    let (mut interval, mut feed) = (Interval::WHOLE, Feed::new(packed));
    let mut code = u32::from_be_bytes([(); 4].map(|()| feed.byte()));
    for _ in 0..size {
        let byte = model.byte::<true>(buffer, |chance, _| {
            let middle = interval.middle(chance);
            let bit = code <= middle;
            interval.narrow(middle, bit, |_| code = code << 8 | u32::from(feed.byte()));
            bit
        });
        buffer.push(byte);
        feed.check()?;
    }
    Ok(())
}

const CONTEXTS: usize = 8;
/// One for each context, one for the repeat and a constant.
const INPUTS: usize = CONTEXTS + 2;
/// The chance of a one is out of this.
const CERTAIN: i32 = 1 << 16;
/// Log odds are in 256ths, up to this either way.
const MAX_ODDS: i32 = 3071;
const MAX_SLOTS: usize = 1 << 19;
/// The bytes that must agree before a repeat is followed.
const MIN_REPEAT: usize = 5;
/// The bytes at the end of a primer that the networks learn from too.
const TRAINING: usize = 16 << 10;
/// A weight moves by its input times the error, shifted down this far.
const LEARNING: u32 = 15;
const REPEAT_CLASSES: usize = 16;
const COUNTS: usize = 16;

/// The chance of a one for each value of the log odds, from the lowest.
static CHANCES: [u16; 2 * MAX_ODDS as usize + 1] = {
    const ONE: u128 = 1 << 40;
    /// e^(1/256)
    const GROWTH: u128 = 1_103_814_994_613;
    let mut chances = [0; _];
    let (mut odds, mut at) = (ONE, 0);
    while at <= MAX_ODDS as usize {
        let chance = (CERTAIN as u128 * odds / (ONE + odds)) as i32;
        chances[MAX_ODDS as usize + at] = chance as u16;
        chances[MAX_ODDS as usize - at] = (CERTAIN - chance) as u16;
        (odds, at) = (odds * GROWTH / ONE, at + 1);
    }
    chances
};

/// The log odds for the top twelve bits of a chance.
static ODDS: [i16; 4096] = {
    let mut odds = [0; _];
    let (mut top, mut at) = (0, 0);
    while top < odds.len() {
        while (CHANCES[at] as usize) < top * 16 + 8 {
            at += 1;
        }
        odds[top] = at as i16 - MAX_ODDS as i16;
        top += 1;
    }
    odds
};

/// A chance in the top twelve bits, and how often it was updated in the low four.
type Counter = u16;
const UNSEEN: Counter = 0x8000;
/// How far a counter moves, out of 256, for each count.
const RATES: [i32; COUNTS] = [
    176, 104, 74, 57, 46, 39, 34, 30, 27, 24, 21, 19, 17, 15, 13, 11,
];

/// A check of the context, then a counter for each node of one nibble's tree.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Slot([Counter; 16]);

struct Model {
    slots: Vec<Slot>,
    /// Weights for each input by its count. One set is picked by the repeat, one by the byte so far.
    weights: Vec<[[i32; COUNTS]; INPUTS]>,
    /// The latest position after each hash of [`MIN_REPEAT`] bytes.
    repeats: Vec<u32>,
    repeat_at: usize,
    repeat_length: usize,
    repeat_counters: [[Counter; 2]; REPEAT_CLASSES],
    /// The last eight bytes, the latest lowest.
    latest: u64,
    words: [u64; 2],
}

struct Interval {
    low: u32,
    high: u32,
}

impl Model {
    fn primed(primer: &[u8], size: usize) -> Model {
        let slots = (size * 2 * CONTEXTS)
            .next_power_of_two()
            .clamp(1 << 8, MAX_SLOTS);
        let mut model = Model {
            slots: vec![Slot([0; _]); slots],
            weights: vec![[[CERTAIN / 4; _]; _]; REPEAT_CLASSES + 256],
            repeats: vec![0; slots],
            repeat_at: 0,
            repeat_length: 0,
            repeat_counters: [[UNSEEN; _]; _],
            latest: 0,
            words: [0; _],
        };
        // The networks settle quickly, so most of a primer only has to be counted.

        for (at, byte) in primer.iter().enumerate() {
            let known = |_, shift| byte >> shift & 1 == 1;
            if at + TRAINING < primer.len() {
                model.byte::<false>(&primer[..at], known)
            } else {
                model.byte::<true>(&primer[..at], known)
            };
        }
        model
    }

    /// Predicts the byte after `past`. `code` gets each bit's chance and place, and gives the bit.
    #[inline]
    fn byte<const MIX: bool>(&mut self, past: &[u8], mut code: impl FnMut(i32, u32) -> bool) -> u8 {
        self.follow_repeat(past);
        let expected = (self.repeat_length > 0).then(|| usize::from(past[self.repeat_at]) | 0x100);
        let latest = self.latest;
        let contexts = [
            0,
            latest & 0xff,
            latest & 0xffff,
            latest & 0xff_ffff,
            latest & 0xffff_ffff,
            latest & 0xffff_ffff_ffff,
            self.words[0].wrapping_add(self.words[1].rotate_left(29)) ^ latest & 0xff,
            latest & 0xff00_0000_ff00_0000 | past.len() as u64 & 3,
        ];
        let mut so_far = 1;
        for shifts in [4..8, 0..4] {
            let hashes: [u64; CONTEXTS] = std::array::from_fn(|index| {
                scatter(scatter(contexts[index]).wrapping_add((so_far * CONTEXTS + index) as u64))
            });
            let slots = hashes.map(|hash| self.slot(hash));
            let mut node = 1;
            for shift in shifts.rev() {
                let expected = expected.filter(|byte| byte >> (shift + 1) == so_far);
                let expected = expected.map(|byte| byte >> shift & 1);
                let bit = match MIX {
                    true => self.mix(&slots, node, so_far, expected, |chance| code(chance, shift)),
                    false => code(0, shift),
                };
                slots
                    .iter()
                    .for_each(|&slot| learn(&mut self.slots[slot].0[node % 16], bit));
                let bit = usize::from(bit);
                (node, so_far) = (node << 1 | bit, so_far << 1 | bit);
            }
        }
        let byte = so_far as u8;
        self.latest = latest << 8 | u64::from(byte);
        if byte.is_ascii_alphabetic() || byte == b'_' {
            self.words[0] = scatter(self.words[0] ^ u64::from(byte | 0x20));
        } else if self.words[0] != 0 {
            self.words = [0, self.words[0]];
        }
        byte
    }

    #[inline]
    fn mix(
        &mut self,
        slots: &[usize; CONTEXTS],
        node: usize,
        so_far: usize,
        expected: Option<usize>,
        code: impl FnOnce(i32) -> bool,
    ) -> bool {
        let class = match expected {
            Some(_) if self.repeat_length < 8 => self.repeat_length,
            Some(_) => (6 + self.repeat_length / 4).min(REPEAT_CLASSES - 1),
            None => 0,
        };
        let repeat = &mut self.repeat_counters[class][expected.unwrap_or(0)];
        let mut counters = [0xb000; INPUTS];
        for (counter, &slot) in counters.iter_mut().zip(slots) {
            *counter = self.slots[slot].0[node % 16];
        }
        counters[CONTEXTS] = if class > 0 { *repeat } else { UNSEEN };
        let inputs = counters.map(|counter| i32::from(ODDS[usize::from(counter >> 4)]));
        let counts = counters.map(|counter| usize::from(counter) % COUNTS);

        let sets = [class, REPEAT_CLASSES + so_far];
        let odds = sets.map(|set| {
            let weights = &self.weights[set];
            let sum: i64 = (0..INPUTS)
                .map(|at| i64::from(weights[at][counts[at]]) * i64::from(inputs[at]))
                .sum();
            (sum >> 16).clamp(-MAX_ODDS as i64, MAX_ODDS as i64) as i32
        });
        let bit = code(chance((odds[0] + odds[1]) / 2));

        for (set, odds) in sets.into_iter().zip(odds) {
            let error = i32::from(bit) * CERTAIN - chance(odds);
            if error.abs() > CERTAIN / 512 {
                for (at, weights) in self.weights[set].iter_mut().enumerate() {
                    let weight = &mut weights[counts[at]];
                    *weight = weight
                        .wrapping_add((inputs[at] * error + (1 << (LEARNING - 1))) >> LEARNING);
                }
            }
        }
        learn(repeat, bit);
        bit
    }

    /// Finds a context's slot in a pair, or takes over the less used of the two.
    #[inline]
    fn slot(&mut self, hash: u64) -> usize {
        let (first, check) = (
            (hash >> 40) as usize & (self.slots.len() - 1),
            (hash >> 24) as u16 | 1,
        );
        let pair = [first, first ^ 1];
        pair.into_iter()
            .find(|&at| self.slots[at].0[0] == check)
            .unwrap_or_else(|| {
                let uses = pair.map(|at| self.slots[at].0[1] % COUNTS as u16);
                let at = pair[usize::from(uses[1] < uses[0])];
                self.slots[at].0 = [UNSEEN; _];
                self.slots[at].0[0] = check;
                at
            })
    }

    fn follow_repeat(&mut self, past: &[u8]) {
        if self.repeat_length > 0 && Some(&past[self.repeat_at]) == past.last() {
            (self.repeat_at, self.repeat_length) = (self.repeat_at + 1, self.repeat_length + 1);
        } else {
            self.repeat_length = 0;
        }
        let slot = (scatter(self.latest << (64 - 8 * MIN_REPEAT)) >> 40) as usize
            & (self.repeats.len() - 1);
        let earlier = std::mem::replace(&mut self.repeats[slot], past.len() as u32) as usize;
        if self.repeat_length < 2 * REPEAT_CLASSES {
            let pairs = past[..earlier].iter().rev().zip(past.iter().rev());
            let length = pairs
                .take(2 * REPEAT_CLASSES)
                .take_while(|(a, b)| a == b)
                .count();
            if length >= MIN_REPEAT && length > self.repeat_length {
                (self.repeat_at, self.repeat_length) = (earlier, length);
            }
        }
    }
}

impl Interval {
    const WHOLE: Interval = Interval {
        low: 0,
        high: u32::MAX,
    };

    /// The last value that stands for a one.
    #[inline]
    fn middle(&self, chance: i32) -> u32 {
        self.low + ((u64::from(self.high - self.low) * chance as u64) >> 16) as u32
    }

    #[inline]
    fn narrow(&mut self, middle: u32, bit: bool, mut settled: impl FnMut(u8)) {
        (self.low, self.high) = if bit {
            (self.low, middle)
        } else {
            (middle + 1, self.high)
        };
        while self.low >> 24 == self.high >> 24 {
            settled((self.low >> 24) as u8);
            (self.low, self.high) = (self.low << 8, self.high << 8 | 0xff);
        }
    }
}

#[inline]
fn chance(odds: i32) -> i32 {
    CHANCES[(odds + MAX_ODDS) as usize].into()
}

#[inline]
fn learn(counter: &mut Counter, bit: bool) {
    let (chance, count) = (i32::from(*counter >> 4), usize::from(*counter) % COUNTS);
    let moved =
        chance + (((i32::from(bit) * 4095 - chance) * RATES[count] + i32::from(bit) * 255) >> 8);
    *counter = (moved as u16) << 4 | (count + 1).min(COUNTS - 1) as u16;
}

#[inline]
fn scatter(value: u64) -> u64 {
    let value = value.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    value ^ value >> 32
}
