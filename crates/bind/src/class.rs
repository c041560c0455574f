//! The two kinds of engine value that a script can hold.
//!
//! A [`Handle`] names something that the engine owns, such as an entity. It is a light userdata, so
//! passing one allocates nothing. An [`Object`] lives for as long as a script refers to it.

use crate::{Key, Lua, Result, expected};
use mlua::{AnyUserData, Function, LightUserData, UserDataFields, UserDataMethods, Value};
use std::sync::{Mutex, OnceLock, PoisonError};

/// A type with methods in Lua. Implement it with [`handle!`](crate::handle!) or
/// [`object!`](crate::object!).
pub trait Class {
    const NAME: &'static str;

    #[doc(hidden)]
    fn register(lua: &Lua, members: Members) -> Result<()>;
}

pub trait Handle: Class + Copy {
    fn class_id() -> &'static ClassId;
    fn from_key(key: Key) -> Self;
    fn key(self) -> Key;

    #[inline]
    fn to_bits(self) -> u64 {
        u64::from(Self::class_id().get()) << Key::BITS | self.key().to_bits()
    }

    #[inline]
    fn from_bits(bits: u64) -> Option<Self> {
        let ours = bits >> Key::BITS == u64::from(Self::class_id().get());
        ours.then(|| Self::from_key(Key::from_bits(bits)))
    }

    #[doc(hidden)]
    fn from_value(value: &Value) -> Result<Self> {
        let bits = value.as_light_userdata().map(|light| light.0.addr() as u64);
        bits.and_then(Self::from_bits)
            .ok_or_else(|| expected(Self::NAME, value))
    }
}

/// Clones are cheap and mean the same thing, as with an `Rc`.
pub trait Object: Class + Clone + PartialEq + 'static {
    /// Called with each userdata that is made of this object.
    fn handed_to_script(&self, _lua: &Lua, _userdata: &AnyUserData) -> Result<()> {
        Ok(())
    }

    #[doc(hidden)]
    fn from_value(value: &Value) -> Result<Self> {
        let object = value.as_userdata().and_then(|it| it.borrow::<Self>().ok());
        object
            .map(|it| it.clone())
            .ok_or_else(|| expected(Self::NAME, value))
    }

    #[doc(hidden)]
    fn register_object(lua: &Lua, members: Members) -> Result<()> {
        let metamethods = crate::install::object_metamethods(lua, Self::NAME, members)?;
        Ok(lua.register_userdata_type::<Self>(|registry| {
            for (name, function) in metamethods {
                registry.add_meta_field(name, function);
            }
            registry.add_meta_method("__eq", |_, this, other: Value| {
                Ok(Self::from_value(&other).is_ok_and(|other| *this == other))
            });
        })?)
    }
}

/// A class's functions, by name.
#[derive(Default)]
pub struct Members {
    pub methods: Vec<(&'static str, Function)>,
    pub getters: Vec<(&'static str, Function)>,
    pub setters: Vec<(&'static str, Function)>,
}

/// The top byte of a class's handles, given out at first use.
pub struct ClassId(&'static str, OnceLock<u8>);

pub(crate) const MAX_CLASSES: u8 = 32;

/// By id. Zero is left to real pointers.
static CLASS_NAMES: Mutex<Vec<&str>> = Mutex::new(Vec::new());

impl ClassId {
    pub const fn new(name: &'static str) -> ClassId {
        ClassId(name, OnceLock::new())
    }

    #[inline]
    pub fn get(&self) -> u8 {
        *self.1.get_or_init(|| {
            let mut names = CLASS_NAMES.lock().unwrap_or_else(PoisonError::into_inner);
            names.push(self.0);
            assert!(names.len() <= MAX_CLASSES.into(), "raise MAX_CLASSES");
            names.len() as u8
        })
    }

    #[doc(hidden)]
    pub fn register(&self, lua: &Lua, members: Members) -> Result<()> {
        crate::install::handle_class(lua, self.get(), members)
    }
}

/// The name of the class that a handle is of.
pub(crate) fn class_name(handle: LightUserData) -> &'static str {
    let index = (handle.0.addr() >> Key::BITS).wrapping_sub(1);
    let names = CLASS_NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.get(index).copied().unwrap_or("userdata")
}

/// Makes `struct Name(Key)` a [`Handle`].
#[macro_export]
macro_rules! handle {
    ($name:ident) => {
        impl $crate::Class for $name {
            const NAME: &'static str = stringify!($name);

            fn register(lua: &$crate::Lua, members: $crate::Members) -> $crate::Result<()> {
                <Self as $crate::Handle>::class_id().register(lua, members)
            }
        }

        impl $crate::Handle for $name {
            #[inline]
            fn class_id() -> &'static $crate::ClassId {
                static ID: $crate::ClassId = $crate::ClassId::new(stringify!($name));
                &ID
            }

            #[inline]
            fn from_key(key: $crate::Key) -> Self {
                $name(key)
            }

            #[inline]
            fn key(self) -> $crate::Key {
                self.0
            }
        }

        impl $crate::Arg for $name {
            const QUICK: bool = true;

            fn lua_type() -> $crate::Type {
                $crate::Type::Class(stringify!($name))
            }

            fn from_value(value: $crate::mlua::Value, _: &$crate::Lua) -> $crate::Result<Self> {
                $crate::Handle::from_value(&value)
            }

            #[inline]
            fn from_slot(slot: $crate::raw::StackSlot<'_>) -> Option<Self> {
                $crate::Handle::from_bits(slot.handle()?)
            }
        }

        impl $crate::Out for $name {
            const QUICK: bool = true;

            fn lua_type() -> $crate::Type {
                $crate::Type::Class(stringify!($name))
            }

            #[inline]
            fn into_plain(self) -> $crate::raw::Plain {
                $crate::raw::Plain::Handle($crate::Handle::to_bits(self))
            }
        }
    };
}

/// Makes a type an [`Object`], with any of that trait's methods after a comma.
#[macro_export]
macro_rules! object {
    ($name:ident $(, $method:item)*) => {
        impl $crate::Object for $name {
            $($method)*
        }

        impl $crate::Class for $name {
            const NAME: &'static str = stringify!($name);

            fn register(lua: &$crate::Lua, members: $crate::Members) -> $crate::Result<()> {
                <Self as $crate::Object>::register_object(lua, members)
            }
        }

        impl $crate::Arg for $name {
            fn lua_type() -> $crate::Type {
                $crate::Type::Class(stringify!($name))
            }

            fn from_value(value: $crate::mlua::Value, _: &$crate::Lua) -> $crate::Result<Self> {
                $crate::Object::from_value(&value)
            }
        }

        impl $crate::Out for $name {
            fn lua_type() -> $crate::Type {
                $crate::Type::Class(stringify!($name))
            }

            fn into_value(self, lua: &$crate::Lua) -> $crate::Result<$crate::mlua::Value> {
                let userdata = lua.create_any_userdata(self.clone())?;
                $crate::Object::handed_to_script(&self, lua, &userdata)?;
                Ok($crate::mlua::Value::UserData(userdata))
            }
        }
    };
}
