//! Destroying entities, while their callbacks create, move and destroy others.

use crate::behaviour::Stage;
use crate::{Entity, World};
use hotwick_bind::Result;

/// The calls of [`Stage::destroy`] that are under way.
#[derive(Default)]
pub(crate) struct Endings {
    /// What each was called for, outermost first.
    subjects: Vec<Entity>,
    /// Destroyed, but holding a subject that must stay whole a little longer.
    put_off: Vec<Entity>,
}

impl Stage<'_> {
    /// Ends an entity and its descendants. Each is still whole during its own `on_destroy`, its tasks'
    /// clean-up, and the callbacks of what it was touching.
    pub fn destroy(self, entity: Entity) -> Result<()> {
        self.world.borrow_mut().endings.subjects.push(entity);
        let mut told = Vec::new();
        // A callback may add children, which must be told too.
        loop {
            let (known, family) = (told.len(), self.world.borrow().tree.family(entity));
            told.extend(family.into_iter().rev().filter(|it| self.announce_end(*it)));
            if told.len() == known {
                break;
            }
        }
        let world = &mut *self.world.borrow_mut();
        world.endings.subjects.pop();
        told.append(&mut world.endings.put_off);
        // One that a callback moved out of the family has been told, and so goes too.
        for member in told.into_iter().rev() {
            if world.holds_a_subject(member) {
                world.endings.put_off.push(member);
            } else if world.tree.is_alive(member) {
                world.remove(member)?;
            }
        }
        Ok(())
    }

    /// Whether this is the first that the entity has heard of it.
    fn announce_end(self, entity: Entity) -> bool {
        let untold = {
            let world = &mut *self.world.borrow_mut();
            match world.tree.node_mut(entity) {
                Ok(node) if !node.details.dying => node.details.dying = true,
                _ => return false,
            }
            world.physics.contacts.take_concerning(entity)
        };
        untold.into_iter().for_each(|it| self.report_contact(it));
        let (details, exits) = {
            let world = &mut *self.world.borrow_mut();
            let details = world.tree.node(entity).map(|it| &it.details);
            let details = details.map(|it| (it.behaviours.clone(), it.tasks.clone()));
            (details, world.physics.part(entity))
        };
        let (behaviours, token) = details.unwrap_or_default();
        token.inspect(|token| token.cancel(self.tasks, self.lua));
        behaviours.iter().for_each(|it| self.end(it));
        exits.into_iter().for_each(|it| self.report_contact(it));
        true
    }
}

impl World {
    fn holds_a_subject(&self, entity: Entity) -> bool {
        let subjects = self.endings.subjects.iter();
        let mut holders = subjects.flat_map(|it| self.tree.lineage(Some(*it)));
        holders.any(|(holder, _)| holder == entity)
    }
}
