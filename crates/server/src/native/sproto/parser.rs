//! A schema's text. `#` starts a comment.
//!
//! ```text
//! schema    (type | protocol)*
//! type      "." name body
//! body      "{" (type | field)* "}"
//! field     name tag ":" "*"? dotted-name ("(" (key | decimals)? ")")?
//! protocol  name tag "{" (("request" | "response") (dotted-name | body | "nil"))* "}"
//! ```
//! Names may be used before they are declared, so they are resolved once all has been read.

use super::schema::{Field, Kind, MAX_DECIMALS, Protocol, Schema, Shape, Type, TypeIndex};
use super::wire::{self, MAX_DEPTH, MAX_SMALL};
use hotwick_bind::{Error, Result, did_you_mean};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::CString;
use std::fmt::Display;

/// `file` is only for errors.
pub fn parse(text: &[u8], file: &str) -> Result<Schema> {
    let mut parser = Parser {
        file,
        text,
        rest: text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text),
        types: BTreeMap::new(),
        protocols: BTreeMap::new(),
        protocol_names: BTreeSet::new(),
    };
    wire::check_size(text.len()).map_err(|cause| parser.error(0, cause))?;
    while parser.peek().is_some() {
        match parser.accept(b'.') {
            true => parser.named_type("", 0)?,
            false => parser.protocol()?,
        }
    }
    parser.resolve()
}

/// Of a type, with those around it.
const MAX_NAME: usize = 1024;

const BUILT_IN: [(&str, Kind); 5] = [
    ("integer", Kind::Integer),
    ("boolean", Kind::Boolean),
    ("string", Kind::String),
    ("binary", Kind::Binary),
    ("double", Kind::Double),
];

/// Counted in bytes from the start.
type Place = usize;

struct Parser<'a> {
    file: &'a str,
    text: &'a [u8],
    rest: &'a [u8],
    /// By full name, which is also their order in the binary form. Fields are by tag.
    types: BTreeMap<String, BTreeMap<u16, DeclaredField<'a>>>,
    protocols: BTreeMap<u16, DeclaredProtocol<'a>>,
    protocol_names: BTreeSet<&'a str>,
}

struct DeclaredField<'a> {
    place: Place,
    name: &'a str,
    is_array: bool,
    type_name: &'a str,
    in_brackets: Option<&'a str>,
}

struct DeclaredProtocol<'a> {
    name: &'a str,
    /// The full names of the request's and the response's types.
    parts: [Option<(Place, String)>; 2],
}

/// Declarations.
impl<'a> Parser<'a> {
    fn named_type(&mut self, prefix: &str, depth: usize) -> Result<()> {
        let name = self.name("a type's name", false)?;
        self.body(format!("{prefix}{name}"), depth)
    }

    fn body(&mut self, name: String, depth: usize) -> Result<()> {
        let start = self.place();
        if depth >= MAX_DEPTH || name.len() > MAX_NAME || self.types.len() >= MAX_SMALL.into() {
            let limits = format!(
                "{MAX_SMALL} types, nested {MAX_DEPTH} deep, with names of {MAX_NAME} bytes"
            );
            return Err(self.error(start, format_args!("a schema has at most {limits}")));
        } else if self.types.insert(name.clone(), BTreeMap::new()).is_some() {
            return Err(self.error(start, format_args!("the type {name} is defined twice")));
        }
        self.expect(b'{')?;
        let (mut fields, mut names) = (BTreeMap::new(), BTreeSet::new());
        while !self.accept(b'}') {
            if self.accept(b'.') {
                self.named_type(&format!("{name}."), depth + 1)?;
                continue;
            }
            let (tag, field) = self.field()?;
            let (place, field_name) = (field.place, field.name);
            if !names.insert(field_name) {
                return Err(self.error(
                    place,
                    format_args!("{name} has two fields named {field_name}"),
                ));
            } else if let Some(other) = fields.insert(tag, field) {
                return Err(self.error(
                    place,
                    format_args!("the tag {tag} is taken by {name}.{}", other.name),
                ));
            }
        }
        self.types.insert(name, fields);
        Ok(())
    }

    fn field(&mut self) -> Result<(u16, DeclaredField<'a>)> {
        let name = self.name("a field, a type or '}'", false)?;
        let (place, tag) = (self.place(), self.tag()?);
        self.expect(b':')?;
        let mut field = DeclaredField {
            place,
            name,
            is_array: self.accept(b'*'),
            type_name: self.name("a type's name", true)?,
            in_brackets: None,
        };
        if self.accept(b'(') {
            field.in_brackets = Some(self.word(false));
            self.expect(b')')?;
        }
        Ok((tag, field))
    }

    fn protocol(&mut self) -> Result<()> {
        let name = self.name("a protocol, or '.' and a type", false)?;
        let (place, tag) = (self.place(), self.tag()?);
        let mut parts = [None, None];
        self.expect(b'{')?;
        while !self.accept(b'}') {
            let (before, part) = (self.rest, self.word(false));
            let Some(index) = ["request", "response"].iter().position(|it| *it == part) else {
                self.rest = before;
                return Err(self.unexpected("request, response or '}'"));
            };
            let (place, mut type_name) = (self.place(), format!("{name}.{part}"));
            if parts[index].is_some() {
                return Err(self.error(place, format_args!("{name} has a {part} already")));
            }
            match self.peek() {
                Some(b'{') => self.body(type_name.clone(), 0)?,
                _ => type_name = self.name("a type's name or '{'", true)?.to_owned(),
            }
            parts[index] = Some((place, type_name));
        }
        if !self.protocol_names.insert(name) {
            return Err(self.error(place, format_args!("the protocol {name} is defined twice")));
        } else if let Some(other) = self.protocols.insert(tag, DeclaredProtocol { name, parts }) {
            return Err(self.error(
                place,
                format_args!("the tag {tag} is taken by {}", other.name),
            ));
        }
        Ok(())
    }
}

/// Names.
impl Parser<'_> {
    fn resolve(&self) -> Result<Schema> {
        let names: Vec<&str> = self.types.keys().map(String::as_str).collect();
        let mut schema = Schema {
            types: Vec::new(),
            protocols: Vec::new(),
        };
        for (name, fields) in &self.types {
            let fields = fields
                .iter()
                .map(|(tag, it)| self.resolve_field(&names, name, *tag, it));
            schema.types.push(Type {
                name: CString::new(name.as_str())?,
                fields: fields.collect::<Result<_>>()?,
            });
        }
        let declared = self.types.values().flat_map(BTreeMap::values);
        for (field, declared) in schema.types.iter().flat_map(|it| &it.fields).zip(declared) {
            schema
                .check_key(field)
                .map_err(|cause| self.error(declared.place, cause))?;
        }
        for (tag, DeclaredProtocol { name, parts }) in &self.protocols {
            let [request, response] = parts.each_ref().map(|part| {
                let part = part.as_ref().filter(|it| it.1 != "nil");
                part.map(|(place, name)| self.find(&names, "", name, *place))
                    .transpose()
            });
            schema.protocols.push(Protocol {
                name: CString::new(*name)?,
                tag: *tag,
                request: request?,
                response: response?,
                is_confirmed: parts[1].as_ref().is_some_and(|it| it.1 == "nil"),
            });
        }
        Ok(schema)
    }

    fn resolve_field(
        &self,
        names: &[&str],
        scope: &str,
        tag: u16,
        field: &DeclaredField,
    ) -> Result<Field> {
        let fail =
            |cause: &str| self.error(field.place, format_args!("{scope}.{} {cause}", field.name));
        let mut kind = match BUILT_IN.iter().find(|it| it.0 == field.type_name) {
            Some((_, kind)) => *kind,
            None => Kind::Record(self.find(names, scope, field.type_name, field.place)?),
        };
        let mut shape = if field.is_array {
            Shape::Array
        } else {
            Shape::One
        };
        // skynet passes over a key on what is not an array.
        let counts = |it: &&str| field.is_array || it.starts_with(|it: char| it.is_ascii_digit());
        match (kind, field.in_brackets.filter(counts)) {
            (Kind::Integer, Some(decimals)) => {
                let decimals = decimals.parse().ok().filter(|it| *it <= MAX_DECIMALS);
                kind = Kind::Fixed(
                    decimals
                        .ok_or_else(|| fail(&format!("can have 0 to {MAX_DECIMALS} decimals")))?,
                );
            }
            (Kind::Record(index), Some(key)) if field.is_array => {
                let mut entry = self.types[names[usize::from(index)]].iter();
                let found = entry.find(|it| key.is_empty() || it.1.name == key);
                let (tag, _) = found.ok_or_else(|| {
                    fail(&format!(
                        "has the key ({key}), which {} lacks",
                        field.type_name
                    ))
                })?;
                shape = if key.is_empty() {
                    Shape::Map(*tag)
                } else {
                    Shape::Keyed(*tag)
                };
            }
            (_, None) => {}
            _ => return Err(fail("can have neither decimals nor a key")),
        }
        let name = CString::new(field.name)?;
        Ok(Field {
            name,
            tag,
            kind,
            shape,
        })
    }

    /// Looks inside the type `scope`, then inside each one around it, and then at the top.
    fn find(&self, names: &[&str], scope: &str, name: &str, place: Place) -> Result<TypeIndex> {
        let scopes = std::iter::successors(Some(scope), |it| Some(it.rsplit_once('.')?.0));
        let mut candidates = scopes
            .map(|it| format!("{it}.{name}"))
            .chain([name.to_owned()]);
        let found = candidates.find_map(|it| names.binary_search(&it.as_str()).ok());
        found.map(|it| it as TypeIndex).ok_or_else(|| {
            let known = BUILT_IN.iter().map(|it| it.0).chain(names.iter().copied());
            let name = &name[..name.len().min(MAX_NAME)];
            self.error(
                place,
                format_args!("there is no type {name}{}", did_you_mean(name, known)),
            )
        })
    }
}

/// Words and signs.
impl<'a> Parser<'a> {
    /// The next byte that is neither space nor comment.
    fn peek(&mut self) -> Option<u8> {
        self.rest = self.rest.trim_ascii_start();
        while self.rest.starts_with(b"#") {
            let line = self.rest.iter().take_while(|it| **it != b'\n').count();
            self.rest = self.rest[line..].trim_ascii_start();
        }
        self.rest.first().copied()
    }

    fn accept(&mut self, sign: u8) -> bool {
        self.peek() == Some(sign) && self.rest.split_off_first().is_some()
    }

    fn expect(&mut self, sign: u8) -> Result<()> {
        match self.accept(sign) {
            true => Ok(()),
            false => Err(self.unexpected(format_args!("{:?}", char::from(sign)))),
        }
    }

    /// It is empty if something else comes next.
    fn word(&mut self, with_dots: bool) -> &'a str {
        self.peek();
        let belongs =
            |it: &&u8| it.is_ascii_alphanumeric() || **it == b'_' || with_dots && **it == b'.';
        let word = self
            .rest
            .split_off(..self.rest.iter().take_while(belongs).count());
        str::from_utf8(word.unwrap_or_default()).unwrap_or_default()
    }

    fn name(&mut self, what: &str, with_dots: bool) -> Result<&'a str> {
        match self.peek() {
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => Ok(self.word(with_dots)),
            _ => Err(self.unexpected(what)),
        }
    }

    fn tag(&mut self) -> Result<u16> {
        let before = self.rest;
        let tag = self.word(false).parse().ok().filter(|it| *it <= MAX_SMALL);
        tag.ok_or_else(|| {
            self.rest = before;
            self.unexpected(format_args!("a tag from 0 to {MAX_SMALL}"))
        })
    }

    fn place(&self) -> Place {
        self.text.len() - self.rest.len()
    }

    fn unexpected(&mut self, wanted: impl Display) -> Error {
        const SHOWN: usize = 24;
        let found = self.peek().map_or("the end".to_owned(), |_| {
            let length = self
                .rest
                .iter()
                .take(SHOWN)
                .take_while(|it| !it.is_ascii_whitespace())
                .count();
            format!("'{}'", String::from_utf8_lossy(&self.rest[..length]))
        });
        self.error(
            self.place(),
            format_args!("expected {wanted}, found {found}"),
        )
    }

    fn error(&self, place: Place, cause: impl Display) -> Error {
        let line = self.text[..place].split(|it| *it == b'\n').count();
        Error::new(format_args!("{}:{line}: {cause}", self.file))
    }
}
