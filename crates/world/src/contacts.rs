//! What touches what, and who has yet to be told.

use crate::Entity;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(crate) struct Contacts {
    touching: Touching,
    /// This step's news in order, each taken as it is told.
    news: Vec<Option<Contact>>,
    told: usize,
    /// The places in `news` that concern each entity. Made only if a callback destroys something.
    concerning: Option<FxHashMap<Entity, Vec<usize>>>,
}

/// Each touching pair, both ways round.
#[derive(Default)]
pub(crate) struct Touching(BTreeMap<Entity, BTreeSet<Touch>>);

#[derive(Clone, Copy)]
pub(crate) struct Contact {
    /// The entity that has the collider, or the one whose body carries it.
    pub receiver: Entity,
    pub other: Entity,
    pub method: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Touch {
    other: Entity,
    trigger: bool,
}

/// The callbacks of one phase, for a collision and for a trigger.
type Phase = [&'static str; 2];

const ENTER: Phase = ["on_collision_enter", "on_trigger_enter"];
const STAY: Phase = ["on_collision_stay", "on_trigger_stay"];
const EXIT: Phase = ["on_collision_exit", "on_trigger_exit"];

impl Contacts {
    pub fn is_empty(&self) -> bool {
        self.touching.0.is_empty()
    }

    /// Makes news of what has ended, and then of what began and went on.
    pub fn update(&mut self, now: Touching, carrier: impl Fn(Entity) -> Option<Entity>) {
        let before = &self.touching;
        let ended = before.pairs().filter(|it| !now.has(*it));
        let current = now
            .pairs()
            .map(|it| (it, if before.has(it) { STAY } else { ENTER }));
        let changes = ended.map(|it| (it, EXIT)).chain(current);
        let news = changes.flat_map(|((entity, touch), phase)| touch.news(entity, phase, &carrier));
        *self = Contacts {
            news: news.map(Some).collect(),
            touching: now,
            ..Contacts::default()
        };
    }

    pub fn take_next(&mut self) -> Option<Contact> {
        while let Some(news) = self.news.get_mut(self.told) {
            self.told += 1;
            if news.is_some() {
                return news.take();
            }
        }
        None
    }

    /// The untold news that an entity has a part in, which must not be lost with it.
    pub fn take_concerning(&mut self, entity: Entity) -> Vec<Contact> {
        let concerning = self.concerning.get_or_insert_with(|| {
            let mut places = FxHashMap::<_, Vec<_>>::default();
            for (place, news) in self.news.iter().enumerate().skip(self.told) {
                for party in news.iter().flat_map(|it| [it.receiver, it.other]) {
                    places.entry(party).or_default().push(place);
                }
            }
            places
        });
        let places = concerning.remove(&entity).unwrap_or_default();
        places
            .iter()
            .filter_map(|it| self.news[*it].take())
            .collect()
    }

    /// Ends an entity's contacts, and gives them as the other side sees them.
    pub fn part(
        &mut self,
        entity: Entity,
        carrier: impl Fn(Entity) -> Option<Entity>,
    ) -> Vec<Contact> {
        let mut exits = Vec::new();
        for Touch { other, trigger } in self.touching.0.remove(&entity).unwrap_or_default() {
            let touch = Touch {
                other: entity,
                trigger,
            };
            if let Some(touches) = self.touching.0.get_mut(&other) {
                touches.remove(&touch);
                exits.extend(touch.news(other, EXIT, &carrier));
            }
        }
        exits
    }
}

impl Touching {
    pub fn insert(&mut self, first: Entity, second: Entity, trigger: bool) {
        for (entity, other) in [(first, second), (second, first)] {
            let touches = self.0.entry(entity).or_default();
            touches.insert(Touch { other, trigger });
        }
    }

    fn has(&self, (entity, touch): (Entity, Touch)) -> bool {
        self.0.get(&entity).is_some_and(|it| it.contains(&touch))
    }

    fn pairs(&self) -> impl Iterator<Item = (Entity, Touch)> {
        let entities = self.0.iter();
        entities.flat_map(|(entity, touches)| touches.iter().map(|touch| (*entity, *touch)))
    }
}

impl Touch {
    fn news(
        self,
        entity: Entity,
        phase: Phase,
        carrier: &dyn Fn(Entity) -> Option<Entity>,
    ) -> impl Iterator<Item = Contact> + use<> {
        let carrier = carrier(entity).filter(|it| *it != entity);
        let contact = move |receiver| Contact {
            receiver,
            other: self.other,
            method: phase[usize::from(self.trigger)],
        };
        std::iter::once(entity).chain(carrier).map(contact)
    }
}
