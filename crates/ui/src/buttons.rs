//! Which button a pointer or key presses.

use glam::Vec2;
use hotwick_world::{ButtonState, Entity, Placed, World};
use std::collections::BTreeMap;

/// A click is a press and a release of one pointer on the same button.
#[derive(Default)]
pub struct Buttons {
    /// By pointer.
    held: BTreeMap<u64, Entity>,
    lit: Vec<Entity>,
}

impl Buttons {
    /// Whether a button takes the press, which the game then should not act on.
    pub fn press(&mut self, world: &World, pointer: u64, pixel: Vec2) -> bool {
        let button = under(world, pixel);
        self.held.extend(button.map(|it| (pointer, it)));
        button.is_some()
    }

    /// The button that this release clicks. `pixel` is `None` if the press was interrupted.
    pub fn release(&mut self, world: &World, pointer: u64, pixel: Option<Vec2>) -> Option<Entity> {
        self.held
            .remove(&pointer)
            .filter(|held| pixel.and_then(|it| under(world, it)) == Some(*held))
    }

    /// The button that this key clicks.
    pub fn with_key(world: &World, key: &str) -> Option<Entity> {
        topmost(world, |it| {
            it.node
                .button
                .as_ref()
                .is_some_and(|it| it.data.key.as_deref() == Some(key))
        })
    }

    /// Shows which buttons these pointers are over or holding.
    pub fn light(&mut self, world: &mut World, pointers: impl Iterator<Item = (u64, Vec2)>) {
        let mut states: Vec<_> = self
            .lit
            .drain(..)
            .map(|it| (it, ButtonState::Idle))
            .collect();
        for (pointer, pixel) in pointers {
            if let Some(button) = under(world, pixel) {
                let held = self.held.get(&pointer) == Some(&button);
                states.push((
                    button,
                    if held {
                        ButtonState::Pressed
                    } else {
                        ButtonState::Hovered
                    },
                ));
                self.lit.push(button);
            }
        }
        for (entity, state) in states {
            if let Some(button) = world
                .tree
                .node_mut(entity)
                .ok()
                .and_then(|it| it.button.as_mut())
            {
                button.state = state;
            }
        }
    }
}

fn under(world: &World, pixel: Vec2) -> Option<Entity> {
    let view = world.view();
    topmost(world, |placed| {
        world.button_area(placed).is_some_and(|(corner, size)| {
            let point = placed
                .transform
                .inverse()
                .transform_point2(view.from_window(placed.space, pixel));
            let along = (point - corner) / size;
            (along.cmpge(Vec2::ZERO) & along.cmple(Vec2::ONE)).all()
        })
    })
}

/// Of the visible buttons that qualify, the one drawn last.
fn topmost(world: &World, qualifies: impl Fn(&Placed) -> bool) -> Option<Entity> {
    let mut best = None;
    if world.has_buttons() {
        world.tree.visit_visible(|placed| {
            let layer = (
                placed.space,
                placed.node.sprite.as_ref().map_or(0, |it| it.data.order),
            );
            if qualifies(&placed) && best.is_none_or(|(top, _)| layer >= top) {
                best = Some((layer, placed.entity));
            }
        });
    }
    best.map(|(_, entity)| entity)
}
