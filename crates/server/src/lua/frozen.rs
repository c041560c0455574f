//! Read-only tables that all services use as their own. `hotwick-bind`'s `lua/frozen.c` explains how.
#![allow(unsafe_code)]

use super::code::VERSIONS;
use super::{Index, Stack, Value};
use hotwick_bind::{Result, bail};
use mlua::ffi;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

pub struct Frozen {
    pub name: String,
    root: *mut c_void,
    blocks: *mut c_void,
    /// What [`FROZEN_SO_FAR`] became once its strings were shared.
    number: u64,
}

/// The tables that a state has been given. Any value in it may point into them until it is closed.
#[derive(Default)]
pub struct Held {
    /// Each with whether it has been replaced by a newer one.
    tables: Vec<(Arc<Frozen>, bool)>,
    /// The state uses the shared strings of every table up to this number.
    adopted: u64,
}

static FROZEN_SO_FAR: AtomicU64 = AtomicU64::new(0);

// SAFETY: nothing in it changes.
unsafe impl Send for Frozen {}
// SAFETY: as above.
unsafe impl Sync for Frozen {}

unsafe extern "C" {
    fn hotwick_freeze(
        state: *mut ffi::lua_State,
        root: *mut *mut c_void,
        blocks: *mut *mut c_void,
    ) -> *const c_char;
    fn hotwick_free_frozen(blocks: *mut c_void);
    fn hotwick_push_frozen(state: *mut ffi::lua_State, root: *mut c_void);
    fn hotwick_is_frozen_table(state: *mut ffi::lua_State, index: c_int) -> c_int;
    fn hotwick_adopt_strings(state: *mut ffi::lua_State);
    fn hotwick_replace_frozen(
        state: *mut ffi::lua_State,
        roots: *const [*mut c_void; 2],
        pairs: usize,
    );
}

impl Frozen {
    pub fn copy_of(stack: Stack, table: Index, name: &str) -> Result<Frozen> {
        if stack.get(table) != Value::Table {
            bail!(
                "cannot share {name}: it is a {}, not a table",
                stack.type_name(table)
            );
        }
        let (mut root, mut blocks) = (ptr::null_mut(), ptr::null_mut());
        stack.push_copy(table);
        stack.new_table(0, 0);
        let failure = {
            let _one_at_a_time = VERSIONS.lock();
            // SAFETY: the two tables are on top, and the lock is held.
            unsafe { hotwick_freeze(stack.0, &mut root, &mut blocks) }
        };
        stack.pop(2);
        let frozen = Frozen {
            name: name.to_owned(),
            root,
            blocks,
            number: FROZEN_SO_FAR.fetch_add(1, SeqCst) + 1,
        };
        if !failure.is_null() {
            // SAFETY: it is a C literal.
            let cause = unsafe { CStr::from_ptr(failure) }.to_string_lossy();
            bail!("cannot share {name}: {cause}");
        }
        Ok(frozen)
    }
}

impl Drop for Frozen {
    fn drop(&mut self) {
        // SAFETY: each state that was given it has held it until it was closed.
        unsafe { hotwick_free_frozen(self.blocks) }
    }
}

impl Stack<'_> {
    pub fn is_frozen(self, index: Index) -> bool {
        // SAFETY: it only reads.
        unsafe { hotwick_is_frozen_table(self.0, index) != 0 }
    }

    pub fn push_frozen(self, frozen: &Arc<Frozen>) {
        self.hold(frozen);
        // SAFETY: the state holds it, and uses its strings.
        unsafe { hotwick_push_frozen(self.0, frozen.root) }
    }

    /// Points all that refers into older tables of the same names at the same places in these.
    pub fn replace_frozen(self, newest: &[Arc<Frozen>]) {
        let mut roots = Vec::new();
        for newer in newest {
            let pairs_before = roots.len();
            for (older, is_replaced) in &mut self.service().state.frozen.borrow_mut().tables {
                if older.name == newer.name && !Arc::ptr_eq(older, newer) && !*is_replaced {
                    *is_replaced = true;
                    roots.push([older.root, newer.root]);
                }
            }
            if roots.len() > pairs_before {
                self.hold(newer);
            }
        }
        if !roots.is_empty() {
            // SAFETY: the state holds them all, and uses their strings. It only allocates.
            unsafe { hotwick_replace_frozen(self.0, roots.as_ptr(), roots.len()) }
        }
    }

    fn hold(self, frozen: &Arc<Frozen>) {
        let held = &self.service().state.frozen;
        if held.borrow().adopted < frozen.number {
            let so_far = FROZEN_SO_FAR.load(SeqCst);
            // SAFETY: it only allocates.
            unsafe { hotwick_adopt_strings(self.0) };
            held.borrow_mut().adopted = so_far;
        }
        let tables = &mut held.borrow_mut().tables;
        if !tables.iter().any(|it| Arc::ptr_eq(&it.0, frozen)) {
            tables.push((frozen.clone(), false));
        }
    }
}
