//! `cjson` and `cjson.safe`: lua-cjson's API, in which integers stay integers.

pub mod decode;
pub mod encode;

use crate::lua::{Index, Native, New, Object, Pushed, Stack, Value, native};
use hotwick_bind::{Result, bail};
use std::cell::Cell;
use std::ffi::CStr;
use std::ops::RangeInclusive;

/// Of a text, read or written.
pub const MAX_SIZE: usize = 256 << 20;
/// Whatever the settings allow, since each level takes room on the thread's stack.
pub const MAX_DEPTH: i64 = 5000;

/// Each module table has its own.
pub struct Settings {
    converts_sparse: Cell<bool>,
    sparse_ratio: Cell<i64>,
    sparse_safe: Cell<i64>,
    encode_depth: Cell<i64>,
    decode_depth: Cell<i64>,
    precision: Cell<i64>,
    /// It changes nothing, and is kept only to be read back.
    keeps_buffer: Cell<bool>,
    encodes_non_finite: Cell<bool>,
    non_finite_is_null: Cell<bool>,
    decodes_loose_numbers: Cell<bool>,
    empty_is_array: Cell<bool>,
}

pub fn open(stack: Stack) -> Result<()> {
    new_module(
        stack,
        native(encode),
        native(decode),
        native(|stack| open(stack).map(|()| Pushed(1))),
    )
}

pub fn open_safe(stack: Stack) -> Result<()> {
    new_module(
        stack,
        native(|stack| safely(stack, encode)),
        native(|stack| safely(stack, decode)),
        native(|stack| open_safe(stack).map(|()| Pushed(1))),
    )
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            converts_sparse: false.into(),
            sparse_ratio: 2.into(),
            sparse_safe: 10.into(),
            encode_depth: 1000.into(),
            decode_depth: 1000.into(),
            precision: 14.into(),
            keeps_buffer: true.into(),
            encodes_non_finite: false.into(),
            non_finite_is_null: false.into(),
            decodes_loose_numbers: true.into(),
            empty_is_array: false.into(),
        }
    }
}

impl Object for Settings {
    const NAME: &CStr = c"cjson.settings";
}

const ANY_DEPTH: RangeInclusive<i64> = 1..=i32::MAX as i64;
const ANY_COUNT: RangeInclusive<i64> = 0..=i32::MAX as i64;

/// Each changes the settings that it is given values for, and returns them all.
const SETTERS: &[(&CStr, Native)] = &[
    (
        c"decode_invalid_numbers",
        native(|stack| switch(stack, &settings(stack)?.decodes_loose_numbers)),
    ),
    (
        c"decode_max_depth",
        native(|stack| amount(stack, 1, &settings(stack)?.decode_depth, ANY_DEPTH)),
    ),
    (
        c"encode_empty_table_as_array",
        native(|stack| switch(stack, &settings(stack)?.empty_is_array)),
    ),
    (c"encode_invalid_numbers", native(set_non_finite)),
    (
        c"encode_keep_buffer",
        native(|stack| switch(stack, &settings(stack)?.keeps_buffer)),
    ),
    (
        c"encode_max_depth",
        native(|stack| amount(stack, 1, &settings(stack)?.encode_depth, ANY_DEPTH)),
    ),
    (
        c"encode_number_precision",
        native(|stack| amount(stack, 1, &settings(stack)?.precision, 1..=17)),
    ),
    (c"encode_sparse_array", native(set_sparse)),
];

fn new_module(stack: Stack, encode: Native, decode: Native, new: Native) -> Result<()> {
    stack.push(New(Settings::default()));
    stack.new_module(&[(c"new", new)]);
    for (name, function) in SETTERS
        .iter()
        .chain(&[(c"encode", encode), (c"decode", decode)])
    {
        stack.push(*name);
        stack.push_copy(-3);
        stack.capture(*function);
        stack.store(-3)?;
    }
    stack.set_field(-1, c"null", Value::Pointer(std::ptr::null_mut()));
    stack.set_field(-1, c"_NAME", c"cjson");
    stack.set_field(-1, c"_VERSION", c"2.1devel");
    stack.replace(-2);
    Ok(())
}

fn settings<'a>(stack: Stack<'a>) -> Result<&'a Settings> {
    stack.object(Stack::CAPTURED)
}

fn encode(stack: Stack) -> Result<Pushed> {
    check_one_argument(stack)?;
    stack.push(encode::encode(stack, settings(stack)?, 1)?);
    Ok(Pushed(1))
}

fn decode(stack: Stack) -> Result<Pushed> {
    check_one_argument(stack)?;
    decode::decode(stack, settings(stack)?, stack.bytes(1)?)?;
    Ok(Pushed(1))
}

fn safely(stack: Stack, convert: fn(Stack) -> Result<Pushed>) -> Result<Pushed> {
    check_one_argument(stack)?;
    convert(stack).or_else(|error| {
        stack.set_top(0);
        stack.push_nil();
        stack.push(error.to_string());
        Ok(Pushed(2))
    })
}

fn check_one_argument(stack: Stack) -> Result<()> {
    if stack.top() != 1 {
        bail!("expected 1 argument, got {}", stack.top());
    }
    Ok(())
}

fn switch(stack: Stack, setting: &Cell<bool>) -> Result<bool> {
    match stack.get(1) {
        Value::Nil => {}
        Value::Boolean(is_on) => setting.set(is_on),
        Value::String(word @ (b"on" | b"off")) => setting.set(word == b"on"),
        _ => return Err(stack.expected(1, "true, false, \"on\" or \"off\"")),
    }
    Ok(setting.get())
}

fn amount(
    stack: Stack,
    index: Index,
    setting: &Cell<i64>,
    range: RangeInclusive<i64>,
) -> Result<i64> {
    if !stack.is_nil(index) {
        let amount = stack.integer(index)?;
        if !range.contains(&amount) {
            bail!(
                "bad argument #{index}: expected integer between {} and {}",
                range.start(),
                range.end()
            );
        }
        setting.set(amount);
    }
    Ok(setting.get())
}

fn set_sparse(stack: Stack) -> Result<(bool, i64, i64)> {
    let settings = settings(stack)?;
    Ok((
        switch(stack, &settings.converts_sparse)?,
        amount(stack, 2, &settings.sparse_ratio, ANY_COUNT)?,
        amount(stack, 3, &settings.sparse_safe, ANY_COUNT)?,
    ))
}

fn set_non_finite(stack: Stack) -> Result<Value<'static>> {
    const NULL: Value = Value::String(b"null");
    let settings = settings(stack)?;
    if stack.get(1) == NULL || stack.is_nil(1) && settings.non_finite_is_null.get() {
        settings.non_finite_is_null.set(true);
        return Ok(NULL);
    }
    let is_on = switch(stack, &settings.encodes_non_finite)?;
    settings.non_finite_is_null.set(false);
    Ok(Value::Boolean(is_on))
}
