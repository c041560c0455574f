//! Everything that reaches a game from outside, and `hotwick.input`.

use glam::Vec2;
use hotwick_assets::KEY_NAMES;
use hotwick_bind::raw::StackSlot;
use hotwick_bind::{Arg, Lua, Result, Type, bail, bindings, did_you_mean};
use hotwick_ui::Buttons;
use hotwick_world::{Entity, Space, World};
use mlua::Value;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Recordings store these, so a variant's name and fields never change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    KeyDown(Key),
    KeyUp(Key),
    /// The mouse's left button is pointer 0, and touches have the other ids. `at` is in pixels.
    Pointer {
        id: u64,
        phase: Phase,
        at: [f32; 2],
    },
    Wheel(f32),
    /// The window lost the focus, so nothing is held any more.
    Blur,
    Resize([u32; 2]),
    /// Seconds since 1970.
    Clock(i64),
    /// An asynchronous load has finished.
    Loaded(u64),
    Release(crate::updates::Status),
    /// A tag's download has ended.
    Fetched {
        tag: String,
        failure: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Down,
    Move,
    Up,
    Cancel,
}

/// A place in [`KEY_NAMES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Key(usize);

#[derive(Default)]
pub struct Input {
    down: BTreeSet<Key>,
    /// In this step. A key can be in both.
    pressed: BTreeSet<Key>,
    released: BTreeSet<Key>,
    /// Where the mouse and each finger is.
    pointers: BTreeMap<u64, Vec2>,
    /// The pointers that are down and are not holding a button.
    pressing: BTreeSet<u64>,
    last_pointer: Vec2,
    wheel: f32,
    buttons: Buttons,
}

pub const MOUSE: u64 = 0;

impl Key {
    const POINTER: Key = Key(0);
    const MOUSE_LEFT: Key = Key(1);

    pub fn named(name: &str) -> Option<Key> {
        KEY_NAMES.iter().position(|it| *it == name).map(Key)
    }

    /// The event of pressing or releasing it. `pointer` and `mouse_left` act where the mouse is.
    pub fn event(self, down: bool, mouse: [f32; 2]) -> Event {
        match (self, down) {
            (Key::POINTER | Key::MOUSE_LEFT, _) => Event::Pointer {
                id: MOUSE,
                phase: if down { Phase::Down } else { Phase::Up },
                at: mouse,
            },
            (_, true) => Event::KeyDown(self),
            (_, false) => Event::KeyUp(self),
        }
    }
}

impl Input {
    pub fn begin_step(&mut self) {
        self.pressed.clear();
        self.released.clear();
        self.wheel = 0.0;
    }

    /// Takes an event of a key, a pointer or the focus, and gives the button that it clicks.
    pub fn take(&mut self, event: &Event, world: &World) -> Option<Entity> {
        match *event {
            Event::KeyDown(key) => match Buttons::with_key(world, KEY_NAMES[key.0]) {
                None => self.set(key, true),
                button => return button,
            },
            Event::KeyUp(key) => self.set(key, false),
            Event::Pointer { id, phase, at } => return self.point(id, phase, at.into(), world),
            Event::Wheel(lines) => self.wheel += lines,
            Event::Blur => {
                for (id, at) in self.pointers.clone() {
                    self.point(id, Phase::Cancel, at, world);
                }
                self.released.append(&mut self.down);
            }
            _ => {}
        }
        None
    }

    pub fn light_buttons(&mut self, world: &mut World) {
        self.buttons
            .light(world, self.pointers.iter().map(|(id, at)| (*id, *at)));
    }

    fn point(&mut self, id: u64, phase: Phase, at: Vec2, world: &World) -> Option<Entity> {
        self.last_pointer = at;
        self.pointers.insert(id, at);
        let down = match phase {
            Phase::Move => return None,
            Phase::Down => true,
            Phase::Up | Phase::Cancel => false,
        };
        if id == MOUSE {
            self.set(Key::MOUSE_LEFT, down);
        } else if !down {
            self.pointers.remove(&id);
        }
        if down {
            if !self.buttons.press(world, id, at) {
                self.pressing.insert(id);
                // Each finger is a press of its own, even while another is down.
                self.pressed.insert(Key::POINTER);
                self.down.insert(Key::POINTER);
            }
            return None;
        }
        self.pressing.remove(&id);
        self.set(Key::POINTER, !self.pressing.is_empty());
        self.buttons
            .release(world, id, (phase == Phase::Up).then_some(at))
    }

    fn set(&mut self, key: Key, down: bool) {
        match down {
            true if self.down.insert(key) => self.pressed.insert(key),
            false if self.down.remove(&key) => self.released.insert(key),
            _ => false,
        };
    }
}

/// Keyboard, mouse and touch. `"pointer"` is a click or touch that no button took.
#[bindings(module = "hotwick.input")]
pub mod module {
    use super::*;

    /// Whether it is held.
    fn down(input: &Input, key: Key) -> bool {
        input.down.contains(&key)
    }

    /// Whether it went down in this step.
    fn pressed(input: &Input, key: Key) -> bool {
        input.pressed.contains(&key)
    }

    /// Whether it came up in this step.
    fn released(input: &Input, key: Key) -> bool {
        input.released.contains(&key)
    }

    /// The x and y in the world of the mouse or the latest touch.
    fn pointer(input: &Input, world: &World) -> (f32, f32) {
        world
            .view()
            .from_window(Space::World, input.last_pointer)
            .into()
    }

    /// The same in the units of anchored entities, from the window's bottom left.
    fn pointer_on_screen(input: &Input, world: &World) -> (f32, f32) {
        world
            .view()
            .from_window(Space::Screen, input.last_pointer)
            .into()
    }

    /// The ids of the fingers that are down. Each keeps its id until it lifts.
    fn touches(input: &Input) -> Vec<i64> {
        input
            .pointers
            .keys()
            .filter(|id| **id != MOUSE)
            .map(|id| *id as i64)
            .collect()
    }

    /// A finger's x and y in the world, or nil once it has lifted.
    fn touch(input: &Input, world: &World, id: i64) -> (Option<f32>, Option<f32>) {
        let at = input
            .pointers
            .get(&(id as u64))
            .map(|at| world.view().from_window(Space::World, *at));
        at.map(|at| (at.x, at.y)).unzip()
    }

    /// How many lines the wheel turned in this step, away from the player.
    fn wheel(input: &Input) -> f32 {
        input.wheel
    }
}

impl Arg for Key {
    const QUICK: bool = true;

    fn lua_type() -> Type {
        Type::Choice(KEY_NAMES)
    }

    fn from_value(value: Value, lua: &Lua) -> Result<Self> {
        Key::try_from(String::from_value(value, lua)?)
    }

    fn from_slot(slot: StackSlot<'_>) -> Option<Self> {
        Key::named(slot.text()?)
    }
}

impl TryFrom<String> for Key {
    type Error = hotwick_bind::Error;

    fn try_from(name: String) -> Result<Key> {
        let Some(key) = Key::named(&name) else {
            bail!("there is no key {name:?}{}", did_you_mean(&name, KEY_NAMES));
        };
        Ok(key)
    }
}

impl From<Key> for String {
    fn from(key: Key) -> String {
        KEY_NAMES[key.0].to_owned()
    }
}
