//! The encoding that all documents share.
//!
//! ```text
//! document = magic:4  version:u8  field*
//! field    = tag:number  value:bytes
//! number   = unsigned LEB128, below 2^48
//! bytes    = length:number  u8*
//! object   = hash:32  size:number
//! version  = major:number  minor:number  patch:number
//! ```
//!
//! Documents grow without a new version. A reader skips an unknown field whose tag is even, asks
//! for a newer engine if it is odd, and ignores whatever follows the parts of a value it knows.

use super::FormatError::{self, Damaged, TooNew};
use super::Object;

pub type Decoded<T> = Result<T, FormatError>;

const VERSION: u8 = 1;
/// Numbers are kept this small so that sums of them stay far from overflow.
pub const NUMBER_BITS: u32 = 48;

#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn document(magic: &[u8; 4]) -> Writer {
        Writer([magic.as_slice(), &[VERSION]].concat())
    }

    pub fn field(&mut self, tag: u64, write: impl FnOnce(&mut Writer)) {
        let mut value = Writer::default();
        write(&mut value);
        self.number(tag);
        self.bytes(&value.0);
    }

    pub fn number(&mut self, number: u64) {
        leb128::write::unsigned(&mut self.0, number).expect("a vector takes any bytes");
    }

    pub fn raw(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.raw(bytes);
    }

    pub fn object(&mut self, object: &Object) {
        self.raw(&object.hash);
        self.number(object.size);
    }
}

#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn document(bytes: &'a [u8], magic: &[u8; 4]) -> Decoded<Reader<'a>> {
        match bytes.strip_prefix(magic) {
            Some([VERSION, fields @ ..]) => Ok(Reader(fields)),
            Some([version, ..]) if *version > VERSION => Err(TooNew),
            _ => Err(Damaged),
        }
    }

    /// Reads the rest as fields, and gives `read` those whose tags are `known`.
    pub fn fields(
        mut self,
        known: &[u64],
        mut read: impl FnMut(u64, Reader<'a>) -> Decoded<()>,
    ) -> Decoded<()> {
        while !self.is_empty() {
            let (tag, value) = (self.number()?, self.bytes()?);
            if known.contains(&tag) {
                read(tag, Reader(value))?;
            } else if tag % 2 == 1 {
                return Err(TooNew);
            }
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn number(&mut self) -> Decoded<u64> {
        let number = leb128::read::unsigned(&mut self.0).ok();
        number.filter(|it| it >> NUMBER_BITS == 0).ok_or(Damaged)
    }

    pub fn small_number(&mut self) -> Decoded<u32> {
        self.number()?.try_into().map_err(|_| Damaged)
    }

    pub fn array<const N: usize>(&mut self) -> Decoded<[u8; N]> {
        self.borrowed().copied()
    }

    pub fn borrowed<const N: usize>(&mut self) -> Decoded<&'a [u8; N]> {
        let (array, rest) = self.0.split_first_chunk().ok_or(Damaged)?;
        self.0 = rest;
        Ok(array)
    }

    pub fn bytes(&mut self) -> Decoded<&'a [u8]> {
        let length = self.small_number()? as usize;
        self.0.split_off(..length).ok_or(Damaged)
    }

    pub fn text(&mut self) -> Decoded<&'a str> {
        str::from_utf8(self.bytes()?).map_err(|_| Damaged)
    }

    pub fn object(&mut self) -> Decoded<Object> {
        Ok(Object {
            hash: self.array()?,
            size: self.number()?,
        })
    }
}
