//! A quick compressor for a long section of moves, which knows what each number in it means.
//!
//! Records that were put in another order make a move each, and their seeks are all multiples of
//! the record's size. That size is the section's *unit*. If the moves are *scattered*, where one
//! went says nothing of the next, and a far seek is counted from the start of the base instead.
//! Every constant is part of the patch format.
//!
//! ```text
//! (unit×2 + scattered):number  range-coded moves
//! ```

use super::script::{MAX_LENGTH, Move, RECENT, Track};
use super::tally::Tally;
use crate::buffers::Feed;
use crate::error::{Result, sound};
use crate::packing::lzma::range::{Coder, RangeDecoder, RangeEncoder};
use crate::wire::{Get, Put};
use std::io::Read;

pub fn compress(mut section: &[u8]) -> Result<Vec<u8>> {
    let (mut track, mut moves) = (Track::default(), Vec::new());
    while !section.is_empty() {
        moves.push(track.read(&mut section)?);
    }
    let unit = best_unit(&moves);
    let code = |moves: &[Move], scattered: bool| {
        let (mut model, mut coder) = (Model::new(unit, scattered), RangeEncoder::new());
        moves
            .iter()
            .for_each(|&each| _ = model.code(&mut coder, each));
        let mut out = Vec::new();
        out.number(unit * 2 + u64::from(scattered));
        [out, coder.finish()].concat()
    };
    let trial = &moves[moves.len().saturating_sub(TRIAL) / 2..][..moves.len().min(TRIAL)];
    Ok(code(
        &moves,
        code(trial, true).len() < code(trial, false).len(),
    ))
}

/// Fills the empty `buffer` with `size` bytes.
pub fn decompress(packed: &mut dyn Read, size: usize, buffer: &mut Vec<u8>) -> Result<()> {
    let head = packed.number()?;
    sound((1..=MAX_UNIT).contains(&(head / 2)))?;
    let mut model = Model::new(head / 2, head % 2 == 1);
    let (mut coder, mut track) = (RangeDecoder::new(Feed::new(packed)), Track::default());
    while buffer.len() < size {
        track.write(buffer, model.code(&mut coder, Move::default()));
        coder.feed.check()?;
    }
    sound(buffer.len() == size)
}

const MAX_UNIT: u64 = 256;
const CLOSE: u64 = 1 << 10;
const NEAR: u64 = 32 << 10;
const SHORT: usize = 32;
const LONG: usize = 200;
/// The places that a seek may be counted from: straight on, and each of the model's `ends`.
const ORIGINS: usize = 4;
/// The moves on which the two ways to count a seek are compared.
const TRIAL: usize = 2048;
/// A number's width in bits is coded in this many.
const WIDTH_BITS: u32 = 6;
/// A number this wide has all its bits predicted, and a wider one only the leading few.
const NARROW: u32 = 8;
const LEADING: u32 = 4;

struct Model {
    unit: u64,
    scattered: bool,
    track: Track,
    /// By whether the last move had literals.
    literals: [Number; 2],
    /// By the seek's [`Reach`].
    in_lines: [Tally; 4],
    lines: Number,
    /// By whether the copy is short.
    spots: [Number; 2],
    /// These three are by whether this move has literals.
    copies: [Tally; 2],
    /// It is also by the seek's [`Reach`].
    length: [[Number; 4]; 2],
    /// Which recent offset it takes, if any. It is also by which the last move took.
    recent: [[[Tally; RECENT]; RECENT + 1]; 2],
    whole_units: Tally,
    far: Tally,
    /// A far address. It is by whether the seek is in whole units.
    place: [Number; 2],
    /// By whether this move has literals, and whether the last copy was long.
    origin: [[[Tally; ORIGINS]; 2]; 2],
    /// By whether the origin is an end, and whether the last seek was backwards.
    backwards: [[Tally; 2]; 2],
    /// By the same of this seek, and whether it is in whole units.
    distance: [[[Number; 2]; 2]; 2],
    /// Where the last copy ended, and the last two runs of long ones. After an insertion, or a
    /// short copy from elsewhere, a move is likely to take up again there.
    ends: [u64; ORIGINS - 1],
    was_long: bool,
    had_literals: usize,
    last_recent: usize,
    went_back: bool,
}

/// How far a seek goes. The further, the longer a copy has to be to pay for it.
enum Reach {
    Recent,
    Close,
    Near,
    Far,
}

#[derive(Clone)]
struct Number {
    last: u64,
    /// Whether each of the last two repeated the one before it.
    repeated: usize,
    repeats: [Tally; 4],
    widths: [Tally; 1 << WIDTH_BITS],
    /// By width.
    leading: Vec<[Tally; 1 << (NARROW - 1)]>,
}

impl Model {
    fn new(unit: u64, scattered: bool) -> Model {
        let number = Number {
            last: 0,
            repeated: 0,
            repeats: [Tally::NEW; _],
            widths: [Tally::NEW; _],
            leading: vec![[Tally::NEW; _]; 1 << WIDTH_BITS],
        };
        let pair = || [number.clone(), number.clone()];
        Model {
            unit,
            scattered,
            track: Track::default(),
            literals: pair(),
            in_lines: [Tally::NEW; _],
            lines: number.clone(),
            copies: [Tally::NEW; _],
            length: [(); _].map(|()| [(); _].map(|()| number.clone())),
            spots: pair(),
            recent: [[[Tally::NEW; _]; _]; _],
            whole_units: Tally::NEW,
            far: Tally::NEW,
            place: pair(),
            origin: [[[Tally::NEW; _]; _]; _],
            backwards: [[Tally::NEW; _]; _],
            distance: [(); _].map(|()| [pair(), pair()]),
            ends: [0; _],
            was_long: false,
            had_literals: 0,
            last_recent: 0,
            went_back: false,
        }
    }

    /// Codes a move and gives it back; a decoder ignores it and gives the one that it reads.
    fn code(&mut self, coder: &mut impl Coder, mut next: Move) -> Move {
        next.literals = self.literals[self.had_literals].size(coder, next.literals);
        self.had_literals = usize::from(next.literals > 0);
        let copies = &mut self.copies[self.had_literals];
        if copies.code(coder, next.length > 0) {
            let (address, reach) = self.address(coder, next);
            let reach = reach as usize;
            next.address = address;
            if self.in_lines[reach].code(coder, next.lines > 0) {
                next.lines = self.lines.size(coder, next.lines);
                next.length = next.lines;
            } else {
                next.length = self.length[self.had_literals][reach].size(coder, next.length);
                let spots = next.spots * 2 + usize::from(next.replaces);
                let spots = self.spots[usize::from(next.length > SHORT)].size(coder, spots);
                (next.spots, next.replaces) = (spots / 2, spots % 2 == 1);
            }
            self.copied(next);
        }
        self.track.pass(next);
        next
    }

    fn address(&mut self, coder: &mut impl Coder, next: Move) -> (u64, Reach) {
        let addresses = self.track.recent_addresses(next.literals);
        let tallies = &mut self.recent[self.had_literals][self.last_recent];
        let recent = (0..RECENT).find(|&at| tallies[at].code(coder, addresses[at] == next.address));
        self.last_recent = recent.unwrap_or(RECENT);
        if let Some(at) = recent {
            return (addresses[at], Reach::Recent);
        }
        let origins = [addresses[0], self.ends[0], self.ends[1], self.ends[2]];
        // Naming another origin has to save a few bits.
        let cost = |at: usize| next.address.abs_diff(origins[at]) << (2 * usize::from(at > 0));
        let nearest = (0..ORIGINS).min_by_key(|&at| cost(at)).unwrap_or(0);
        let far = next.address.abs_diff(origins[nearest]) > NEAR;
        let far = self.scattered && self.far.code(coder, far);
        let origin = match far {
            true => 0,
            false => {
                let tallies = &mut self.origin[self.had_literals][usize::from(self.was_long)];
                Tally::tree(tallies, coder, ORIGINS.ilog2(), nearest as u64) as usize
            }
        };
        let (from, other) = (origins[origin], usize::from(origin > 0));
        let whole = next.address.abs_diff(from).is_multiple_of(self.unit);
        let whole = usize::from(self.whole_units.code(coder, whole));
        let unit = [1, self.unit][whole];
        if far {
            let units = self.place[whole].code(coder, next.address / unit);
            return (
                units.wrapping_mul(unit).wrapping_add(from % unit),
                Reach::Far,
            );
        }
        let backwards = &mut self.backwards[other][usize::from(self.went_back)];
        self.went_back = backwards.code(coder, next.address < from);
        let distance = &mut self.distance[other][usize::from(self.went_back)][whole];
        let distance =
            (distance.code(coder, next.address.abs_diff(from) / unit)).wrapping_mul(unit);
        let address = match self.went_back {
            true => from.wrapping_sub(distance),
            false => from.wrapping_add(distance),
        };
        (
            address,
            if distance > CLOSE {
                Reach::Near
            } else {
                Reach::Close
            },
        )
    }

    /// Notes where a copy ended.
    fn copied(&mut self, next: Move) {
        let end = next.address.wrapping_add(next.length as u64);
        let goes_on = |at: usize| next.address.abs_diff(self.ends[at]) <= CLOSE;
        self.was_long = next.length > LONG;
        self.ends = match (self.was_long, goes_on(1)) {
            (_, true) => [end, end, self.ends[2]],
            (true, false) => [end, end, self.ends[1]],
            (false, false) => [end, self.ends[1], self.ends[2]],
        };
    }
}

impl Number {
    /// A damaged one is cut to what a move may hold, so that sums of them cannot overflow.
    fn size(&mut self, coder: &mut impl Coder, value: usize) -> usize {
        self.code(coder, value as u64).min(MAX_LENGTH as u64) as usize
    }

    #[inline]
    fn code(&mut self, coder: &mut impl Coder, value: u64) -> u64 {
        let repeats = self.repeats[self.repeated].code(coder, value == self.last);
        self.repeated = (self.repeated << 1 | usize::from(repeats)) % self.repeats.len();
        if repeats {
            return self.last;
        }
        let width = u64::BITS - value.leading_zeros();
        let width = Tally::tree(&mut self.widths, coder, WIDTH_BITS, width.into()) as u32;
        let below = width.saturating_sub(1);
        let leading = if width <= NARROW { below } else { LEADING };
        let (tallies, rest) = (&mut self.leading[width as usize], below - leading);
        let top =
            u64::from(width > 0) << leading | Tally::tree(tallies, coder, leading, value >> rest);
        // A bit at a time, since a `usize` may be too narrow for them all.
        self.last = (0..rest).rev().fold(top, |so_far, shift| {
            so_far << 1 | coder.even(1, (value >> shift & 1) as usize) as u64
        });
        self.last
    }
}

/// The divisor that saves the most bits on a sample of the seeks.
fn best_unit(moves: &[Move]) -> u64 {
    const SAMPLE: usize = 256;
    let pairs = moves.windows(2).step_by(moves.len() / SAMPLE + 1);
    let seek = |pair: &[Move]| {
        let straight_on = pair[0].address + (pair[0].length + pair[1].literals) as u64;
        pair[1].address.abs_diff(straight_on)
    };
    let seeks: Vec<_> = pairs.map(seek).filter(|&it| it > 0).collect();
    let quarter_bits_saved = |unit: u64| {
        let whole = seeks.iter().filter(|it| it.is_multiple_of(unit)).count();
        // Saying which are whole costs a few bits for each that is not.
        whole as i64 * i64::from(unit.pow(4).ilog2()) - 12 * (seeks.len() - whole) as i64
    };
    (1..=MAX_UNIT)
        .rev()
        .max_by_key(|&unit| quarter_bits_saved(unit))
        .unwrap_or(1)
}
