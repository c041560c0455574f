//! The world's own types of argument.

use super::Asset;
use hotwick_assets::{BundleName, Color, FrameName, ResourceId};
use hotwick_bind::{Arg, Error, Lua, Out, Result, Type, expected};
use mlua::{LuaSerdeExt, Table, Value};

/// A resource id as text, or a loaded asset.
pub struct Resource(pub BundleName);

pub struct Tint(pub Color);

pub struct Frame(pub FrameName);

impl Arg for Resource {
    fn lua_type() -> Type {
        Type::Either(&[Type::String, Type::Class("Asset")])
    }

    fn from_value(value: Value, lua: &Lua) -> Result<Self> {
        match &value {
            Value::String(text) => Ok(Resource(
                text.to_string_lossy().parse::<ResourceId>()?.into(),
            )),
            Value::UserData(_) => Ok(Resource(Asset::from_value(value, lua)?.0)),
            _ => Err(expected("a resource id such as \"2,1,1\"", &value)),
        }
    }
}

impl Arg for Tint {
    const QUICK: bool = true;

    fn lua_type() -> Type {
        Type::String
    }

    fn from_value(value: Value, lua: &Lua) -> Result<Self> {
        String::from_value(value, lua)?
            .parse()
            .map(Tint)
            .map_err(Error::new)
    }

    fn from_slot(slot: hotwick_bind::raw::StackSlot<'_>) -> Option<Self> {
        slot.text()?.parse().map(Tint).ok()
    }
}

impl Out for Tint {
    fn lua_type() -> Type {
        Type::String
    }

    fn into_value(self, lua: &Lua) -> Result<Value> {
        self.0.to_string().into_value(lua)
    }
}

impl Arg for Frame {
    fn lua_type() -> Type {
        Type::Either(&[Type::String, Type::Integer])
    }

    fn from_value(value: Value, lua: &Lua) -> Result<Self> {
        Ok(Frame(lua.from_value(value)?))
    }
}

/// A table in the shape of a data file, as JSON with its resource ids made into bundle names.
pub fn fields(lua: &Lua, table: Table) -> Result<serde_json::Value> {
    check_depth(&table, &mut 0, 0)?;
    let mut fields = lua.from_value(Value::Table(table))?;
    normalize(&mut fields)?;
    Ok(fields)
}

/// Serde recurses, so a table that is absurdly deep or wide must not reach it.
fn check_depth(table: &Table, tables: &mut usize, depth: usize) -> Result<()> {
    const MAX_DEPTH: usize = 64;
    const MAX_TABLES: usize = 1_000_000;
    *tables += 1;
    if depth > MAX_DEPTH || *tables > MAX_TABLES {
        hotwick_bind::bail!(
            "the table contains itself, nests over {MAX_DEPTH} deep or has over {MAX_TABLES} tables"
        );
    }
    for pair in table.pairs::<Value, Value>() {
        if let (_, Value::Table(inner)) = pair? {
            check_depth(&inner, tables, depth + 1)?;
        }
    }
    Ok(())
}

fn normalize(entity: &mut serde_json::Value) -> Result<()> {
    use serde_json::Value as Json;
    for pointer in ["/prefab", "/sprite/image", "/text/font"] {
        if let Some(Json::String(id)) = entity.pointer_mut(pointer) {
            *id = BundleName::from(id.parse::<ResourceId>()?).0;
        }
    }
    for (key, value) in entity.as_object_mut().into_iter().flatten() {
        match (key.as_str(), &mut *value) {
            // Lua cannot tell an empty list from an empty map, nor keep a nil in a table.
            ("tags" | "children", Json::Object(map)) if map.is_empty() => {
                *value = Json::Array(Vec::new())
            }
            (
                "sprite" | "text" | "button" | "body" | "collider" | "camera" | "anchor",
                Json::Bool(false),
            ) => {
                *value = Json::Null;
            }
            ("children", Json::Array(children)) => children.iter_mut().try_for_each(normalize)?,
            _ => {}
        }
    }
    Ok(())
}
