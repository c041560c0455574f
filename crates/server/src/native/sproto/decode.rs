//! A record as a Lua table. Tags that the schema lacks are passed over.

use super::schema::{Field, Kind, Schema, Shape, Type, scale, within};
use super::wire::{self, Record, Slot};
use crate::lua::Stack;
use hotwick_bind::{Error, Result, bail};

/// Fills the table on top, or else pushes a new one. Gives how many bytes the record took.
pub fn decode(
    stack: Stack,
    schema: &Schema,
    of: &Type,
    bytes: &[u8],
    fills_top: bool,
) -> Result<usize> {
    stack.reserve(SLOTS_PER_LEVEL * (wire::MAX_DEPTH + 1))?;
    let decoder = Decoder { stack, schema };
    let decoded = wire::check_size(bytes.len()).and_then(|()| {
        let mut record = Record::new(bytes)?;
        if !fills_top {
            decoder.new_table(of, &record);
        }
        decoder.fill(of, &mut record, 0)?;
        Ok(bytes.len() - record.rest.len())
    });
    decoded.map_err(|it| {
        within(
            format_args!("decode error in {}", of.name.to_string_lossy()),
            it,
        )
    })
}

/// A table, a field's name, an array, a key and a value.
const SLOTS_PER_LEVEL: usize = 5;

#[derive(Clone, Copy)]
struct Decoder<'a> {
    stack: Stack<'a>,
    schema: &'a Schema,
}

impl Decoder<'_> {
    fn new_table(self, of: &Type, record: &Record) {
        self.stack
            .new_table(0, record.most_values().min(of.fields.len()));
    }

    fn fill(self, of: &Type, record: &mut Record, depth: usize) -> Result<()> {
        wire::check_depth(depth)?;
        while let Some((tag, slot)) = record.read()? {
            if let Some(field) = of.field(tag) {
                self.stack.push(field.name.as_c_str());
                self.field(field, slot, depth)
                    .map_err(|it| field.blame(it))?;
                self.stack.store(-3)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn field(self, field: &Field, slot: Slot, depth: usize) -> Result<()> {
        match (field.shape, field.kind, slot) {
            (Shape::One, Kind::Boolean, Slot::Small(small)) => self.stack.push(small != 0),
            (Shape::One, Kind::Integer | Kind::Fixed(_), Slot::Small(small)) => {
                self.number(field.kind, small.into())
            }
            (Shape::One, kind, Slot::Blob(bytes)) => self.blob(kind, bytes, depth)?,
            (_, _, Slot::Blob(bytes)) => self.array(field, bytes, depth)?,
            _ => return Err(mismatch()),
        }
        Ok(())
    }

    #[inline]
    fn blob(self, kind: Kind, bytes: &[u8], depth: usize) -> Result<()> {
        match kind {
            Kind::String | Kind::Binary => self.stack.push(bytes),
            Kind::Boolean => return Err(mismatch()),
            Kind::Record(of) => {
                let (of, mut record) = (self.schema.type_at(of), Record::new(bytes)?);
                self.new_table(of, &record);
                self.fill(of, &mut record, depth + 1)?;
                check_end(&record)?;
            }
            _ => self.number(kind, bits(bytes)?),
        }
        Ok(())
    }

    #[inline]
    fn number(self, kind: Kind, bits: i64) {
        match kind {
            Kind::Double => self.stack.push(f64::from_bits(bits.cast_unsigned())),
            Kind::Fixed(decimals) => self.stack.push(bits as f64 / scale(decimals)),
            _ => self.stack.push(bits),
        }
    }

    fn array(self, field: &Field, bytes: &[u8], depth: usize) -> Result<()> {
        let (stack, kind) = (self.stack, field.kind);
        match (field.shape, kind) {
            (Shape::Keyed(key) | Shape::Map(key), Kind::Record(of)) => {
                let of = self.schema.type_at(of);
                stack.new_table(0, wire::blobs(bytes).count());
                wire::blobs(bytes).try_for_each(|entry| {
                    match of
                        .field(key.into())
                        .filter(|_| field.shape == Shape::Keyed(key))
                    {
                        Some(key) => self.keyed_entry(kind, key, entry?, depth)?,
                        None => self.map_entry(of, entry?, depth + 1)?,
                    }
                    stack.store(-3)
                })
            }
            (_, Kind::Boolean) => self.items(bytes.len(), bytes.iter(), |it| {
                stack.push(*it != 0);
                Ok(())
            }),
            (_, Kind::Integer | Kind::Fixed(_) | Kind::Double) => {
                let (width, numbers) = match bytes {
                    [] | [_] => (1, &[][..]),
                    [width @ (4 | 8), numbers @ ..]
                        if numbers.len().is_multiple_of((*width).into()) =>
                    {
                        (usize::from(*width), numbers)
                    }
                    _ => return Err(mismatch()),
                };
                self.items(numbers.len() / width, numbers.chunks_exact(width), |it| {
                    bits(it).map(|it| self.number(kind, it))
                })
            }
            _ => self.items(wire::blobs(bytes).count(), wire::blobs(bytes), |it| {
                self.blob(kind, it?, depth)
            }),
        }
    }

    #[inline]
    fn items<T>(
        self,
        count: usize,
        items: impl Iterator<Item = T>,
        push: impl Fn(T) -> Result<()>,
    ) -> Result<()> {
        self.stack.new_table(count, 0);
        for (position, item) in (1..).zip(items) {
            push(item).map_err(|it| within(format_args!("[{position}]"), it))?;
            self.stack.store_item(-2, position);
        }
        Ok(())
    }

    /// Pushes a record's key, and then the record.
    fn keyed_entry(self, kind: Kind, key: &Field, bytes: &[u8], depth: usize) -> Result<()> {
        self.blob(kind, bytes, depth)?;
        if !self.stack.field(-1, &key.name) {
            bail!("an entry lacks its key {:?}", key.name);
        }
        self.stack.insert(-2);
        Ok(())
    }

    /// Pushes a record's two fields.
    fn map_entry(self, of: &Type, bytes: &[u8], depth: usize) -> Result<()> {
        wire::check_depth(depth)?;
        let (mut record, mut found) = (Record::new(bytes)?, 0);
        while let Some((tag, slot)) = record.read()? {
            if let Some(field) = of.field(tag) {
                self.field(field, slot, depth)
                    .map_err(|it| field.blame(it))?;
                found += 1;
            }
        }
        if found != of.fields.len() {
            bail!("an entry lacks its key or its value");
        }
        check_end(&record)
    }
}

#[inline]
fn bits(bytes: &[u8]) -> Result<i64> {
    match <[u8; 4]>::try_from(bytes) {
        Ok(narrow) => Ok(i32::from_le_bytes(narrow).into()),
        Err(_) => bytes
            .try_into()
            .map(i64::from_le_bytes)
            .map_err(|_| mismatch()),
    }
}

fn check_end(record: &Record) -> Result<()> {
    if !record.rest.is_empty() {
        bail!("stray bytes follow it");
    }
    Ok(())
}

#[cold]
fn mismatch() -> Error {
    Error::new("what was sent is not of this type; do both ends have the same schema?")
}
