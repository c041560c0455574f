//! The base as a client has it: old files where they lie, and unpacked streams in a scratch file.

use crate::data::{Data, Opened};
use crate::error::{Error, Result, sound};
use crate::format::max_unpacked;
use crate::format::table::Table;
use std::cell::RefCell;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use tempfile::SpooledTempFile;

pub struct Base<'a> {
    old: &'a [Data<'a>],
    /// In order of address.
    items: Vec<Item>,
    scratch: RefCell<SpooledTempFile>,
    /// The old file that was read last, and its place.
    opened: RefCell<Option<(usize, Box<dyn Opened + 'a>)>>,
}

struct Item {
    address: u64,
    end: u64,
    home: Home,
}

enum Home {
    Old { place: usize },
    Scratch { offset: u64 },
}

impl<'a> Base<'a> {
    /// `sizes` has the size of each old file that the table uses.
    pub fn unpack(
        table: &Table,
        old: &'a [Data<'a>],
        sizes: &[u64],
        scratch: SpooledTempFile,
    ) -> Result<Self> {
        let size = table.streams.iter().map(|stream| stream.size as u64).sum();
        let limit = max_unpacked(table.files.iter().map(|file| sizes[file.place]).sum());
        if size > limit {
            return Err(Error::TooLarge { size, limit });
        }
        let mut base = Base {
            old,
            items: Vec::new(),
            scratch: scratch.into(),
            opened: None.into(),
        };
        for file in &table.files {
            base.push(file.gap, sizes[file.place], Home::Old { place: file.place })?;
        }
        let mut offset = 0;
        for stream in &table.streams {
            let (address, end) = (stream.start, base.item(stream.start)?.end);
            let mut out = BufWriter::with_capacity(1 << 16, Appender(&base.scratch));
            stream.packing.unpack(
                &mut Reader {
                    base: &base,
                    address,
                    end,
                },
                stream.size,
                &mut out,
            )?;
            out.flush()?;
            drop(out);
            base.push(stream.gap, stream.size as u64, Home::Scratch { offset })?;
            offset += stream.size as u64;
        }
        Ok(base)
    }

    pub fn read_at(&self, mut address: u64, mut buffer: &mut [u8]) -> Result<()> {
        while !buffer.is_empty() {
            let item = self.item(address)?;
            let count = (item.end - address).min(buffer.len() as u64);
            let (part, rest) = buffer.split_at_mut(count as usize);
            match item.home {
                Home::Scratch { offset } => {
                    let mut scratch = self.scratch.borrow_mut();
                    scratch.seek(SeekFrom::Start(offset + (address - item.address)))?;
                    scratch.read_exact(part)?;
                }
                Home::Old { place } => {
                    let mut opened = self.opened.borrow_mut();
                    let (_, file) = match &mut *opened {
                        Some(same) if same.0 == place => same,
                        other => other.insert((place, self.old[place].open()?)),
                    };
                    self.old[place].read_opened(&mut **file, address - item.address, part)?;
                }
            }
            (address, buffer) = (address + count, rest);
        }
        Ok(())
    }

    fn push(&mut self, gap: u64, size: u64, home: Home) -> Result<()> {
        let address = self
            .items
            .last()
            .map_or(0, |item| item.end)
            .saturating_add(gap);
        sound(address < u64::MAX / 2)?;
        self.items.push(Item {
            address,
            end: address + size,
            home,
        });
        Ok(())
    }

    fn item(&self, address: u64) -> Result<&Item> {
        let item = self
            .items
            .get(self.items.partition_point(|item| item.end <= address));
        item.filter(|item| item.address <= address)
            .ok_or(Error::Damaged)
    }
}

struct Reader<'a, 'b> {
    base: &'a Base<'b>,
    address: u64,
    end: u64,
}

/// A stream may be unpacked from the scratch file into the scratch file.
struct Appender<'a>(&'a RefCell<SpooledTempFile>);

impl Read for Reader<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (self.end - self.address).min(buffer.len() as u64);
        self.base
            .read_at(self.address, &mut buffer[..count as usize])?;
        self.address += count;
        Ok(count as usize)
    }
}

impl Write for Appender<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut scratch = self.0.borrow_mut();
        scratch.seek(SeekFrom::End(0))?;
        scratch.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
