//! The files that a service has loaded: all that it pays for reloading until its first reload.

use crate::lua::code::{self, Chunk};
use crate::lua::{Ref, Stack};
use hotwick_bind::Result;
use std::io;

#[derive(Default)]
pub struct Scripts {
    /// Since its last reload.
    pub loaded: Vec<Script>,
    /// Those that its reloader has taken charge of.
    pub adopted: Box<[&'static Chunk]>,
    pub is_reloading: bool,
}

pub struct Script {
    pub chunk: &'static Chunk,
    pub role: Role,
    /// Keeps the code alive, in case the state had to compile its own.
    pub function: Option<Ref>,
    /// The state's serial numbers at the start and the end of the top level.
    pub first: u32,
    pub last: u32,
    /// Whether the service had started.
    pub is_late: bool,
}

#[derive(Clone, PartialEq)]
pub enum Role {
    Module(Box<str>),
    Main,
    Preload,
    /// Given to a script by `loadfile`.
    Loose,
}

impl Scripts {
    pub fn chunks(&self) -> impl Iterator<Item = &'static Chunk> {
        let loaded = self.loaded.iter().map(|it| it.chunk);
        loaded.chain(self.adopted.iter().copied())
    }
}

impl Script {
    /// What `require` knows it by, or else its path.
    pub fn name(&self) -> &str {
        match &self.role {
            Role::Module(name) => name,
            _ => self.chunk.path().unwrap_or_default(),
        }
    }
}

/// Pushes a file's function. The outer error is why it cannot be read.
pub fn load(stack: Stack, path: &str, role: &Role) -> io::Result<Result<()>> {
    let service = stack.service();
    let (chunk, place, replaced) = {
        // Held from the look-up on, so that a reload sees this file here or has come before it.
        let loaded = &mut service.actor.scripts.lock().loaded;
        let chunk = match code::file(path, service.reads_afresh.get())? {
            Ok(chunk) => chunk,
            Err(mistake) => return Ok(Err(mistake)),
        };
        let is_known = |it: &Script| *role == Role::Loose && it.chunk.path() == Some(path);
        if !chunk.is_text() || loaded.iter().any(is_known) {
            (chunk, None, None)
        } else {
            let is_again = |it: &Script| it.role == *role && *role != Role::Loose;
            let replaced = loaded.iter().position(is_again).map(|it| loaded.remove(it));
            let serial = code::last_serial(stack);
            loaded.reserve_exact(1);
            loaded.push(Script {
                chunk,
                role: role.clone(),
                function: None,
                first: serial,
                last: serial,
                is_late: service.messages.get() > 0,
            });
            (chunk, Some(loaded.len() - 1), replaced)
        }
    };
    if let Some(function) = replaced.and_then(|it| it.function) {
        stack.release(function);
    }
    Ok(chunk.push(stack).map(|()| {
        if let Some(place) = place {
            stack.push_copy(-1);
            let function = stack.keep();
            if let Some(script) = service.actor.scripts.lock().loaded.get_mut(place) {
                script.function = Some(function);
            }
        }
    }))
}

/// `(name)`: notes that a top level has ended.
pub fn finish(stack: Stack) -> Result<()> {
    let name = stack.text(1).unwrap_or_default();
    let loaded = &mut stack.service().actor.scripts.lock().loaded;
    if let Some(script) = loaded.iter_mut().rfind(|it| it.name() == name) {
        script.last = code::last_serial(stack);
    }
    Ok(())
}
