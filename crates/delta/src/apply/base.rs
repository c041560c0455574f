//! The base as a client has it: old files where they lie, and unpacked streams in a scratch file.

use crate::data::{Data, List, Opened};
use crate::error::{Error, Result, sound};
use crate::format::table::Written;
use crate::format::{KEPT_LITERALS, max_unpacked};
use crate::scratch::{Pages, Scratch, Shelf, Spool};
use std::cell::{Cell, RefCell};
use std::io::{self, Read};

pub struct Base<'a> {
    old: List<'a, Data<'a>>,
    /// Each file's and then each stream's address, end, and home: a file's place in `old`, or a
    /// stream's offset in `unpacked`. They are in order of address.
    items: Shelf<'a, 3>,
    files: usize,
    /// The item that was read last.
    latest: Cell<Item>,
    unpacked: Spool<'a>,
    /// The frames' literals so far, if the patch copies from them.
    pub literals: Option<Spool<'a>>,
    pages: RefCell<Pages>,
    /// The old file that was read last, and its place.
    opened: RefCell<Option<OpenFile<'a>>>,
}

type OpenFile<'a> = (usize, Data<'a>, Box<dyn Opened + 'a>);

#[derive(Clone, Copy, Default)]
struct Item {
    address: u64,
    end: u64,
    home: u64,
    is_file: bool,
}

/// The bytes of the old files, and again of their streams, that stay at hand for short copies.
const CACHE: usize = 2 << 20;

impl<'a> Base<'a> {
    /// `sizes` has the size of each old file that the table uses, by its place.
    pub fn unpack(
        table: &Written,
        old: List<'a, Data<'a>>,
        sizes: &Shelf<1>,
        scratch: Scratch<'a>,
    ) -> Result<Self> {
        let mut base = Base {
            old,
            items: scratch.shelf(),
            files: 0,
            latest: Cell::default(),
            unpacked: scratch.spool(CACHE),
            literals: table.keeps_literals.then(|| scratch.spool(1)),
            pages: Pages::new(CACHE).into(),
            opened: None.into(),
        };
        let (mut end, mut packed, mut size) = (0, 0, 0);
        for file in table.files() {
            let file = file?;
            let [size] = sizes.get(file.place)?;
            base.push(&mut end, file.gap, size, file.place as u64)?;
            (base.files, packed) = (base.files + 1, packed + size);
        }
        for stream in table.streams() {
            size += stream?.size as u64;
        }
        let limit = max_unpacked(packed);
        if size > limit {
            return Err(Error::TooLarge { size, limit });
        }
        for stream in table.streams() {
            let (stream, offset) = (stream?, base.unpacked.size());
            let mut packed = Reader {
                base: &base,
                address: stream.start,
                end: base.item(stream.start)?.end,
            };
            let mut out = &base.unpacked;
            stream.packing.unpack(&mut packed, stream.size, &mut out)?;
            base.push(&mut end, stream.gap, stream.size as u64, offset)?;
        }
        Ok(base)
    }

    pub fn read_at(&self, mut address: u64, mut buffer: &mut [u8]) -> Result<()> {
        if let (Some(literals), Some(offset)) = (&self.literals, address.checked_sub(KEPT_LITERALS))
        {
            return literals.read_at(offset, buffer);
        }
        while !buffer.is_empty() {
            let count = self.read_some(address, buffer)?;
            (address, buffer) = (address + count as u64, &mut buffer[count..]);
        }
        Ok(())
    }

    /// Reads as far as `buffer` or the item at `address` goes, and gives the count of bytes.
    pub fn read_some(&self, address: u64, buffer: &mut [u8]) -> Result<usize> {
        let item = self.item(address)?;
        let count = (item.end - address).min(buffer.len() as u64) as usize;
        let (part, offset) = (&mut buffer[..count], address - item.address);
        if item.is_file {
            let (place, size) = (item.home as usize, item.end - item.address);
            let fetch = |offset, buffer: &mut [u8]| self.read_old(place, offset, buffer);
            (self.pages.borrow_mut()).read(place, size, offset, part, fetch)?;
        } else {
            self.unpacked.read_at(item.home + offset, part)?;
        }
        Ok(count)
    }

    fn read_old(&self, place: usize, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let mut opened = self.opened.borrow_mut();
        let (_, data, file) = match &mut *opened {
            Some(same) if same.0 == place => same,
            other => {
                let data = (self.old.get)(place)?;
                let file = data.open()?;
                other.insert((place, data, file))
            }
        };
        data.read_opened(&mut **file, offset, buffer)
    }

    /// Adds an item `gap` after `end`, and moves that past it.
    fn push(&self, end: &mut u64, gap: u64, size: u64, home: u64) -> Result<()> {
        let address = end.saturating_add(gap);
        *end = address.saturating_add(size);
        sound(*end <= KEPT_LITERALS)?;
        self.items.push([address, *end, home])
    }

    fn item(&self, wanted: u64) -> Result<Item> {
        let (mut item, mut places) = (self.latest.get(), 0..self.items.count());
        while !(item.address..item.end).contains(&wanted) {
            sound(!places.is_empty())?;
            let middle = places.start.midpoint(places.end);
            let [address, end, home] = self.items.get(middle)?;
            item = Item {
                address,
                end,
                home,
                is_file: middle < self.files,
            };
            match end <= wanted {
                true => places.start = middle + 1,
                false => places.end = middle,
            }
        }
        self.latest.set(item);
        Ok(item)
    }
}

struct Reader<'a, 'b> {
    base: &'a Base<'b>,
    address: u64,
    end: u64,
}

impl Read for Reader<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (self.end - self.address).min(buffer.len() as u64);
        self.base
            .read_at(self.address, &mut buffer[..count as usize])?;
        self.address += count;
        Ok(count as usize)
    }
}
