//! Storage for what scripts hold handles to.

/// A slot of an [`Arena`] and which of its occupants is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    index: u32,
    generation: u32,
}

/// Values under keys that stop working when their value is removed, and never work again.
pub struct Arena<T> {
    slots: Vec<Slot<T>>,
    vacant: Vec<u32>,
    len: usize,
}

struct Slot<T> {
    generation: u32,
    value: Option<T>,
}

impl Key {
    /// A key packs into 56 bits, which leaves a handle's top byte for its class.
    pub(crate) const BITS: u32 = 56;
    const GENERATIONS: u32 = 1 << (Self::BITS - u32::BITS);

    /// Small and dense, so that other arrays can hold more about the same value.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    #[inline]
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << u32::BITS | u64::from(self.index)
    }

    #[inline]
    pub fn from_bits(bits: u64) -> Key {
        Key {
            index: bits as u32,
            generation: (bits >> u32::BITS) as u32 % Self::GENERATIONS,
        }
    }
}

impl<T> Arena<T> {
    pub fn insert(&mut self, value: T) -> Key {
        let index = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(Slot {
                generation: 0,
                value: None,
            });
            self.slots.len() as u32 - 1
        });
        let slot = &mut self.slots[index as usize];
        slot.value = Some(value);
        self.len += 1;
        Key {
            index,
            generation: slot.generation,
        }
    }

    pub fn remove(&mut self, key: Key) -> Option<T> {
        self.get(key)?;
        let slot = &mut self.slots[key.index()];
        slot.generation += 1;
        // A slot that has run out of generations is retired, so an old key can never match.
        if slot.generation < Key::GENERATIONS {
            self.vacant.push(key.index);
        }
        self.len -= 1;
        slot.value.take()
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<&T> {
        let slot = self.slots.get(key.index())?;
        slot.value
            .as_ref()
            .filter(|_| slot.generation == key.generation)
    }

    #[inline]
    pub fn get_mut(&mut self, key: Key) -> Option<&mut T> {
        let slot = self.slots.get_mut(key.index())?;
        slot.value
            .as_mut()
            .filter(|_| slot.generation == key.generation)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, &T)> {
        (0..).zip(&self.slots).filter_map(|(index, slot)| {
            let generation = slot.generation;
            Some((Key { index, generation }, slot.value.as_ref()?))
        })
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.iter_mut().filter_map(|slot| slot.value.as_mut())
    }
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Arena {
            slots: Vec::new(),
            vacant: Vec::new(),
            len: 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_never_matches_a_later_occupant() {
        let mut arena = Arena::default();
        let first = arena.insert("first");
        arena.remove(first);
        let second = arena.insert("second");
        assert_eq!(first.index(), second.index());
        assert_eq!(
            (arena.get(first), arena.get(second)),
            (None, Some(&"second"))
        );

        arena.slots[0].generation = Key::GENERATIONS - 1;
        let (last, _) = arena.iter().next().unwrap();
        assert_eq!(arena.remove(Key::from_bits(last.to_bits())), Some("second"));
        assert_ne!(arena.insert("third").index(), first.index());
    }
}
