//! Reading tables as scripts do, with `__index` and `__pairs`. Indices count from the bottom.
#![allow(unsafe_code)]

use super::{Index, Native, Push, Stack, Value};
use hotwick_bind::Result;
use mlua::ffi;
use std::ffi::c_int;

/// A value to be indexed, and whether that can be done without asking its metatable.
#[derive(Clone, Copy)]
pub struct Indexed<'a> {
    stack: Stack<'a>,
    index: Index,
    is_plain: bool,
}

impl<'a> Stack<'a> {
    /// A table, or a userdata that may stand for one.
    #[inline]
    pub fn indexed(self, index: Index) -> Option<Indexed<'a>> {
        let value = self.get(index);
        if !matches!(value, Value::Table | Value::Userdata) {
            return None;
        }
        let has_metatable = self.metatable(index);
        if has_metatable {
            self.pop(1);
        }
        Some(Indexed {
            stack: self,
            index,
            is_plain: matches!(value, Value::Table) && !has_metatable,
        })
    }

    /// A number, or a string that reads as one.
    pub fn number(self, index: Index) -> Option<f64> {
        let mut is_number = 0;
        // SAFETY: it cannot raise an error.
        let number = unsafe { ffi::lua_tonumberx(self.0, index, &mut is_number) };
        (is_number != 0).then_some(number)
    }
}

impl Indexed<'_> {
    /// Pushes a key's value, and gives whether there is one.
    #[inline]
    pub fn get(self, key: impl Push) -> Result<bool> {
        self.stack.push(key);
        match self.is_plain {
            true => Ok(self.stack.lookup(self.index)),
            false => self.ask_metatable(),
        }
    }

    #[inline]
    pub fn item(self, position: i64) -> Result<bool> {
        match self.is_plain {
            true => Ok(self.stack.item(self.index, position)),
            false => self.get(position),
        }
    }

    /// Calls `visit` with the index of each key. Its value is above it, on top.
    pub fn pairs(self, mut visit: impl FnMut(Index) -> Result<()>) -> Result<()> {
        let (stack, iterator) = (self.stack, self.stack.top() + 1);
        if !stack.metafield(self.index, c"__pairs") {
            if stack.get(self.index) != Value::Table {
                return Err(stack.expected(self.index, "a table"));
            }
            stack.push_nil();
            while stack.next(self.index) {
                visit(iterator)?;
                stack.set_top(iterator);
            }
            return Ok(());
        }
        stack.push_copy(self.index);
        stack.call(1, Some(3))?;
        let key = iterator + 3;
        loop {
            (iterator..key).for_each(|index| stack.push_copy(index));
            stack.call(2, Some(2))?;
            if stack.is_nil(key) {
                stack.set_top(iterator - 1);
                return Ok(());
            }
            visit(key)?;
            stack.set_top(key);
            stack.replace(key - 1);
        }
    }

    fn ask_metatable(self) -> Result<bool> {
        unsafe extern "C-unwind" fn index(state: *mut ffi::lua_State) -> c_int {
            // SAFETY: it is called protected, and this frame has nothing to drop.
            unsafe { ffi::lua_gettable(state, 1) };
            1
        }
        self.stack.push(Native(index));
        self.stack.insert(-2);
        self.stack.push_copy(self.index);
        self.stack.insert(-2);
        self.stack.call(2, Some(1))?;
        Ok(!self.stack.is_nil(-1))
    }
}
