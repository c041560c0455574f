//! `hotwick.scene`.

use crate::World;
use hotwick_bind::{Arg, Lua, Result, Type, bail, bindings, did_you_mean};
use mlua::Value;

/// The scenes that `game.toml` lists.
#[bindings(module = "hotwick.scene")]
pub mod module {
    use super::*;

    /// Changes at the end of this step to the scene with that name, or that place in the list from 1.
    /// Every entity that is not `persistent` is destroyed.
    fn load(world: &mut World, scene: Which) -> Result<()> {
        let scenes = &world.resources.settings.scenes;
        let names = || scenes.iter().map(|it| &it.name);
        world.resources.next_scene = Some(match scene {
            Which::Number(number) if (1..=scenes.len()).contains(&number) => number - 1,
            Which::Number(number) => bail!(
                "there is no scene {number}; game.toml lists {}",
                scenes.len()
            ),
            Which::Name(name) => match names().position(|it| *it == name) {
                Some(index) => index,
                None => bail!(
                    "game.toml has no scene {name:?}{}",
                    did_you_mean(&name, names())
                ),
            },
        });
        Ok(())
    }

    /// The current scene's name and place in the list.
    fn current(world: &World) -> (Option<String>, Option<usize>) {
        let name = world.resources.scene.as_ref().map(|it| &it.name);
        let index = world
            .resources
            .settings
            .scenes
            .iter()
            .position(|it| Some(&it.name) == name);
        (name.cloned(), index.map(|index| index + 1))
    }
}

enum Which {
    Name(String),
    Number(usize),
}

impl Arg for Which {
    fn lua_type() -> Type {
        Type::Either(&[Type::String, Type::Integer])
    }

    fn from_value(value: Value, lua: &Lua) -> Result<Self> {
        match value {
            Value::Integer(_) | Value::Number(_) => {
                usize::from_value(value, lua).map(Which::Number)
            }
            _ => String::from_value(value, lua).map(Which::Name),
        }
    }
}
