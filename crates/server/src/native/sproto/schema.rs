//! A schema, and its binary form, which is itself made of records with these tags.
//!
//! ```text
//! schema    0 types, 1 protocols
//! type      0 name, 1 fields
//! field     0 name, 1 built-in type, 2 type's index or decimals or 1 for binary, 3 tag,
//!           4 is an array, 5 its key's tag, 6 is a map
//! protocol  0 name, 1 tag, 2 request's type, 3 response's type, 4 is answered with nothing
//! ```

use super::wire::{self, Record, RecordWriter, Slot};
use hotwick_bind::{Error, Result, bail};
use std::ffi::CString;

/// Other implementations keep ten to this power in 32 bits.
pub const MAX_DECIMALS: u16 = 9;

#[derive(Debug, PartialEq)]
pub struct Schema {
    pub types: Vec<Type>,
    pub protocols: Vec<Protocol>,
}

#[derive(Debug, PartialEq)]
pub struct Type {
    pub name: CString,
    /// By rising tag.
    pub fields: Vec<Field>,
}

#[derive(Debug, PartialEq)]
pub struct Field {
    pub name: CString,
    pub tag: u16,
    pub kind: Kind,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Integer,
    /// An integer that stands for a number with this many decimals.
    Fixed(u16),
    Boolean,
    String,
    Binary,
    Double,
    Record(TypeIndex),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    One,
    Array,
    /// Records, which Lua holds by their field of this tag.
    Keyed(u16),
    /// Records of two fields, which Lua holds as keys and values. The key has this tag.
    Map(u16),
}

#[derive(Debug, PartialEq)]
pub struct Protocol {
    pub name: CString,
    pub tag: u16,
    pub request: Option<TypeIndex>,
    pub response: Option<TypeIndex>,
    /// `response nil`
    pub is_confirmed: bool,
}

pub type TypeIndex = u16;

const INTEGER: u16 = 0;
const BOOLEAN: u16 = 1;
const STRING: u16 = 2;
const DOUBLE: u16 = 3;

impl Schema {
    pub fn read(bytes: &[u8]) -> Result<Schema> {
        wire::check_size(bytes.len())?;
        let [types, protocols] = slots(bytes)?;
        let schema = Schema {
            types: read_list(types, read_type)?,
            protocols: read_list(protocols, read_protocol)?,
        };
        let mut fields = schema.types.iter().flat_map(|it| &it.fields);
        let named = schema
            .protocols
            .iter()
            .flat_map(|it| [it.request, it.response]);
        let mut used = named.chain(fields.clone().map(Field::record)).flatten();
        if schema.types.len() > wire::MAX_SMALL.into()
            || used.any(|it| usize::from(it) >= schema.types.len())
        {
            bail!("it uses a type that it does not have");
        }
        fields.try_for_each(|it| schema.check_key(it))?;
        Ok(schema)
    }

    pub fn write(&self) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        let lists = match self.protocols.is_empty() {
            true => usize::from(!self.types.is_empty()),
            false => 2,
        };
        write_slots(&mut out, lists, &[]);
        write_list(&mut out, lists > 0, &self.types, write_type)?;
        write_list(&mut out, lists > 1, &self.protocols, write_protocol)?;
        Ok(out)
    }

    pub fn type_at(&self, index: TypeIndex) -> &Type {
        &self.types[usize::from(index)]
    }

    /// Whether the records of a keyed array or a map have what their keys need.
    pub fn check_key(&self, field: &Field) -> Result<()> {
        let (Shape::Keyed(tag) | Shape::Map(tag)) = field.shape else {
            return Ok(());
        };
        let (name, entry) = (&field.name, field.record().map(|it| self.type_at(it)));
        let Some(key) = entry
            .and_then(|it| it.field(tag.into()))
            .filter(|it| it.record().is_none())
        else {
            bail!(
                "the key of {name:?} must be a field of its type that is a number, a string or a boolean"
            );
        };
        let is_pair = entry.is_some_and(|it| it.fields.len() == 2 && it.fields[0].tag == key.tag);
        if matches!(field.shape, Shape::Map(_)) && !is_pair {
            bail!("{name:?} is a map, so its type must have exactly two fields");
        }
        Ok(())
    }
}

impl Type {
    #[inline]
    pub fn field(&self, tag: u32) -> Option<&Field> {
        // Tags mostly count from zero.
        let likely = self
            .fields
            .get(tag as usize)
            .filter(|it| u32::from(it.tag) == tag);
        likely.or_else(|| {
            let found = self.fields.binary_search_by_key(&tag, |it| it.tag.into());
            self.fields.get(found.ok()?)
        })
    }
}

impl Field {
    pub fn record(&self) -> Option<TypeIndex> {
        match self.kind {
            Kind::Record(index) => Some(index),
            _ => None,
        }
    }

    /// Puts this field's name before an error's path, as in `.bag.items[2]: the cause`.
    #[cold]
    pub fn blame(&self, error: Error) -> Error {
        within(format_args!(".{}", self.name.to_string_lossy()), error)
    }
}

#[cold]
pub fn within(step: std::fmt::Arguments, error: Error) -> Error {
    let error = error.to_string();
    let colon = if error.starts_with(['.', '[']) {
        ""
    } else {
        ": "
    };
    Error::new(format_args!("{step}{colon}{error}"))
}

pub fn scale(decimals: u16) -> f64 {
    10_u32.pow(decimals.into()).into()
}

fn slots<const N: usize>(bytes: &[u8]) -> Result<[Option<Slot<'_>>; N]> {
    let (mut record, mut slots) = (Record::new(bytes)?, [None; N]);
    while let Some((tag, slot)) = record.read()? {
        *slots.get_mut(tag as usize).ok_or_else(malformed)? = Some(slot);
    }
    Ok(slots)
}

fn malformed() -> Error {
    Error::new("a record in it has the wrong fields")
}

fn small(slot: Option<Slot>) -> Result<Option<u16>> {
    match slot {
        Some(Slot::Small(number)) => Ok(Some(number)),
        Some(Slot::Blob(_)) => Err(malformed()),
        None => Ok(None),
    }
}

fn is_set(slot: Option<Slot>) -> Result<bool> {
    Ok(small(slot)?.is_some_and(|it| it != 0))
}

fn read_name(slot: Option<Slot>) -> Result<CString> {
    match slot {
        Some(Slot::Blob(name)) => Ok(CString::new(name)?),
        _ => Err(malformed()),
    }
}

fn read_list<T>(slot: Option<Slot>, read: fn(&[u8]) -> Result<T>) -> Result<Vec<T>> {
    match slot {
        Some(Slot::Blob(list)) => wire::blobs(list).map(|it| read(it?)).collect(),
        Some(Slot::Small(_)) => Err(malformed()),
        None => Ok(Vec::new()),
    }
}

fn read_type(bytes: &[u8]) -> Result<Type> {
    let [name, fields] = slots(bytes)?;
    let (name, fields) = (read_name(name)?, read_list(fields, read_field)?);
    if !fields.is_sorted_by(|a, b| a.tag < b.tag) {
        bail!("the tags of {name:?} do not rise");
    }
    Ok(Type { name, fields })
}

fn read_field(bytes: &[u8]) -> Result<Field> {
    let [name, built_in, detail, tag, is_array, key, is_map] = slots(bytes)?;
    Ok(Field {
        name: read_name(name)?,
        tag: small(tag)?.ok_or_else(malformed)?,
        kind: match (small(built_in)?, small(detail)?) {
            (Some(INTEGER), None) => Kind::Integer,
            (Some(INTEGER), Some(decimals @ ..=MAX_DECIMALS)) => Kind::Fixed(decimals),
            (Some(BOOLEAN), None) => Kind::Boolean,
            (Some(STRING), None | Some(0)) => Kind::String,
            (Some(STRING), Some(_)) => Kind::Binary,
            (Some(DOUBLE), None) => Kind::Double,
            (None, Some(index)) => Kind::Record(index),
            _ => return Err(malformed()),
        },
        shape: match (is_set(is_array)?, small(key)?, is_set(is_map)?) {
            (false, ..) => Shape::One,
            (true, None, _) => Shape::Array,
            (true, Some(key), false) => Shape::Keyed(key),
            (true, Some(key), true) => Shape::Map(key),
        },
    })
}

fn read_protocol(bytes: &[u8]) -> Result<Protocol> {
    let [name, tag, request, response, is_confirmed] = slots(bytes)?;
    Ok(Protocol {
        name: read_name(name)?,
        tag: small(tag)?.ok_or_else(malformed)?,
        request: small(request)?,
        response: small(response)?,
        is_confirmed: is_set(is_confirmed)?,
    })
}

/// The slots of some blobs, which the caller then writes, and of small values. Each gap between
/// those takes a slot of its own, because some readers count slots and not tags.
fn write_slots(out: &mut Vec<u8>, blobs: usize, values: &[Option<u16>]) {
    let present = values
        .iter()
        .rposition(Option::is_some)
        .map_or(0, |it| it + 1);
    let mut record = RecordWriter::new(out, blobs + present);
    (0..blobs as u16).for_each(|tag| record.add(out, tag, None));
    for (tag, value) in (blobs as u16..).zip(&values[..present]) {
        match value {
            Some(_) => record.add(out, tag, *value),
            None => record.skip_to(out, tag + 1),
        }
    }
    record.finish(out);
}

fn write_list<T>(
    out: &mut Vec<u8>,
    is_present: bool,
    items: &[T],
    write: fn(&mut Vec<u8>, &T) -> Result<()>,
) -> Result<()> {
    if !is_present {
        return Ok(());
    }
    wire::write_blob(out, |out| {
        items
            .iter()
            .try_for_each(|item| wire::write_blob(out, |out| write(out, item)))
    })
}

fn write_type(out: &mut Vec<u8>, Type { name, fields }: &Type) -> Result<()> {
    write_slots(out, 1 + usize::from(!fields.is_empty()), &[]);
    wire::write_bytes(out, name.to_bytes())?;
    write_list(out, !fields.is_empty(), fields, write_field)
}

fn write_field(out: &mut Vec<u8>, field: &Field) -> Result<()> {
    let (built_in, detail) = match field.kind {
        Kind::Integer => (Some(INTEGER), None),
        Kind::Fixed(decimals) => (Some(INTEGER), Some(decimals)),
        Kind::Boolean => (Some(BOOLEAN), None),
        Kind::String => (Some(STRING), None),
        Kind::Binary => (Some(STRING), Some(1)),
        Kind::Double => (Some(DOUBLE), None),
        Kind::Record(index) => (None, Some(index)),
    };
    let [is_array, key, is_map] = match field.shape {
        Shape::One => [None, None, None],
        Shape::Array => [Some(1), None, None],
        Shape::Keyed(key) => [Some(1), Some(key), None],
        Shape::Map(key) => [Some(1), Some(key), Some(1)],
    };
    write_slots(
        out,
        1,
        &[built_in, detail, Some(field.tag), is_array, key, is_map],
    );
    wire::write_bytes(out, field.name.to_bytes())
}

fn write_protocol(out: &mut Vec<u8>, protocol: &Protocol) -> Result<()> {
    let is_confirmed = protocol.is_confirmed.then_some(1);
    write_slots(
        out,
        1,
        &[
            Some(protocol.tag),
            protocol.request,
            protocol.response,
            is_confirmed,
        ],
    );
    wire::write_bytes(out, protocol.name.to_bytes())
}
