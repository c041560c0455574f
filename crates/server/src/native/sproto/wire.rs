//! sproto's framing, which knows no schema. Numbers are little-endian.
//!
//! ```text
//! record  u16 count, that many u16 slots, then a blob for each slot that is 0
//! slot    0: the next tag's value is a blob
//!         even: the next tag's value is slot / 2 - 1
//!         odd: the next slot / 2 + 1 tags are absent
//! blob    u32 length, then those bytes
//! ```
//! A blob holds a string, a record, a number of 4 or 8 bytes, or an array. An array is a run of
//! blobs, or a byte for each boolean, or a byte that gives its numbers' width and then the numbers.

use hotwick_bind::{Error, Result, bail};

/// Of a message before it is packed, and of a schema.
pub const MAX_SIZE: usize = 16 << 20;
/// Of records in records.
pub const MAX_DEPTH: usize = 64;
/// The most that fits in a slot, and so the highest tag.
pub const MAX_SMALL: u16 = 0x7ffe;

#[derive(Clone, Copy)]
pub enum Slot<'a> {
    Small(u16),
    Blob(&'a [u8]),
}

pub struct Record<'a> {
    slots: &'a [[u8; 2]],
    next_tag: u32,
    /// What follows the blobs that have been read.
    pub rest: &'a [u8],
}

/// Writes a record at the end of a buffer, in which each blob is made where it will lie.
pub struct RecordWriter {
    start: usize,
    next_slot: usize,
    blobs: usize,
    next_tag: u16,
}

impl<'a> Record<'a> {
    #[inline]
    pub fn new(mut bytes: &'a [u8]) -> Result<Record<'a>> {
        let count = u16::from_le_bytes(take_array(&mut bytes)?);
        Ok(Record {
            slots: take(&mut bytes, 2 * usize::from(count))?.as_chunks().0,
            next_tag: 0,
            rest: bytes,
        })
    }

    pub fn most_values(&self) -> usize {
        self.slots.len()
    }

    /// The next value and its tag.
    #[inline]
    pub fn read(&mut self) -> Result<Option<(u32, Slot<'a>)>> {
        while let Some(slot) = self.slots.split_off_first() {
            let (slot, tag) = (u16::from_le_bytes(*slot), self.next_tag);
            self.next_tag += 1;
            match slot {
                0 => return Ok(Some((tag, Slot::Blob(take_blob(&mut self.rest)?)))),
                _ if slot % 2 == 0 => return Ok(Some((tag, Slot::Small(slot / 2 - 1)))),
                _ => self.next_tag += u32::from(slot / 2),
            }
        }
        Ok(None)
    }
}

impl RecordWriter {
    #[inline]
    pub fn new(out: &mut Vec<u8>, most_slots: usize) -> RecordWriter {
        let start = out.len();
        out.resize(start + 2 + 2 * most_slots, 0);
        RecordWriter {
            start,
            next_slot: start + 2,
            blobs: out.len(),
            next_tag: 0,
        }
    }

    /// Notes a value that is small, or else whose blob has been written. Tags must rise.
    #[inline]
    pub fn add(&mut self, out: &mut [u8], tag: u16, small: Option<u16>) {
        self.skip_to(out, tag);
        self.put(out, small.map_or(0, |it| (it + 1) * 2));
        self.next_tag = tag + 1;
    }

    #[inline]
    pub fn skip_to(&mut self, out: &mut [u8], tag: u16) {
        if tag > self.next_tag {
            self.put(out, (tag - self.next_tag) * 2 - 1);
            self.next_tag = tag;
        }
    }

    #[inline]
    pub fn finish(self, out: &mut Vec<u8>) {
        let count = ((self.next_slot - self.start) / 2 - 1) as u16;
        out[self.start..][..2].copy_from_slice(&count.to_le_bytes());
        out.drain(self.next_slot..self.blobs);
    }

    #[inline]
    fn put(&mut self, out: &mut [u8], slot: u16) {
        out[self.next_slot..][..2].copy_from_slice(&slot.to_le_bytes());
        self.next_slot += 2;
    }
}

/// Writes a blob of whatever `fill` appends.
#[inline]
pub fn write_blob(out: &mut Vec<u8>, fill: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<()> {
    out.extend_from_slice(&[0; 4]);
    let start = out.len();
    fill(out)?;
    check_size(out.len())?;
    let length = (out.len() - start) as u32;
    out[start - 4..start].copy_from_slice(&length.to_le_bytes());
    Ok(())
}

#[inline]
pub fn write_bytes(out: &mut Vec<u8>, bytes: &[u8]) -> Result<()> {
    check_size(out.len() + bytes.len())?;
    out.extend_from_slice(&(bytes.len() as u32).to_le_bytes());
    out.extend_from_slice(bytes);
    Ok(())
}

#[inline]
pub fn take_blob<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8]> {
    let length = u32::from_le_bytes(take_array(bytes)?);
    take(bytes, length as usize)
}

pub fn blobs(mut bytes: &[u8]) -> impl Iterator<Item = Result<&[u8]>> {
    std::iter::from_fn(move || {
        (!bytes.is_empty()).then(|| take_blob(&mut bytes).inspect_err(|_| bytes = &[]))
    })
}

#[inline]
pub fn check_size(size: usize) -> Result<()> {
    if size > MAX_SIZE {
        bail!("it is too large: the limit is {} MiB", MAX_SIZE >> 20);
    }
    Ok(())
}

#[inline]
pub fn check_depth(depth: usize) -> Result<()> {
    if depth >= MAX_DEPTH {
        bail!("the table is too deep: the limit is {MAX_DEPTH}");
    }
    Ok(())
}

#[inline]
pub fn take<'a>(bytes: &mut &'a [u8], length: usize) -> Result<&'a [u8]> {
    bytes
        .split_off(..length)
        .ok_or_else(|| Error::new("it is cut short"))
}

#[inline]
pub fn take_array<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    Ok(take(bytes, N)?.try_into()?)
}
