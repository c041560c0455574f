//! A Lua table as a record. Stack indices count from the bottom.

use super::schema::{Field, Kind, Schema, Shape, Type, scale, within};
use super::wire::{self, MAX_SMALL, RecordWriter};
use crate::lua::{Index, Indexed, Stack, Value};
use hotwick_bind::{Error, Result};

/// Appends the table at `index`.
pub fn encode(
    out: &mut Vec<u8>,
    stack: Stack,
    schema: &Schema,
    of: &Type,
    index: Index,
) -> Result<()> {
    stack.reserve(SLOTS_PER_LEVEL * (wire::MAX_DEPTH + 1))?;
    let encoded = Encoder { stack, schema }.record(out, of, index, 0);
    encoded.map_err(|it| {
        within(
            format_args!("cannot encode {}", of.name.to_string_lossy()),
            it,
        )
    })
}

/// A field's value, an iterator's three, a key, a value, and a call of a metamethod.
const SLOTS_PER_LEVEL: usize = 10;

#[derive(Clone, Copy)]
struct Encoder<'a> {
    stack: Stack<'a>,
    schema: &'a Schema,
}

impl<'a> Encoder<'a> {
    fn record(self, out: &mut Vec<u8>, of: &Type, index: Index, depth: usize) -> Result<()> {
        if of.fields.is_empty() {
            RecordWriter::new(out, 0).finish(out);
            return Ok(());
        }
        let table = self.table(index)?;
        self.fields(out, of, depth, |field| table.get(field.name.as_c_str()))
    }

    /// `fetch` pushes a field's value, and gives whether there is one.
    #[inline]
    fn fields(
        self,
        out: &mut Vec<u8>,
        of: &Type,
        depth: usize,
        fetch: impl Fn(&Field) -> Result<bool>,
    ) -> Result<()> {
        wire::check_depth(depth)?;
        let tags = of.fields.last().map_or(0, |it| usize::from(it.tag) + 1);
        let mut record = RecordWriter::new(out, tags.min(2 * of.fields.len()));
        let top = self.stack.top();
        for field in &of.fields {
            if fetch(field)? {
                let small = self
                    .field(out, field, top + 1, depth)
                    .map_err(|it| field.blame(it))?;
                record.add(out, field.tag, small);
            }
            self.stack.set_top(top);
        }
        record.finish(out);
        Ok(())
    }

    /// Gives the value if it is small, and otherwise writes its blob.
    #[inline]
    fn field(
        self,
        out: &mut Vec<u8>,
        field: &Field,
        index: Index,
        depth: usize,
    ) -> Result<Option<u16>> {
        match (field.shape, field.kind) {
            (Shape::One, Kind::Boolean) => return Ok(Some(self.boolean(index)?.into())),
            (Shape::One, Kind::Double) => {
                wire::write_bytes(out, &self.bits(field.kind, index)?.to_le_bytes())?
            }
            (Shape::One, Kind::Integer | Kind::Fixed(_)) => {
                let integer = self.bits(field.kind, index)?;
                match i32::try_from(integer) {
                    Ok(small) if (0..=i32::from(MAX_SMALL)).contains(&small) => {
                        return Ok(Some(small as u16));
                    }
                    Ok(narrow) => wire::write_bytes(out, &narrow.to_le_bytes())?,
                    Err(_) => wire::write_bytes(out, &integer.to_le_bytes())?,
                }
            }
            (Shape::One, kind) => self.blob(out, kind, index, depth)?,
            _ => wire::write_blob(out, |out| self.array(out, field, self.table(index)?, depth))?,
        }
        Ok(None)
    }

    fn array(self, out: &mut Vec<u8>, field: &Field, table: Indexed, depth: usize) -> Result<()> {
        let (stack, kind) = (self.stack, field.kind);
        let blame_key = |key, error| {
            let key = stack.display(key).unwrap_or_default();
            within(format_args!("[{}]", String::from_utf8_lossy(&key)), error)
        };
        match (field.shape, kind) {
            (Shape::Map(key_tag), Kind::Record(entry)) => table.pairs(|key| {
                let fetch = |part: &Field| {
                    stack.push_copy(key + Index::from(part.tag != key_tag));
                    Ok(!stack.is_nil(-1))
                };
                let entry = self.schema.type_at(entry);
                wire::write_blob(out, |out| self.fields(out, entry, depth + 1, fetch))
                    .map_err(|it| blame_key(key, it))
            }),
            (Shape::Keyed(_), _) => table.pairs(|key| {
                self.blob(out, kind, key + 1, depth)
                    .map_err(|it| blame_key(key, it))
            }),
            (_, Kind::Boolean) => self.items(table, |item| {
                self.boolean(item).map(|it| out.push(it.into()))
            }),
            (_, Kind::Integer | Kind::Fixed(_) | Kind::Double) => self.numbers(out, kind, table),
            _ => self.items(table, |item| self.blob(out, kind, item, depth)),
        }
    }

    /// All take four bytes, unless one needs eight.
    fn numbers(self, out: &mut Vec<u8>, kind: Kind, table: Indexed) -> Result<()> {
        let (start, mut is_narrow) = (out.len() + 1, kind != Kind::Double);
        out.push(8);
        self.items(table, |item| {
            let bits = self.bits(kind, item)?;
            is_narrow &= i32::try_from(bits).is_ok();
            out.extend_from_slice(&bits.to_le_bytes());
            Ok(())
        })?;
        let count = (out.len() - start) / 8;
        if count == 0 {
            out.pop();
        } else if is_narrow {
            out[start - 1] = 4;
            (0..count)
                .for_each(|at| out.copy_within(start + 8 * at..start + 8 * at + 4, start + 4 * at));
            out.truncate(start + 4 * count);
        }
        Ok(())
    }

    /// Up to the first nil.
    #[inline]
    fn items(self, table: Indexed, mut visit: impl FnMut(Index) -> Result<()>) -> Result<()> {
        let (top, mut position) = (self.stack.top(), 1);
        while table.item(position)? {
            wire::check_size(position as usize)?;
            visit(top + 1).map_err(|it| within(format_args!("[{position}]"), it))?;
            self.stack.set_top(top);
            position += 1;
        }
        self.stack.set_top(top);
        Ok(())
    }

    /// A record or a string.
    #[inline]
    fn blob(self, out: &mut Vec<u8>, kind: Kind, index: Index, depth: usize) -> Result<()> {
        if let Kind::Record(of) = kind {
            return wire::write_blob(out, |out| {
                self.record(out, self.schema.type_at(of), index, depth + 1)
            });
        }
        match self.stack.get(index) {
            Value::String(bytes) => wire::write_bytes(out, bytes),
            _ => Err(self.expected(index, "a string")),
        }
    }

    /// A number as it is sent.
    #[inline]
    fn bits(self, kind: Kind, index: Index) -> Result<i64> {
        let number = || {
            self.stack
                .number(index)
                .ok_or_else(|| self.expected(index, "a number"))
        };
        match kind {
            Kind::Double => Ok(number()?.to_bits().cast_signed()),
            Kind::Fixed(decimals) => {
                let scaled = (number()? * scale(decimals)).round();
                let fits = (i64::MIN as f64..i64::MAX as f64).contains(&scaled);
                fits.then_some(scaled as i64)
                    .ok_or_else(|| Error::new("it does not fit in 64 bits"))
            }
            _ => self
                .stack
                .integer(index)
                .map_err(|_| self.expected(index, "an integer")),
        }
    }

    fn boolean(self, index: Index) -> Result<bool> {
        match self.stack.get(index) {
            Value::Boolean(boolean) => Ok(boolean),
            _ => Err(self.expected(index, "a boolean")),
        }
    }

    #[inline]
    fn table(self, index: Index) -> Result<Indexed<'a>> {
        self.stack
            .indexed(index)
            .ok_or_else(|| self.expected(index, "a table"))
    }

    #[cold]
    fn expected(self, index: Index, what: &str) -> Error {
        Error::new(format_args!(
            "expected {what}, got {}",
            self.stack.type_name(index)
        ))
    }
}
