//! Puts an [`Api`] into a Lua state.

use crate::class::{MAX_CLASSES, class_name};
use crate::{Api, Key, Lua, Members, Owner, Result, Role, did_you_mean};
use mlua::{Function, LightUserData, ObjectLike, Table};
use std::collections::BTreeMap;

impl Api {
    /// Registers the classes, and gives each module's table under its name.
    ///
    /// The state that the bindings take must have been [provided](crate::provide) first.
    pub fn install(&self, lua: &Lua) -> Result<Table> {
        let modules = lua.create_table()?;
        for declaration in &self.declarations {
            let mut members = Members::default();
            for member in &declaration.members {
                let list = match member.role {
                    Role::Function => &mut members.methods,
                    Role::Getter => &mut members.getters,
                    Role::Setter => &mut members.setters,
                };
                list.push((member.name, (member.create)(lua)?));
            }
            match declaration.owner {
                Owner::Module => {
                    modules.set(declaration.name, lua.create_table_from(members.methods)?)?
                }
                Owner::Class(register) => register(lua, members)?,
            }
        }
        Ok(modules)
    }
}

/// How many `for_handles` sets.
const METAMETHODS: usize = 4;

/// Fills the tables that `hotwick_class` in `lua/hotwick.h` reads.
pub(crate) fn handle_class(lua: &Lua, id: u8, members: Members) -> Result<()> {
    let tables = tables(lua, members)?;
    let classes = match lua.type_metatable::<LightUserData>() {
        Some(classes) => classes,
        None => {
            let identify = lua.create_function(|_, handle: LightUserData| {
                let bits = handle.0.addr() as u64;
                Ok((
                    class_name(handle),
                    bits >> Key::BITS,
                    Key::from_bits(bits).to_bits(),
                ))
            })?;
            // With room for all from the start, Lua never moves a class out of the array part.
            let classes = lua
                .create_table_with_capacity(usize::from(MAX_CLASSES) * tables.len(), METAMETHODS)?;
            metamethods(lua)?.call_function::<()>("for_handles", (&classes, identify))?;
            classes
        }
    };
    for (index, table) in (usize::from(id - 1) * tables.len() + 1..).zip(tables) {
        classes.raw_set(index, table)?;
    }
    lua.set_type_metatable::<LightUserData>(Some(classes));
    Ok(())
}

/// mlua's own fields would wrap an error in a userdata, where scripts are promised a string.
pub(crate) fn object_metamethods(
    lua: &Lua,
    class: &str,
    members: Members,
) -> Result<BTreeMap<String, Function>> {
    let [methods, getters, setters] = tables(lua, members)?;
    Ok(metamethods(lua)?.call_function("for_object", (class, methods, getters, setters))?)
}

fn tables(lua: &Lua, members: Members) -> Result<[Table; 3]> {
    let table = |list| lua.create_table_from(list);
    Ok([
        table(members.methods)?,
        table(members.getters)?,
        table(members.setters)?,
    ])
}

fn metamethods(lua: &Lua) -> Result<Table> {
    let suggest = |_: &Lua, (word, known): (String, Vec<String>)| Ok(did_you_mean(&word, known));
    let chunk = lua
        .load(include_str!("metamethods.lua"))
        .set_name("=hotwick/metamethods");
    Ok(chunk.call(lua.create_function(suggest)?)?)
}
