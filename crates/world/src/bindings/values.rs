//! The world's own types of argument.

use super::Asset;
use hotwick_assets::{BundleName, Color, FrameName, ResourceId};
use hotwick_bind::{Arg, Error, Lua, Out, Result, Type, expected};
use mlua::{LuaSerdeExt, Value};

/// A resource id as text, or a loaded asset.
pub struct Resource(pub BundleName);

/// A colour, and whether its text gave an alpha.
pub struct Tint(pub Color, pub bool);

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

impl Tint {
    fn parse(text: &str) -> Result<Tint, String> {
        let digits = text.bytes().filter(u8::is_ascii_hexdigit).count();
        Ok(Tint(text.parse()?, digits % 4 == 0))
    }
}

impl Arg for Tint {
    const QUICK: bool = true;

    fn lua_type() -> Type {
        Type::String
    }

    fn from_value(value: Value, lua: &Lua) -> Result<Self> {
        Tint::parse(&String::from_value(value, lua)?).map_err(Error::new)
    }

    fn from_slot(slot: hotwick_bind::raw::StackSlot<'_>) -> Option<Self> {
        Tint::parse(slot.text()?).ok()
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
