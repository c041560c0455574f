//! Compiled Lua, shared by all services. `hotwick-bind`'s `lua/share.c` explains how.
//!
//! A file is read once, as in skynet, until [`forget_files`]. Each version that was ever compiled
//! stays in memory.
#![allow(unsafe_code)]

use super::{Stack, State};
use hotwick_bind::{Error, Result};
use mlua::ffi;
use parking_lot::{Mutex, RwLock};
use std::collections::{BTreeMap, btree_map::Entry};
use std::ffi::{CString, c_int, c_uint, c_void};
use std::io;

pub struct Chunk {
    /// As Lua wants it: `@` and a file, or `=` and a description.
    name: CString,
    pub source: Box<[u8]>,
    /// Absent for bytecode, which each state loads for itself.
    shared: Option<usize>,
}

/// The newest version of each, by its name for Lua, and whether that may be used unread.
static CHUNKS: RwLock<BTreeMap<String, (&Chunk, bool)>> = RwLock::new(BTreeMap::new());
pub(super) static SHARING: Mutex<()> = Mutex::new(());

unsafe extern "C" {
    safe fn hotwick_set_seed(seed: c_uint);
    fn hotwick_share_strings(state: *mut ffi::lua_State);
    fn hotwick_share_chunk(state: *mut ffi::lua_State) -> *const c_void;
    fn hotwick_push_chunk(state: *mut ffi::lua_State, chunk: *const c_void) -> c_int;
}

/// Shares the strings that every service has: Lua's own, and those that `warm_up` makes.
pub fn prepare(warm_up: fn(Stack)) {
    // Players choose strings, and could make them collide under a known seed.
    hotwick_set_seed(getrandom::u32().unwrap_or_default());
    let template = State::new(usize::MAX);
    template.open_libraries();
    warm_up(template.stack());
    let _one_at_a_time = SHARING.lock();
    // SAFETY: the state is open, and the lock is held.
    unsafe { hotwick_share_strings(template.stack().0) }
}

/// A file's code. The outer error is why it cannot be read, and the inner why it does not compile.
pub fn file(path: &str, afresh: bool) -> io::Result<Result<&'static Chunk>> {
    let name = format!("@{path}");
    match known(&name).filter(|_| !afresh) {
        Some(chunk) => Ok(Ok(chunk)),
        None => std::fs::read(path).map(|source| compile(name, &source)),
    }
}

/// One of the engine's own modules or services.
pub fn built_in(name: &str, source: &str) -> Result<&'static Chunk> {
    let name = format!("=hotwick/{name}");
    known(&name).map_or_else(|| compile(name, source.as_bytes()), Ok)
}

/// Makes each file be read again at its next use.
pub fn forget_files() {
    CHUNKS
        .write()
        .values_mut()
        .for_each(|(_, is_current)| *is_current = false);
}

impl Chunk {
    /// Pushes it as a function.
    pub fn push(&self, stack: Stack) -> Result<()> {
        // SAFETY: the prototype is never freed, and pushing it only allocates.
        let share = |shared| unsafe { hotwick_push_chunk(stack.0, shared as *const c_void) } != 0;
        if self.shared.is_some_and(share) {
            return Ok(());
        }
        self.load(stack)
    }

    fn load(&self, stack: Stack) -> Result<()> {
        let code = hotwick_bind::without_preamble(&self.source);
        let (name, mode) = (self.name.as_ptr(), c"bt".as_ptr());
        // SAFETY: `lua_load` catches every error.
        match unsafe {
            ffi::luaL_loadbufferx(stack.0, code.as_ptr().cast(), code.len(), name, mode)
        } {
            ffi::LUA_OK => Ok(()),
            _ => Err(Error::new(stack.pop_string())),
        }
    }
}

fn known(name: &str) -> Option<&'static Chunk> {
    let (chunk, is_current) = *CHUNKS.read().get(name)?;
    is_current.then_some(chunk)
}

fn compile(name: String, source: &[u8]) -> Result<&'static Chunk> {
    let _one_at_a_time = SHARING.lock();
    if let Entry::Occupied(mut before) = CHUNKS.write().entry(name.clone())
        && *before.get().0.source == *source
    {
        before.get_mut().1 = true;
        return Ok(before.get().0);
    }
    let mut chunk = Chunk {
        name: CString::new(name.clone())?,
        source: source.into(),
        shared: None,
    };
    let compiler = State::new(usize::MAX);
    chunk.load(compiler.stack())?;
    if !hotwick_bind::without_preamble(source).starts_with(ffi::LUA_SIGNATURE) {
        // SAFETY: a chunk compiled from text is on top, and the lock is held.
        chunk.shared = Some(unsafe { hotwick_share_chunk(compiler.stack().0) }.expose_provenance());
    }
    let chunk = &*Box::leak(Box::new(chunk));
    CHUNKS.write().insert(name, (chunk, true));
    Ok(chunk)
}
