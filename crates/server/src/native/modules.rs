//! Finding code: the engine's own first, and then the game's on its paths.

use crate::lua::{Pushed, Stack, code, native};
use hotwick_bind::{Result, bail};
use std::fmt::Write;

type Sources = &'static [(&'static str, &'static str)];

/// Sorted by name.
const LIBRARIES: Sources = include!(concat!(env!("OUT_DIR"), "/lib.rs"));
const SERVICES: Sources = include!(concat!(env!("OUT_DIR"), "/service.rs"));

/// Runs a new service's main file.
pub fn boot(stack: Stack, command: &str) -> Result<()> {
    code::built_in("boot", include_str!("../../lua/boot.lua"))?.push(stack)?;
    stack.push(command);
    stack.push(native(built_in_module));
    stack.push(native(built_in_service));
    stack.push(native(search));
    stack.call_traced(4)
}

pub fn open_code_cache(stack: Stack) -> Result<()> {
    stack.new_module(&[
        (
            c"clear",
            native(|_| {
                code::forget_files();
                Ok(())
            }),
        ),
        (c"mode", native(mode)),
        (c"load", native(load)),
    ]);
    Ok(())
}

/// `(name)`: its loader, or nothing.
fn built_in_module(stack: Stack) -> Result<Pushed> {
    let name = stack.text(1)?;
    if opener(name).is_none() {
        return push_built_in(stack, LIBRARIES, "", name);
    }
    stack.push(native(|stack| {
        opener(stack.text(1)?).map_or(Ok(()), |open| open(stack))?;
        Ok(Pushed(1))
    }));
    Ok(Pushed(1))
}

fn built_in_service(stack: Stack) -> Result<Pushed> {
    push_built_in(stack, SERVICES, "service/", stack.text(1)?)
}

fn opener(name: &str) -> Option<super::Opener> {
    super::MODULES.iter().find(|it| it.0 == name).map(|it| it.1)
}

fn push_built_in(stack: Stack, sources: Sources, folder: &str, name: &str) -> Result<Pushed> {
    let Ok(found) = sources.binary_search_by_key(&name, |it| it.0) else {
        return Ok(Pushed(0));
    };
    code::built_in(&format!("{folder}{name}"), sources[found].1)?.push(stack)?;
    Ok(Pushed(1))
}

/// `(name, patterns)`: the first file's function, its path and its pattern; or nil and what was tried.
fn search(stack: Stack) -> Result<Pushed> {
    let (name, mut tried) = (stack.text(1)?, String::new());
    for pattern in stack.text(2)?.split(';').filter(|it| !it.is_empty()) {
        let path = pattern.replace('?', name);
        let Ok(chunk) = code::file(&path, stack.service().reads_afresh.get()) else {
            write!(tried, "\n\tno file '{path}'")?;
            continue;
        };
        chunk?.push(stack)?;
        stack.push(path);
        stack.push(pattern);
        return Ok(Pushed(3));
    }
    stack.push_nil();
    stack.push(tried.trim_start());
    Ok(Pushed(2))
}

/// `(path)`: like `loadfile`, through the cache.
fn load(stack: Stack) -> Result<Pushed> {
    let path = stack.text(1)?;
    let failure = match code::file(path, stack.service().reads_afresh.get()) {
        Ok(Ok(chunk)) => return chunk.push(stack).map(|()| Pushed(1)),
        Ok(Err(error)) => error.to_string(),
        Err(error) => format!("cannot open {path}: {error}"),
    };
    stack.push_nil();
    stack.push(failure);
    Ok(Pushed(2))
}

/// `([mode])`: "OFF" reads every file afresh. "EXIST", which in skynet saves memory, is "ON" here.
fn mode(stack: Stack) -> Result<Option<&'static str>> {
    let reads_afresh = &stack.service().reads_afresh;
    if stack.is_nil(1) {
        return Ok(Some(if reads_afresh.get() { "OFF" } else { "ON" }));
    }
    match stack.text(1)? {
        mode @ ("ON" | "OFF" | "EXIST") => reads_afresh.set(mode == "OFF"),
        other => bail!("there is no mode {other:?}; use ON, OFF or EXIST"),
    }
    Ok(None)
}
