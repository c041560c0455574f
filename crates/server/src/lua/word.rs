//! The few strings that every message uses. They are shared before any service starts, so each has
//! one address in every state, and none needs looking up.
#![allow(unsafe_code)]

use super::{Index, Push, Stack};
use mlua::ffi;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

#[derive(Clone, Copy)]
pub enum Word {
    Dispatch,
    Id,
    Pack,
    Suspend,
    Trace,
    Unpack,
}

/// In the order of [`Word`].
pub(super) const SPELLINGS: [&CStr; 6] =
    [c"dispatch", c"id", c"pack", c"SUSPEND", c"trace", c"unpack"];

static SHARED: [AtomicPtr<c_void>; SPELLINGS.len()] =
    [const { AtomicPtr::new(std::ptr::null_mut()) }; _];

unsafe extern "C" {
    fn hotwick_word(text: *const c_char) -> *mut c_void;
    fn hotwick_push_word(state: *mut ffi::lua_State, word: *const c_void);
    fn hotwick_word_field(state: *mut ffi::lua_State, table: Index, word: *const c_void) -> c_int;
}

/// Call it once [`SPELLINGS`] have been shared, and before any worker starts.
pub(super) fn find_shared() {
    for (spelling, shared) in SPELLINGS.iter().zip(&SHARED) {
        // SAFETY: it only reads the text.
        let word = unsafe { hotwick_word(spelling.as_ptr()) };
        assert!(!word.is_null());
        shared.store(word, Relaxed);
    }
}

impl Stack<'_> {
    /// The same as [`Stack::field`].
    #[inline]
    pub fn word_field(self, table: Index, word: Word) -> bool {
        // SAFETY: the caller gives a table, and a shared string is never freed.
        unsafe { hotwick_word_field(self.0, table, SHARED[word as usize].load(Relaxed)) != 0 }
    }
}

impl Push for Word {
    #[inline]
    fn push_onto(self, stack: Stack) {
        // SAFETY: a shared string is never freed.
        unsafe { hotwick_push_word(stack.0, SHARED[self as usize].load(Relaxed)) }
    }
}
