//! How LZMA spells a token in bits, for writing, reading and pricing alike.

use super::Shape;
use super::range::{Chance, Coder, EVEN};

pub const MIN_MATCH: usize = 2;
pub const MAX_MATCH: usize = 273;
pub const RECENT: usize = 4;
/// Kinds of state from this one on follow a match.
pub const AFTER_MATCH: usize = 7;
pub const PHASES: usize = 16;
/// Matches of the shortest lengths each have their own chances for distances.
pub const LENGTH_CLASSES: usize = 4;
/// From this slot on, a distance's middle bits are not modelled.
pub const FIRST_FAR_SLOT: usize = 14;
pub const LOW_BITS: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Token {
    pub length: u32,
    pub source: Source,
}

/// Distances here are one less than the real ones, as the format has them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Literal,
    Recent(u8),
    Distance(u32),
}

/// What the latest tokens were, and the latest distances.
#[derive(Clone, Copy, Default)]
pub struct State {
    pub kind: usize,
    pub recent: [u32; RECENT],
}

/// A literal, with what its coding depends on.
#[derive(Clone, Copy)]
pub struct Literal {
    pub byte: u8,
    pub before: u8,
    /// The byte at the latest distance.
    pub expected: u8,
}

pub struct Chances {
    pub is_match: [[Chance; PHASES]; KINDS],
    pub is_recent: [Chance; KINDS],
    not_recent: [[Chance; KINDS]; RECENT - 1],
    is_long: [[Chance; PHASES]; KINDS],
    literals: Vec<[Chance; 0x300]>,
    /// For new distances, then for recent ones.
    pub lengths: [Lengths; 2],
    pub slots: [[Chance; 64]; LENGTH_CLASSES],
    near: [[Chance; 32]; FIRST_FAR_SLOT],
    pub low_bits: [Chance; 1 << LOW_BITS],
    context_bits: u32,
    literal_mask: usize,
    pub phase_mask: usize,
}

#[derive(Clone, Copy)]
pub struct Lengths {
    longer: [Chance; 2],
    short: [[[Chance; 8]; PHASES]; 2],
    long: [Chance; 256],
}

const KINDS: usize = 12;

impl Token {
    pub const LITERAL: Token = Token {
        length: 1,
        source: Source::Literal,
    };
    pub const END: Token = Token {
        length: MIN_MATCH as u32,
        source: Source::Distance(u32::MAX),
    };

    pub fn recent(index: usize, length: usize) -> Token {
        Token {
            length: length as u32,
            source: Source::Recent(index as u8),
        }
    }

    pub fn distant(distance: u32, length: usize) -> Token {
        Token {
            length: length as u32,
            source: Source::Distance(distance),
        }
    }
}

impl State {
    #[inline]
    pub fn after(self, token: Token) -> State {
        let [a, b, c, d] = self.recent;
        let settled = self.kind < AFTER_MATCH;
        let (kind, recent) = match token.source {
            Source::Literal if self.kind < 10 => (self.kind.saturating_sub(3), self.recent),
            Source::Literal => (self.kind - 6, self.recent),
            Source::Distance(distance) => (if settled { 7 } else { 10 }, [distance, a, b, c]),
            Source::Recent(index) => (
                if !settled {
                    11
                } else if token.length == 1 {
                    9
                } else {
                    8
                },
                match index {
                    0 => self.recent,
                    1 => [b, a, c, d],
                    2 => [c, a, b, d],
                    _ => [d, a, b, c],
                },
            ),
        };
        State { kind, recent }
    }

    /// The real distance of a recent match.
    #[inline]
    pub fn distance(&self, index: usize) -> usize {
        (self.recent[index] as usize).saturating_add(1)
    }
}

impl Chances {
    pub fn new(shape: Shape) -> Box<Chances> {
        let [context_bits, literal_bits, phase_bits] = shape.bits();
        let lengths = Lengths {
            longer: [EVEN; _],
            short: [[[EVEN; _]; _]; _],
            long: [EVEN; _],
        };
        Box::new(Chances {
            is_match: [[EVEN; _]; _],
            is_recent: [EVEN; _],
            not_recent: [[EVEN; _]; _],
            is_long: [[EVEN; _]; _],
            literals: vec![[EVEN; _]; 1 << (context_bits + literal_bits)],
            lengths: [lengths; _],
            slots: [[EVEN; _]; _],
            near: [[EVEN; _]; _],
            low_bits: [EVEN; _],
            context_bits,
            literal_mask: (1 << literal_bits) - 1,
            phase_mask: (1 << phase_bits) - 1,
        })
    }

    /// Codes a token, but not the byte of a literal. A decoder passes any token.
    #[inline]
    pub fn token(
        &mut self,
        coder: &mut impl Coder,
        kind: usize,
        position: usize,
        token: Token,
    ) -> Token {
        let phase = position & self.phase_mask;
        if coder.bit(
            &mut self.is_match[kind][phase],
            (token.source != Source::Literal).into(),
        ) == 0
        {
            return Token::LITERAL;
        }
        let (is_recent, number) = match token.source {
            Source::Distance(distance) => (0, distance as usize),
            Source::Recent(index) => (1, index.into()),
            Source::Literal => (0, 0),
        };
        let length = token.length as usize;
        if coder.bit(&mut self.is_recent[kind], is_recent) == 0 {
            let length = self.lengths[0].code(coder, phase, length);
            let slot = coder.tree(&mut self.slots[length_class(length)], 6, slot_of(number));
            return Token::distant(self.within_slot(coder, slot, number) as u32, length);
        }
        match self.recent(coder, kind, phase, number, length > 1) {
            (index, true) => Token::recent(index, self.lengths[1].code(coder, phase, length)),
            (index, false) => Token::recent(index, 1),
        }
    }

    /// Codes which recent distance is meant, and whether for more than one byte.
    #[inline]
    pub fn recent(
        &mut self,
        coder: &mut impl Coder,
        kind: usize,
        phase: usize,
        index: usize,
        long: bool,
    ) -> (usize, bool) {
        let mut asked = self.not_recent.iter_mut().enumerate();
        let found =
            asked.position(|(at, chances)| coder.bit(&mut chances[kind], (index > at).into()) == 0);
        let index = found.unwrap_or(RECENT - 1);
        (
            index,
            index > 0 || coder.bit(&mut self.is_long[kind][phase], long.into()) == 1,
        )
    }

    /// Codes the bits of a distance that its slot leaves open.
    #[inline]
    pub fn within_slot(&mut self, coder: &mut impl Coder, slot: usize, distance: usize) -> usize {
        if slot < 4 {
            return slot;
        }
        let bits = slot as u32 / 2 - 1;
        let (base, rest) = ((2 | slot & 1) << bits, distance & ((1 << bits) - 1));
        if slot < FIRST_FAR_SLOT {
            return base | coder.reverse_tree(&mut self.near[slot], bits, rest);
        }
        let middle = coder.even(bits - LOW_BITS, rest >> LOW_BITS) << LOW_BITS;
        base | middle | coder.reverse_tree(&mut self.low_bits, LOW_BITS, rest % (1 << LOW_BITS))
    }

    #[inline]
    pub fn literal(
        &mut self,
        coder: &mut impl Coder,
        kind: usize,
        position: usize,
        literal: Literal,
    ) -> usize {
        let before = usize::from(literal.before) >> (8 - self.context_bits);
        let chances =
            &mut self.literals[(position & self.literal_mask) << self.context_bits | before];
        let byte = usize::from(literal.byte);
        if kind < AFTER_MATCH {
            return coder.tree(chances, 8, byte);
        }
        // The expected byte is context until the first bit that departs from it.
        let (mut node, mut agreeing) = (1, 0x100);
        for shift in (0..8).rev() {
            let expected = usize::from(literal.expected) >> shift & 1;
            let bit = coder.bit(
                &mut chances[(agreeing << expected) + node],
                byte >> shift & 1,
            );
            node = node << 1 | bit;
            agreeing = if bit == expected { agreeing } else { 0 };
        }
        node - 0x100
    }
}

impl Lengths {
    #[inline]
    pub fn code(&mut self, coder: &mut impl Coder, phase: usize, length: usize) -> usize {
        let mut base = MIN_MATCH;
        for (longer, short) in self.longer.iter_mut().zip(&mut self.short) {
            if coder.bit(longer, (length >= base + 8).into()) == 0 {
                return base + coder.tree(&mut short[phase], 3, length.wrapping_sub(base));
            }
            base += 8;
        }
        base + coder.tree(&mut self.long, 8, length.wrapping_sub(base))
    }
}

#[inline]
pub fn length_class(length: usize) -> usize {
    (length - MIN_MATCH).min(LENGTH_CLASSES - 1)
}

/// A distance's count of bits and its second bit.
#[inline]
pub fn slot_of(distance: usize) -> usize {
    if distance < 4 {
        return distance;
    }
    let log = distance.ilog2() as usize;
    2 * log + (distance >> (log - 1) & 1)
}
