//! Price lists for lengths and distances. They lag behind the chances on the SDK's schedule,
//! which the model has to keep because it decides close calls.

use super::grammar::{
    Chances, FIRST_FAR_SLOT, LENGTH_CLASSES, LOW_BITS, MIN_MATCH, Source, Token, length_class,
    slot_of,
};
use super::range::{Coder, PRICE_OF_A_BIT, Price, price_of};

pub struct Prices {
    /// By phase: for new distances, then for recent ones.
    lengths: [Vec<LengthList>; 2],
    slots: [[Price; 64]; LENGTH_CLASSES],
    near: [[Price; NEAR]; LENGTH_CLASSES],
    low_bits: [Price; 1 << LOW_BITS],
    distances_used: usize,
    low_bits_used: usize,
}

#[derive(Clone)]
struct LengthList {
    prices: Vec<Price>,
    uses_left: usize,
}

const NEAR: usize = 1 << (FIRST_FAR_SLOT / 2);

impl Prices {
    pub fn new(chances: &mut Chances, longest: usize) -> Prices {
        let list = LengthList {
            prices: vec![0; longest + 1],
            uses_left: 0,
        };
        let mut prices = Prices {
            lengths: [(); 2].map(|()| vec![list.clone(); chances.phase_mask + 1]),
            slots: [[0; _]; _],
            near: [[0; _]; _],
            low_bits: [0; _],
            distances_used: usize::MAX,
            low_bits_used: usize::MAX,
        };
        for phase in 0..=chances.phase_mask {
            (0..2).for_each(|family| prices.list_lengths(chances, family, phase));
        }
        prices.refresh(chances);
        prices
    }

    /// The prices of lengths, indexed by length.
    #[inline]
    pub fn lengths(&self, recent: bool, phase: usize) -> &[Price] {
        &self.lengths[usize::from(recent)][phase].prices
    }

    #[inline]
    pub fn distance(&self, distance: usize, length: usize) -> Price {
        let class = length_class(length);
        match self.near[class].get(distance) {
            Some(&price) => price,
            None => {
                self.slots[class][slot_of(distance)] + self.low_bits[distance % (1 << LOW_BITS)]
            }
        }
    }

    /// Counts a token that has just been coded.
    pub fn used(&mut self, chances: &mut Chances, position: usize, token: Token) {
        let family = match token.source {
            _ if token.length == 1 => return,
            Source::Distance(distance) => {
                self.distances_used += 1;
                self.low_bits_used += usize::from(distance as usize >= NEAR);
                0
            }
            _ => 1,
        };
        let phase = position & chances.phase_mask;
        self.lengths[family][phase].uses_left -= 1;
        if self.lengths[family][phase].uses_left == 0 {
            self.list_lengths(chances, family, phase);
        }
    }

    /// Renews the distance lists that have had as many uses as they have entries.
    pub fn refresh(&mut self, chances: &mut Chances) {
        if self.distances_used >= NEAR {
            self.distances_used = 0;
            for (prices, tree) in self.slots.iter_mut().zip(&mut chances.slots) {
                for (slot, price) in prices.iter_mut().enumerate() {
                    let even = if slot < FIRST_FAR_SLOT {
                        0
                    } else {
                        slot as u32 / 2 - 1 - LOW_BITS
                    };
                    *price = price_of(|till| till.tree(tree, 6, slot)) + even * PRICE_OF_A_BIT;
                }
            }
            for distance in 0..NEAR {
                let slot = slot_of(distance);
                let rest = price_of(|till| chances.within_slot(till, slot, distance));
                for (near, slots) in self.near.iter_mut().zip(&self.slots) {
                    near[distance] = slots[slot] + rest;
                }
            }
        }
        if self.low_bits_used >= self.low_bits.len() {
            self.low_bits_used = 0;
            for (value, price) in self.low_bits.iter_mut().enumerate() {
                *price = price_of(|till| till.reverse_tree(&mut chances.low_bits, LOW_BITS, value));
            }
        }
    }

    fn list_lengths(&mut self, chances: &mut Chances, family: usize, phase: usize) {
        let list = &mut self.lengths[family][phase];
        list.uses_left = list.prices.len() - MIN_MATCH;
        for (length, price) in list.prices.iter_mut().enumerate().skip(MIN_MATCH) {
            *price = price_of(|till| chances.lengths[family].code(till, phase, length));
        }
    }
}
