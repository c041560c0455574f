//! Price lists for lengths and distances. They lag behind the chances on the SDK's schedule,
//! which the model has to keep because it decides close calls.

use super::grammar::{
    Chances, FIRST_FAR_SLOT, LENGTH_CLASSES, LOW_BITS, MIN_MATCH, Source, Token, length_class,
    slot_of,
};
use super::range::{Chance, Coder, PRICE_OF_A_BIT, Price, price, price_of};
use super::{Era, Setting};

pub struct Prices {
    era: Era,
    /// By phase: for new distances, then for recent ones.
    lengths: [Vec<LengthList>; 2],
    slots: [[Price; 64]; LENGTH_CLASSES],
    near: [[Price; NEAR]; LENGTH_CLASSES],
    low_bits: [Price; 1 << LOW_BITS],
    /// Matches since their lists were renewed: with new distances, then with recent ones.
    uses: [usize; 2],
    low_bits_uses: usize,
}

#[derive(Clone)]
struct LengthList {
    prices: Vec<Price>,
    uses_left: usize,
}

const NEAR: usize = 1 << (FIRST_FAR_SLOT / 2);
const DISTANT: usize = 0;
const RECENT: usize = 1;
/// The later SDK renews a family's lists after this many uses. The earlier one renews each list
/// after as many uses as it has entries.
const LATER_USES: usize = 64;

impl Prices {
    pub fn new(chances: &mut Chances, setting: Setting) -> Prices {
        let list = LengthList {
            prices: vec![0; setting.enough + 1],
            uses_left: 0,
        };
        let mut prices = Prices {
            era: setting.era,
            lengths: [(); 2].map(|()| vec![list.clone(); chances.phase_mask + 1]),
            slots: [[0; _]; _],
            near: [[0; _]; _],
            low_bits: [0; _],
            uses: [0; _],
            low_bits_uses: 0,
        };
        prices.list_family(chances, DISTANT);
        prices.list_family(chances, RECENT);
        prices.list_distances(chances);
        prices.list_low_bits(chances);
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
                self.low_bits_uses += usize::from(distance as usize >= NEAR);
                DISTANT
            }
            _ => RECENT,
        };
        self.uses[family] += 1;
        if self.era == Era::Earlier {
            let phase = position & chances.phase_mask;
            self.lengths[family][phase].uses_left -= 1;
            if self.lengths[family][phase].uses_left == 0 {
                self.list_lengths(chances, family, phase);
            }
        }
    }

    /// Renews the lists that are due between two searches.
    pub fn refresh(&mut self, chances: &mut Chances) {
        if self.era == Era::Earlier {
            if self.uses[DISTANT] >= NEAR {
                self.list_distances(chances);
            }
            if self.low_bits_uses >= self.low_bits.len() {
                self.list_low_bits(chances);
            }
            return;
        }
        if self.uses[DISTANT] >= LATER_USES {
            self.list_distances(chances);
            self.list_low_bits(chances);
            self.list_family(chances, DISTANT);
        }
        if self.uses[RECENT] >= LATER_USES {
            self.list_family(chances, RECENT);
        }
    }

    fn list_distances(&mut self, chances: &mut Chances) {
        self.uses[DISTANT] = 0;
        for (prices, tree) in self.slots.iter_mut().zip(&chances.slots) {
            price_tree(tree, prices);
            for (slot, price) in prices.iter_mut().enumerate().skip(FIRST_FAR_SLOT) {
                *price += (slot as u32 / 2 - 1 - LOW_BITS) * PRICE_OF_A_BIT;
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

    fn list_low_bits(&mut self, chances: &mut Chances) {
        self.low_bits_uses = 0;
        for (value, price) in self.low_bits.iter_mut().enumerate() {
            *price = price_of(|till| till.reverse_tree(&mut chances.low_bits, LOW_BITS, value));
        }
    }

    fn list_family(&mut self, chances: &mut Chances, family: usize) {
        self.uses[family] = 0;
        (0..=chances.phase_mask).for_each(|phase| self.list_lengths(chances, family, phase));
    }

    fn list_lengths(&mut self, chances: &mut Chances, family: usize, phase: usize) {
        let list = &mut self.lengths[family][phase];
        list.uses_left = list.prices.len() - MIN_MATCH;
        for (length, price) in list.prices.iter_mut().enumerate().skip(MIN_MATCH) {
            *price = price_of(|till| chances.lengths[family].code(till, phase, length));
        }
    }
}

/// Prices every value of a tree, sharing the work for the bits that values share.
fn price_tree<const N: usize>(chances: &[Chance; N], prices: &mut [Price; N]) {
    let mut inner = [0; N];
    for node in 2..N {
        inner[node] = inner[node / 2] + price(chances[node / 2], node % 2);
    }
    for (leaf, total) in (N..).zip(prices) {
        *total = inner[leaf / 2] + price(chances[leaf / 2], leaf % 2);
    }
}
