//! JSON as a Lua value. Like lua-cjson it takes any byte but zero in a string, UTF-8 or not.

use super::{MAX_DEPTH, MAX_SIZE, Settings};
use crate::lua::{Index, Stack, Value};
use hotwick_bind::{Error, Result, bail};

/// Pushes the value.
pub fn decode(stack: Stack, settings: &Settings, text: &[u8]) -> Result<()> {
    if text.len() > MAX_SIZE {
        bail!("Cannot read over {} MiB of JSON", MAX_SIZE >> 20);
    }
    let mut decoder = Decoder {
        stack,
        settings,
        text,
        at: 0,
        unescaped: Vec::new(),
    };
    decoder.value(0)?;
    // Clients written in C often send their string's zero.
    if decoder.peek() != 0 || decoder.rest().iter().any(|it| *it != 0) {
        return Err(decoder.expected("the end"));
    }
    Ok(())
}

/// A table's first members wait on the stack, so that a small one is made at its full size at once.
const GATHERED: usize = 64;

struct Decoder<'a> {
    stack: Stack<'a>,
    settings: &'a Settings,
    text: &'a [u8],
    at: usize,
    unescaped: Vec<u8>,
}

/// Structure.
impl<'a> Decoder<'a> {
    #[inline]
    fn value(&mut self, depth: i64) -> Result<()> {
        let value = match self.peek() {
            b'"' => return self.string(),
            b'{' => return self.object(depth + 1),
            b'[' => return self.array(depth + 1),
            b't' if self.accept_word(b"true") => Value::Boolean(true),
            b'f' if self.accept_word(b"false") => Value::Boolean(false),
            b'n' if self.accept_word(b"null") => Value::Pointer(std::ptr::null_mut()),
            _ => self.number().ok_or_else(|| self.expected("value"))?,
        };
        self.stack.push(value);
        Ok(())
    }

    fn array(&mut self, depth: i64) -> Result<()> {
        let (stack, table) = (self.stack, self.enter(depth)?);
        let (mut count, mut has_more) = (0, !self.accept(b']'));
        while has_more && count < GATHERED {
            has_more = self.item(depth)?;
            count += 1;
        }
        stack.new_table(count, 0);
        stack.replace(table);
        (1..=count as i64)
            .rev()
            .for_each(|position| stack.store_item(table, position));
        while has_more {
            has_more = self.item(depth)?;
            count += 1;
            stack.store_item(table, count as i64);
        }
        Ok(())
    }

    fn object(&mut self, depth: i64) -> Result<()> {
        let (stack, table) = (self.stack, self.enter(depth)?);
        let (mut count, mut has_more) = (0, !self.accept(b'}'));
        while has_more && count < GATHERED {
            has_more = self.member(depth)?;
            count += 1;
        }
        stack.new_table(0, count);
        stack.replace(table);
        // In order, so that the last of two equal keys wins.
        for key in (0..count as Index).map(|it| table + 1 + 2 * it) {
            stack.push_copy(key);
            stack.push_copy(key + 1);
            stack.store(table)?;
        }
        stack.set_top(table);
        while has_more {
            has_more = self.member(depth)?;
            stack.store(table)?;
        }
        Ok(())
    }

    /// Passes an opening bracket, and gives a place on the stack for its table.
    fn enter(&mut self, depth: i64) -> Result<Index> {
        self.at += 1;
        if depth > self.settings.decode_depth.get().min(MAX_DEPTH) {
            bail!(
                "Found too many nested data structures ({depth}) at character {}",
                self.at
            );
        }
        self.stack.reserve(2 * GATHERED + 4)?;
        self.stack.push_nil();
        Ok(self.stack.top())
    }

    /// Pushes an array's item, and gives whether another follows.
    #[inline]
    fn item(&mut self, depth: i64) -> Result<bool> {
        self.value(depth)?;
        self.comma_or(b']', "comma or array end")
    }

    /// Pushes an object's key and value, and gives whether another follows.
    #[inline]
    fn member(&mut self, depth: i64) -> Result<bool> {
        if self.peek() != b'"' {
            return Err(self.expected("object key string"));
        }
        self.string()?;
        if !self.accept(b':') {
            return Err(self.expected("colon"));
        }
        self.value(depth)?;
        self.comma_or(b'}', "comma or object end")
    }

    #[inline]
    fn comma_or(&mut self, bracket: u8, wanted: &str) -> Result<bool> {
        let is_comma = self.accept(b',');
        if is_comma || self.accept(bracket) {
            Ok(is_comma)
        } else {
            Err(self.expected(wanted))
        }
    }

    /// The next byte that is not space, or zero at the end.
    #[inline]
    fn peek(&mut self) -> u8 {
        while let Some(byte) = self.text.get(self.at) {
            if !matches!(byte, b' ' | b'\t' | b'\n' | b'\r') {
                return *byte;
            }
            self.at += 1;
        }
        0
    }

    #[inline]
    fn accept(&mut self, sign: u8) -> bool {
        let is_next = self.peek() == sign;
        self.at += usize::from(is_next);
        is_next
    }

    #[inline]
    fn accept_word(&mut self, word: &[u8]) -> bool {
        let is_next = self.rest().starts_with(word);
        self.at += if is_next { word.len() } else { 0 };
        is_next
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    /// In lua-cjson's words, which scripts may look for.
    #[cold]
    fn expected(&self, wanted: &str) -> Error {
        let found = match self.rest() {
            [] => "T_END",
            [b'{', ..] => "T_OBJ_BEGIN",
            [b'}', ..] => "T_OBJ_END",
            [b'[', ..] => "T_ARR_BEGIN",
            [b']', ..] => "T_ARR_END",
            [b':', ..] => "T_COLON",
            [b',', ..] => "T_COMMA",
            [b'"', ..] => "T_STRING",
            [b'-' | b'0'..=b'9', ..] if wanted == "value" => "invalid number",
            [b'-' | b'0'..=b'9', ..] => "T_NUMBER",
            _ => "invalid token",
        };
        self.found(wanted, found)
    }

    #[cold]
    fn found(&self, wanted: &str, found: &str) -> Error {
        Error::new(format_args!(
            "Expected {wanted} but found {found} at character {}",
            self.at + 1
        ))
    }
}

/// Strings and numbers.
impl Decoder<'_> {
    #[inline]
    fn string(&mut self) -> Result<()> {
        self.at += 1;
        self.unescaped.clear();
        loop {
            let rest = self.rest();
            let length = rest.iter().position(|it| matches!(it, b'"' | b'\\' | 0));
            let (plain, after) = rest.split_at(length.unwrap_or(rest.len()));
            self.at += plain.len();
            match after.first() {
                Some(b'"') if self.unescaped.is_empty() => self.stack.push(plain),
                Some(b'"') => {
                    self.unescaped.extend_from_slice(plain);
                    self.stack.push(self.unescaped.as_slice());
                }
                Some(b'\\') => {
                    self.unescaped.extend_from_slice(plain);
                    self.escape()?;
                    continue;
                }
                _ => return Err(self.found("value", "unexpected end of string")),
            }
            self.at += 1;
            return Ok(());
        }
    }

    fn escape(&mut self) -> Result<()> {
        const UNIT_LENGTH: usize = r"\u0000".len();
        let rest = self.rest();
        let (character, length) = match rest.get(1) {
            Some(same @ (b'"' | b'\\' | b'/')) => (char::from(*same), 2),
            Some(b'b') => ('\x08', 2),
            Some(b't') => ('\t', 2),
            Some(b'n') => ('\n', 2),
            Some(b'f') => ('\x0c', 2),
            Some(b'r') => ('\r', 2),
            Some(b'u') => {
                let units = rest.chunks_exact(UNIT_LENGTH).map_while(|it| {
                    let mut unit = [0; 2];
                    hex::decode_to_slice(it.strip_prefix(br"\u")?, &mut unit).ok()?;
                    Some(u16::from_be_bytes(unit))
                });
                let Some(Ok(character)) = char::decode_utf16(units).next() else {
                    return Err(self.found("value", "invalid unicode escape code"));
                };
                (character, character.len_utf16() * UNIT_LENGTH)
            }
            _ => return Err(self.found("value", "invalid escape code")),
        };
        self.unescaped
            .extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        self.at += length;
        Ok(())
    }

    #[inline]
    fn number(&mut self) -> Option<Value<'static>> {
        let rest = self.rest();
        let belongs = |it: &&u8| it.is_ascii_alphanumeric() || matches!(it, b'-' | b'+' | b'.');
        let word = &rest[..rest.iter().take_while(belongs).count()];
        let loose = || {
            self.settings
                .decodes_loose_numbers
                .get()
                .then(|| loose_number(word))?
        };
        let number = strict_number(word).or_else(loose)?;
        self.at += word.len();
        Some(number)
    }
}

#[inline]
fn strict_number(word: &[u8]) -> Option<Value<'static>> {
    const ALWAYS_FITS: usize = 18;
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    let (whole, rest) =
        unsigned.split_at(unsigned.iter().take_while(|it| it.is_ascii_digit()).count());
    match (whole, rest) {
        ([] | [b'0', _, ..], _) => None,
        (_, []) if whole.len() <= ALWAYS_FITS => {
            let size = whole
                .iter()
                .fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'));
            Some(Value::Integer(if unsigned.len() < word.len() {
                -size
            } else {
                size
            }))
        }
        (_, [] | [b'.', b'0'..=b'9', ..] | [b'e' | b'E', ..]) => {
            decimal(str::from_utf8(word).ok()?)
        }
        _ => None,
    }
}

/// Also takes a plus, leading zeros, a bare point after digits, hexadecimal, NaN and infinity.
fn loose_number(word: &[u8]) -> Option<Value<'static>> {
    let word = str::from_utf8(word).ok()?;
    let unsigned = word.strip_prefix(['-', '+']).unwrap_or(word);
    match unsigned.as_bytes() {
        [b'.', ..] | [b'0', b'x' | b'X', b'-' | b'+', ..] => None,
        [b'0', b'x' | b'X', ..] => {
            let size = i64::from_str_radix(&unsigned[2..], 16).ok()?;
            Some(Value::Integer(if word.starts_with('-') {
                -size
            } else {
                size
            }))
        }
        _ => decimal(word),
    }
}

/// A whole number that is too large for an integer becomes a float.
fn decimal(word: &str) -> Option<Value<'static>> {
    word.parse()
        .map(Value::Integer)
        .or_else(|_| word.parse().map(Value::Number))
        .ok()
}
