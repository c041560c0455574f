//! Reading values and walking tables, through `hotwick-bind`'s `lua/peek.c`.
#![allow(unsafe_code)]

use super::{Index, Stack, Value};
use crate::payload::View;
use mlua::ffi;
use std::ffi::c_int;
use std::ptr;

#[derive(Default)]
#[repr(C)]
struct Peeked {
    bits: u64,
    length: usize,
}

/// A type's variant is in the bits above it.
const TYPE_BITS: c_int = 0xf;

unsafe extern "C" {
    fn hotwick_peek(state: *mut ffi::lua_State, index: Index, peeked: &mut Peeked) -> c_int;
    fn hotwick_next_field(
        state: *mut ffi::lua_State,
        table: Index,
        place: usize,
        items: usize,
    ) -> usize;
}

impl<'a> Stack<'a> {
    #[inline(always)]
    pub fn get(self, index: Index) -> Value<'a> {
        let mut peeked = Peeked::default();
        // SAFETY: it only reads, and takes any index that `lua_type` does.
        let tag = unsafe { hotwick_peek(self.0, index, &mut peeked) };
        let (Peeked { bits, length }, is_variant) = (peeked, tag > TYPE_BITS);
        let pointer = ptr::with_exposed_provenance_mut(bits as usize);
        match tag & TYPE_BITS {
            ffi::LUA_TNUMBER if is_variant => Value::Number(f64::from_bits(bits)),
            ffi::LUA_TNUMBER => Value::Integer(bits as i64),
            ffi::LUA_TSTRING => Value::String(View { pointer, length }.bytes()),
            ffi::LUA_TBOOLEAN => Value::Boolean(is_variant),
            ffi::LUA_TLIGHTUSERDATA => Value::Pointer(pointer),
            ffi::LUA_TTABLE => Value::Table,
            ffi::LUA_TFUNCTION => Value::Function,
            ffi::LUA_TUSERDATA => Value::Userdata,
            ffi::LUA_TTHREAD => Value::Thread,
            _ => Value::Nil,
        }
    }

    /// Pushes a table's next key and value, other than its first `items`, and gives whether it has
    /// any. `place` starts at 0.
    #[inline]
    pub fn next_field(self, table: Index, items: usize, place: &mut usize) -> bool {
        // SAFETY: the caller gives a table and room for two values, and any place is checked.
        *place = unsafe { hotwick_next_field(self.0, table, *place, items) };
        *place != 0
    }
}
