//! A Lua value as JSON. Stack indices count from the bottom.

use super::{MAX_DEPTH, MAX_SIZE, Settings};
use crate::lua::{Index, Stack, Value};
use hotwick_bind::{Error, Result, bail};
use std::io::Write;

pub fn encode(stack: Stack, settings: &Settings, index: Index) -> Result<Vec<u8>> {
    const USUALLY_ENOUGH: usize = 512;
    let out = Vec::with_capacity(USUALLY_ENOUGH);
    let mut encoder = Encoder {
        stack,
        settings,
        out,
    };
    encoder.value(index, 0)?;
    encoder.check_size(0)?;
    Ok(encoder.out)
}

/// What follows the backslash for each byte that is escaped, and zero for the others.
const ESCAPES: [u8; 256] = {
    let mut escapes = [0; 256];
    let mut byte = 0;
    while byte < escapes.len() {
        escapes[byte] = match byte as u8 {
            same @ (b'"' | b'\\' | b'/') => same,
            0x08 => b'b',
            b'\t' => b't',
            b'\n' => b'n',
            0x0c => b'f',
            b'\r' => b'r',
            ..b' ' | 0x7f => b'u',
            _ => 0,
        };
        byte += 1;
    }
    escapes
};

/// A key, a value, and a call of a metamethod.
const SLOTS_PER_LEVEL: usize = 6;

struct Encoder<'a> {
    stack: Stack<'a>,
    settings: &'a Settings,
    out: Vec<u8>,
}

impl Encoder<'_> {
    #[inline]
    fn value(&mut self, index: Index, depth: i64) -> Result<()> {
        match self.stack.get(index) {
            Value::String(text) => self.string(text)?,
            Value::Integer(integer) => self.integer(integer),
            Value::Number(number) => self.float(number)?,
            Value::Boolean(true) => self.put("true"),
            Value::Boolean(false) => self.put("false"),
            Value::Table => self.table(index, depth + 1)?,
            Value::Nil => self.put("null"),
            Value::Pointer(pointer) if pointer.is_null() => self.put("null"),
            _ => return Err(self.refusal(index, "type not supported")),
        }
        Ok(())
    }

    fn table(&mut self, table: Index, depth: i64) -> Result<()> {
        if depth > self.settings.encode_depth.get().min(MAX_DEPTH) {
            bail!("Cannot serialise, excessive nesting ({depth})");
        }
        let (stack, top) = (self.stack, self.stack.top());
        stack.reserve(SLOTS_PER_LEVEL)?;
        let length = self.array_length(table)?;
        stack.set_top(top);
        match length.and_then(|length| Some((length, stack.indexed(table)?))) {
            Some((length, items)) => {
                self.out.push(b'[');
                for position in 1..=length {
                    items.item(position)?;
                    self.member(top + 1, depth)?;
                }
                self.close(b']');
            }
            None => {
                self.out.push(b'{');
                stack.push_nil();
                while stack.next(table) {
                    self.key(top + 1)?;
                    self.member(top + 2, depth)?;
                }
                self.close(b'}');
            }
        }
        Ok(())
    }

    /// Pops a value, and writes it and a comma.
    #[inline]
    fn member(&mut self, index: Index, depth: i64) -> Result<()> {
        self.value(index, depth)?;
        self.out.push(b',');
        self.stack.set_top(index - 1);
        self.check_size(0)
    }

    fn close(&mut self, bracket: u8) {
        self.out.pop_if(|it| *it == b',');
        self.out.push(bracket);
    }

    /// Nothing if it is written as an object. It leaves values on the stack.
    fn array_length(&self, table: Index) -> Result<Option<i64>> {
        let (stack, settings) = (self.stack, self.settings);
        if stack.metafield(table, c"__len") {
            stack.push_copy(table);
            stack.call(1, Some(1))?;
            return stack
                .integer(-1)
                .map(Some)
                .map_err(|_| Error::new("__len should return integer"));
        }
        let (mut highest, mut count) = (0_i64, 0);
        stack.push_nil();
        while stack.next(table) {
            let Value::Integer(key @ 1..) = stack.get(-2) else {
                return Ok(None);
            };
            (highest, count) = (highest.max(key), count + 1);
            stack.pop(1);
        }
        let ratio = settings.sparse_ratio.get();
        let is_sparse = ratio > 0 && highest > (count * ratio).max(settings.sparse_safe.get());
        if is_sparse && !settings.converts_sparse.get() {
            return Err(self.refusal(table, "excessively sparse array"));
        }
        Ok((!is_sparse && (count > 0 || settings.empty_is_array.get())).then_some(highest))
    }

    #[inline]
    fn key(&mut self, index: Index) -> Result<()> {
        match self.stack.get(index) {
            Value::String(text) => self.string(text)?,
            Value::Integer(_) | Value::Number(_) => {
                self.out.push(b'"');
                self.value(index, 0)?;
                self.out.push(b'"');
            }
            _ => return Err(self.refusal(index, "table key must be a number or string")),
        }
        self.out.push(b':');
        Ok(())
    }

    fn string(&mut self, mut text: &[u8]) -> Result<()> {
        self.check_size(text.len())?;
        self.out.push(b'"');
        while let Some(at) = text.iter().position(|it| ESCAPES[usize::from(*it)] != 0) {
            let escape = ESCAPES[usize::from(text[at])];
            self.out.extend_from_slice(&text[..at]);
            self.out.extend_from_slice(&[b'\\', escape]);
            if escape == b'u' {
                write!(self.out, "{:04x}", text[at])?;
                self.check_size(0)?;
            }
            text = &text[at + 1..];
        }
        self.out.extend_from_slice(text);
        self.out.push(b'"');
        Ok(())
    }

    fn integer(&mut self, integer: i64) {
        self.put(itoa::Buffer::new().format(integer));
    }

    fn float(&mut self, number: f64) -> Result<()> {
        match number {
            _ if number.is_finite() => return self.finite(number),
            _ if self.settings.non_finite_is_null.get() => self.put("null"),
            _ if !self.settings.encodes_non_finite.get() => {
                bail!("Cannot serialise number: must not be NaN or Infinity")
            }
            f64::INFINITY => self.put("Infinity"),
            f64::NEG_INFINITY => self.put("-Infinity"),
            _ => self.put("NaN"),
        }
        Ok(())
    }

    /// As C's `%g` writes it.
    fn finite(&mut self, number: f64) -> Result<()> {
        const LEAST_PLAIN_EXPONENT: i64 = -4;
        let (precision, mut buffer) = (self.settings.precision.get(), [0_u8; 32]);
        write!(
            &mut buffer[..],
            "{:.*e}",
            precision as usize - 1,
            number.abs()
        )?;
        let text = str::from_utf8(&buffer)?.trim_end_matches('\0');
        let (digits, exponent) = text.split_once('e').unwrap_or_default();
        let (exponent, (first, rest)) = (exponent.parse::<i64>()?, digits.split_at(1));
        let rest = rest.trim_start_matches('.').trim_end_matches('0');
        let is_plain = (LEAST_PLAIN_EXPONENT..precision).contains(&exponent);
        if number.is_sign_negative() {
            self.put("-");
        }
        if is_plain && exponent < 0 {
            self.put(&"0.000"[..(1 - exponent) as usize]);
            self.put(first);
            self.put(rest);
            return Ok(());
        }
        let before_point = if is_plain { exponent as usize } else { 0 };
        let (whole, fraction) = rest.split_at(before_point.min(rest.len()));
        self.put(first);
        self.put(whole);
        self.out
            .resize(self.out.len() + before_point - whole.len(), b'0');
        if !fraction.is_empty() {
            self.put(".");
            self.put(fraction);
        }
        if !is_plain {
            write!(self.out, "e{exponent:+03}")?;
        }
        Ok(())
    }

    #[inline]
    fn put(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    #[inline]
    fn check_size(&self, more: usize) -> Result<()> {
        if self.out.len() + more > MAX_SIZE {
            bail!("Cannot serialise over {} MiB of JSON", MAX_SIZE >> 20);
        }
        Ok(())
    }

    #[cold]
    fn refusal(&self, index: Index, cause: &str) -> Error {
        Error::new(format_args!(
            "Cannot serialise {}: {cause}",
            self.stack.type_name(index)
        ))
    }
}
