//! LZMA streams without a header: those in AssetBundles, and a patch's own large sections.
//!
//! ```text
//! notes:       fast bytes:number  era:u8  end marker:u8  corrections
//! correction:  length, then 0 for a literal, 1 to 4 for a recent distance, or the distance + 4
//! ```

mod ahead;
mod finder;
mod grammar;
mod parser;
mod prices;
pub mod range;
mod rows;

use super::notes::{Corrections, PATIENCE, Recorder, best_setting, narrow};
use crate::buffers::{Feed, History, Window};
use crate::error::{Error, Result, sound};
use crate::wire::{Get, Put};
use ahead::Ahead;
use finder::{Finder, Matches};
use grammar::{Chances, Literal, MAX_MATCH, MIN_MATCH, RECENT, Source, State, Token};
use parser::{HORIZON, Parser};
use range::{RangeDecoder, RangeEncoder};
use rows::Rows;
use std::io::{self, Read, Write};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// `lc`, `lp` and `pb` in one byte, as LZMA's own header has them.
    pub properties: u8,
    pub dictionary: usize,
}

impl Shape {
    /// Packing takes twelve times this much memory. Unity uses 512 KiB.
    const MAX_DICTIONARY: usize = 1 << 20;

    pub fn new(properties: usize, dictionary: usize) -> Option<Shape> {
        let shape = Shape {
            properties: properties.try_into().ok()?,
            dictionary,
        };
        let [context, literal, phase] = shape.bits();
        let fits = (1..=Self::MAX_DICTIONARY).contains(&dictionary);
        (context + literal <= 8 && phase <= 4 && fits).then_some(shape)
    }

    fn bits(self) -> [u32; 3] {
        [
            self.properties % 9,
            self.properties / 9 % 5,
            self.properties / 45,
        ]
        .map(u32::from)
    }

    /// For a patch's section, whose bytes have no alignment: `lc` is 3, `lp` and `pb` 0.
    fn section(size: usize) -> Shape {
        Shape {
            properties: 3,
            dictionary: size,
        }
    }
}

pub fn unpack(shape: Shape, packed: &mut dyn Read, size: usize, out: &mut dyn Write) -> Result<()> {
    let mut history = History::new(out, shape.dictionary);
    decode(shape, packed, size, &mut history, |_| ())?;
    history.finish()
}

pub fn study(shape: Shape, packed: &[u8], plain: &[u8]) -> Result<Vec<u8>> {
    let (mut tokens, mut sink) = (Vec::new(), io::sink());
    let mut history = History::new(&mut sink, shape.dictionary);
    let marked = decode(shape, &mut &*packed, plain.len(), &mut history, |token| {
        tokens.push(token)
    })?;
    let follow = |setting, recorder: &mut Recorder, trial: bool, out: &mut dyn Write| {
        let (mut actual, mut reached) = (tokens.iter(), 0);
        let job = Job {
            shape,
            setting,
            marked,
            known: 0,
            size: plain.len(),
        };
        let ended = job.encode(job.finder(), &mut &*plain, out, |guess| {
            sound(!trial || recorder.misses < PATIENCE && reached < TRIAL)?;
            let actual = *actual.next().ok_or(Error::Damaged)?;
            if actual == guess {
                recorder.right()
            } else {
                recorder.wrong(describe(actual))
            }
            reached += actual.length as usize;
            Ok(actual)
        });
        if trial {
            Ok(reached.min(TRIAL))
        } else {
            ended.map(|()| reached)
        }
    };
    let settings = FAST_BYTES.map(|enough| ERAS.map(|era| Setting::sdk(era, enough)));
    let setting = best_setting(settings.into_iter().flatten(), |setting, recorder| {
        follow(setting, recorder, true, &mut io::sink()).unwrap_or(0)
    })?;
    let (mut recorder, mut rebuilt) = (Recorder::default(), Vec::new());
    follow(setting, &mut recorder, false, &mut rebuilt)?;
    sound(rebuilt == packed)?;
    let mut notes = Vec::new();
    notes.size(setting.enough);
    notes.extend([setting.era as u8, marked.into()]);
    notes.extend(recorder.bytes);
    Ok(notes)
}

pub fn pack(
    shape: Shape,
    mut notes: &[u8],
    plain: &mut dyn Read,
    size: usize,
    out: &mut dyn Write,
) -> Result<()> {
    let (enough, [era, marked]) = (notes.at_most(MAX_MATCH)?, notes.array()?);
    let era = ERAS
        .into_iter()
        .find(|known| *known as u8 == era)
        .ok_or(Error::Damaged)?;
    sound(FAST_BYTES.contains(&enough))?;
    let mut corrections = Corrections::new(notes)?;
    let job = Job {
        shape,
        setting: Setting::sdk(era, enough),
        marked: marked != 0,
        known: 0,
        size,
    };
    job.encode(job.finder(), plain, out, |guess| {
        corrections.next()?.map_or(Ok(guess), described)
    })
}

/// Compresses a section for a decoder that has `primer` already.
pub fn compress(primer: &[u8], section: &[u8], quickly: bool) -> Result<Vec<u8>> {
    let (known, size) = (primer.len(), primer.len() + section.len());
    let job = Job {
        shape: Shape::section(size),
        setting: Setting::SECTION,
        marked: false,
        known,
        size,
    };
    let mut out = Vec::new();
    if quickly && size <= rows::MAX_SIZE {
        let finder = Rows::new(job.setting.enough, size);
        job.encode(finder, &mut primer.chain(section), &mut out, Ok)?;
        return Ok(out);
    }
    let (sender, batches) = std::sync::mpsc::sync_channel(BATCHES_AHEAD);
    std::thread::scope(|scope| {
        let search = || {
            ahead::search(
                job.finder(),
                Window::new(&mut primer.chain(section), size, size),
                known,
                sender,
            )
        };

        std::thread::Builder::new().spawn_scoped(scope, search)?;
        job.encode(
            Ahead::new(batches),
            &mut primer.chain(section),
            &mut out,
            Ok,
        )
    })?;
    Ok(out)
}

/// Appends `size` bytes to `buffer`, which holds the primer.
pub fn decompress(packed: &mut dyn Read, size: usize, buffer: &mut Vec<u8>) -> Result<()> {
    let (size, mut sink) = (buffer.len() + size, io::sink());
    let mut history = History::new(&mut sink, size);
    std::mem::swap(&mut history.buffer, buffer);
    decode(Shape::section(size), packed, size, &mut history, |_| ())?;
    *buffer = history.buffer;
    Ok(())
}

/// The usual values of the SDK's `numFastBytes`, with Unity's first.
const FAST_BYTES: [usize; 5] = [64, 32, 128, 273, 16];
/// The plain bytes on which those are compared.
const TRIAL: usize = 256 << 10;
const BATCHES_AHEAD: usize = 16;
const FLUSH: usize = 64 << 10;

const ERAS: [Era; 2] = [Era::Later, Era::Earlier];

/// The SDK's search was reworked in 2018. The numbers are stored, so they never change.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Era {
    /// Up to SDK 18.01, as in Unity 5 to 2018.
    Earlier = 0,
    /// As in Unity since 2020.
    Later = 1,
}

#[derive(Clone, Copy)]
struct Setting {
    era: Era,
    /// A match this long is taken without a search.
    enough: usize,
    depth: usize,
}

impl Setting {
    /// A section's encoder need not match any other, so it trades a little size for speed.
    const SECTION: Setting = Setting {
        era: Era::Later,
        enough: 64,
        depth: 20,
    };

    fn sdk(era: Era, enough: usize) -> Setting {
        Setting {
            era,
            enough,
            depth: 16 + enough / 2,
        }
    }
}

struct Job {
    shape: Shape,
    setting: Setting,
    marked: bool,
    /// The leading bytes that the decoder has already.
    known: usize,
    size: usize,
}

impl Job {
    fn finder(&self) -> Finder {
        Finder::new(self.shape.dictionary, self.setting, self.size)
    }

    /// Writes the tokens that `choose` gives when it is offered each guess.
    fn encode(
        &self,
        finder: impl Matches,
        plain: &mut dyn Read,
        out: &mut dyn Write,
        mut choose: impl FnMut(Token) -> Result<Token>,
    ) -> Result<()> {
        const AHEAD: usize = HORIZON + 2 * MAX_MATCH;
        let window = Window::new(plain, self.size, self.shape.dictionary + AHEAD);
        let mut parser = Parser::new(self.shape, self.setting, window, finder);
        let mut coder = RangeEncoder::new();
        let (mut position, mut state, mut plan) = (self.known, State::default(), Vec::new());
        while position < self.size {
            parser.window.reach(position, AHEAD)?;
            if plan.is_empty() {
                parser.finder.skip_to(&parser.window, position);
                parser.plan(position, state, &mut plan);
            }
            let guess = plan.pop().ok_or(Error::Damaged)?;
            let token = choose(guess)?;
            let next = state.after(token);
            if token != guess {
                plan.clear();
                let reach = position.min(self.shape.dictionary);
                sound(token == Token::LITERAL || next.distance(0) <= reach)?;
                sound(token.length as usize <= self.size - position)?;
            }
            parser
                .chances
                .token(&mut coder, state.kind, position, token);
            if token == Token::LITERAL {
                let literal = parser.literal(position, &state);
                parser
                    .chances
                    .literal(&mut coder, state.kind, position, literal);
            }
            parser.prices.used(&mut parser.chances, position, token);
            (position, state) = (position + token.length as usize, next);
            if coder.bytes.len() >= FLUSH {
                out.write_all(&std::mem::take(&mut coder.bytes))?;
            }
        }
        if self.marked {
            parser
                .chances
                .token(&mut coder, state.kind, position, Token::END);
        }
        Ok(out.write_all(&coder.finish())?)
    }
}

/// Decodes until `history` holds `size` bytes, and tells whether an end marker follows.
fn decode(
    shape: Shape,
    packed: &mut dyn Read,
    size: usize,
    history: &mut History,
    mut seen: impl FnMut(Token),
) -> Result<bool> {
    let mut coder = RangeDecoder::new(Feed::new(packed));
    let mut chances = Chances::new(shape);
    let mut state = State::default();
    loop {
        let position = history.position();
        coder.feed.check()?;
        let token = chances.token(&mut coder, state.kind, position, Token::LITERAL);
        if position == size {
            return Ok(token == Token::END);
        }
        sound(token.length as usize <= size - position)?;
        let next = state.after(token);
        if token == Token::LITERAL {
            let (before, expected) = (history.back(1), history.back(state.distance(0)));
            let literal = Literal {
                byte: 0,
                before,
                expected,
            };
            history
                .buffer
                .push(chances.literal(&mut coder, state.kind, position, literal) as u8);
        } else {
            history.repeat(next.distance(0), token.length as usize)?;
        }
        history.trim()?;
        seen(token);
        state = next;
    }
}

fn describe(token: Token) -> [u64; 2] {
    let source = match token.source {
        Source::Literal => 0,
        Source::Recent(index) => 1 + u64::from(index),
        Source::Distance(distance) => 1 + RECENT as u64 + u64::from(distance),
    };
    [token.length.into(), source]
}

fn described([length, source]: [u64; 2]) -> Result<Token> {
    let (length, source) = (narrow(length)? as usize, narrow(source)?);
    let (token, shortest) = match source.checked_sub(1) {
        None => return Ok(Token::LITERAL),
        Some(0) => (Token::recent(0, length), 1),
        Some(index) if index < RECENT as u32 => (Token::recent(index as usize, length), MIN_MATCH),
        Some(number) => (Token::distant(number - RECENT as u32, length), MIN_MATCH),
    };
    sound((shortest..=MAX_MATCH).contains(&length))?;
    Ok(token)
}
