//! Guesses the next token as zlib would choose it, given the tokens that really came before.

use super::block::{MAX_MATCH, MIN_MATCH, Token, WINDOW};
use crate::buffers::Window;
use crate::error::{Error, Result, sound};
use std::io::Read;

/// A zlib level in the low four bits, and flags. Level 0 only repeats the byte before.
#[derive(Clone, Copy)]
pub struct Setting(pub u8);

pub struct Model<'a> {
    pub window: Window<'a>,
    pub position: usize,
    setting: Setting,
    effort: Effort,
    /// The latest position for each hash, and the one before each position. Zero ends a chain.
    latest: Vec<u32>,
    earlier: Vec<u32>,
    chained: usize,
    /// A longer match one byte on, for the sake of which a literal was guessed.
    deferred: Option<(usize, Token)>,
}

#[derive(Clone, Copy)]
struct Effort {
    /// With a match this long in hand, a quarter as many candidates are tried.
    good: usize,
    /// A match this long is not deferred; in greedy levels, a longer one's inside is not hashed.
    lazy: usize,
    enough: usize,
    tries: usize,
}

const LEVELS: [[usize; 4]; 10] = [
    [0, 0, 0, 0],
    [4, 4, 8, 4],
    [4, 5, 16, 8],
    [4, 6, 32, 32],
    [4, 4, 16, 16],
    [8, 16, 32, 32],
    [8, 16, 128, 128],
    [8, 32, 128, 256],
    [32, 128, 258, 1024],
    [32, 258, 258, 4096],
];
const LOOKAHEAD: usize = MAX_MATCH + MIN_MATCH + 1;
const REACH: usize = WINDOW - LOOKAHEAD;
/// A shortest match is not worth its bits beyond this distance.
const FAR: usize = 4096;
/// How far along a chain a correction may count.
const MAX_HOPS: usize = 256;

impl Setting {
    /// `Z_FILTERED`, which libpng uses.
    const FILTERED: u8 = 0x10;
    /// `memLevel` 9 and not 8.
    const WIDE_HASH: u8 = 0x20;

    /// The likeliest first.
    pub fn all() -> impl Iterator<Item = Setting> {
        let flags = [
            0,
            Self::FILTERED,
            Self::WIDE_HASH,
            Self::FILTERED | Self::WIDE_HASH,
        ];
        let levels = [6, 9, 1, 5, 7, 8, 4, 3, 2].into_iter();
        let all = levels.flat_map(move |level| flags.map(|flags| Setting(level | flags)));
        all.filter(|setting| !(setting.greedy() && setting.has(Self::FILTERED)))
            .chain([Setting(0)])
    }

    fn level(self) -> usize {
        usize::from(self.0 & 0xf)
    }

    fn greedy(self) -> bool {
        self.level() < 4
    }

    fn has(self, flag: u8) -> bool {
        self.0 & flag != 0
    }

    fn hash_bits(self) -> u32 {
        15 + u32::from(self.has(Self::WIDE_HASH))
    }
}

impl<'a> Model<'a> {
    pub fn new(setting: Setting, plain: &'a mut dyn Read, size: usize) -> Result<Self> {
        let &[good, lazy, enough, tries] = LEVELS.get(setting.level()).ok_or(Error::Damaged)?;
        Ok(Model {
            window: Window::new(plain, size, 2 * WINDOW),
            position: 0,
            setting,
            effort: Effort {
                good,
                lazy,
                enough,
                tries,
            },
            latest: vec![0; 1 << setting.hash_bits()],
            earlier: vec![0; WINDOW.min(size + 1)],
            chained: 0,
            deferred: None,
        })
    }

    pub fn guess(&mut self) -> Result<Token> {
        let position = self.position;
        sound(position < self.window.size)?;
        self.window.reach(position, LOOKAHEAD)?;
        let found = match self.deferred.take() {
            Some((at, token)) if at == position => Some(token),
            _ => self.longest(position, MIN_MATCH - 1),
        };
        if let Some(token) = found {
            if self.setting.greedy() || token.length() >= self.effort.lazy {
                return Ok(token);
            }
            match self.longest(position + 1, token.length()) {
                Some(longer) => self.deferred = Some((position + 1, longer)),
                None => return Ok(token),
            }
        }
        Ok(Token::literal(self.window.at(position)))
    }

    pub fn accept(&mut self, token: Token) {
        self.position += token.length();
        if self.setting.greedy() && token.length() > self.effort.lazy {
            self.chained = self.position;
        }
    }

    /// Passes over the bytes of a stored block.
    pub fn stored(&mut self, length: usize) -> Result<&[u8]> {
        sound(length <= self.window.size - self.position)?;
        self.window.reach(self.position, length + LOOKAHEAD)?;
        self.position += length;
        self.chain_before(self.position);
        Ok(&self.window.from(self.position - length)[..length])
    }

    /// Describes a token by its length and, if possible, its rank among the matches that long.
    pub fn describe(&self, token: Token) -> [u64; 2] {
        let distance = usize::from(token.distance);
        if distance == 0 {
            return [0, 0];
        }
        let rank = self
            .distances(token.length())
            .position(|other| other == distance);
        let place = rank.map_or(distance << 1 | 1, |rank| rank << 1);
        [(token.length() - MIN_MATCH + 1) as u64, place as u64]
    }

    /// The inverse of [`Model::describe`].
    pub fn described(&self, [length, place]: [u64; 2]) -> Result<Token> {
        if length == 0 {
            return Ok(Token::literal(self.window.at(self.position)));
        }
        sound(length <= MAX_MATCH as u64 && place <= 2 * WINDOW as u64 + 1)?;
        let (length, number) = (length as usize + MIN_MATCH - 1, place as usize >> 1);
        sound(length <= self.room(self.position))?;
        let distance = if place & 1 == 1 {
            Some(number)
        } else {
            self.distances(length).nth(number)
        };
        let distance = distance
            .filter(|&distance| distance > 0)
            .ok_or(Error::Damaged)?;
        Ok(Token::matching(length, distance))
    }

    fn distances(&self, length: usize) -> impl Iterator<Item = usize> {
        let before = |&at: &usize| Some(self.earlier[at % WINDOW] as usize);
        std::iter::successors(Some(self.position), before)
            .skip(1)
            .take_while(|&at| at > 0 && at < self.position && self.position - at < REACH)
            .take(MAX_HOPS)
            .map(|at| self.position - at)
            .filter(move |&distance| {
                self.window.matching(self.position, distance, length) == length
            })
    }

    fn room(&self, position: usize) -> usize {
        MAX_MATCH.min(self.window.size - position)
    }

    fn chain_before(&mut self, end: usize) {
        let bits = self.setting.hash_bits();
        let end = end.min((self.window.size + 1).saturating_sub(MIN_MATCH));
        for at in self.chained..end {
            let bytes = self.window.from(at)[..MIN_MATCH].iter();
            let hash = bytes.fold(0, |hash, &byte| {
                hash << bits.div_ceil(3) ^ usize::from(byte)
            });
            let latest = &mut self.latest[hash & ((1 << bits) - 1)];
            self.earlier[at % WINDOW] = std::mem::replace(latest, at as u32);
        }
        self.chained = self.chained.max(end);
    }

    /// The match at `position` that zlib finds, if it is longer than `to_beat`.
    fn longest(&mut self, position: usize, to_beat: usize) -> Option<Token> {
        self.chain_before(position + 1);
        let room = self.room(position);
        if room <= to_beat {
            return None;
        }
        if self.setting.level() == 0 {
            let length = if position > 0 {
                self.window.matching(position, 1, room)
            } else {
                0
            };
            return (length >= MIN_MATCH).then(|| Token::matching(length, 1));
        }
        let Effort {
            good,
            enough,
            tries,
            ..
        } = self.effort;
        let here = self.window.from(position);
        let (mut length, mut distance) = (to_beat, 0);
        let mut at = position;
        for hop in 0..if to_beat >= good { tries / 4 } else { tries } {
            at = self.earlier[at % WINDOW] as usize;
            if at == 0 || at >= position || position - at > REACH - usize::from(hop > 0) {
                break;
            }
            if self.window.from(at)[length - 1..=length] == here[length - 1..=length] {
                let found = self.window.matching(position, position - at, room);
                if found > length {
                    (length, distance) = (found, position - at);
                    if length >= enough.min(room) {
                        break;
                    }
                }
            }
        }
        let filtered = self.setting.has(Setting::FILTERED) && length <= 5;
        let weak = !self.setting.greedy() && (filtered || length == MIN_MATCH && distance > FAR);
        (distance > 0 && !weak).then(|| Token::matching(length, distance))
    }
}
