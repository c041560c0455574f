//! Puts an [`Api`] into a Lua state.

use crate::{Api, Key, Lua, Members, Owner, Result, Role, did_you_mean};
use mlua::{Function, LightUserData, Table};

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

/// Fills the tables that `hotwick_member` in `lua/hotwick.h` reads.
pub(crate) fn handle_class(lua: &Lua, id: u8, name: &str, members: Members) -> Result<()> {
    let classes = match lua.type_metatable::<LightUserData>() {
        Some(classes) => classes,
        None => create_handle_metatable(lua)?,
    };
    let tables = [members.methods, members.getters, members.setters];
    let first = usize::from(id) * tables.len();
    let names = tables.iter().flatten().map(|(name, _)| *name);
    let description = lua.create_sequence_from(names)?;
    description.set("name", name)?;
    classes.get::<Table>("descriptions")?.set(id, description)?;
    for (index, table) in (first..).zip(tables) {
        classes.set(index, lua.create_table_from(table)?)?;
    }
    Ok(())
}

/// Its metamethods run only for names that a handle's class lacks.
fn create_handle_metatable(lua: &Lua) -> Result<Table> {
    let identify = lua.create_function(|_, handle: LightUserData| {
        let bits = handle.0.addr() as u64;
        Ok((bits >> Key::BITS, Key::from_bits(bits).to_bits()))
    })?;
    let suggest = lua.create_function(|_, (word, known): (String, Vec<String>)| {
        Ok(did_you_mean(&word, known))
    })?;
    let chunk = lua.load(include_str!("handles.lua")).set_name("=handles");
    let build: Function = chunk.call(())?;
    let classes: Table = build.call((identify, suggest))?;
    lua.set_type_metatable::<LightUserData>(Some(classes.clone()));
    Ok(classes)
}
