//! Chooses tokens as the LZMA SDK does, which is what Unity's bundles hold.
//!
//! It searches for the cheapest path over the positions ahead, until all paths meet or a long
//! match turns up. The order in which edges are tried and which side wins a tie are all part of
//! the model: a change that keeps the price but moves a tie breaks every stored patch.

use super::finder::{Found, Matches};
use super::grammar::{
    AFTER_MATCH, Chances, Literal, MAX_MATCH, MIN_MATCH, RECENT, Source, State, Token,
};
use super::prices::Prices;
use super::range::{Price, price, price_of};
use super::{Era, Setting, Shape};
use crate::buffers::Window;

/// The most positions in one search.
pub const HORIZON: usize = 4096;
/// The later SDK looks half as far, and settles for the cheapest node once it is near the end.
const LATER_HORIZON: usize = 2048;
const LATER_CUTOFF: usize = LATER_HORIZON - 64;

pub struct Parser<'a, M> {
    pub window: Window<'a>,
    pub finder: M,
    pub chances: Box<Chances>,
    pub prices: Prices,
    era: Era,
    enough: usize,
    nodes: Vec<Node>,
    /// The position of the first node, and the last node that any edge reaches.
    origin: usize,
    end: usize,
    matches: Vec<Found>,
}

/// The cheapest known way to a position: `token`, and then, if `tail` is not zero, a literal and
/// `tail` more bytes at the latest distance. Before such a tail, `token` may have no length.
#[derive(Clone, Copy)]
struct Node {
    price: Price,
    token: Token,
    tail: u32,
    state: State,
}

/// A node that edges leave from.
#[derive(Clone, Copy)]
struct Start {
    node: usize,
    position: usize,
    phase: usize,
    state: State,
    /// The bytes that edges may cover.
    room: usize,
    /// The price up to and with the bits that announce a recent, or a new, distance.
    recent: Price,
    distant: Price,
}

const NOTHING: Token = Token {
    length: 0,
    source: Source::Literal,
};

impl<'a, M: Matches> Parser<'a, M> {
    pub fn new(shape: Shape, setting: Setting, window: Window<'a>, finder: M) -> Self {
        let Setting { era, enough, .. } = setting;
        let horizon = if era == Era::Later {
            LATER_HORIZON
        } else {
            HORIZON
        };
        let mut chances = Chances::new(shape);
        let node = Node {
            price: 0,
            token: NOTHING,
            tail: 0,
            state: State::default(),
        };
        Parser {
            finder,
            window,
            prices: Prices::new(&mut chances, setting),
            chances,
            era,
            enough,
            nodes: vec![node; horizon],
            origin: 0,
            end: 0,
            matches: Vec::new(),
        }
    }

    /// Fills `plan` with the next tokens, last first.
    pub fn plan(&mut self, position: usize, state: State, plan: &mut Vec<Token>) {
        if self.finder.next() == position {
            self.prices.refresh(&mut self.chances);
        }
        if let Some(token) = self.obvious(position, state) {
            return plan.push(token);
        }
        (self.origin, self.end) = (position, 0);
        self.nodes[0].state = state;
        let mut at = 0;
        loop {
            self.leave(at);
            at += 1;
            if self.era == Era::Later && at == LATER_CUTOFF {
                at = (at..=self.end)
                    .rev()
                    .min_by_key(|&node| self.nodes[node].price)
                    .unwrap_or(at);
                break;
            }
            if at == self.end || self.load_matches(position + at) >= self.enough {
                break;
            }
            let Node { token, tail, .. } = self.nodes[at];
            let mut state = self.nodes[at - self.nodes[at].span()].state;
            if token.length > 0 {
                state = state.after(token);
            }
            if tail > 0 {
                state = state
                    .after(Token::LITERAL)
                    .after(Token::recent(0, tail as usize));
            }
            self.nodes[at].state = state;
        }
        while at > 0 {
            let node = self.nodes[at];
            if node.tail > 0 {
                plan.extend([Token::recent(0, node.tail as usize), Token::LITERAL]);
            }
            plan.extend((node.token.length > 0).then_some(node.token));
            at -= node.span();
        }
    }

    #[inline]
    pub fn literal(&self, position: usize, state: &State) -> Literal {
        let back = |distance| {
            position
                .checked_sub(distance)
                .map_or(0, |at| self.window.at(at))
        };
        Literal {
            byte: back(0),
            before: back(1),
            expected: back(state.distance(0)),
        }
    }

    /// The token to take without a search, if there is one.
    fn obvious(&mut self, position: usize, state: State) -> Option<Token> {
        let longest = self.load_matches(position);
        let room = MAX_MATCH.min(self.window.size - position);
        if position == 0 || room < MIN_MATCH {
            return Some(Token::LITERAL);
        }
        let lengths =
            [0, 1, 2, 3].map(|index| self.window.matching(position, state.distance(index), room));
        let best = (0..RECENT).rev().max_by_key(|&index| lengths[index])?;
        if lengths[best] >= self.enough {
            return Some(Token::recent(best, lengths[best]));
        }
        if longest >= self.enough {
            let distance = self.matches.last()?.distance;
            let length = self.window.matching(position, distance as usize + 1, room);
            return Some(Token::distant(distance, length));
        }
        (longest.max(lengths[best]) < MIN_MATCH && lengths[0] == 0).then_some(Token::LITERAL)
    }

    fn load_matches(&mut self, position: usize) -> usize {
        self.matches.clear();
        self.matches
            .extend_from_slice(self.finder.at(&self.window, position));
        self.matches.last().map_or(0, |found| found.length as usize)
    }

    /// Tries every edge from a node.
    fn leave(&mut self, node: usize) {
        let position = self.origin + node;
        let state = self.nodes[node].state;
        let so_far = if node == 0 { 0 } else { self.nodes[node].price };
        let phase = position & self.chances.phase_mask;
        let matched = so_far + price(self.chances.is_match[state.kind][phase], 1);
        let [distant, recent] =
            [0, 1].map(|bit| matched + price(self.chances.is_recent[state.kind], bit));
        let room = (self.window.size - position).min(self.nodes.len() - 1 - node);
        let start = Start {
            node,
            position,
            phase,
            state,
            room,
            recent,
            distant,
        };

        self.leave_by_byte(&start, so_far);
        if room >= MIN_MATCH {
            let shortest = self.leave_by_recent(&start);
            self.leave_by_distant(&start, shortest);
        }
    }

    /// Tries a literal, and a match of one byte at the latest distance.
    fn leave_by_byte(&mut self, start: &Start, so_far: Price) {
        let Start {
            node,
            position,
            phase,
            state,
            ..
        } = *start;
        self.extend(node + 1);
        let literal = self.literal(position, &state);
        let repeats = literal.byte == literal.expected;
        let (later, rival) = (self.era == Era::Later, self.nodes[node + 1].price);
        let announced = so_far + price(self.chances.is_match[state.kind][phase], 0);
        if !(later && (repeats && rival != Price::MAX || announced > rival)) {
            let total = so_far + self.literal_price(position, state.kind, literal);
            if !self.offer(node + 1, total, Token::LITERAL, 0) && !repeats {
                self.offer_tail(start, NOTHING, so_far);
            }
        }
        if !repeats {
            return;
        }
        let Node { token, tail, .. } = self.nodes[node + 1];
        let by_latest = token.length > 1 && token.source == Source::Recent(0);
        let tried = match (later, node) {
            (false, _) => tail == 0 && !by_latest,
            (true, 0) => self.window.matching(position, state.distance(0), MIN_MATCH) < MIN_MATCH,
            (true, _) => state.kind < AFTER_MATCH && token.length > 0 && !by_latest,
        };
        let total = start.recent + self.recent_price(state.kind, phase, 0, false);
        let wins_ties = !later && node > 0;
        let next = &mut self.nodes[node + 1];
        if tried && total - Price::from(wins_ties) < next.price {
            (next.price, next.token, next.tail) = (total, Token::recent(0, 1), 0);
        }
    }

    /// Gives the shortest length at which a new distance could beat the latest one.
    fn leave_by_recent(&mut self, start: &Start) -> usize {
        let mut shortest = MIN_MATCH;
        let here = &self.window.from(start.position)[..MIN_MATCH];
        let likely = [0, 1, 2, 3].map(|index| {
            self.window
                .from(start.position - start.state.distance(index))[..MIN_MATCH]
                == *here
        });
        for index in (0..RECENT).filter(|&index| likely[index]) {
            let limit = start.room.min(self.enough);
            let longest = self
                .window
                .matching(start.position, start.state.distance(index), limit);
            self.extend(start.node + longest);
            let base = start.recent + self.recent_price(start.state.kind, start.phase, index, true);
            let lengths = self.prices.lengths(true, start.phase);
            for (length, price) in lengths.iter().enumerate().take(longest + 1).skip(MIN_MATCH) {
                self.nodes[start.node + length].offer(
                    base + price,
                    Token::recent(index, length),
                    0,
                );
            }
            self.offer_tail(
                start,
                Token::recent(index, longest),
                base + lengths[longest],
            );
            if index == 0 {
                shortest = longest + 1;
            }
        }
        shortest
    }

    fn leave_by_distant(&mut self, start: &Start, mut shortest: usize) {
        for index in 0..self.matches.len() {
            let Found { length, distance } = self.matches[index];
            let longest = start.room.min(length as usize);
            if longest < shortest {
                continue;
            }
            self.extend(start.node + longest);
            let lengths = self.prices.lengths(false, start.phase);
            let mut total = 0;
            for (length, price) in lengths.iter().enumerate().take(longest + 1).skip(shortest) {
                total = start.distant + price + self.prices.distance(distance as usize, length);
                self.nodes[start.node + length].offer(total, Token::distant(distance, length), 0);
            }
            self.offer_tail(start, Token::distant(distance, longest), total);
            shortest = longest + 1;
        }
    }

    /// Tries `token`, which brings the price to `so_far`, then a literal, then the same distance.
    #[inline]
    fn offer_tail(&mut self, start: &Start, token: Token, so_far: Price) {
        let skipped = token.length as usize + 1;
        if start.node == 0 || skipped + MIN_MATCH > start.room {
            return;
        }
        let state = if token.length > 0 {
            start.state.after(token)
        } else {
            start.state
        };
        let position = start.position + skipped;
        let tail = self.window.matching(
            position,
            state.distance(0),
            self.enough.min(start.room - skipped),
        );
        if tail < MIN_MATCH {
            return;
        }
        let (kind, phase) = (
            state.after(Token::LITERAL).kind,
            position & self.chances.phase_mask,
        );
        let total = so_far
            + self.literal_price(position - 1, state.kind, self.literal(position - 1, &state))
            + price(self.chances.is_match[kind][phase], 1)
            + price(self.chances.is_recent[kind], 1)
            + self.recent_price(kind, phase, 0, true)
            + self.prices.lengths(true, phase)[tail];
        self.extend(start.node + skipped + tail);
        self.offer(start.node + skipped + tail, total, token, tail);
    }

    #[inline]
    fn literal_price(&mut self, position: usize, kind: usize, literal: Literal) -> Price {
        price(
            self.chances.is_match[kind][position & self.chances.phase_mask],
            0,
        ) + price_of(|till| self.chances.literal(till, kind, position, literal))
    }

    #[inline]
    fn recent_price(&mut self, kind: usize, phase: usize, index: usize, long: bool) -> Price {
        price_of(|till| self.chances.recent(till, kind, phase, index, long).0)
    }

    #[inline]
    fn extend(&mut self, end: usize) {
        while self.end < end {
            self.end += 1;
            self.nodes[self.end].price = Price::MAX;
        }
    }

    #[inline]
    fn offer(&mut self, node: usize, price: Price, token: Token, tail: usize) -> bool {
        self.nodes[node].offer(price, token, tail)
    }
}

impl Node {
    #[inline]
    fn offer(&mut self, price: Price, token: Token, tail: usize) -> bool {
        let cheaper = price < self.price;
        if cheaper {
            (self.price, self.token, self.tail) = (price, token, tail as u32);
        }
        cheaper
    }

    fn span(&self) -> usize {
        (self.token.length + self.tail + u32::from(self.tail > 0)) as usize
    }
}
