//! Rust values that Lua owns, as userdata, and the closures and metatables that go with them.
#![allow(unsafe_code)]

use super::{Index, Native, Push, Stack, native};
use hotwick_bind::Result;
use mlua::ffi;
use std::any::TypeId;
use std::ffi::CStr;

/// It is dropped when Lua collects it, or when its service ends. Scripts reach it only by shared
/// reference, so what changes in it goes in a `Cell` or a `RefCell`.
pub trait Object: Send + 'static {
    /// Names it in errors and in `tostring`. No two types have the same.
    const NAME: &'static CStr;
    /// Its metamethods, such as `__call`, and its methods.
    const METHODS: &'static [(&'static CStr, Native)] = &[];
}

/// Pushes, or returns, a new object.
pub struct New<T>(pub T);

#[repr(C)]
struct Block<T> {
    kind: TypeId,
    /// Absent once collected, since another finaliser may still reach it.
    value: Option<T>,
}

impl<T: Object> Push for New<T> {
    fn push_onto(self, stack: Stack) {
        const { assert!(align_of::<Block<T>>() <= align_of::<usize>()) };
        // SAFETY: the block has the size and alignment, and these calls only allocate.
        let is_first = unsafe {
            let block = ffi::lua_newuserdatauv(stack.0, size_of::<Block<T>>(), 0);
            block.cast::<Block<T>>().write(Block {
                kind: TypeId::of::<T>(),
                value: Some(self.0),
            });
            ffi::luaL_newmetatable(stack.0, T::NAME.as_ptr()) != 0
        };
        if is_first {
            stack.new_module(T::METHODS);
            stack.push(c"__index");
            stack.insert(-2);
            let _ = stack.store(-3);
            for (name, method) in T::METHODS {
                if name.to_bytes().starts_with(b"__") {
                    stack.set_field(-1, name, *method);
                }
            }
            stack.set_field(-1, c"__gc", native(collect::<T>));
            stack.set_field(-1, c"__metatable", T::NAME);
        }
        stack.set_metatable(-2);
    }
}

impl<'a> Stack<'a> {
    /// Lasts while the object is on the stack.
    #[inline]
    pub fn object<T: Object>(self, index: Index) -> Result<&'a T> {
        // SAFETY: `block` has checked the type, and only `collect` ever writes.
        let value = block::<T>(self, index).and_then(|it| unsafe { (*it).value.as_ref() });
        value.ok_or_else(|| self.expected(index, &format!("a {}", T::NAME.to_string_lossy())))
    }

    /// Pops a table into the metatable of a value that Rust has made.
    pub fn set_metatable(self, index: Index) {
        // SAFETY: it cannot raise an error for such a value.
        unsafe { ffi::lua_setmetatable(self.0, index) };
    }

    /// Pushes a value's metatable, if it has one.
    #[inline]
    pub fn metatable(self, index: Index) -> bool {
        // SAFETY: it cannot raise an error.
        unsafe { ffi::lua_getmetatable(self.0, index) != 0 }
    }

    /// Replaces the top value by a function, which finds that value at [`Stack::CAPTURED`].
    pub fn capture(self, function: Native) {
        // SAFETY: it only allocates.
        unsafe { ffi::lua_pushcclosure(self.0, function.0, 1) }
    }

    /// For reading or copying the value, and not for use as a table's index.
    pub const CAPTURED: Index = ffi::LUA_REGISTRYINDEX - 1;
}

#[inline]
fn block<T: Object>(stack: Stack, index: Index) -> Option<*mut Block<T>> {
    // SAFETY: only full userdata have both an address and a length, and it is long enough to read.
    unsafe {
        let block = ffi::lua_touserdata(stack.0, index).cast::<Block<T>>();
        let fits = !block.is_null() && stack.length(index) == size_of::<Block<T>>();
        (fits && (*block).kind == TypeId::of::<T>()).then_some(block)
    }
}

fn collect<T: Object>(stack: Stack) -> Result<()> {
    if let Some(block) = block::<T>(stack, 1) {
        // SAFETY: it is on no stack but this, so there is no reference to it.
        drop(unsafe { (*block).value.take() });
    }
    Ok(())
}
