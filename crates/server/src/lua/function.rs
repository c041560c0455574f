//! Rust functions that Lua calls.
#![allow(unsafe_code)]

use super::{Push, Stack, heap};
use hotwick_bind::{Error, Result};
use mlua::ffi;
use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Lua stores it as a bare pointer, so a module's functions take no memory in a service.
#[derive(Clone, Copy)]
pub struct Native(pub(super) ffi::lua_CFunction);

/// Returns that many values from the top of the stack.
pub struct Pushed(pub usize);

/// Yields the calling coroutine. When that is resumed, the function given runs on the same stack,
/// and its results are the call's.
pub struct Suspend(ffi::lua_KFunction);

/// What a native function can return: `()`, a value, a tuple, [`Pushed`] or [`Suspend`].
pub trait Returned {
    fn finish(self, stack: Stack) -> Flow;
}

#[derive(Clone, Copy)]
pub enum Flow {
    Return(c_int),
    Yield(ffi::lua_KFunction),
    Raise,
}

/// `function` is a function's name, or a closure that captures nothing.
pub const fn native<F: Fn(Stack) -> Result<R> + Copy, R: Returned>(_function: F) -> Native {
    Native(enter::<F, R>)
}

impl Suspend {
    pub fn then<F: Fn(Stack) -> Result<R> + Copy, R: Returned>(_function: F) -> Suspend {
        Suspend(resume::<F, R>)
    }
}

impl Returned for Suspend {
    fn finish(self, stack: Stack) -> Flow {
        // What skynet's own waits yield, and so what `skynet.coroutine` and its like pass on.
        stack.push(super::Word::Suspend);
        Flow::Yield(self.0)
    }
}

impl Returned for Pushed {
    fn finish(self, _: Stack) -> Flow {
        Flow::Return(self.0 as c_int)
    }
}

impl Returned for () {
    fn finish(self, _: Stack) -> Flow {
        Flow::Return(0)
    }
}

impl<T: Push> Returned for T {
    fn finish(self, stack: Stack) -> Flow {
        stack.push(self);
        Flow::Return(1)
    }
}

macro_rules! tuple {
    ($($name:ident $index:tt),*) => {
        impl<$($name: Push),*> Returned for ($($name,)*) {
            fn finish(self, stack: Stack) -> Flow {
                Flow::Return([$(stack.push(self.$index)),*].len() as c_int)
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);

unsafe extern "C-unwind" fn enter<F: Fn(Stack) -> Result<R> + Copy, R: Returned>(
    state: *mut ffi::lua_State,
) -> c_int {
    const { assert!(size_of::<F>() == 0) };
    // SAFETY: `F` has no size and one was made, so this is a copy of it. Lua passes a live state.
    // After `run` returns, this frame holds nothing to drop, so Lua may jump over it.
    unsafe {
        match run(std::mem::zeroed::<F>(), Stack::of(state)) {
            Flow::Return(count) => count,
            Flow::Yield(then) => ffi::lua_yieldk(state, 1, 0, Some(then)),
            Flow::Raise => ffi::lua_error(state),
        }
    }
}

unsafe extern "C-unwind" fn resume<F: Fn(Stack) -> Result<R> + Copy, R: Returned>(
    state: *mut ffi::lua_State,
    _: c_int,
    _: ffi::lua_KContext,
) -> c_int {
    // SAFETY: the same as for any call.
    unsafe { enter::<F, R>(state) }
}

#[inline]
fn run<R: Returned>(function: impl Fn(Stack) -> Result<R>, stack: Stack) -> Flow {
    heap::running(false, || {
        let body = || function(stack).map(|it| it.finish(stack));
        let panicked = |_| {
            Err(Error::new(
                "a fault in the engine; please report the panic in the log",
            ))
        };
        let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(panicked);
        result.unwrap_or_else(|error| {
            stack.set_top(0);
            stack.push(format!("{}{error}", stack.place(1)));
            Flow::Raise
        })
    })
}
